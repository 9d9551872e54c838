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

// heads checks that each timeline has its head, and that there is no other.
func (c *checker) heads(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(social.Entity) error) error {
		err := c.Store.Scan(ctx, store.HeadsStem, func(p *store.Partition, code string) error {
			return c.Store.ScanHash(ctx, p.Prefix+store.HeadsStem+code, func(id, _ string) error {
				place, err := c.Store.Types.Entity(code, id)
				if err != nil {
					return fmt.Errorf("the head of %q is not one of socialsvc's: %w", code+":"+id, err)
				}
				return add(place)
			})
		})
		if err != nil {
			return err
		}
		return graph.ScanTimelines(ctx, c.Store, add)
	}, confirming(c, c.headFaults))
}

func (c *checker) headFaults(ctx context.Context, places []social.Entity) (suspects []store.Fault, _ error) {
	var reads store.Reads
	tops := make([]store.Rows, len(places))
	heads := make([]store.Field, len(places))
	for i, place := range places {
		p := c.Store.PartitionOf(place)
		tops[i] = reads.Rows(p, 2, "zrevrange", p.Timeline(place), 0, 1, "withscores")
		heads[i] = reads.FieldOf(p, p.Heads(place.Type), string(place.ID))
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return nil, err
	}

	for i, place := range places {
		expected := graph.HeadOf(tops[i].Val(), graph.ParseHead(heads[i].Val()).ChangedAt).String()
		if heads[i].Val() == expected {
			continue
		}
		p := c.Store.PartitionOf(place)
		u := &store.Update{Partition: p}
		u.IfUnchanged(tops[i], heads[i])
		if expected == "" {
			u.Write("HDEL", p.Heads(place.Type), string(place.ID))
		} else {
			changed := graph.HeadOf(tops[i].Val(), reads.Status(p).Clock) // A count of new posts must open it.
			u.Write("HSET", p.Heads(place.Type), string(place.ID), changed.String())
		}
		suspects = append(suspects, store.Fault{Text: fmt.Sprintf("the head of %s does not match its timeline", place), Repair: u})
	}
	return suspects, nil
}
