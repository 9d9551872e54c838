package access

import "socialsvc/internal/social"

// ErrTokenMissing is a visitor's refusal of what some user could have.
var ErrTokenMissing = social.Errorf(social.TokenMissing, "this route needs a credential, such as Authorization: Bearer JWT")

// Policy is the setting that the rule depends on.
type Policy struct {
	RegisteredOnly bool // whether only what the backend has registered exists
}

// Readers are those who may read a list. The backend always may.
type Readers int

// The readers.
const (
	OnlyBackend Readers = iota
	OnlyOwner           // of the list's subject
	Insiders            // whoever may see the subject
	Members             // Insiders if the subject is a group, and otherwise OnlyBackend
)

// RefuseUnread returns the refusal of a list that needs no facts, or nil.
func (r Readers) RefuseUnread(viewer social.Viewer, subject social.Entity) error {
	switch {
	case r == OnlyBackend:
		return RequireBackend(viewer)
	case r == OnlyOwner && subject.Type.IsUser():
		return RequireSelf(viewer, subject.ID)
	}
	return nil
}

// MayRead returns the refusal of one of an entity's lists, or nil.
func (p Policy) MayRead(f *Facts, readers Readers) error {
	if readers == Members && f.Record.Audience != social.Members {
		readers = OnlyBackend
	}
	if err := readers.RefuseUnread(f.Viewer, f.Entity); err != nil {
		return err
	}
	isOutsider := f.IsOutsider()
	isForOwner := readers == OnlyOwner && !f.Viewer.Backend && f.Reason() != Owner && !f.Record.IsDeleted()
	switch {
	case !isOutsider && !isForOwner:
		return p.Require(f.Entity, f.Record.Status)
	case f.Viewer.User == "":
		return ErrTokenMissing
	case isOutsider:
		return f.refuseOutsider()
	}
	return social.Errorf(social.Forbidden, "this list is private to the owner of %s", f.Entity)
}

// MayReadTimeline is MayRead for the timeline of a user. Even a private one may have published something for everyone.
func (p Policy) MayReadTimeline(user Facts) error {
	user.Record.Audience = social.Public
	return p.MayRead(&user, Insiders)
}

// refuseOutsider names a block only to someone whom the audience would admit, so that it tells others nothing.
func (f *Facts) refuseOutsider() error {
	reason, by := f.Decide()
	switch {
	case reason != Blocked || by.admission() == Private || f.admission() == Private:
		return f.errPrivate()
	case by != f:
		return social.Errorf(social.Blocked, "a block stands between %q and the owner of an ancestor of %s", f.Viewer.User, f.Entity)
	}
	return f.errBlocked()
}

func (f *Facts) errPrivate() error { return social.Errorf(social.Private, "%s is private", f.Entity) }

func (f *Facts) errBlocked() error {
	if f.Entity.Type.IsUser() {
		return social.Errorf(social.Blocked, "a block stands between %q and %q", f.Viewer.User, f.Entity.ID)
	}
	return social.Errorf(social.Blocked, "a block stands between %q and the owner of %s", f.Viewer.User, f.Entity)
}

// Exists reports whether something with this status is there to be read.
func (p Policy) Exists(status social.Status) bool {
	return status == social.StatusRegistered || status == social.StatusUnknown && !p.RegisteredOnly
}

// Require returns the error that asking for an entity with this status gives, if any.
func (p Policy) Require(e social.Entity, status social.Status) error {
	switch {
	case p.Exists(status):
		return nil
	case status == social.StatusDeleted:
		return social.Errorf(social.Deleted, "%s has been deleted", e)
	}
	return social.Errorf(social.NotFound, "%s is not registered", e)
}

// RequireCaller is Require for the user who is calling.
func (p Policy) RequireCaller(user social.ID, status social.Status) error {
	return AsCaller(user, p.Require(social.Entity{ID: user}, status))
}

// AsCaller rewords Require's error for a user who is the caller, not the target.
func AsCaller(user social.ID, err error) error {
	switch social.CodeOf(err) {
	case social.Deleted:
		return social.Errorf(social.AccountDeleted, "the account %q has been deleted", user)
	case social.NotFound:
		return social.Errorf(social.CallerNotRegistered, "the user %q is not registered", user)
	}
	return err
}

// RequireBackend refuses everyone else.
func RequireBackend(viewer social.Viewer) error {
	switch {
	case viewer.Backend:
		return nil
	case viewer.User == "":
		return social.Errorf(social.TokenMissing, "this route needs the backend's X-API-Key")
	}
	return social.Errorf(social.Forbidden, "only the backend may do this, with X-API-Key and no X-Act-As")
}

// RequireSelf admits one user, and the backend, to what is private to that user.
func RequireSelf(viewer social.Viewer, user social.ID) error {
	switch {
	case viewer.Backend || viewer.User == user:
		return nil
	case viewer.User == "":
		return ErrTokenMissing
	}
	return social.Errorf(social.Forbidden, "this list is private to %q", user)
}
