package transfer

import (
	"context"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"socialsvc/internal/social"
)

const (
	// recordsAtOnce is how many registrations or deletions share their round trips.
	recordsAtOnce = 128
	// edgeLanes is how many parts of a batch are written at once, so that Go judges one while Redis writes another.
	edgeLanes = 4
)

// write returns the outcome of each of one phase's items. It gives those that are held back a Fault, and passes over all that have one.
func (im Importer) write(ctx context.Context, items []Item) []social.Import {
	if items[0].isEdge() {
		return im.writeEdges(ctx, items)
	}
	rows := make([]social.Import, len(items))
	for start := 0; start < len(items); {
		end := start + countIndependent(items[start:])
		var writes sync.WaitGroup
		for i := start; i < end; i++ {
			if im.held.screen(&items[i]) {
				writes.Go(func() { rows[i] = im.writeRecord(ctx, items[i]) })
			}
		}
		writes.Wait()
		for ; start < end; start++ {
			if rows[start].Err != nil {
				im.held.add(items[start])
			}
		}
	}
	return rows
}

// countIndependent says how many of the first records can be written at once. Two about one entity keep their order,
// and so do a parent and its child.
func countIndependent(items []Item) int {
	items = items[:min(len(items), recordsAtOnce)]
	written, parents := map[string]bool{}, map[string]bool{}
	for i, item := range items {
		ref := item.Entity.Ref()
		if written[ref] || parents[ref] || written[item.Record.Parent] {
			return i
		}
		written[ref] = true
		parents[item.Record.Parent] = true
	}
	return len(items)
}

// writeEdges keeps one user's edges to an entity in one lane, and so in order. An entity can have only so many
// reactions, so if the batch has any, the order of all of an entity's edges matters.
func (im Importer) writeEdges(ctx context.Context, items []Item) []social.Import {
	rows := make([]social.Import, len(items))
	hasReactions := slices.ContainsFunc(items, func(item Item) bool { return item.Value != "" })
	var lanes [edgeLanes][]*social.Import
	for i := range items {
		item := &items[i]
		im.held.screen(item)
		rows[i] = social.Import{
			Edge: item.Edge, Err: item.Fault,
			Time: item.Time, Timed: item.Timed, Exported: item.Exported, IgnoresBlocks: item.AfterBlocks,
		}
		if item.Value != "" || item.Valued && item.Timed {
			rows[i].Reaction = new(item.Value)
		}
		subject := item.User
		if hasReactions {
			subject = item.Entity.ID
		}
		lane := xxhash.Sum64String(string(subject)) % edgeLanes
		lanes[lane] = append(lanes[lane], &rows[i])
	}
	var writes sync.WaitGroup
	for _, edges := range lanes {
		writes.Go(func() { im.writeLane(ctx, edges) })
	}
	writes.Wait()
	return rows
}

func (im Importer) writeLane(ctx context.Context, edges []*social.Import) {
	im.records.RefuseEdges(ctx, edges)
	im.Edges.Import(ctx, im.DryRun, edges...)

	var again []*social.Import
	for _, edge := range edges {
		if im.Lenient && social.CodeOf(edge.Err) == social.UnknownReaction {
			edge.Reaction, edge.Err = nil, nil
			again = append(again, edge)
		}
	}
	im.Edges.Import(ctx, im.DryRun, again...)
}

func (im Importer) writeRecord(ctx context.Context, item Item) (row social.Import) {
	var changed bool
	switch item.Kind {
	case deletionKind:
		changed, row.Err = im.records.Delete(ctx, item.Entity, item.Record)
	case settingsKind:
		changed, row.Err = im.records.PutSettings(ctx, item.Entity, item.Settings)
	case userKind:
		changed, row.Err = im.records.PutUser(ctx, item.Entity, item.Record, item.Card)
	default:
		changed, row.Err = im.records.PutEntity(ctx, item.Entity, item.Record, item.Exported)
	}
	if changed {
		row.Outcome = social.Created
	}
	return row
}
