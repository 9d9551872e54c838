// Package check verifies a store beside live traffic, and can repair it. Plain reads find suspects,
// and a script then judges each one exactly. An edge's home is the truth.
package check

import (
	"context"
	"crypto/rand"
	"embed"
	"fmt"

	"golang.org/x/time/rate"

	"socialsvc/internal/deletion"
	"socialsvc/internal/edge"
	"socialsvc/internal/monitor"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
)

//go:embed *.lua
var files embed.FS

var (
	module = runner.NewModule(files, "verify.lua", nil, relay.TopicsModule, edge.PairModule)

	sendProbe   = module.Writer("probe")
	sendPing    = module.Writer("ping")
	verifyRare  = module.Writer("rare")
	isMistyped  = module.Reader("isMistyped")
	takeFinding = relay.TopicsModule.Writer("finding")
	verifyValue = edge.ValuesModule.Writer("verify")
)

// batchSize is how many items are examined together.
const batchSize = 250

// Options say how to check.
type Options struct {
	Repair   bool
	Pace     int // items a second; 0 is no limit
	Report   func(fault string)
	Progress func(items int)
	// Modules are those, beside the table's, whose keys must have their types.
	Modules []*runner.Module
}

// Summary is what a check found.
type Summary struct{ Edges, Faults int }

// Verifier is an edge.Part that can check what it keeps or promises.
type Verifier interface {
	// Verify reports each fault to the checker, and in a repair fixes it with no event. It runs once
	// every edge has both its halves, and after the parts before it in the table.
	Verify(ctx context.Context, c *Checker) error
}

// Checker is one run of a check.
type Checker struct {
	Options
	Edges     *edge.Repository
	relay     *relay.Relay
	deletions *deletion.Service

	pace     *rate.Limiter
	id       string // of this check, which with the count of notes makes each note unique
	notes    int
	reported map[string]bool
	homes    int
}

// Run walks the whole store. A repair has no events.
func Run(ctx context.Context, edges *edge.Repository, r *relay.Relay, deletions *deletion.Service, options Options) (Summary, error) {
	c := &Checker{
		Options: options, Edges: edges, relay: r, deletions: deletions,
		pace: rate.NewLimiter(rate.Inf, batchSize), id: "check" + rand.Text(), reported: map[string]bool{},
	}
	if options.Pace > 0 {
		c.pace.SetLimit(rate.Limit(options.Pace))
	}
	if options.Repair {
		c.id = "repair" + rand.Text()
	}
	err := c.run(ctx)
	return Summary{Edges: c.homes, Faults: len(c.reported)}, err
}

func (c *Checker) run(ctx context.Context) error {
	if err := c.keys(ctx); err != nil {
		return err
	}
	flags, err := c.flush()
	if err != nil {
		return err
	}
	// Each stage relies on what the ones before it have repaired.
	stages := []func(context.Context) error{c.markers, c.values, c.pairs, c.orphans}
	for _, part := range c.Edges.Parts() {
		if verifier, ok := part.(Verifier); ok {
			stages = append(stages, func(ctx context.Context) error { return verifier.Verify(ctx, c) })
		}
	}
	for _, stage := range stages {
		if err := stage(ctx); err != nil {
			return err
		}
		if err := c.relay.Drain(); err != nil {
			return err
		}
	}
	if !c.Repair {
		return nil
	}
	return monitor.Lower(c.Edges.Runner, flags)
}

// flush delivers what is waiting, and returns the repair flags. Outside a repair each is a fault.
func (c *Checker) flush() ([]monitor.Flag, error) {
	var pings []*runner.Call
	for _, p := range c.Edges.Partitions {
		for _, route := range c.relay.From(p) {
			if c.Repair {
				pings = append(pings, &runner.Call{Partition: p, Function: sendPing, Args: []string{runner.Number(route.To.Index)}})
			}
		}
	}
	if err := c.Edges.Do(pings...); err != nil {
		return nil, err
	}
	if err := c.relay.Drain(); err != nil {
		return nil, err
	}
	flags, err := monitor.Flags(c.Edges.Runner)
	for cause, partitions := range monitor.ByCause(flags) {
		if !c.Repair {
			c.Fault("the partitions %v have lost data: %s", partitions, cause)
		}
	}
	return flags, err
}

// Fault reports a fault once, however many walks meet it.
func (c *Checker) Fault(format string, args ...any) {
	if fault := fmt.Sprintf(format, args...); !c.reported[fault] {
		c.reported[fault] = true
		c.Report(fault)
	}
}

// Judge runs calls that each end with whether to repair, and reports each whose reply starts with 1.
func (c *Checker) Judge(calls []*runner.Call, report func(i int, reply runner.Reply)) error {
	for _, call := range calls {
		call.Args = append(call.Args, runner.Flag(c.Repair))
	}
	if err := c.Edges.Do(calls...); err != nil {
		return err
	}
	for i, call := range calls {
		if call.Reply.Bool(0) {
			report(i, call.Reply)
		}
	}
	return nil
}

// Wait keeps the check's pace, for so many items.
func (c *Checker) Wait(ctx context.Context, items int) error {
	c.Progress(items)
	return c.pace.WaitN(ctx, min(items, batchSize))
}

// InBatches gives examine what walk adds, a batch at a time and at the check's pace.
func InBatches[T any](ctx context.Context, c *Checker, walk func(add func(T) error) error, examine func([]T) error) error {
	var batch []T
	flush := func() error {
		if err := c.Wait(ctx, len(batch)); err != nil || batch == nil {
			return err
		}
		defer func() { batch = nil }()
		return examine(batch)
	}
	err := walk(func(item T) error {
		if batch = append(batch, item); len(batch) < batchSize {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}
