package access

import (
	"cmp"
	"slices"
	"strconv"

	"socialsvc/internal/social"
)

// Act is all that decides whether a user may make an edge to an entity. The user is the Facts' viewer.
type Act struct {
	*Facts
	Kind  social.Kind
	Actor social.Record // the user's own, or its Copy
	// Unknown is why the owner's facts or the user's registration could not be had, if they could not. Only a new edge
	// needs those.
	Unknown error
}

// Scope is how much a user may do with their edge. Each includes those before it. tap.lua has the same numbers.
type Scope int

// The scopes.
const (
	Nothing Scope = iota
	Undo          // remove the edge
	Keep          // repeat the write of an edge that exists, or clear its reaction
	React         // give an edge that exists a reaction
	Add           // make a new edge
)

// Arg returns the scope as a script takes it, which is "" for Add.
func (s Scope) Arg() string {
	if s == Add {
		return ""
	}
	return strconv.Itoa(int(s))
}

// Verdict is what a user may do, and why they may not do more. Whether their edge exists is left to the writer, so that
// the verdict holds however often it changes.
type Verdict struct {
	Scope   Scope
	Refusal error // nil if the Scope is Add
}

// Allows returns the refusal of a write that needs a scope, or nil.
func (v Verdict) Allows(needed Scope) error {
	if v.Scope >= needed {
		return nil
	}
	return v.Refusal
}

// Explain returns the Refusal if a script has refused a write for its Scope, and any other error as it is.
func (v Verdict) Explain(err error) error {
	if social.CodeOf(err) == "refused" {
		return v.Refusal
	}
	return err
}

// Limited returns the verdict for a user who has used up a limit on new edges. With a nil refusal they have not.
func (v Verdict) Limited(refusal error) Verdict {
	if refusal == nil || v.Scope < Keep {
		return v
	}
	return Verdict{min(v.Scope, React), refusal}
}

// MayTap judges a user's own change.
func (p Policy) MayTap(a Act) Verdict {
	return p.judge(a, func() error {
		switch {
		case a.Kind == social.Block || a.Kind == social.Mute: // Anyone may protect themselves.
			return nil
		case a.Actor.Deactivated || a.Actor.IsSuspended():
			return RefuseBarred(a.Viewer.User, a.Actor)
		case a.Entity.Type.IsUser() && (a.Kind == social.Follow || a.Kind == social.CloseFriend): // These need no audience.
			return a.refuseContact()
		case a.Kind == social.Follow && a.Record.Audience == social.Members:
			return a.refuseJoining()
		case a.IsOutsider():
			return a.refuseOutsider()
		}
		return nil
	})
}

// MayImport judges an imported edge, which no audience, suspension or deactivation stops. A block stops any that would
// reach the other user, unless ignoresBlocks and the edge is one that a later block leaves in place.
func (p Policy) MayImport(a Act, ignoresBlocks bool) Verdict {
	return p.judge(a, func() error {
		isPrivateToUser := a.Kind == social.Block || a.Kind == social.Mute || a.Kind == social.Follow && !a.Entity.Type.IsUser()
		isEndedByBlock := a.Entity.Type.IsUser() && slices.Contains(social.Ties, a.Kind)
		if a.Blocked && !isPrivateToUser && (isEndedByBlock || !ignoresBlocks) {
			return a.errBlocked()
		}
		return nil
	})
}

// judge applies what holds for every write, and then refuseNew.
func (p Policy) judge(a Act, refuseNew func() error) Verdict {
	switch {
	case a.Actor.IsDeleted():
		return Verdict{Nothing, p.RequireCaller(a.Viewer.User, social.StatusDeleted)}
	case a.Record.IsDeleted():
		return Verdict{Undo, p.Require(a.Entity, social.StatusDeleted)}
	}
	refusal := cmp.Or(a.Unknown, p.RequireCaller(a.Viewer.User, a.Actor.Status), p.Require(a.Entity, a.Record.Status))
	if refusal == nil {
		refusal = refuseNew()
	}
	if refusal != nil {
		return Verdict{Keep, refusal}
	}
	return Verdict{Scope: Add}
}

func (a Act) refuseContact() error {
	switch {
	case a.Owner.Deactivated:
		return a.errPrivate()
	case a.Blocked:
		return a.errBlocked()
	}
	return nil
}

// refuseJoining lets anyone ask to join who could see the group if they were a member.
func (a Act) refuseJoining() error {
	member := *a.Facts
	member.HasTie = true
	if member.IsOutsider() {
		return member.refuseOutsider()
	}
	return nil
}

// IsActive reports whether a user with this record may act on what they can see.
func (p Policy) IsActive(user social.Record) bool { return p.Exists(user.Status) && !IsAbsent(user) }

// RefuseBarred returns the refusal of a deactivated or suspended user's act, or nil.
func RefuseBarred(user social.ID, record social.Record) error {
	switch {
	case record.Deactivated:
		return social.Errorf(social.AccountDeactivated, "the account %q is deactivated", user)
	case record.IsSuspended():
		return social.Errorf(social.AccountSuspended, "the account %q is suspended", user)
	}
	return nil
}

// TakesRequests reports whether a new follow of an entity waits for its owner's answer.
// A private user does, and a group, which is an entity with the audience social.Members.
func TakesRequests(record social.Record) bool {
	return record.Private || record.Audience == social.Members
}

// MustAsk reports whether the viewer's follow of the entity begins as a request.
func (f *Facts) MustAsk() bool { return TakesRequests(f.Record) && !f.IsOwner() }

// MayAnswer returns the refusal of a viewer who would accept, reject or remove a follower of an entity, or nil. All who
// are not its owner get the same refusal, whether or not they may see it.
func (p Policy) MayAnswer(viewer social.Viewer, e social.Entity, record social.Record) error {
	f := Facts{Viewer: viewer, Entity: e, Record: record}
	if err := p.Require(e, record.Status); err != nil || viewer.Backend || f.IsOwner() {
		return err
	}
	return social.Errorf(social.Forbidden, "only the owner of %s, or the backend, decides who follows it", e)
}
