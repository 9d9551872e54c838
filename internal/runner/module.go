package runner

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

// The modules that every script has, and that any module may require: db, partition and facts.
var (
	dbModule        = NewModule(files, "db.lua", nil)
	partitionModule = NewModule(files, "partition.lua", Keys{"meta": store.MetaKey, "records": store.RecordsKey})
	factsModule     = NewModule(files, "facts.lua", nil)
	batchModule     = NewModule(files, "batch.lua", nil, dbModule, partitionModule, factsModule)
)

// Module is a Lua file that requires the modules that it needs, and returns a table of what it gives. prune.go
// says how it must be laid out.
type Module struct {
	Name string // the file's, without .lua

	source string
	keys   Keys
	needs  []*Module
	open   bool // whether each Runner supplies its own

	statements func() []*statement
}

// NewModule reads an embedded file. It panics if there is none, as a bad regular expression does.
func NewModule(files fs.FS, file string, keys Keys, needs ...*Module) *Module {
	source, err := fs.ReadFile(files, file)
	if err != nil {
		panic(err)
	}
	return newModule(strings.TrimSuffix(file, ".lua"), string(source), keys, needs)
}

func newModule(name, source string, keys Keys, needs []*Module) *Module {
	m := &Module{Name: name, source: source, keys: keys, needs: needs}
	m.statements = sync.OnceValue(func() []*statement { return statementsOf(m) })
	return m
}

// Placeholder stands for a module whose contents are known only once the program is wired. See Supply.
func Placeholder(name string) *Module { return &Module{Name: name, open: true} }

// Supply makes a placeholder return a constant, which may name further modules. It is made of strings,
// integers, booleans, []any, map[string]any and Lookup. Call it before the first script runs.
func (r *Runner) Supply(placeholder *Module, constant any, needs ...*Module) {
	r.supplied[placeholder] = newModule(placeholder.Name, "return "+literal(constant)+"\n", nil, needs)
}

// Lookup is a constant that Lua gets as a function from a name to its value, which is built only then.
type Lookup map[string]any

// Function is a module's function that a Call can run. It takes strings, and returns a list or the
// code of a refusal. Its writes are made only if it returns a list.
type Function struct {
	module *Module
	name   string // MODULE.NAME
	mode   mode
}

// mode is the function of batch.lua that runs a Function's calls.
type mode string

const (
	reading   mode = "read"
	writing   mode = "write"
	answering mode = "answer"
)

// Reader returns a function that only reads.
func (m *Module) Reader(name string) *Function { return &Function{m, m.Name + "." + name, reading} }

// Writer returns a function that may write.
func (m *Module) Writer(name string) *Function { return &Function{m, m.Name + "." + name, writing} }

// closure returns some modules and all that they need.
func (r *Runner) closure(roots ...*Module) []*Module {
	var all []*Module
	var add func(m *Module)
	add = func(m *Module) {
		if m.open {
			m = r.supplied[m]
		}
		if slices.Contains(all, m) {
			return
		}
		if slices.ContainsFunc(all, func(other *Module) bool { return other.Name == m.Name }) {
			panic(fmt.Sprintf("two Lua modules are named %s", m.Name))
		}
		all = append(all, m)
		for _, needed := range m.needs {
			add(needed)
		}
	}
	for _, m := range roots {
		add(m)
	}
	return all
}

// KeysOf returns the keys of some modules, and of all that those need.
func (r *Runner) KeysOf(modules ...*Module) (keys []store.Key) {
	for _, m := range r.closure(append(modules, batchModule)...) {
		for _, key := range m.keys {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}
