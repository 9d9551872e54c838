package jobs

import (
	"context"
	"errors"
	"time"

	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

// An instance that fails to renew a lease stops its work well before the term lets another begin.
const (
	leaseTerm  = 6 * time.Second // as in leases.lua
	renewEvery = time.Second
)

var (
	takeLease = LeasesModule.Writer("take")
	keepLease = LeasesModule.Writer("keep")
)

// ErrLeaseLost ends work whose lease another instance may now hold.
var ErrLeaseLost = errors.New("another instance has taken over the work")

// Lease is the right of one holder to do one piece of work. A script can ask leases.holds of it.
type Lease struct {
	Partition    *store.Partition
	Name, Holder string
}

// Hold runs work that never finishes, such as delivering webhooks, whenever this instance holds the
// lease of that name. It returns when ctx ends.
func (w *Worker) Hold(ctx context.Context, name string, work func(context.Context, Lease)) {
	for lease := (Lease{w.runner.Partitions[0], name, w.holder}); ; {
		// The monitor reports a store that does not answer.
		if reply, err := w.runner.Run(runner.Call{Partition: lease.Partition, Function: takeLease, Args: []string{name, w.holder}}); err == nil && reply.Bool(0) {
			w.during(ctx, lease, func(ctx context.Context) { work(ctx, lease) })
			_ = w.keep(lease, 0) // If that fails, the term runs out instead.
		}
		if !Sleep(ctx, renewEvery) {
			return
		}
	}
}

// during runs work while it renews a lease. The work's context ends, with the cause, if it cannot.
func (w *Worker) during(ctx context.Context, lease Lease, work func(context.Context)) {
	ctx, stop := context.WithCancelCause(ctx)
	renewed := make(chan struct{})
	go func() {
		defer close(renewed)
		for Sleep(ctx, renewEvery) {
			if err := w.keep(lease, leaseTerm); err != nil {
				stop(err)
			}
		}
	}()
	work(ctx)
	stop(nil)
	<-renewed
}

// keep gives a lease a new term. With none it ends.
func (w *Worker) keep(lease Lease, term time.Duration) error {
	reply, err := w.runner.Run(runner.Call{
		Partition: lease.Partition, Function: keepLease, Args: []string{lease.Name, lease.Holder, runner.Number(term.Microseconds())},
	})
	if err == nil && !reply.Bool(0) {
		return ErrLeaseLost
	}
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
