package follow

import (
	"cmp"
	"context"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// acceptStep is how many requests one step of going public accepts, which bounds how long it holds Redis.
const acceptStep = 32

// answer is a user's answer to someone who has asked to follow them, or follows them. Its pair's user is that someone.
type answer struct {
	pair
	asked, asker social.Record
}

// acceptSteps accepts a request. Accepting a follower again changes nothing.
func (a answer) acceptSteps(policy access.Policy) ([]graph.Step, error) {
	follow := a.step(a.forth(social.Follow), graph.Keep)
	switch {
	case a.asker.IsDeleted():
		return nil, policy.Require(social.Entity{Type: a.Entity.Type, ID: a.User}, social.StatusDeleted)
	case a.has(social.Request):
		return a.accept(0, ""), access.RefuseBarred(a.Entity.ID, a.asked)
	case !a.has(social.Follow):
		return nil, social.Errorf(social.NotFound, "%q has not asked to follow %q", a.User, a.Entity.ID)
	}
	follow.Entry = graph.EntryOn(follow.Edge, store.Minor)
	return []graph.Step{follow}, nil
}

// removeSteps rejects a request, or removes a follower.
func (a answer) removeSteps(access.Policy) ([]graph.Step, error) {
	if a.asker.IsDeleted() { // Their edges are left to their deletion.
		return []graph.Step{a.step(a.forth(social.Follow), graph.Keep)}, nil
	}
	follow := a.end(a.forth(social.Follow), "removed")
	if follow.Entry == nil {
		follow.Entry = graph.EntryOff(follow.Edge, store.Minor, "removed")
	}
	return []graph.Step{a.end(a.forth(social.Request), "removed"), follow}, nil
}

// answer plans and writes a user's answer to another. The steps must end with the follow.
func (r *Repository) answer(ctx context.Context, as social.Viewer, user, other social.ID, stepsOf func(answer, access.Policy) ([]graph.Step, error)) (result social.Result, err error) {
	follow := social.Edge{Kind: social.Follow, User: other, Entity: r.store.Types.User(user)}
	err = r.store.Retry(string(user), func() error {
		s := r.screens.Open(ctx, as)
		reads := readPair(s, follow)
		reads.WithoutOwner()
		if err := s.Fetch(); err != nil {
			return err
		}
		steps, err := stepsOf(answer{pair: reads.val(), asked: reads.Record, asker: reads.Facts().Actor}, r.screens.Policy)
		if err := cmp.Or(r.screens.RequireCaller(user, reads.Record.Status), err); err != nil {
			return err
		}
		plan := r.plan(reads, steps...)
		call := plan.Call(r.store)
		if err := r.relay.Write(ctx, call); err != nil {
			return err
		}
		reply := graph.PlannedBy(call)
		state := social.State{Entity: follow.Entity, Version: reply.Version, Counts: social.Counts{FollowerCount: reply.Count}}
		result = social.Result{State: state, Changed: plan.Changes()}
		return nil
	})
	return result, err
}

// AcceptIfPublic accepts some requests to a user, whoever is suspended. It reports false, and stops, if the user
// is private or has been deleted. A quiet one is a repair's, which logs no events.
func (r *Repository) AcceptIfPublic(ctx context.Context, user social.ID, askers []social.ID, quiet bool) (isPublic bool, err error) {
	err = r.store.Retry(string(user), func() error {
		s := r.screens.Open(ctx, social.Viewer{Backend: quiet}) // A closed partition may have lost their going private.
		all := make([]pairReads, len(askers))
		for i, asker := range askers {
			all[i] = readPair(s, social.Edge{Kind: social.Follow, User: asker, Entity: r.store.Types.User(user)})
			all[i].WithoutOwner()
		}
		if err := s.Fetch(); err != nil {
			return err
		}

		var calls []*store.Call
		for _, reads := range all {
			isPublic = !access.TakesRequests(reads.Record) && !reads.Record.IsDeleted()
			p := reads.val()
			if !isPublic || !p.has(social.Request) {
				continue
			}
			plan := r.plan(reads, p.accept(0, events.WentPublic)...)
			if reads.Facts().Actor.IsDeleted() {
				plan.Steps = []graph.Step{p.end(p.forth(social.Request), "deletion")}
			}
			plan.Quiet = quiet
			calls = append(calls, plan.Call(r.store))
		}
		return r.relay.Write(ctx, calls...)
	})
	return isPublic, err
}

// acceptAll is the job of a user who has gone public. It ends once they have no requests, or are private again.
func (r *Repository) acceptAll(ctx context.Context, p *store.Partition, id string) error {
	user := r.store.Types.User(social.ID(id))
	requests := graph.Fans(r.store, social.Request, user)
	for rows, err := range graph.Walk(ctx, r.store, requests, social.Row{}, acceptStep) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		isPublic, err := r.AcceptIfPublic(ctx, user.ID, social.IDs(rows), false)
		if err != nil {
			return err
		}
		if !isPublic {
			break
		}
	}
	return r.store.Retry(id, func() error {
		var reads store.Reads
		record, left := r.store.ReadRecord(&reads, user), reads.Exists(p, requests.Key)
		if err := r.store.Read(ctx, &reads); err != nil {
			return err
		}
		if isPublic := !record.Val().Private && !record.Val().IsDeleted(); isPublic && left.Val() > 0 {
			return nil // The job is run again.
		}
		u := store.Update{Partition: p}
		u.IfUnchanged(record, left)
		u.Write("ZREM", p.Key(store.Accepting), id)
		return r.store.Write(ctx, u.Call())
	})
}
