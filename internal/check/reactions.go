package check

import (
	"context"
	"fmt"

	"socialsvc/internal/list"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// reactor is a member of a reaction's list, or with no user the reaction's name.
type reactor struct {
	social.Edge
	reaction string
}

// reactions checks that each reaction's list is named as in use, and has only likes that exist, with their
// times, and that are in no other. It goes round again after a repair, which can empty a list.
func (c *checker) reactions(ctx context.Context) error {
	for {
		before, seen := len(c.reported), map[string]bool{}
		err := inBatches(ctx, c, func(add func(reactor) error) error {
			return list.ScanReactions(ctx, c.Store, func(e social.Entity, reaction string) error {
				l := list.Fans(c.Store, social.Like, e).With(reaction)
				if seen[l.Key] {
					return nil
				}
				seen[l.Key] = true
				if err := add(reactor{l.Edge(""), reaction}); err != nil {
					return err
				}
				return list.Each(c.Store, l, func(row social.Row) error { return add(reactor{l.Edge(row.ID), reaction}) })
			})
		}, func(batch []reactor) error { return c.confirm(c.reactionFaults(batch)) })
		if err != nil || !c.Repair || len(c.reported) == before {
			return err
		}
	}
}

func (c *checker) reactionFaults(batch []reactor) (suspects []store.Fault, _ error) {
	likes := make([]social.Edge, len(batch))
	for i, r := range batch {
		likes[i] = r.Edge
	}
	shown, err := list.ReactionsOf(c.Store, c.Store.Do, likes)
	if err != nil {
		return nil, err
	}
	var reads store.Reads
	values := make([]struct{ listed, expected, other store.Value }, len(batch))
	for i, r := range batch {
		likers, v := list.Fans(c.Store, social.Like, r.Entity), &values[i]
		if p := likers.Partition; r.User == "" {
			v.listed, v.expected = reads.Score(p, p.ReactionNames(r.Entity), r.reaction), reads.Exists(p, p.Reactors(r.Entity, r.reaction))
		} else if v.listed, v.expected = likers.With(r.reaction).Score(&reads, r.User), likers.Score(&reads, r.User); shown[i] != "" && shown[i] != r.reaction {
			v.other = likers.With(shown[i]).Score(&reads, r.User)
		}
	}
	if err := c.Store.Do(reads.Calls...); err != nil {
		return nil, err
	}

	for i, r := range batch {
		v, p := values[i], c.Store.PartitionOf(r.Entity)
		u, text := &store.Update{Partition: p}, fmt.Sprintf("the reaction %q does not match the %s", r.reaction, r.Edge)
		if r.User == "" {
			text = fmt.Sprintf("wrong count: the reactions in use on %s are wrong about %q", r.Entity, r.reaction)
		}
		switch u.IfUnchanged(v.listed, v.expected); {
		case r.User == "" && v.expected.Int() > 0 && (!v.listed.Exists() || !v.expected.Status().HasReactions):
			u.Write("ZADD", p.ReactionNames(r.Entity), "0", r.reaction)
			u.Write("HSET", p.Key(store.Meta), "reactions", "1")
		case r.User == "" && v.expected.Int() == 0 && v.listed.Exists():
			u.Write("ZREM", p.ReactionNames(r.Entity), r.reaction)
		case r.User == "" || !v.listed.Exists():
		case v.other.Exists():
			u.IfUnchanged(v.other)
			fallthrough
		case !v.expected.Exists():
			u.Write("ZREM", p.Reactors(r.Entity, r.reaction), string(r.User))
		case v.listed.Int() != v.expected.Int():
			u.Write("ZADD", p.Reactors(r.Entity, r.reaction), timeOf(v.expected), string(r.User))
		}
		if !u.IsEmpty() {
			suspects = append(suspects, store.Fault{Text: text, Repair: u})
		}
	}
	return suspects, nil
}
