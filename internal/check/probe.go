package check

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"socialsvc/internal/relay"
	"socialsvc/internal/store"
)

// probe asks a partition whether its copy of some data is what another partition, which owns that data, says
// that it should be. The question travels in order with the real messages, so the answer is exact.
type probe struct {
	// source depends on the reads from which the message's value was worked out.
	source  *store.Update
	to      *store.Partition
	message relay.Message
	// describe words the fault, given the copy that was found.
	describe func(found string) string
	// excuses, if it is set, says which differing copies are no fault.
	excuses func(found string) bool
}

// ask sends the probes, and reports each that found a difference. A repair has by then fixed it.
func (c *checker) ask(ctx context.Context, probes []probe) error {
	questions := make([]*store.Call, len(probes))
	routes := map[relay.Route]bool{}
	for i := range probes {
		p := &probes[i]
		c.probes++
		p.message.Note = c.id + strconv.Itoa(c.probes)
		p.source.Post(p.to, p.message.Body())
		questions[i] = p.source.Call()
		routes[relay.Route{From: p.source.Partition, To: p.to}] = true
	}
	_ = c.Store.Write(ctx, questions...) // Each call keeps its own error.
	for _, question := range questions {
		if question.Err != nil && !errors.Is(question.Err, store.ErrConflict) { // A write that conflicts sends the value itself.
			return question.Err
		}
	}
	if err := c.Relay.Flush(ctx, slices.Collect(maps.Keys(routes))...); err != nil {
		return err
	}

	var reads store.Reads
	findings := make([]store.Field, len(probes))
	for i, p := range probes {
		findings[i] = reads.Field(p.to, store.Findings, p.message.Note)
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return err
	}
	var removals []*store.Call
	for i, p := range probes {
		if found, differs := strings.CutPrefix(findings[i].Val(), "="); differs {
			if p.excuses == nil || !p.excuses(found) {
				c.fault(ctx, "%s", p.describe(found))
			}
			u := store.Update{Partition: p.to}
			u.Write("HDEL", p.to.Key(store.Findings), p.message.Note)
			removals = append(removals, u.Call())
		}
	}
	return c.Store.Write(ctx, removals...)
}

// copyFaults is what a batch suspects of copies in their authority's own partition, and of those in another.
type copyFaults struct {
	here      []store.Fault
	elsewhere []probe
}

func (c *checker) confirmBoth(ctx context.Context, f copyFaults) error {
	if err := c.confirm(ctx, f.here); err != nil {
		return err
	}
	return c.ask(ctx, f.elsewhere)
}
