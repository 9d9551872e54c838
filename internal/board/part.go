package board

import (
	"context"
	"embed"
	"slices"

	"socialsvc/internal/check"
	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

// The keys of windows. A subject is KIND:TYPE:ID.
var (
	// windowKey ranks the entities of type $2 by their edges of kind $1 in the window $3, but for those
	// that have as many in the next shorter one.
	windowKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:trending:$1:$2:$3"}
	// changedKey has the subjects with changes that are not yet counted, by the stamp of the first.
	changedKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:changed"}
	// agingKey has the subjects that are in some window, by when they must next be counted.
	agingKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:aging"}
)

var (
	boardModule   = runner.NewModule(files, "board.lua", runner.Keys{"board": store.BoardKey, "home": edge.HomeKey}, edge.RecordsModule, edge.KindsModule)
	windowsModule = runner.NewModule(files, "windows.lua",
		runner.Keys{"window": windowKey, "changed": changedKey, "aging": agingKey, "board": store.BoardKey, "home": edge.HomeKey},
		edge.RecordsModule, jobs.Module)
	trendingModule = runner.NewModule(files, "trending.lua", runner.Keys{"changed": changedKey}, boardModule, windowsModule)

	verifyRank    = boardModule.Writer("verify")
	verifyWindows = windowsModule.Writer("verify")
)

// allTime and trending are the parts that keep the boards of some kinds.
type (
	allTime  struct{ kinds []social.Kind }
	trending struct{ kinds []social.Kind }
)

// Keep has the table keep boards for some kinds. Format 1 has only the all-time boards of the first.
func Keep(table *edge.Table, s *store.Store, kinds ...social.Kind) {
	if slices.ContainsFunc(s.Partitions, func(p *store.Partition) bool { return p.Format == 1 }) {
		table.Watch(allTime{kinds[:1]}, kinds[0])
		return
	}
	table.Watch(allTime{kinds}, kinds...)
	table.Watch(trending{kinds}, kinds...)
}

func (allTime) Hooks() *runner.Module { return boardModule }

func (trending) Hooks() *runner.Module { return trendingModule }

// Verify checks the all-time boards, but for those that are still being filled.
func (a allTime) Verify(ctx context.Context, c *check.Checker) error {
	filling, err := fillNotes(c.Edges)
	if len(filling) > 0 {
		a.kinds = a.kinds[:1]
	}
	for i := 0; err == nil && i < len(a.kinds); i++ {
		kind := a.kinds[i]
		err = verify(ctx, c, kind, []Window{AllTime}, verifyRank, func(e social.Entity, reply runner.Reply) {
			c.Fault("wrong count: the leaderboard gives %s %d %ss, and it has %d", e, reply.Int(1), kind, reply.Int(2))
		})
	}
	return err
}

// Verify checks the boards of windows, once they have been filled.
func (t trending) Verify(ctx context.Context, c *check.Checker) error {
	filling, err := fillNotes(c.Edges)
	for i := 0; err == nil && len(filling) == 0 && i < len(t.kinds); i++ {
		kind := t.kinds[i]
		err = verify(ctx, c, kind, windows, verifyWindows, func(e social.Entity, reply runner.Reply) {
			if reply.Int(2) == reply.Int(3) {
				c.Fault("the %ss of %s would never leave the leaderboard of the %s", kind, e, reply.Text(1))
			} else {
				c.Fault("wrong count: the leaderboard of the %s gives %s %d %ss, and it has %d", reply.Text(1), e, reply.Int(2), kind, reply.Int(3))
			}
		})
	}
	return err
}

// verify has judge examine each entity that is on one of some boards, or has edges of their kind.
func verify(ctx context.Context, c *check.Checker, kind social.Kind, boards []Window, judge *runner.Function, report func(social.Entity, runner.Reply)) error {
	return check.InBatches(ctx, c, func(add func(social.Entity) error) error {
		for _, p := range c.Edges.Partitions {
			for _, t := range c.Edges.Types {
				for _, window := range boards {
					board := edge.List{Partition: p, Key: Board{kind, t, window}.keyIn(p)}
					if err := c.Edges.Each(board, func(row social.Row) error { return add(social.Entity{Type: t, ID: row.ID}) }); err != nil {
						return err
					}
				}
			}
		}
		return c.Edges.ScanHomes(ctx, kind, func(home edge.List) error { return add(home.Subject) })
	}, func(entities []social.Entity) error {
		calls := make([]*runner.Call, len(entities))
		for i, e := range entities {
			calls[i] = &runner.Call{Partition: c.Edges.PartitionOf(e), Function: judge, Args: []string{string(kind), e.Ref()}}
		}
		return c.Judge(calls, func(i int, reply runner.Reply) { report(entities[i], reply) })
	})
}

func (b Board) keyIn(p *store.Partition) string {
	if b.Window == AllTime {
		return store.BoardKey.In(p, string(b.Kind), b.Type.Code)
	}
	return windowKey.In(p, string(b.Kind), b.Type.Code, string(b.Window))
}
