// Package pages turns a list into what a viewer is shown of it: rows with their users and values, a
// total, and a cursor. It reads through the gate.
package pages

import (
	"context"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/social"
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
	Value string // of its edge
	User  User   // if the list is of users
}

// Page is part of a list.
type Page struct {
	Members    social.Type
	Rows       []Row
	Total      int64
	NextCursor string
}

// Reader reads pages.
type Reader struct {
	edges *edge.Repository
	gate  *access.Gate
}

// NewReader returns a Reader.
func NewReader(edges *edge.Repository, gate *access.Gate) *Reader { return &Reader{edges, gate} }

// Read returns a page, if the viewer may read that list. A cursor grants nothing.
func (r *Reader) Read(ctx context.Context, viewer social.Viewer, list edge.List, q Query) (Page, error) {
	if q.Known && !list.Members.IsUser() {
		return Page{}, social.Errorf(social.InvalidRequest, "known applies only to a page of users")
	}
	walk := walkOf(list, q.OldestFirst, q.Known)
	after, err := walk.decode(q.Cursor)
	if err != nil {
		return Page{}, err
	}
	var found edge.Page
	if request := (social.PageRequest{Limit: q.Limit, OldestFirst: q.OldestFirst, After: after}); q.Known {
		found, err = r.known(ctx, viewer, list, request)
	} else {
		found, err = r.gate.Page(viewer, list, request)
	}
	if err != nil {
		return Page{}, err
	}

	page := Page{Members: list.Members, Rows: make([]Row, len(found.Rows)), Total: found.Total}
	if found.More {
		page.NextCursor = walk.encode(found.Rows[len(found.Rows)-1])
	}
	for i, row := range found.Rows {
		page.Rows[i].Row = row
	}
	if list.Kind.Valued && found.Valued {
		values, err := r.edges.Values(list, found.Rows)
		if err != nil {
			return Page{}, err
		}
		for i, value := range values {
			page.Rows[i].Value = list.Kind.Spelled(value)
		}
	}
	if !list.Members.IsUser() {
		return page, nil
	}
	users, err := r.Users(viewer, social.IDs(found.Rows))
	for i, user := range users {
		page.Rows[i].User = user
	}
	return page, err
}

// ReadOwn is Read for a list of the viewer's own, which words a deleted or unregistered user as the caller.
func (r *Reader) ReadOwn(ctx context.Context, list edge.List, q Query) (Page, error) {
	page, err := r.Read(ctx, social.Viewer{User: list.Subject.ID}, list, q)
	return page, edge.AsCaller(list.Subject.ID, err)
}
