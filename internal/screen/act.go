package screen

import (
	"cmp"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Act is the facts on which a write to one edge is judged. They come from the same fetch as a read's.
type Act struct {
	Entity
	edge  social.Edge
	basis store.Basis
	// actor is the user's record or its copy, in the entity's partition. registration is their own, if that is elsewhere
	// and it matters.
	actor, registration store.Record
}

// Act asks for the facts of a write. The screen's viewer does not matter, except that a closed partition still serves
// the backend.
func (s *Screen) Act(edge social.Edge) *Act {
	a := &Act{edge: edge}
	s.begin(&a.Entity, social.Viewer{User: edge.User}, edge.Entity, 0)
	a.basis = a.partition.NewBasis()
	user := s.Store.Types.User(edge.User)
	a.actor = s.Reads.Record(a.partition, user)
	return a
}

// WantRegistration adds what only a new edge needs: whether its user is registered.
func (s *Screen) WantRegistration(a *Act) {
	if user := s.Store.Types.User(a.edge.User); s.RegisteredOnly && s.Store.PartitionOf(user) != a.partition {
		a.registration = s.Store.ReadRecord(s.Reads, user)
	}
}

// WithoutOwner says that the write is judged on the two records alone.
func (a *Act) WithoutOwner() *Act {
	a.want |= onlyRecord
	return a
}

// Facts returns what the rule needs. It is valid only if Err is nil.
func (a *Act) Facts() access.Act {
	actor := a.actor.Val()
	if a.registration.Stored.Exists() && actor.Status == social.StatusUnknown {
		actor.Status = social.StatusRegistered
	}
	return access.Act{Facts: &a.Entity.Facts, Kind: a.edge.Kind, Actor: actor, Unknown: cmp.Or(a.registration.Err(), a.OwnerErr)}
}

// Ends returns the edge with its entity's owner.
func (a *Act) Ends() graph.Ends { return graph.Ends{Edge: a.edge, Owner: a.OwnerID()} }

// View returns what a reply to the user may show of the entity's counts.
func (a *Act) View() graph.View {
	switch {
	case a.Record.IsDeleted():
		return graph.Deleted
	case a.OwnerErr != nil || a.HidesCounts():
		return graph.Hidden
	}
	return graph.Shown
}

// Basis returns all that the facts were read from. The entity's partition refuses the write if any of that has changed
// there since.
func (a *Act) Basis(types social.Types) store.Basis {
	basis, user := a.basis, types.User(a.edge.User)
	basis.Add(store.RecordOf(user))
	if a.want&onlyRecord != 0 {
		basis.Add(store.RecordOf(a.edge.Entity))
		return basis
	}
	for f := &a.Entity.Facts; f != nil; f = f.Parent {
		owner, tie := types.User(f.OwnerID()), f.Tie()
		basis.Add(store.RecordOf(f.Entity))
		if owner.ID != "" {
			basis.Add(store.RecordOf(owner), store.EdgeOf(social.Block, user.ID, owner), store.EdgeOf(social.Block, owner.ID, user))
		}
		isItself := a.edge.Kind == social.Follow && a.edge.Entity == f.Entity // No tie decides the follow that makes it.
		switch {
		case tie == social.Followers && (!isItself || f.Entity != owner):
			basis.Add(store.EdgeOf(social.Follow, user.ID, owner))
		case tie == social.CloseFriends:
			basis.Add(store.EdgeOf(social.CloseFriend, owner.ID, user))
		case tie == social.Members && !isItself:
			basis.Add(store.EdgeOf(social.Follow, user.ID, f.Entity))
		}
	}
	return basis
}

// ErrRestored is the failure of a step of a deletion that a restore has overtaken.
var ErrRestored = social.Errorf("superseded", "what was being deleted has been restored")

// RefuseRemoval returns the refusal of a job's or a moderator's removal, or nil. A deleted user's edges are left to
// their deletion, and that stops once its subject has been restored.
func (r *Reader) RefuseRemoval(a *Act, removal *social.Removal) error {
	actor, deletion := a.actor.Val(), removal.Deletion
	deletedAt := a.Record.DeletedAt
	if deletion.Entity != removal.Entity {
		deletedAt = actor.DeletedAt
	}
	switch {
	case a.Err != nil:
		return a.Err
	case deletion.At != 0 && deletedAt != deletion.At:
		return ErrRestored
	case deletion.IsZero() && actor.IsDeleted():
		return r.RequireCaller(removal.User, social.StatusDeleted)
	}
	return nil
}
