package check

import (
	"context"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// values checks that each value's list is named as in use, and has only edges that exist, with their
// times, and that are in no other. It goes round again after a repair, which can empty a list.
func (c *Checker) values(ctx context.Context) error {
	type item struct {
		social.Edge // with no user, the value's name
		value       string
	}
	for _, kind := range c.Edges.Kinds {
		for again := kind.Valued; again; {
			before := len(c.reported)
			err := InBatches(ctx, c, func(add func(item) error) error {
				seen := map[string]bool{}
				return c.Edges.ScanValues(ctx, kind.Name, func(home edge.List, value string) error {
					list := home.With(value)
					if seen[list.Key] {
						return nil
					}
					seen[list.Key] = true
					if err := add(item{home.Edge(""), value}); err != nil {
						return err
					}
					return c.Edges.Each(list, func(row social.Row) error { return add(item{home.Edge(row.ID), value}) })
				})
			}, func(items []item) error {
				calls := make([]*runner.Call, len(items))
				for i, it := range items {
					args := []string{string(it.Kind), it.Entity.Ref(), it.value, string(it.User)}
					calls[i] = &runner.Call{Partition: c.Edges.PartitionOf(it.Entity), Function: verifyValue, Args: args}
				}
				return c.Judge(calls, func(i int, _ runner.Reply) {
					if it := items[i]; it.User == "" {
						c.Fault("wrong count: the reactions in use on %s are wrong about %q", it.Entity, it.value)
					} else {
						c.Fault("the reaction %q does not match the %s", it.value, it.Edge)
					}
				})
			})
			if err != nil {
				return err
			}
			again = c.Repair && len(c.reported) > before
		}
	}
	return nil
}
