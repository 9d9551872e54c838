package check

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"socialsvc/internal/deletion"
	"socialsvc/internal/edge"
	"socialsvc/internal/monitor"
	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

var lengthCommands = map[store.KeyType]string{store.Hash: "HLEN", store.SortedSet: "ZCARD", store.Stream: "XLEN"}

// family is the keys of one pattern, in partitions of one format.
type family struct {
	names  *regexp.Regexp
	format int
	holds  store.KeyType
}

// keys checks that each key has its type, and that a program of format 1 cannot write. It ends the
// check at a key of another type, which may hold another program's data and so is never removed.
func (c *Checker) keys(ctx context.Context) error {
	type key struct {
		partition *store.Partition
		name      string
		holds     store.KeyType
	}
	families := c.families()
	var mistyped []string
	err := InBatches(ctx, c, func(add func(key) error) error {
		return c.Edges.Scan(ctx, "", func(p *store.Partition, name string) error {
			i := slices.IndexFunc(families, func(f family) bool { return f.format == p.Format && f.names.MatchString(name) })
			if i < 0 {
				return nil
			}
			return add(key{p, p.Prefix + name, families[i].holds})
		})
	}, func(keys []key) error {
		calls := make([]*runner.Call, len(keys))
		for i, k := range keys {
			calls[i] = &runner.Call{Partition: k.partition, Function: isMistyped, Args: []string{lengthCommands[k.holds], k.name}}
		}
		err := c.Edges.Do(calls...)
		for i := 0; err == nil && i < len(keys); i++ {
			if fault := fmt.Sprintf("the key %q is not a %s", keys[i].name, keys[i].holds); calls[i].Reply.Bool(0) {
				if mistyped = append(mistyped, fault); !c.Repair {
					c.Fault("%s", fault)
				}
			}
		}
		return err
	})
	if mistyped != nil {
		return fmt.Errorf("%s; rename or delete each such key, then run check --repair", strings.Join(mistyped[:min(len(mistyped), 20)], ", "))
	}

	if err != nil {
		return err
	}
	for _, p := range c.Edges.Unfenced(ctx) {
		c.Fault("the key %q does not stop older releases", p.Prefix+store.MetaKey.Format1)
		if c.Repair && err == nil {
			err = c.Edges.Restore(ctx, p)
		}
	}
	if left := c.Edges.Unfenced(ctx); c.Repair && err == nil && left != nil {
		return fmt.Errorf("an older release has written %q; stop it, delete that key, and run check --repair again", left[0].Prefix+store.MetaKey.Format1)
	}
	return err
}

func (c *Checker) families() (families []family) {
	for _, key := range c.Edges.KeysOf(append(c.Modules, module, edge.ChangeModule, deletion.Module, monitor.Module)...) {
		patterns := []string{key.Pattern}
		if rest, byKind := strings.CutPrefix(key.Pattern, "$1"); byKind {
			patterns = nil
			for _, kind := range c.Edges.Kinds {
				patterns = append(patterns, string(kind.Name)+rest)
			}
		}
		for _, key.Pattern = range patterns {
			families = append(families, family{key.Matcher(1), 1, key.Type}, family{key.Matcher(store.Format), store.Format, key.Type})
		}
	}
	return families
}
