// Package check verifies a store beside live traffic, and can repair it. An edge's home is the authority.
//
// Plain reads find suspects. A write between two of those reads can make something right look wrong, so each
// suspect is confirmed by a store.Update that depends on all of them, and the same update repairs it.
package check

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"golang.org/x/time/rate"

	"socialsvc/internal/account"
	"socialsvc/internal/events"
	"socialsvc/internal/loss"
	"socialsvc/internal/relay"
	"socialsvc/internal/store"
)

// batchSize is how many items are examined together.
const batchSize = 250

// Options say how to check.
type Options struct {
	Repair   bool
	Pace     int // items a second; 0 is no limit
	Report   func(fault string)
	Progress func(items int)
}

// Summary is what a check found.
type Summary struct{ Edges, Faults int }

// checker is one run of a check.
type checker struct {
	Options
	*account.Service
	reload *events.Reload // nil unless it repairs

	pace     *rate.Limiter
	id       string // of this check, which with the count of probes makes each probe's note unique
	probes   int
	reported map[string]bool
	edges    int
}

// Run walks the whole store. A repair's changes have no events of their own. If it made any, it ends by logging
// one counts.reload, even after an error.
func Run(ctx context.Context, accounts *account.Service, options Options) (Summary, error) {
	c := &checker{
		Options: options, Service: accounts,
		pace: rate.NewLimiter(rate.Inf, batchSize), id: "check" + rand.Text(), reported: map[string]bool{},
	}
	if options.Pace > 0 {
		c.pace.SetLimit(rate.Limit(options.Pace))
	}
	if options.Repair {
		c.id = "repair" + rand.Text()
		c.reload = events.NewReload(accounts.Store, events.ReasonRepair)
	}
	err := c.run(ctx)
	if options.Repair {
		err = cmp.Or(err, c.reload.Log(ctx))
	}
	return Summary{Edges: c.edges, Faults: len(c.reported)}, err
}

func (c *checker) run(ctx context.Context) error {
	if err := c.keys(ctx); err != nil {
		return err
	}
	flags, err := c.losses(ctx)
	if err != nil {
		return err
	}
	// Each stage relies on what the ones before it have repaired.
	for _, stage := range []func(context.Context) error{
		c.privacy, c.recordCopies, c.uses, c.reactions, c.pairs, c.orphans, c.requests, c.blocks, c.credits, c.sums,
		c.children, c.listings, c.ranks, c.heads, c.boards, c.inboxes, c.authors, c.eventTexts, c.dismissals,
	} {
		if err := stage(ctx); err != nil {
			return err
		}
		if err := c.Relay.Drain(ctx); err != nil {
			return err
		}
	}
	if err := loss.NoneSince(ctx, c.Store, flags); err != nil || !c.Repair {
		return err
	}
	if err := events.AnnounceLosses(ctx, c.Store); err != nil {
		return err
	}
	return loss.Clear(ctx, c.Store, flags)
}

// losses delivers what is waiting, and returns the repair flags. Outside a repair each is a fault.
func (c *checker) losses(ctx context.Context) ([]loss.Flag, error) {
	var pings []*store.Call // They make a route that has lost messages raise its flag now, not after the repair.
	for _, p := range c.Store.Partitions {
		u := store.Update{Partition: p}
		for _, route := range c.Relay.From(p) {
			u.Post(route.To, relay.Message{Topic: relay.Ping}.Body())
		}
		if c.Repair && !u.IsEmpty() {
			pings = append(pings, u.Call())
		}
	}
	if err := c.Store.Write(ctx, pings...); err != nil {
		return nil, err
	}
	if err := c.Relay.Drain(ctx); err != nil {
		return nil, err
	}
	flags, err := loss.Flags(ctx, c.Store)
	if !c.Repair {
		for cause, partitions := range loss.ByCause(flags) {
			c.fault(ctx, "the partitions %v have lost data: %s", partitions, cause)
		}
	}
	return flags, err
}

// fault reports a fault once, however many walks meet it.
func (c *checker) fault(ctx context.Context, format string, args ...any) {
	if c.Repair {
		c.reload.Require(ctx)
	}
	if fault := fmt.Sprintf(format, args...); !c.reported[fault] {
		c.reported[fault] = true
		c.Report(fault)
	}
}

// confirm reports each suspected fault that is real, and in a repair fixes it.
func (c *checker) confirm(ctx context.Context, suspects []store.Fault) error {
	calls := make([]*store.Call, len(suspects))
	for i, suspect := range suspects {
		if c.Repair {
			c.reload.RequireWith(suspect.Repair)
			calls[i] = suspect.Repair.Call()
		} else {
			calls[i] = suspect.Repair.WithoutWrites().Call()
		}
	}
	_ = c.Store.Write(ctx, calls...) // Each call keeps its own error.
	for i, suspect := range suspects {
		err := calls[i].Err
		if errors.Is(err, store.ErrConflict) {
			continue
		}
		if err == nil && c.Repair && suspect.Then != nil {
			err = suspect.Then(ctx)
		}
		if err != nil {
			return err
		}
		c.fault(ctx, "%s", suspect.Text)
	}
	return nil
}

// confirming returns what confirms the faults that find suspects in a batch.
func confirming[T any](c *checker, find func(context.Context, []T) ([]store.Fault, error)) func(context.Context, []T) error {
	return func(ctx context.Context, batch []T) error {
		suspects, err := find(ctx, batch)
		if err != nil {
			return err
		}
		return c.confirm(ctx, suspects)
	}
}

// wait keeps the check's pace, for so many items.
func (c *checker) wait(ctx context.Context, items int) error {
	c.Progress(items)
	return c.pace.WaitN(ctx, min(items, batchSize))
}

// inBatches gives examine what walk adds, a batch at a time and at the check's pace.
func inBatches[T any](ctx context.Context, c *checker, walk func(add func(T) error) error, examine func(context.Context, []T) error) error {
	var batch []T
	flush := func() error {
		if err := c.wait(ctx, len(batch)); err != nil || batch == nil {
			return err
		}
		defer func() { batch = nil }()
		return examine(ctx, batch)
	}
	err := walk(func(item T) error {
		batch = append(batch, item)
		if len(batch) < batchSize {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}
