package check

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"socialsvc/internal/list"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// credits checks each owner's credit for each entity, from both sides.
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
				err = list.Each(c.Store, list.Of(p, store.Owned), func(row social.Row) error { return addField(string(row.ID)) })
			}
		}
		return err
	}, c.compareCredits)
}

func (c *checker) compareCredits(batch []ownership) error {
	var reads store.Reads
	values := make([]struct{ record, likes, credit, listed store.Value }, len(batch))
	for i, o := range batch {
		v, p := &values[i], c.Store.PartitionOfUser(o.owner)
		v.record, v.likes = c.Store.ReadRecord(&reads, o.entity), list.Fans(c.Store, social.Like, o.entity).Length(&reads)
		v.credit, v.listed = reads.Field(p, store.Credits, o.field()), reads.Score(p, p.Key(store.Owned), o.field())
	}
	if err := c.Store.Do(reads.Calls...); err != nil {
		return err
	}

	var suspects []store.Fault
	var probes []probe
	for i, o := range batch {
		v, p := values[i], c.Store.PartitionOfUser(o.owner)
		found, expected, count := v.credit.Text(), "", int64(0)
		if v.credit.Exists() != v.listed.Exists() {
			found = "half a record"
		}
		if v.record.Record().Owner == o.owner {
			expected, count = v.likes.Text(), v.likes.Int()
		}
		if found == expected {
			continue
		}
		describe := func(found string) string {
			return fmt.Sprintf("wrong count: the credit of %q for %s is %s, and should be %s", o.owner, o.entity, cmp.Or(found, "absent"), cmp.Or(expected, "absent"))
		}
		u := &store.Update{Partition: c.Store.PartitionOf(o.entity)}
		if u.IfUnchanged(v.record, v.likes); p != u.Partition {
			message := relay.Message{Topic: relay.Credit, User: o.owner, Ref: o.entity.Ref(), Value: expected}
			probes = append(probes, probe{u, p, message, func(found string) { c.fault("%s", describe(found)) }})
			continue
		}
		u.IfUnchanged(v.credit, v.listed)
		if expected == "" {
			u.Write("HDEL", p.Key(store.Credits), o.field())
			u.Write("ZREM", p.Key(store.Owned), o.field())
		} else {
			u.Write("HSET", p.Key(store.Credits), o.field(), expected)
			u.Write("ZADD", p.Key(store.Owned), "0", o.field())
		}
		if difference := count - v.credit.Int(); difference != 0 {
			u.Write("HINCRBY", p.Key(store.Received), string(o.owner), store.Number(difference))
		}
		suspects = append(suspects, store.Fault{Text: describe(found), Repair: u})
	}
	return cmp.Or(c.confirm(suspects, nil), c.ask(probes))
}

func (o ownership) field() string { return string(o.owner) + "\t" + o.entity.Ref() }
