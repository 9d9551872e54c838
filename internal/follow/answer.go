package follow

import (
	"context"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// answer is the answer to someone who has asked to follow a user or to join a group, or who follows it. Its pair's user
// is that someone.
type answer struct {
	pair
	// asked is the record of the user who answers, and is zero for the backend.
	asked, asker social.Record
	// isBookmark is whether the entity is neither a user nor a group.
	isBookmark bool
	users      social.Type
}

func errNotAGroup(code social.Code, e social.Entity) error {
	return social.Errorf(code, "%s takes no requests and has no members, since its audience is not members", e)
}

// acceptSteps accepts a request. Accepting a follower again changes nothing.
func (a answer) acceptSteps(policy access.Policy) ([]graph.Step, error) {
	follow := a.step(a.forth(social.Follow), graph.Keep)
	switch {
	case a.isBookmark:
		return nil, errNotAGroup(social.NotFound, a.Entity)
	case a.asker.IsDeleted():
		return nil, policy.Require(social.Entity{Type: a.users, ID: a.User}, social.StatusDeleted)
	case a.has(social.Request):
		return a.accept(0, ""), access.RefuseBarred(a.owner, a.asked)
	case !a.has(social.Follow):
		return nil, social.Errorf(social.NotFound, "%q has not asked to follow %s", a.User, a.Entity)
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
	request := a.end(a.forth(social.Request), "removed")
	if request.Entry != nil { // It must be healed, or the user's going public would accept it.
		request.Entry.Effect = store.Changes
	} else { // A loss can bring back one that was accepted.
		request.Entry = graph.EntryOff(request.Edge, store.Minor, "removed")
	}
	return []graph.Step{request, follow}, nil
}

// answering is a call that answers a follower, or someone who has asked to be one.
type answering struct {
	by     social.Viewer // the entity's owner or the backend; anyone else is refused
	follow social.Edge
	// protects is whether it can only take access away. A closed partition then takes it, as it would from the backend.
	protects bool
	// steps must end with the follow.
	steps func(answer, access.Policy) ([]graph.Step, error)
}

// readAnswer fetches the facts of an answer, and refuses a caller who may not give it.
func (r *Repository) readAnswer(ctx context.Context, how answering) (answer, pairReads, error) {
	e, caller := how.follow.Entity, r.store.Types.User(how.by.User)
	s := r.screens.Open(ctx, social.Viewer{Backend: how.by.Backend || how.protects})
	reads := readPair(s, how.follow)
	reads.WithoutOwner()
	var own store.Record
	if !how.by.Backend && caller != e {
		own = r.store.ReadRecord(s.Reads, caller)
	}
	if err := s.Fetch(); err != nil {
		return answer{}, reads, err
	}

	a := answer{pair: reads.val(), asker: reads.Facts().Actor, isBookmark: !canAdmit(e, reads.Record), users: caller.Type}
	if !how.by.Backend {
		a.asked = reads.Record
		if caller != e {
			a.asked = own.Val()
		}
		if err := r.screens.RequireCaller(caller.ID, a.asked.Status); err != nil {
			return a, reads, err
		}
	}
	return a, reads, r.screens.MayAnswer(how.by, e, reads.Record)
}

// answer plans and writes an answer.
func (r *Repository) answer(ctx context.Context, how answering) (result social.Result, err error) {
	follow := how.follow
	err = r.store.Retry(string(follow.Entity.ID), func() error {
		a, reads, err := r.readAnswer(ctx, how)
		if err != nil {
			return err
		}
		steps, err := how.steps(a, r.screens.Policy)
		if err != nil {
			return err
		}
		plan := r.plan(reads, steps...)
		plan.Basis.Add(store.RecordOf(r.store.Types.User(how.by.User)))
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
