package check

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// usedList is a list that its partition must have noted a use for.
type usedList struct {
	graph.List
	use store.Use
}

// uses checks that a partition with a rare kind of edge, a bookmark, a reaction, an entity's timeline or an entity in one
// has noted that. One that has not skips those lists.
func (c *checker) uses(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(usedList) error) error {
		addUnnoted := func(l graph.List, use store.Use) error {
			if use == "" || l.Partition.Uses().Has(use) {
				return c.wait(ctx, 1)
			}
			return add(usedList{l, use})
		}
		for _, kind := range social.AllKinds {
			if graph.UseOf(kind.Name, social.Type{}) == "" { // Not even an edge to something else than a user has one.
				continue
			}
			err := graph.ScanFans(ctx, c.Store, kind.Name, func(l graph.List) error { return addUnnoted(l, graph.UseOf(l.Kind, l.Subject.Type)) })
			if err != nil {
				return err
			}
		}
		err := graph.ScanPlaces(ctx, c.Store, store.ListedStem, func(place social.Entity) error {
			return addUnnoted(graph.TimelineOf(c.Store, place), store.Timelines)
		})
		if err != nil {
			return err
		}
		err = c.Store.ScanRecords(ctx, func(p *store.Partition, _ social.Entity, record social.Record) error {
			if !record.HasRankedPlace() {
				return nil
			}
			return addUnnoted(graph.Of(p, store.Records), store.Listed)
		})
		if err != nil {
			return err
		}
		return graph.ScanReactions(ctx, c.Store, func(e social.Entity, reaction string) error {
			return addUnnoted(graph.Fans(c.Store, social.Like, e).With(reaction), store.Reactions)
		})
	}, confirming(c, c.useFaults))
}

func (c *checker) useFaults(ctx context.Context, lists []usedList) (suspects []store.Fault, _ error) {
	var reads store.Reads
	exists := make([]*redis.IntCmd, len(lists))
	for i, l := range lists {
		exists[i] = reads.Exists(l.Partition, l.Key)
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return nil, err
	}
	for i, l := range lists {
		// A use is noted in one step with its first list, and the partition has told its uses after the read.
		if exists[i].Val() == 0 || l.Partition.Uses().Has(l.use) {
			continue
		}
		u := &store.Update{Partition: l.Partition}
		u.NoteUse(l.use)
		suspects = append(suspects, store.Fault{Text: fmt.Sprintf("wrong count: partition %d has %s, but does not read them", l.Partition.Index, l.use), Repair: u})
	}
	return suspects, nil
}
