package runner

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func moduleOf(name, source string) *Module {
	return NewModule(fstest.MapFS{name + ".lua": {Data: []byte(source)}}, name+".lua", nil)
}

func TestAProgramHasWhatItsFunctionCanReachOnTheSameLines(t *testing.T) {
	entry := moduleOf("entry", `local tool = require('tool')
local idle = require('idle')
local entry = {}
local function helper() -- entry.unused is only named here.
  return tool.direct(), require('tool').inline(), require('part')['quoted'], tool.parts.dotted
end
function entry.start()
  return helper()
end
function entry.unused()
  return idle.direct(), tool.unwanted()
end
return entry
`)
	tool := moduleOf("tool", `local tool = {}
function tool.direct() end
function tool.unwanted() end
function tool.inline() end
return tool
`)
	part := moduleOf("part", `local part = {}
function part.quoted() end
function part.direct() end
part.dotted = part.quoted
return part
`)
	idle := moduleOf("idle", "return {}\n")

	sources := prune([]*Module{entry, tool, part, idle}, "require('entry').start")
	if source, linked := sources[idle]; linked {
		t.Errorf("a module that nothing requires is linked as %q", source)
	}
	for m, dropped := range map[*Module][]int{entry: {2, 10, 11, 12}, tool: {3}, part: {3}} {
		lines := strings.Split(sources[m], "\n")
		if len(lines) != strings.Count(m.source, "\n")+1 {
			t.Fatalf("%s has other lines:\n%s", m.Name, sources[m])
		}
		var blank []int
		for i, line := range lines[:len(lines)-1] {
			if line == "" {
				blank = append(blank, i+1)
			}
		}
		if !slices.Equal(blank, dropped) {
			t.Errorf("%s lost the lines %v, and should have lost %v", m.Name, blank, dropped)
		}
	}
}
