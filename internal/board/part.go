package board

import (
	"context"
	"embed"
	"slices"

	"socialsvc/internal/check"
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

var (
	module = runner.NewModule(files, "board.lua", runner.Keys{"board": store.BoardKey, "home": edge.HomeKey}, edge.RecordsModule, edge.KindsModule)

	readTop    = module.Reader("top")
	verifyRank = module.Writer("verify")
)

// part keeps the boards of some kinds.
type part struct{ kinds []social.Kind }

// Keep has the table keep boards for some kinds. Format 1 has only the all-time boards of the first.
func Keep(table *edge.Table, s *store.Store, kinds ...social.Kind) {
	if slices.ContainsFunc(s.Partitions, func(p *store.Partition) bool { return p.Format == 1 }) {
		kinds = kinds[:1]
	}
	table.Watch(part{kinds}, kinds...)
}

func (part) Hooks() *runner.Module { return module }

// Verify checks the boards against the counts, from both sides.
func (p part) Verify(ctx context.Context, c *check.Checker) error {
	kinds, first := p.kinds, c.Edges.Partitions[0]
	err := c.Edges.Each(edge.List{Partition: first, Key: store.FillKey.In(first)}, func(social.Row) error {
		kinds = kinds[:1] // The others are still being filled.
		return nil
	})
	if err != nil {
		return err
	}
	for _, kind := range kinds {
		err := check.InBatches(ctx, c, func(add func(social.Entity) error) error {
			for _, partition := range c.Edges.Partitions {
				for _, t := range c.Edges.Types {
					board := edge.List{Partition: partition, Key: store.BoardKey.In(partition, string(kind), t.Code)}
					if err := c.Edges.Each(board, func(row social.Row) error { return add(social.Entity{Type: t, ID: row.ID}) }); err != nil {
						return err
					}
				}
			}
			return c.Edges.ScanHomes(ctx, kind, func(home edge.List) error { return add(home.Subject) })
		}, func(entities []social.Entity) error {
			calls := make([]*runner.Call, len(entities))
			for i, e := range entities {
				calls[i] = &runner.Call{Partition: c.Edges.PartitionOf(e), Function: verifyRank, Args: []string{string(kind), e.Ref()}}
			}
			return c.Judge(calls, func(i int, reply runner.Reply) {
				c.Fault("wrong count: the leaderboard gives %s %d %ss, and it has %d", entities[i], reply.Int(1), kind, reply.Int(2))
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
