package follow

import (
	"cmp"
	"context"
	"strings"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// When something stops taking requests, a job settles those that wait. A user who has gone public accepts them, and an
// entity that is no longer a group drops them.

// settleStep is how many requests one step settles, which bounds how long it holds Redis.
const settleStep = 32

// JobOf returns the member of store.Accepting that settles an entity's requests: a user's id, or else a tab and TYPE:ID.
func JobOf(e social.Entity) string {
	if e.Type.IsUser() {
		return string(e.ID)
	}
	return "\t" + e.Ref()
}

// NeedsSettling reports whether no request may wait for an entity with this record. A deletion removes its own.
func NeedsSettling(record social.Record) bool {
	return !access.TakesRequests(record) && !record.IsDeleted()
}

// Settle settles some requests to an entity, whoever is suspended. It reports false, and does nothing, unless the entity
// NeedsSettling. A quiet one is a repair's, which logs no events.
func (r *Repository) Settle(ctx context.Context, e social.Entity, askers []social.ID, quiet bool) (isNeeded bool, err error) {
	err = r.store.Retry(e.Ref(), func() error {
		// A closed partition may have lost a user's going private, so it accepts nobody.
		s := r.screens.Open(ctx, social.Viewer{Backend: quiet || !e.Type.IsUser()})
		all := make([]pairReads, len(askers))
		for i, asker := range askers {
			all[i] = readPair(s, social.Edge{Kind: social.Follow, User: asker, Entity: e})
			all[i].WithoutOwner()
		}
		if err := s.Fetch(); err != nil {
			return err
		}

		var calls []*store.Call
		for _, reads := range all {
			isNeeded = NeedsSettling(reads.Record)
			if p := reads.val(); isNeeded && p.has(social.Request) {
				plan := r.plan(reads, p.settle(reads.Facts().Actor)...)
				plan.Quiet = quiet
				calls = append(calls, plan.Call(r.store))
			}
		}
		return r.relay.Write(ctx, calls...)
	})
	return isNeeded, err
}

// settle returns the steps that settle a request, which is there.
func (p pair) settle(asker social.Record) []graph.Step {
	switch request := p.forth(social.Request); {
	case asker.IsDeleted():
		return []graph.Step{p.end(request, events.ReasonDeletion)}
	case !p.Entity.Type.IsUser():
		return []graph.Step{p.end(request, events.ReasonDropped)}
	}
	return p.accept(0, events.WentPublic)
}

// SettleAll is Settle for all of an entity's requests, in bounded steps.
func (r *Repository) SettleAll(ctx context.Context, e social.Entity) error {
	for rows, err := range graph.Walk(ctx, r.store, graph.Fans(r.store, social.Request, e), social.Row{}, settleStep) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if isNeeded, err := r.Settle(ctx, e, social.IDs(rows), false); err != nil || !isNeeded {
			return err
		}
	}
	return nil
}

// runSettling is the job. It ends once the entity has no requests, or takes them again.
func (r *Repository) runSettling(ctx context.Context, p *store.Partition, job string) (err error) {
	e := r.store.Types.User(social.ID(job))
	if ref, isRef := strings.CutPrefix(job, "\t"); isRef {
		if e, err = r.store.Named(ctx, ref); err != nil {
			return err
		}
	}
	if err := r.SettleAll(ctx, e); err != nil {
		return err
	}
	return r.store.Retry(job, func() error {
		var reads store.Reads
		record, left := reads.Record(p, e), reads.Exists(p, p.Fans(social.Request, e))
		if err := r.store.Read(ctx, &reads); err != nil {
			return err
		}
		if NeedsSettling(record.Val()) && left.Val() > 0 {
			return nil // The job is run again.
		}
		u := store.Update{Partition: p}
		u.IfUnchanged(record, left)
		u.Write("ZREM", p.Key(store.Accepting), job)
		return r.store.Write(ctx, u.Call())
	})
}
