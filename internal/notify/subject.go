package notify

import (
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

// subject is the entity of one of the app's own notifications or of an admission, as the inbox's user stands to it. The
// zero subject is that of a notice with no entity.
type subject struct {
	entity *screen.Entity
	owner  *screen.Entity // nil if it has none
}

// readSubject asks a screen of the inbox's user for an entity. After a Fetch, readOwner asks for the rest.
func readSubject(sc *screen.Screen, e social.Entity) subject {
	if e.ID == "" {
		return subject{}
	}
	return subject{entity: sc.Entity(e, 0)}
}

// readOwner asks for the owner's record, which the entity's facts leave out while the store hides nothing.
func (s *subject) readOwner(sc *screen.Screen) {
	if s.entity != nil && s.entity.OwnerID() != "" {
		s.owner = sc.RecordOnly(sc.Store.Types.User(s.entity.OwnerID()))
	}
}

func (s subject) record() social.Record {
	if s.entity == nil {
		return social.Record{}
	}
	return s.entity.Record
}

// records returns each TYPE:ID whose record decides whether the user may be told of the entity.
func (s subject) records(types social.Types) []string {
	if s.entity == nil {
		return nil
	}
	return s.entity.Refs(types)
}

// admits reports whether the user may be told of the entity. An invitation is for those whom only an audience keeps out too.
func (s subject) admits(isInvitation bool) bool {
	switch {
	case s.entity == nil:
		return true
	case s.owner != nil && s.owner.Record.IsSuspended():
		return false
	}
	return s.entity.CanView() || isInvitation && s.entity.WithoutAudiences().CanView()
}
