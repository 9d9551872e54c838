package jobs

import (
	"context"
	"crypto/rand"
	"crypto/sha1"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"socialsvc/internal/store"
)

// A lease is renewed several times in each term. If a renewal fails, the work's context ends, and it is up to the
// work to stop. Jobs and webhooks do. The log follower finishes its round, even if another instance has begun one.
const (
	leaseTerm  = 6 * time.Second
	renewEvery = time.Second
)

//go:embed lease.lua
var leaseLua string

var leaseScript = store.WriteScript("lease.lua", leaseLua)

// ErrLeaseLost ends work whose lease another instance may now hold.
var ErrLeaseLost = errors.New("another instance has taken over the work")

// WithLease takes the lease of a name in those of some partitions where it is free. If it gets any, it runs work
// for those, renews the leases meanwhile, and then ends them. The work's context ends if one cannot be renewed.
// It returns the failure of a partition that could not be asked.
//
// A lease only spares instances from doing the same work. One that stalls can outlive its lease, so the work's
// own writes must be safe beside a rival's.
func WithLease(ctx context.Context, s *store.Store, name string, partitions []*store.Partition, work func(context.Context, []*store.Partition)) error {
	// The name is stored as a digest, so that it keeps no deleted user's id.
	args := []string{fmt.Sprintf("%x", sha1.Sum([]byte(name))), rand.Text(), store.Number(leaseTerm.Microseconds())}
	ask := func(partitions []*store.Partition, ending bool) (granted []*store.Partition, err error) {
		calls := make([]*store.Call, len(partitions))
		for i, p := range partitions {
			calls[i] = &store.Call{Partition: p, Script: leaseScript, Keys: []string{p.Key(store.Leases)}, Args: append(args[:3:3], store.Flag(ending))}
		}
		err = s.Do(calls...)
		for _, call := range calls {
			if call.Reply.At(0).Bool() {
				granted = append(granted, call.Partition)
			}
		}
		return granted, err
	}
	leased, err := ask(partitions, false)
	if len(leased) == 0 {
		return err
	}

	ctx, stop := context.WithCancelCause(ctx)
	renewed := make(chan struct{})
	go func() {
		defer close(renewed)
		for Sleep(ctx, renewEvery) {
			if kept, err := ask(leased, false); err != nil {
				stop(err)
			} else if len(kept) < len(leased) {
				stop(ErrLeaseLost)
			}
		}
	}()
	work(ctx, leased)
	stop(nil)
	<-renewed
	_, _ = ask(leased, true) // If that fails, the term runs out instead.
	return err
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
