package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/graph"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// credits checks what each owner's partition keeps of each entity, from both sides.
func (c *checker) credits(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(ownership) error) error {
		addField := func(field string) error {
			owner, ref, _ := strings.Cut(field, "\t")
			e, err := c.Store.Types.ParseRef(ref)
			if err != nil {
				return fmt.Errorf("the credit %q is not one of socialsvc's: %w", field, err)
			}
			return add(ownership{social.ID(owner), e})
		}
		err := c.scanOwnerships(ctx, add)
		for _, p := range c.Store.Partitions {
			if err == nil {
				err = c.Store.ScanHash(ctx, p.Key(store.Credits), func(field, _ string) error { return addField(field) })
			}
			if err == nil {
				err = graph.Each(ctx, c.Store, graph.Of(p, store.Owned), func(row social.Row) error { return addField(string(row.ID)) })
			}
		}
		return err
	}, c.compareCredits)
}

// creditReads is an entity's record and count of likes, and what one user's partition has of their credit for it.
type creditReads struct {
	record store.Record
	likes  *redis.IntCmd
	credit store.Field
	listed store.Score
}

func (c *checker) compareCredits(ctx context.Context, batch []ownership) error {
	var reads store.Reads
	stored := make([]creditReads, len(batch))
	for i, o := range batch {
		p := c.Store.PartitionOfUser(o.owner)
		stored[i] = creditReads{
			record: c.Store.ReadRecord(&reads, o.entity),
			likes:  graph.Fans(c.Store, social.Like, o.entity).Length(&reads),
			credit: reads.Field(p, store.Credits, o.field()),
			listed: reads.Score(p, p.Key(store.Owned), o.field()),
		}
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return err
	}

	var suspects copyFaults
	for i, o := range batch {
		if c.Store.PartitionOfUser(o.owner) == c.Store.PartitionOf(o.entity) {
			c.suspectOwned(&suspects, o, stored[i])
		} else {
			c.suspectCredit(&suspects, o, stored[i])
		}
	}
	return c.confirmBoth(ctx, suspects)
}

// suspectOwned is for an entity in its owner's partition, which needs no credit. The owner's sum is left to the next stage.
func (c *checker) suspectOwned(suspects *copyFaults, o ownership, v creditReads) {
	isOwned := v.record.Val().Owner == o.owner
	if v.listed.Exists() == isOwned && !v.credit.Exists() {
		return
	}
	p := c.Store.PartitionOf(o.entity)
	u := &store.Update{Partition: p}
	u.IfUnchanged(v.record, v.credit, v.listed)
	u.Write("HDEL", p.Key(store.Credits), o.field())
	if isOwned {
		u.Write("ZADD", p.Key(store.Owned), "0", o.field())
	} else {
		u.Write("ZREM", p.Key(store.Owned), o.field())
	}
	suspects.here = append(suspects.here, store.Fault{Text: fmt.Sprintf("what %q owns is wrong about %s", o.owner, o.entity), Repair: u})
}

func (c *checker) suspectCredit(suspects *copyFaults, o ownership, v creditReads) {
	var expected string
	if v.record.Val().Owner == o.owner {
		expected = store.Number(v.likes.Val())
	}
	if v.credit.Val() == expected && v.credit.Exists() == v.listed.Exists() {
		return
	}
	u := &store.Update{Partition: c.Store.PartitionOf(o.entity)}
	u.IfUnchanged(v.record, v.likes)
	suspects.elsewhere = append(suspects.elsewhere, probe{
		source: u, to: c.Store.PartitionOfUser(o.owner),
		message: relay.Message{Topic: relay.Credit, User: o.owner, Ref: o.entity.Ref(), Value: expected},
		describe: func(found string) string {
			return fmt.Sprintf("wrong count: the credit of %q for %s is %s, and should be %s", o.owner, o.entity, cmp.Or(found, "absent"), cmp.Or(expected, "absent"))
		},
	})
}

func (o ownership) field() string { return string(o.owner) + "\t" + o.entity.Ref() }
