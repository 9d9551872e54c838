package jobs

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha1"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// A lease is renewed several times in each term. If a renewal fails, the work's context ends, and it is up to the
// work to stop. Jobs and webhooks do. The log follower finishes its round, even if another instance has begun one.
const (
	leaseTerm  = 6 * time.Second
	renewEvery = time.Second
)

// ErrLeaseLost ends work whose lease another instance may now hold.
var ErrLeaseLost = errors.New("another instance has taken over the work")

// WithLease takes the lease of a name in those of some partitions where it is free. If it gets any, it runs work
// for those, renews the leases meanwhile, and then ends them. The work's context ends if one cannot be renewed.
// It returns the failure of a partition that could not be asked.
//
// A lease only spares instances from doing the same work. One that stalls can outlive its lease, so the work's
// own writes must be safe beside a rival's.
func WithLease(ctx context.Context, s *store.Store, name string, partitions []*store.Partition, work func(context.Context, []*store.Partition)) error {
	l := lease{store: s, name: fmt.Sprintf("%x", sha1.Sum([]byte(name))), holder: rand.Text()}
	leased, err := l.ask(ctx, partitions, false)
	if len(leased) == 0 {
		return err
	}

	working, stop := context.WithCancelCause(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() { stop(l.keep(working, leased)) })
	work(working, leased)
	stop(nil)
	renewing.Wait()
	_, _ = l.ask(context.WithoutCancel(ctx), leased, true) // If that fails, the term runs out instead.
	return err
}

// lease is one holder's claim to a name, in any partitions.
type lease struct {
	store  *store.Store
	name   string // as a digest, so that it keeps no deleted user's id
	holder string
}

// ask takes or renews the lease in some partitions, or else ends it. It returns those in which no rival has it.
func (l lease) ask(ctx context.Context, partitions []*store.Partition, ending bool) (granted []*store.Partition, err error) {
	var reads store.Reads
	stored, times := make([]store.Field, len(partitions)), make([]store.Time, len(partitions))
	for i, p := range partitions {
		stored[i] = reads.Field(p, store.Leases, l.name)
		times[i] = reads.Time(p)
	}
	err = l.store.Read(ctx, &reads)

	var calls []*store.Call
	for i, p := range partitions {
		now := times[i].Val()
		if reads.Err(p) != nil || l.isRivals(stored[i].Val(), now) {
			continue
		}
		u := store.Update{Partition: p}
		u.IfUnchanged(stored[i])
		if ending {
			u.Write("HDEL", p.Key(store.Leases), l.name)
		} else {
			u.Write("HSET", p.Key(store.Leases), l.name, l.holder+" "+now.Add(leaseTerm).Digits())
		}
		calls = append(calls, u.Call())
	}
	_ = l.store.Write(ctx, calls...) // Each call keeps its own error.
	for _, call := range calls {
		if call.Err == nil {
			granted = append(granted, call.Partition)
		} else if !errors.Is(call.Err, store.ErrConflict) { // A conflict is a rival who has come first.
			err = cmp.Or(err, call.Err)
		}
	}
	return granted, err
}

// isRivals reports whether a stored lease, which is its holder and the end of its term, is another's and still runs.
// More than a term is left only if the clock has stepped back, and that must not stall the work.
func (l lease) isRivals(stored string, now social.Stamp) bool {
	holder, digits, _ := strings.Cut(stored, " ")
	ends := social.StampOfDigits(digits)
	return holder != l.holder && now < ends && ends <= now.Add(leaseTerm)
}

// keep renews the lease until ctx ends, or returns why it could not.
func (l lease) keep(ctx context.Context, leased []*store.Partition) error {
	for Sleep(ctx, renewEvery) {
		kept, err := l.ask(ctx, leased, false)
		if err != nil {
			return err
		}
		if len(kept) < len(leased) {
			return ErrLeaseLost
		}
	}
	return nil
}

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
