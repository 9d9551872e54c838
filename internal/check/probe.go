package check

import (
	"errors"
	"maps"
	"slices"
	"strconv"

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
	report  func(found string)
}

// ask sends the probes, and reports each that found a difference. A repair has by then fixed it.
func (c *checker) ask(probes []probe) error {
	questions, routes := make([]*store.Call, len(probes)), map[relay.Route]bool{}
	for i := range probes {
		p := &probes[i]
		c.probes++
		p.message.Note = c.id + strconv.Itoa(c.probes)
		p.source.Post(p.to, p.message.Body())
		questions[i], routes[relay.Route{From: p.source.Partition, To: p.to}] = p.source.Call(), true
	}
	_ = c.Store.Do(questions...)
	for _, question := range questions {
		if question.Err != nil && !errors.Is(question.Err, store.ErrConflict) { // A write that conflicts sends the value itself.
			return question.Err
		}
	}
	if err := c.Relay.Flush(slices.Collect(maps.Keys(routes))...); err != nil {
		return err
	}

	var reads store.Reads
	findings := make([]store.Value, len(probes))
	for i, p := range probes {
		findings[i] = reads.Field(p.to, store.Findings, p.message.Note)
	}
	if err := c.Store.Do(reads.Calls...); err != nil {
		return err
	}
	var removals []*store.Call
	for i, p := range probes {
		if findings[i].Exists() {
			p.report(findings[i].Text())
			u := store.Update{Partition: p.to}
			u.Write("HDEL", p.to.Key(store.Findings), p.message.Note)
			removals = append(removals, u.Call())
		}
	}
	return c.Store.Do(removals...)
}
