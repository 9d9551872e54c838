package suggest

import (
	"context"
	"slices"
	"time"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

const (
	// screenCost is the most members that screening one candidate reads: six lookups and its record.
	screenCost = 7
	// leastScreened keeps a search for the last few suggestions from taking a round trip for each.
	leastScreened = 40
)

// picker takes candidates, best first, and keeps those who may be suggested until it has enough.
type picker struct {
	*graph
	limit  int
	seen   map[social.ID]bool // whoever needs no screening: passed over, or picked already
	picked []social.ID
}

func newPicker(g *graph, limit int, followed []social.ID) *picker {
	p := &picker{graph: g, limit: limit, seen: setOf(followed)}
	p.seen[g.viewer] = true
	return p
}

func (p *picker) isFull() bool { return len(p.picked) == p.limit }

// pick screens candidates until it is full, or the call would have read more than `ceiling` members.
func (p *picker) pick(ctx context.Context, candidates []social.ID, ceiling int) error {
	for !p.isFull() {
		size := min(max(2*(p.limit-len(p.picked)), leastScreened), step/screenCost, (ceiling-p.spent)/screenCost)
		var batch []social.ID
		for ; len(candidates) > 0 && len(batch) < size; candidates = candidates[1:] {
			if id := candidates[0]; !p.seen[id] {
				p.seen[id], batch = true, append(batch, id)
			}
		}
		if batch == nil {
			return nil
		}
		allowed, err := p.screen(ctx, batch)
		if err != nil {
			return err
		}
		p.picked = append(p.picked, allowed[:min(len(allowed), p.limit-len(p.picked))]...)
	}
	return nil
}

// screen keeps the users who may be suggested, in their order.
func (p *picker) screen(ctx context.Context, users []social.ID) (allowed []social.ID, err error) {
	now := social.Stamp(time.Now().UnixMicro())
	call := &runner.Call{
		Partition: p.edges.PartitionOfUser(p.viewer), Function: screenUsers, Cost: len(users) * screenCost / edge.RowsPerWrite,
		Args: slices.Concat([]string{string(p.viewer), runner.Number(now)}, textsOf(users)),
	}
	if err := p.edges.DoCostly(ctx, call); err != nil {
		return nil, err
	}
	p.spent += int(call.Reply.Int(0))
	users = idsOf(call.Reply.List(1))
	records, err := p.records(ctx, users)
	for i, record := range records {
		dismissed := social.Stamp(call.Reply.List(2).Int(i)) > record.RestoredAt
		if !dismissed && record.SuspendedUntil <= now && p.edges.Require(p.edges.Types.User(users[i]), record.Status) == nil {
			allowed = append(allowed, users[i])
		}
	}
	return allowed, err
}

func setOf(ids []social.ID) map[social.ID]bool {
	set := make(map[social.ID]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
