package relay

import (
	"cmp"
	"maps"
	"slices"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Backlog is what waits to be delivered, in the partitions that have been read.
type Backlog struct {
	Oldest   map[Route]social.Stamp // the first message of each route that has any
	Messages int64
}

// AddBacklog adds what relay.backlog replied in one partition.
func (r *Relay) AddBacklog(b *Backlog, from *store.Partition, reply runner.Reply) {
	if b.Oldest == nil {
		b.Oldest = map[Route]social.Stamp{}
	}
	b.Messages += reply.Int(0)
	for i := 1; i < len(reply); i += 2 {
		if to := reply.Int(i); to >= 0 && int(to) < len(r.runner.Partitions) {
			b.Oldest[Route{from, r.runner.Partitions[to]}] = social.Stamp(reply.Int(i + 1))
		}
	}
}

// Drain returns once every message now waiting anywhere has arrived. A partition that fails does not
// stop the others.
func (r *Relay) Drain() error {
	r.forgetDelivered()
	calls := r.runner.Everywhere(readBacklog)
	err := r.runner.Do(calls...)
	var backlog Backlog
	for _, call := range calls {
		if call.Err == nil {
			r.AddBacklog(&backlog, call.Partition, call.Reply)
		}
	}
	return cmp.Or(r.Deliver(slices.Collect(maps.Keys(backlog.Oldest))...), err)
}
