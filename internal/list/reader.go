package list

import (
	"context"
	"sync/atomic"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Query asks for part of a list.
type Query struct {
	Limit       int
	OldestFirst bool
	Known       bool // keep only the users whom the viewer follows
	Cursor      string
}

// Row is one member of a list.
type Row struct {
	social.Row
	Reaction string // of a like
	User     User   // if the list is of users
}

// Page is part of a list, as a viewer is shown it.
type Page struct {
	Members    social.Type
	Rows       []Row
	Total      int64
	NextCursor string
}

// Reader reads counts and pages for viewers.
type Reader struct {
	Reactions *Reactions

	store *store.Store
	gate  *access.Gate
	// hasReactions is set once a partition has said that it has any. Until then counts are read without them.
	hasReactions atomic.Bool
}

// NewReader returns a Reader.
func NewReader(s *store.Store, gate *access.Gate, reactions *Reactions) *Reader {
	return &Reader{Reactions: reactions, store: s, gate: gate}
}

// Fans returns the list of an entity's users.
func (r *Reader) Fans(kind social.Kind, e social.Entity) List { return Fans(r.store, kind, e) }

// Targets returns the list of a user's entities of one type.
func (r *Reader) Targets(kind social.Kind, user social.ID, t social.Type) List {
	return Targets(r.store, kind, user, t)
}

// Read returns a page, if the viewer may read that list. A cursor grants nothing.
func (r *Reader) Read(ctx context.Context, viewer social.Viewer, l List, q Query) (Page, error) {
	if q.Known && !l.Members.IsUser() {
		return Page{}, social.Errorf(social.InvalidRequest, "known applies only to a page of users")
	}
	walk := walkOf(l, q.OldestFirst, q.Known)
	after, err := walk.decode(q.Cursor)
	if err != nil {
		return Page{}, err
	}

	var part Part
	if request := (social.PageRequest{Limit: q.Limit, OldestFirst: q.OldestFirst, After: after}); q.Known {
		part, err = r.known(ctx, viewer, l, request)
	} else {
		part, err = r.readAdmitted(viewer, l, request)
	}
	if err != nil {
		return Page{}, err
	}
	page := Page{Members: l.Members, Rows: make([]Row, len(part.Rows)), Total: part.Total}
	if part.More && len(part.Rows) > 0 {
		page.NextCursor = walk.encode(part.Rows[len(part.Rows)-1])
	}
	reactions, err := l.Reactions(r.store, part.Rows, part.Partition)
	if err != nil {
		return Page{}, err
	}
	for i, row := range part.Rows {
		page.Rows[i] = Row{Row: row, Reaction: r.Reactions.Spell(reactions[i])}
	}
	if !l.Members.IsUser() {
		return page, nil
	}
	users, err := r.Users(viewer, social.IDs(part.Rows))
	for i, row := range part.Rows {
		page.Rows[i].User = users[row.ID]
	}
	return page, err
}

// ReadOwn is Read for a list of the caller's own. It words a deleted or unregistered user as the caller.
func (r *Reader) ReadOwn(ctx context.Context, l List, q Query) (Page, error) {
	page, err := r.Read(ctx, social.Viewer{User: l.Subject.ID}, l.For(Owner), q)
	return page, access.AsCaller(l.Subject.ID, err)
}

// readAdmitted reads part of a list with its subject's record, and returns it only if the gate admits the viewer.
func (r *Reader) readAdmitted(viewer social.Viewer, l List, request social.PageRequest) (part Part, err error) {
	if l.Readers == Backend {
		err = access.RequireBackend(viewer)
	} else if l.Readers == Owner && l.Subject.Type.IsUser() {
		err = access.RequireSelf(viewer, l.Subject.ID)
	}
	if err == nil {
		part, err = ReadPart(r.store.Do, request, l)
	}
	if err == nil {
		err = r.gate.Admit(viewer, access.Subject{Entity: l.Subject, Record: part.Record, Partition: part.Partition, OwnerOnly: l.Readers == Owner})
	}
	if err != nil {
		return Part{}, err
	}
	return part, nil
}
