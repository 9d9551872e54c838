package runner

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A program starts and ends with these. Each module is a branch of `run`, taken when it is first required.
// Redis builds a script's functions afresh for every batch, and so a batch pays only for those that it uses.
const (
	programStart = `local PREFIX, loaded, run = ARGV[2], {}
local function require(name)
  return loaded[name] or run(name)
end
local function branch(name)
if false then
`
	programEnd = `end
error('no module ' .. name .. ' is among those needed')
end
function run(name)
  loaded[name] = branch(name)
  return loaded[name]
end
return branch('batch')
`
)

// program is the script that Redis runs for a module: it, what it needs, and batch.lua.
type program struct {
	source, hash string
	files        []fileStart
}

type fileStart struct {
	name   string
	offset int // the lines before its first
}

type programKey struct {
	module *Module
	format int
}

func (r *Runner) programFor(m *Module, format int) *program {
	key := programKey{m, format}
	p, known := r.programs.Load(key)
	if !known {
		p, _ = r.programs.LoadOrStore(key, link(r.closure(batchModule, m), format))
	}
	return p.(*program)
}

func link(modules []*Module, format int) *program {
	p := &program{source: programStart}
	for _, m := range modules {
		p.source += fmt.Sprintf("elseif name == '%s' then local keys = %s\n", m.Name, keysLiteral(m.keys, format))
		p.files = append(p.files, fileStart{m.Name + ".lua", strings.Count(p.source, "\n")})
		p.source += m.source
	}
	p.source += programEnd
	p.hash = redis.NewScript(p.source).Hash()
	return p
}

// scriptLine matches a place in a program, as Redis and as the embedded store write it.
var scriptLine = regexp.MustCompile(`(?:@?user_script|<string>|^):(\d+)`)

// locate rewrites the places in an error's message as files and their lines.
func (p *program) locate(message string) string {
	return scriptLine.ReplaceAllStringFunc(message, func(place string) string {
		line, _ := strconv.Atoi(scriptLine.FindStringSubmatch(place)[1])
		for _, file := range slices.Backward(p.files) {
			if line > file.offset {
				return fmt.Sprintf("%s:%d", file.name, line-file.offset)
			}
		}
		return place
	})
}

var keyArgument = regexp.MustCompile(`\$(\d)`)

func keysLiteral(keys Keys, format int) string {
	if len(keys) == 0 {
		return "nil"
	}
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		key := keys[name]
		value := "PREFIX .. " + keyArgument.ReplaceAllString(literal(key.PatternIn(format)), `" .. a$1 .. "`)
		value = strings.ReplaceAll(value, ` .. ""`, "")
		if arguments := keyArgument.FindAllString(key.Pattern, -1); arguments != nil {
			slices.Sort(arguments)
			value = fmt.Sprintf("function(%s) return %s end", strings.ReplaceAll(strings.Join(arguments, ", "), "$", "a"), value)
		}
		fields = append(fields, name+" = "+value)
	}
	return "{ " + strings.Join(fields, ", ") + " }"
}

// literal writes a constant in Lua. Its strings are the program's own, never a user's.
func literal(constant any) string {
	var items []string
	switch constant := constant.(type) {
	case string:
		return strconv.Quote(constant)
	case Lookup:
		for _, name := range slices.Sorted(maps.Keys(constant)) {
			items = append(items, fmt.Sprintf("if name == %s then return %s end", literal(name), literal(constant[name])))
		}
		return "function(name) " + strings.Join(items, " ") + " end"
	case []any:
		for _, item := range constant {
			items = append(items, literal(item))
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(constant)) {
			items = append(items, "["+literal(name)+"] = "+literal(constant[name]))
		}
	default:
		return fmt.Sprint(constant)
	}
	return "{ " + strings.Join(items, ", ") + " }"
}
