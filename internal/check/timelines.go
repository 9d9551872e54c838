package check

import (
	"context"
	"fmt"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// These check what is kept beside a timeline against the timeline itself.

// rank is a member of a place's set by top or by hot.
type rank struct {
	place  social.Entity
	list   graph.List
	member social.ID
}

// ranks checks that the sets by top and by hot have nothing that their timeline lacks.
func (c *checker) ranks(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(rank) error) error {
		for _, stem := range []string{store.TopStem, store.HotStem} {
			err := graph.ScanPlaces(ctx, c.Store, stem, func(place social.Entity) error {
				p := c.Store.PartitionOf(place)
				list := graph.List{Partition: p, Key: p.Prefix + stem + place.Ref()}
				return graph.Each(ctx, c.Store, list, func(row social.Row) error { return add(rank{place: place, list: list, member: row.ID}) })
			})
			if err != nil {
				return err
			}
		}
		return nil
	}, confirming(c, c.rankFaults))
}

func (c *checker) rankFaults(ctx context.Context, ranks []rank) (suspects []store.Fault, _ error) {
	var reads store.Reads
	scores, times := make([]store.Score, len(ranks)), make([]store.Score, len(ranks))
	for i, r := range ranks {
		scores[i] = r.list.Score(&reads, r.member)
		times[i] = graph.TimelineOf(c.Store, r.place).Score(&reads, graph.ParseRanked(r.member).ID)
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return nil, err
	}
	for i, r := range ranks {
		listed := graph.Listing{Member: string(graph.ParseRanked(r.member).ID), Time: times[i].Stamp()}
		if !scores[i].Exists() || times[i].Exists() && listed.Ranked() == string(r.member) {
			continue
		}
		u := &store.Update{Partition: r.list.Partition}
		u.IfUnchanged(scores[i], times[i])
		u.Write("ZREM", r.list.Key, string(r.member))
		suspects = append(suspects, store.Fault{Text: fmt.Sprintf("top or hot of %s has %q, and its timeline does not", r.place, r.member), Repair: u})
	}
	return suspects, nil
}

// heads checks that each timeline has its head, that there is no other, and that the changes of heads agree.
func (c *checker) heads(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(social.Entity) error) error {
		addPlace := func(code, id string) error {
			place, err := c.Store.Types.Entity(code, id)
			if err != nil {
				return fmt.Errorf("the head of %q is not one of socialsvc's: %w", code+":"+id, err)
			}
			return add(place)
		}
		err := c.Store.Scan(ctx, store.HeadsStem, func(p *store.Partition, code string) error {
			return c.Store.ScanHash(ctx, p.Prefix+store.HeadsStem+code, func(id, _ string) error { return addPlace(code, id) })
		})
		if err != nil {
			return err
		}
		err = c.Store.Scan(ctx, store.HeadChangesStem, func(p *store.Partition, code string) error {
			changes := graph.List{Partition: p, Key: p.Prefix + store.HeadChangesStem + code}
			return graph.Each(ctx, c.Store, changes, func(row social.Row) error { return addPlace(code, string(row.ID)) })
		})
		if err != nil {
			return err
		}
		return graph.ScanTimelines(ctx, c.Store, add)
	}, confirming(c, c.headFaults))
}

// headReads is a timeline's first two rows, and what is kept of them.
type headReads struct {
	top    store.Rows
	head   store.Field
	change store.Score
}

func (c *checker) headFaults(ctx context.Context, places []social.Entity) (suspects []store.Fault, _ error) {
	var reads store.Reads
	stored := make([]headReads, len(places))
	for i, place := range places {
		p := c.Store.PartitionOf(place)
		stored[i] = headReads{
			top:    reads.Rows(p, 2, "zrevrange", p.Timeline(place), 0, 1, "withscores"),
			head:   reads.FieldOf(p, p.Heads(place.Type), string(place.ID)),
			change: reads.Score(p, p.HeadChanges(place.Type), string(place.ID)),
		}
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return nil, err
	}

	for i, place := range places {
		v := stored[i]
		expected := graph.HeadOf(v.top.Val(), graph.ParseHead(v.head.Val()).ChangedAt)
		if v.head.Val() == expected.String() && v.change.Digits() == expected.ChangedAt.Digits() {
			continue
		}
		p := c.Store.PartitionOf(place)
		u := &store.Update{Partition: p}
		u.IfUnchanged(v.top, v.head, v.change)
		repaired := graph.HeadOf(v.top.Val(), reads.Status(p).Clock) // A count of new posts must open it.
		if repaired.String() == "" {
			u.Write("HDEL", p.Heads(place.Type), string(place.ID))
		} else {
			u.Write("HSET", p.Heads(place.Type), string(place.ID), repaired.String())
		}
		setScore(u, p.HeadChanges(place.Type), string(place.ID), repaired.ChangedAt.Digits())
		suspects = append(suspects, store.Fault{Text: fmt.Sprintf("the head of %s does not match its timeline", place), Repair: u})
	}
	return suspects, nil
}
