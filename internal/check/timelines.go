package check

import (
	"context"
	"fmt"

	"socialsvc/internal/graph"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// timelines checks that each published entity is in its owner's timeline at its time, and that nothing else is.
func (c *checker) timelines(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(ownership) error) error {
		err := c.Store.ScanRecords(ctx, func(_ *store.Partition, e social.Entity, record social.Record) error {
			if record.Owner == "" || record.TimeUnder(c.Store.Types.User(record.Owner)) == 0 {
				return nil
			}
			return add(ownership{record.Owner, e})
		})
		if err != nil {
			return err
		}
		return c.Store.Scan(ctx, store.TimelineStem, func(p *store.Partition, user string) error {
			return graph.Each(ctx, c.Store, graph.List{Partition: p, Key: p.Timeline(c.Store.Types.User(social.ID(user)))}, func(row social.Row) error {
				e, err := c.Store.Types.ParseRef(string(row.ID))
				if err != nil {
					return fmt.Errorf("the timeline of %q is not one of socialsvc's: %w", user, err)
				}
				return add(ownership{social.ID(user), e})
			})
		})
	}, c.compareTimelines)
}

func (c *checker) compareTimelines(ctx context.Context, batch []ownership) error {
	var reads store.Reads
	records := make([]store.Record, len(batch))
	times := make([]store.Score, len(batch))
	for i, o := range batch {
		p := c.Store.PartitionOfUser(o.owner)
		records[i] = c.Store.ReadRecord(&reads, o.entity)
		times[i] = reads.Score(p, p.Timeline(c.Store.Types.User(o.owner)), o.entity.Ref())
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return err
	}

	var suspects copyFaults
	for i, o := range batch {
		expected := records[i].Val().TimeUnder(c.Store.Types.User(o.owner)).Digits()
		if times[i].Digits() == expected {
			continue
		}
		text := fmt.Sprintf("the timeline of %q is wrong about %s", o.owner, o.entity)
		u := &store.Update{Partition: c.Store.PartitionOf(o.entity)}
		u.IfUnchanged(records[i])
		p := c.Store.PartitionOfUser(o.owner)
		if p != u.Partition {
			message := relay.Message{Topic: relay.Published, User: o.owner, Ref: o.entity.Ref(), Value: expected}
			suspects.elsewhere = append(suspects.elsewhere, probe{source: u, to: p, message: message, describe: func(string) string { return text }})
			continue
		}
		u.IfUnchanged(times[i])
		setScore(u, p.Timeline(c.Store.Types.User(o.owner)), o.entity.Ref(), expected)
		suspects.here = append(suspects.here, store.Fault{Text: text, Repair: u})
	}
	return c.confirmBoth(ctx, suspects)
}

// heads checks that each timeline has its head, and that there is no other.
func (c *checker) heads(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(social.ID) error) error {
		for _, p := range c.Store.Partitions {
			err := c.Store.ScanHash(ctx, p.Heads(c.Store.Types.UserType()), func(user, _ string) error { return add(social.ID(user)) })
			if err != nil {
				return err
			}
		}
		return c.Store.Scan(ctx, store.TimelineStem, func(_ *store.Partition, user string) error { return add(social.ID(user)) })
	}, confirming(c, c.headFaults))
}

func (c *checker) headFaults(ctx context.Context, users []social.ID) (suspects []store.Fault, _ error) {
	var reads store.Reads
	userType := c.Store.Types.UserType()
	tops := make([]store.Rows, len(users))
	heads := make([]store.Field, len(users))
	for i, user := range users {
		p := c.Store.PartitionOfUser(user)
		tops[i] = reads.Rows(p, 2, "zrevrange", p.Timeline(c.Store.Types.User(user)), 0, 1, "withscores")
		heads[i] = reads.FieldOf(p, p.Heads(userType), string(user))
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return nil, err
	}

	for i, user := range users {
		expected := graph.HeadOf(tops[i].Val(), graph.ParseHead(heads[i].Val()).ChangedAt).String()
		if heads[i].Val() == expected {
			continue
		}
		p := c.Store.PartitionOfUser(user)
		u := &store.Update{Partition: p}
		u.IfUnchanged(tops[i], heads[i])
		if expected == "" {
			u.Write("HDEL", p.Heads(userType), string(user))
		} else {
			u.Write("HSET", p.Heads(userType), string(user), expected)
		}
		suspects = append(suspects, store.Fault{Text: fmt.Sprintf("the head of %q does not match their timeline", user), Repair: u})
	}
	return suspects, nil
}
