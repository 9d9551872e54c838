// Package timeline lists what users have published, newest first. Nothing is copied to followers. Each entity is stored
// once, in its owner's sorted set, and a page is worked out when it is read:
//
//  1. sources.go reads whom the viewer follows, and the head of each one's timeline.
//  2. merge.go merges those timelines. The heads give most of a first page, so it opens only a few.
//  3. page.go fetches the entities, and keeps those that the viewer may see.
package timeline

import (
	"context"
	"strconv"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// MaxPage is the most rows in a page.
const MaxPage = screen.MaxStates

// Query asks for part of a timeline.
type Query struct {
	Limit  int
	Cursor string
	Types  social.Types // nil for all
	Since  social.Stamp // only what was published later
	Likers int          // how many to give each row
}

// Row is one published entity, as the viewer sees it.
type Row struct {
	*screen.Entity
	Author *screen.User
}

// Page is part of a timeline. It can be short, or empty, and still have a NextCursor.
type Page struct {
	Rows       []Row
	NextCursor string
}

// Service reads timelines. account writes them, when it registers an entity.
type Service struct {
	screens *screen.Reader
	store   *store.Store

	maxSources int // An import can take a user past --max-following, so that alone is no bound.
}

// New returns a Service.
func New(screens *screen.Reader, maxFollowing int) *Service {
	return &Service{screens: screens, store: screens.Store, maxSources: max(maxSources, maxFollowing)}
}

// Home reads a page of what a user and those whom they follow have published, except for those whom they have muted.
func (s *Service) Home(ctx context.Context, user social.ID, q Query) (Page, error) {
	r, err := s.newReading(ctx, social.Viewer{User: user}, "home", user, q)
	if err != nil {
		return Page{}, err
	}
	if err := r.findSources(); err != nil {
		return Page{}, err
	}
	return r.page()
}

// Of reads a page of what one user has published and the viewer may see.
func (s *Service) Of(ctx context.Context, viewer social.Viewer, user social.ID, q Query) (Page, error) {
	r, err := s.newReading(ctx, viewer, "user", user, q)
	if err != nil {
		return Page{}, err
	}
	if q.Likers > 0 {
		r.screen.WantCircleForLikers()
	} else {
		r.screen.WantLists(screen.Blocks, screen.Blockers)
	}
	subject := r.screen.Entity(s.store.Types.User(user), 0)
	if err := r.screen.Fetch(); err != nil {
		return Page{}, err
	}
	if err := s.screens.MayReadTimeline(subject.Facts); err != nil {
		return Page{}, err
	}
	r.merge.open(&source{id: user, bound: social.MaxStamp})
	return r.page()
}

// reading is one read of a timeline.
type reading struct {
	*Service
	Query
	screen *screen.Screen
	walk   []byte       // names the timeline and the query, for its cursors
	types  social.Types // that are known to exist
	merge  merge
}

func (s *Service) newReading(ctx context.Context, viewer social.Viewer, timeline string, user social.ID, q Query) (r *reading, err error) {
	r = &reading{Service: s, Query: q, screen: s.screens.Open(ctx, viewer), types: s.store.Types}
	r.walk = strconv.AppendInt([]byte(timeline+"\t"+string(user)+"\t"+q.Types.String()+"\t"), int64(q.Since), 10)
	r.merge.since = q.Since
	r.merge.after, err = r.unseal(q.Cursor)
	return r, err
}
