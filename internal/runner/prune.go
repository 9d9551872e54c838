package runner

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Redis builds every function and table of a script afresh each time that it runs, which would cost a small
// batch more than its calls do. So a program has only the statements that its function can reach.
//
// That is judged from the text, by the modules' style. A statement at the top level starts in the first
// column. A module's table has the module's name, and so has any variable that holds it.

var (
	continuation = regexp.MustCompile(`^([ }\n]|end\b|else)`)
	definition   = regexp.MustCompile(`^(?:function )?(\w+\.\w+)(?:\(| = )|^local (?:function )?(\w+(?:, \w+)*)`)
	required     = regexp.MustCompile(`require\('(\w+)'\)`)
	reference    = regexp.MustCompile(`(\w*)\.(\w+)|['"](\w+)['"]|\w+`)
)

// statement is one at the top level of a module, with the blank lines and comments that follow it.
type statement struct {
	module  *Module
	text    string
	defines []string // MODULE.NAME, or a local's name; none if it does more than define
	// references returns its matches of that expression. A program asks only for those that it reaches.
	references func() [][]string
}

func newStatement(m *Module, line string) *statement {
	s := &statement{module: m, text: line}
	s.references = sync.OnceValue(func() [][]string {
		return reference.FindAllStringSubmatch(required.ReplaceAllString(s.text, "'$1' $1"), -1)
	})
	if match := definition.FindStringSubmatch(line); match != nil {
		s.defines = strings.Split(match[1]+match[2], ", ")
	}
	return s
}

func statementsOf(m *Module) (statements []*statement) {
	for line := range strings.Lines(m.source) {
		if code, _, commented := strings.Cut(line, "-- "); commented {
			line = strings.TrimRight(code, " ") + "\n"
		} else if line == "--\n" {
			line = "\n"
		}
		if last := len(statements) - 1; last >= 0 && continuation.MatchString(line) {
			statements[last].text += line
		} else {
			statements = append(statements, newStatement(m, line))
		}
	}
	return statements
}

// reach is what some statements can refer to.
type reach struct {
	modules []*Module
	// words has MODULE.NAME; MODULE:NAME for a local; and NAME for a member of any module, or a module.
	words map[string]bool
}

func (r reach) add(s *statement) {
	from := s.module
	for _, match := range s.references() {
		table, member, quoted := match[1], match[2], match[3]
		switch {
		case quoted != "": // It may name a module or a hook.
			r.words[quoted] = true
		case member == "":
			r.words[from.Name+":"+match[0]] = true
		case slices.ContainsFunc(r.modules, func(m *Module) bool { return m.Name == table }):
			r.words[from.Name+":"+table], r.words[table+"."+member] = true, true
		default:
			r.words[from.Name+":"+table], r.words[member] = true, true
		}
	}
}

func (r reach) has(s *statement) bool {
	return r.words[s.module.Name] && (s.defines == nil || slices.ContainsFunc(s.defines, func(name string) bool {
		_, member, isMember := strings.Cut(name, ".")
		return r.words[s.module.Name+":"+name] || isMember && (r.words[name] || r.words[member])
	}))
}

// prune returns the source of each module that a line of Lua can reach. What it cannot reach is left as
// blank lines, and a module's table is made with room for its members.
func prune(modules []*Module, start string) map[*Module]string {
	var all []*statement
	for _, m := range modules {
		all = append(all, m.statements()...)
	}
	r := reach{modules, map[string]bool{}}
	r.add(newStatement(modules[0], start))
	reached, members := map[*statement]bool{}, map[*Module]string{}
	for grown := true; grown; {
		grown = false
		for _, s := range all {
			if !reached[s] && r.has(s) {
				reached[s], grown = true, true
				r.add(s)
				if member, isMember := strings.CutPrefix(strings.Join(s.defines, ""), s.module.Name+"."); isMember {
					members[s.module] += member + " = nil, "
				}
			}
		}
	}

	sources := map[*Module]string{}
	for _, s := range all {
		if table := "local " + s.module.Name + " = {"; reached[s] {
			sources[s.module] += strings.Replace(s.text, table, table+members[s.module], 1)
		} else if r.words[s.module.Name] {
			sources[s.module] += strings.Repeat("\n", strings.Count(s.text, "\n"))
		}
	}
	return sources
}
