package jobs

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Expiry is one sort of thing that gets too old.
type Expiry struct {
	Name string
	// Key is a sorted set scored by when each member is due. With none, Step is called at every look at the store.
	Key store.Key
	// Age is how long after its score a member of Key is due.
	Age time.Duration
	// Step deals with a bounded number of those that are due, and reports whether there may be more. It needs
	// no lease: it writes with a store.Update, so of two instances one gets a conflict and gives way.
	Step func(ctx context.Context, p *store.Partition, now social.Stamp) (more bool, err error)
}

// Expirer is the loop that removes old things.
type Expirer struct {
	Expiries []*Expiry
	wakeups  *store.Wakeups[dueIn]
}

type dueIn struct {
	*Expiry
	partition *store.Partition
}

// NewExpirer returns an Expirer, which does nothing until it is run.
func NewExpirer(expiries ...*Expiry) *Expirer {
	return &Expirer{Expiries: expiries, wakeups: store.NewWakeups[dueIn]()}
}

// Wake says that something is due. It never blocks.
func (x *Expirer) Wake(e *Expiry, p *store.Partition) { x.wakeups.Add(dueIn{e, p}) }

// Run takes one step at a time, in turn, until ctx ends.
func (x *Expirer) Run(ctx context.Context) {
	failures := rate.Sometimes{Interval: 10 * time.Second}
	for {
		select {
		case <-ctx.Done():
			return
		case <-x.wakeups.C:
		}
		for _, due := range x.wakeups.Take() {
			if ctx.Err() != nil {
				return
			}
			more, err := due.Step(ctx, due.partition, social.StampOf(time.Now()))
			if err != nil && !errors.Is(err, store.ErrConflict) {
				failures.Do(func() { slog.Warn("cannot remove old "+due.Name, "partition", due.partition.Index, "error", err) })
			}
			if err == nil && more {
				x.wakeups.Add(due)
			}
		}
	}
}

// Due reads up to limit members of a sorted set whose scores are at or before a time.
func Due(ctx context.Context, s *store.Store, p *store.Partition, key store.Key, now social.Stamp, limit int) ([]string, error) {
	due, err := readDue(ctx, s, p, key, now, limit)
	return due.Val(), err
}

func readDue(ctx context.Context, s *store.Store, p *store.Partition, key store.Key, now social.Stamp, limit int) (*redis.StringSliceCmd, error) {
	var reads store.Reads
	due := reads.Texts(p, limit, "zrangebyscore", p.Key(key), p.Floor(key), store.Number(now), "limit", 0, limit)
	return due, s.Read(ctx, &reads)
}

// ExpiredReplies removes idempotency records and sequences once their hour is over. They carry their own expiry,
// because the embedded store's journal cannot keep a TTL.
func ExpiredReplies(s *store.Store) *Expiry {
	const limit = 500
	step := func(ctx context.Context, p *store.Partition, now social.Stamp) (bool, error) {
		due, err := readDue(ctx, s, p, store.ReplyExpiries, now, limit)
		tokens := due.Val()
		if err != nil || len(tokens) == 0 {
			return false, err
		}
		u := store.Update{Partition: p}
		u.IfUnchanged(due)
		u.Write("HDEL", p.Key(store.Replies), tokens...)
		u.Write("ZREM", p.Key(store.ReplyExpiries), tokens...)
		return len(tokens) == limit, s.Write(ctx, u.Call())
	}
	return &Expiry{Name: "idempotency records", Key: store.ReplyExpiries, Step: step}
}

// OldJournalEntries removes the entries of the journal after a day, since they have the ids of what may have been deleted.
func OldJournalEntries(s *store.Store) *Expiry {
	const age, step = 24 * time.Hour, 500
	remove := func(ctx context.Context, p *store.Partition, now social.Stamp) (more bool, _ error) {
		old, err := Due(ctx, s, p, store.Journal, now.Add(-age), step)
		if err != nil || len(old) == 0 {
			return false, err
		}
		u := store.Update{Partition: p}
		u.Write("ZREM", p.Key(store.Journal), old...)
		return len(old) == step, s.Write(ctx, u.Call())
	}
	return &Expiry{Name: "entries of the journal", Key: store.Journal, Age: age, Step: remove}
}
