package notify

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"socialsvc/internal/check"
	"socialsvc/internal/deletion"
	"socialsvc/internal/edge"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const expireStep = 25

var (
	expireRows = upkeepModule.Writer("expire")
	verifyRow  = upkeepModule.Writer("verify")
)

func (s *Service) expire(ctx context.Context, p *store.Partition, _ string) error {
	return s.exhaust(ctx, p, expireRows, expireStep)
}

// exhaust repeats a function that deals with up to step things, until it replies that it met fewer.
func (s *Service) exhaust(ctx context.Context, p *store.Partition, function *runner.Function, step int64) error {
	for ctx.Err() == nil {
		reply, err := s.edges.Run(runner.Call{Partition: p, Function: function, Args: []string{runner.Number(step)}, Cost: expireStep})
		if err != nil || reply.Int(0) < step {
			return err
		}
	}
	return nil
}

// inboxes is the part that makes news, and erases a deleted user's inbox.
type inboxes struct{ options Options }

func (inboxes) Hooks() *runner.Module { return newsModule }

// Purge sends the news that is waiting, so that no queue still names what was deleted.
func (i inboxes) Purge(ctx context.Context, edges *edge.Repository, d deletion.Deletion) error {
	if !i.options.On {
		return nil
	}
	s := &Service{edges: edges, relay: relay.New(edges.Runner), options: i.options}
	calls := edges.Everywhere(readQueue, "0", "+inf", "1")
	if !d.Entity.Type.IsUser() {
		calls = calls[edges.PartitionOf(d.Entity).Index:][:1]
	}
	if err := edges.Do(calls...); err != nil {
		return err
	}
	calls = slices.DeleteFunc(calls, func(call *runner.Call) bool { return len(call.Reply.List(1)) == 0 })
	for _, call := range calls {
		// A rival may take over a run, so each is repeated until nothing up to the first clock is left.
		for call.Args = []string{"0", runner.Number(call.Reply.Int(2)), "1"}; len(call.Reply.List(1)) > 0; {
			if err := cmp.Or(s.dispatch(ctx, call.Partition, ""), ctx.Err(), edges.Do(call)); err != nil {
				return err
			}
		}
	}
	if len(calls) == 0 {
		return nil
	}
	return s.relay.Drain()
}

// Verify checks that each row is listed, stored and due to expire, and that no deleted user has an inbox.
func (inboxes) Verify(ctx context.Context, c *check.Checker) error {
	type item struct {
		partition *store.Partition
		user, key string // with no key, the user's marks
	}
	return check.InBatches(ctx, c, func(add func(item) error) error {
		addField := func(p *store.Partition, field string) error {
			user, key, _ := strings.Cut(field, "\t")
			return add(item{p, user, key})
		}
		addMembers := func(p *store.Partition, key, prefix string) error {
			return c.Edges.Each(edge.List{Partition: p, Key: key}, func(row social.Row) error { return addField(p, prefix+string(row.ID)) })
		}
		for _, p := range c.Edges.Partitions {
			for _, key := range []store.Key{rowsKey, marksKey} {
				if err := c.Edges.ScanHash(ctx, key.In(p), func(field, _ string) error { return addField(p, field) }); err != nil {
					return err
				}
			}
			for _, key := range []store.Key{expiriesKey, changedKey} {
				if err := addMembers(p, key.In(p), ""); err != nil {
					return err
				}
			}
		}
		return c.Edges.Scan(ctx, strings.TrimSuffix(inboxKey.Pattern, "$1"), func(p *store.Partition, user string) error {
			return addMembers(p, inboxKey.In(p, user), user+"\t")
		})
	}, func(items []item) error {
		calls := make([]*runner.Call, len(items))
		for i, it := range items {
			calls[i] = &runner.Call{Partition: it.partition, Function: verifyRow, Args: []string{it.user, it.key}}
		}
		return c.Judge(calls, func(i int, reply runner.Reply) {
			if it := items[i]; it.key == "" {
				c.Fault("the inbox of %q %s", it.user, reply.Text(1))
			} else {
				c.Fault("the notification %q of %q %s", it.key, it.user, reply.Text(1))
			}
		})
	})
}
