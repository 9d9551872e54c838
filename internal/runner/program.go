package runner

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// A program starts and ends with these. Each module is a branch of `load`, taken when it is first required.
const (
	programStart = `local PREFIX, loaded, load = ARGV[2], {}
local function require(name)
  local module = loaded[name]
  if not module then
    module = load(name)
    loaded[name] = module
  end
  return module
end
function load(name)
if false then
`
	programEnd = `end
error('no module ' .. name .. ' is among those needed')
end
`
)

// program is the script that Redis runs for a function: batch.lua, and what those two need of the modules.
type program struct {
	source, hash string
	files        []fileStart
}

type fileStart struct {
	name   string
	offset int // the lines before its first
}

type programKey struct {
	function Function
	format   int
}

func (r *Runner) programFor(f *Function, format int) *program {
	key := programKey{*f, format}
	linked, known := r.programs.Load(key)
	if !known {
		linked, _ = r.programs.LoadOrStore(key, sync.OnceValue(func() *program { return link(r.closure(batchModule, f.module), f, format) }))
	}
	return linked.(func() *program)()
}

func link(modules []*Module, f *Function, format int) *program {
	module, member, _ := strings.Cut(f.name, ".")
	start := fmt.Sprintf("return require('batch').%s(require('%s').%s)\n", f.mode, module, member)
	p, sources := &program{source: programStart}, prune(modules, start)
	for _, m := range modules {
		if source, needed := sources[m]; needed {
			locals, source := spellKeys(m.keys, source, format)
			p.source += fmt.Sprintf("elseif name == '%s' then %s\n", m.Name, locals)
			p.files = append(p.files, fileStart{m.Name + ".lua", strings.Count(p.source, "\n")})
			p.source += source
		}
	}
	p.source += programEnd + start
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
