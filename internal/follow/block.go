package follow

import (
	"context"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// maxCloseFriends is the most that one user can have. An import ignores it.
const maxCloseFriends = 1000

// friendPatience is how long endCloseFriend waits to hear of a friend who is not on the user's own list.
const friendPatience = 500 * time.Millisecond

// setEdge adds or removes a user's block, mute or close friend. Its Result has only the version and what changed. A
// block or a close friend succeeds only once both users' partitions obey it.
func (r *Repository) setEdge(ctx context.Context, tap *social.Tap) {
	home, mirror := r.store.PartitionOf(tap.Entity), r.store.PartitionOfUser(tap.User)
	if tap.Action == social.Add && tap.Kind.DecidesAccess() {
		tap.Err = r.store.EnablePrivacy(ctx, home)
	}
	if tap.Err == nil {
		tap.Err = r.store.Retry(string(tap.User), func() error { return r.attemptEdge(ctx, tap) })
	}
	if tap.Err != nil || home == mirror || !tap.Kind.DecidesAccess() {
		return
	}
	tap.Err = r.relay.Enforce(ctx, relay.Route{From: home, To: mirror})
	if tap.Err == nil && tap.Kind == social.Block { // Its arrival ends edges whose other halves are at its home.
		tap.Err = r.relay.Enforce(ctx, relay.Route{From: mirror, To: home})
	}
}

// endCloseFriend removes a close friend as their user would, if either half of the edge is there, and reports whether
// one was. The user's own half has every friend whose adding was acknowledged. So a friend's partition that does not
// answer holds up only the removal of a real friend.
func (r *Repository) endCloseFriend(ctx context.Context, e social.Edge) (bool, error) {
	var own, theirs store.Reads
	friends := graph.Targets(r.store, e.Kind, e.User, e.Entity.Type)
	half := friends.Score(&own, e.Entity.ID)
	if err := r.store.Read(ctx, &own); err != nil {
		return false, err
	}
	if !half.Exists() && friends.Partition != r.store.PartitionOf(e.Entity) {
		brief, cancel := context.WithTimeout(ctx, friendPatience)
		defer cancel()
		half = graph.Home(r.store, &theirs, e)
		if r.store.Read(brief, &theirs) != nil {
			return false, nil
		}
	}
	if !half.Exists() {
		return false, nil
	}
	tap := social.Tap{Edge: e, Action: social.Remove}
	r.setEdge(ctx, &tap)
	return true, tap.Err
}

func (r *Repository) attemptEdge(ctx context.Context, tap *social.Tap) error {
	on := tap.Action == social.Add
	isNewFriend := on && tap.Kind == social.CloseFriend
	// Anything else only protects its user, so a closed partition takes it, as it would from the backend.
	s := r.screens.Open(ctx, social.Viewer{Backend: !isNewFriend})
	reads := readPair(s, tap.Edge)
	if on {
		s.WantRegistration(reads.Act)
	}
	room := func() int64 { return maxCloseFriends }
	if friends := graph.Targets(r.store, tap.Kind, tap.User, tap.Entity.Type); isNewFriend && friends.Partition != r.store.PartitionOf(tap.Entity) {
		length := friends.Length(s.Reads)
		room = func() int64 { return maxCloseFriends - length.Val() }
	}
	if err := s.Fetch(); err != nil {
		return err
	}

	p := reads.val()
	needed := neededFor(on, p.has(tap.Kind))
	if err := r.screens.MayTap(reads.Facts()).Limited(tap.OverLimit).Allows(needed); err != nil {
		return err
	}
	plan := r.plan(reads, p.set(on, 0)...)
	if isNewFriend && needed == access.Add {
		plan.Steps[0].Room = new(room())
	}

	call := plan.Call(r.store)
	if err := r.relay.Write(ctx, call); social.CodeOf(err) == graph.Full {
		return social.Errorf(social.CloseFriendsLimit, "a user can have at most %d close friends", maxCloseFriends)
	} else if err != nil {
		return err
	}
	state := social.State{Entity: tap.Entity, Version: graph.PlannedBy(call).Version}
	tap.Result = social.Result{State: state, Changed: plan.Changes(), Created: needed == access.Add}
	return nil
}

// neededFor returns the scope that it takes to turn an edge on or off.
func neededFor(on, isThere bool) access.Scope {
	switch {
	case !on:
		return access.Undo
	case isThere:
		return access.Keep
	}
	return access.Add
}

// Redo makes a lost write to an edge again, given the values of its entries in the journal. Of those that add an edge,
// only a block is made again.
func (r *Repository) Redo(ctx context.Context, e social.Edge, values map[string]string) error {
	lost := graph.JournaledOf(values)
	if !lost.Off && (!lost.On || e.Kind != social.Block) {
		return nil
	}
	return r.replan(ctx, e, func(reads pairReads, p pair) []graph.Step {
		switch {
		case lost.On && (reads.Facts().Actor.IsDeleted() || p.isDeleted): // The deletion would remove it.
			return nil
		case e.Kind.DecidesAccess():
			steps := p.set(lost.On, 0)
			steps[0].Reason = lost.Reason
			return steps
		}
		step := p.end(e, lost.Reason)
		if lost.Reason == "" || lost.Reason == events.ReasonDeletion { // Those were minor the first time too.
			step.Entry = graph.EntryOff(e, store.Minor, lost.Reason)
		}
		return []graph.Step{step}
	})
}

// ResendMirror makes an edge's mirror match its home, after the mirror's partition has lost a write to it.
func (r *Repository) ResendMirror(ctx context.Context, e social.Edge) error {
	return r.replan(ctx, e, func(_ pairReads, p pair) []graph.Step { return []graph.Step{p.step(e, graph.Resend)} })
}

func (r *Repository) replan(ctx context.Context, e social.Edge, stepsFor func(pairReads, pair) []graph.Step) error {
	return r.store.Retry(string(e.User), func() error {
		s := r.screens.Open(ctx, social.Viewer{Backend: true})
		reads := readPair(s, e)
		reads.WithoutOwner()
		if err := s.Fetch(); err != nil {
			return err
		}
		steps := stepsFor(reads, reads.val())
		if steps == nil {
			return nil
		}
		plan := r.plan(reads, steps...)
		plan.Basis.Add(store.EdgeOf(e.Kind, e.User, e.Entity))
		return r.relay.Write(ctx, plan.Call(r.store))
	})
}
