// Package timeline lists what has been published. Nothing is copied to followers. Each entity is in the sorted set of
// each of its places, and a page is worked out when it is read:
//
//  1. sources.go reads what the viewer follows, and the head of each one's timeline.
//  2. merge.go merges those timelines. The heads give most of a first page, so it opens only a few.
//  3. page.go takes entries, and judge.go fetches their entities and keeps those that the viewer may see.
//  4. reposts.go keeps only the first repost of an entity that reaches the viewer in no other way.
package timeline

import (
	"cmp"
	"context"
	"slices"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// MaxPage is the most rows in a page.
const MaxPage = screen.MaxStates

// Query asks for part of a timeline.
type Query struct {
	Limit   int
	Cursor  string
	Types   social.Types // nil for all
	Since   social.Stamp // only what was published later
	Likers  int          // how many to give each row
	Sources social.Types // of a home timeline; nil for users
	Order   Order        // of one place's timeline; "" is Newest
}

// Row is one published entity, as the viewer sees it.
type Row struct {
	*screen.Entity
	Repost Repost // that has brought it, if it is not listed under a source itself
}

// Page is part of a timeline. It can be short, or empty, and still have a NextCursor.
type Page struct {
	Rows       []Row
	NextCursor string
	Marker     string // for CountNew, on the first page of a home timeline
}

// Service reads timelines. account writes them when it registers an entity, and so does repost.
type Service struct {
	screens *screen.Reader
	store   *store.Store

	maxSources int // An import can take a user past --max-following, so that alone is no bound.
}

// New returns a Service.
func New(screens *screen.Reader, maxFollowing int) *Service {
	return &Service{screens: screens, store: screens.Store, maxSources: max(maxSources, maxFollowing)}
}

// Home reads a page of what is listed under a user and under what they follow, except for what they have muted.
func (s *Service) Home(ctx context.Context, user social.ID, q Query) (Page, error) {
	r := s.newHomeReading(ctx, user, q)
	if err := r.resume(); err != nil {
		return Page{}, err
	}
	r.wantLists(screen.Circle...)
	newest, readAt, err := r.readNewestFollows()
	if err != nil {
		return Page{}, err
	}
	if err := r.findSources(newest); err != nil {
		return Page{}, err
	}
	if err := r.readHeads(0); err != nil {
		return Page{}, err
	}
	shown, next, err := r.walk(r.Limit, true)
	if err != nil {
		return Page{}, err
	}
	page, err := r.pageOf(shown, next)
	if q.Cursor == "" {
		page.Marker = r.sealMarker(r.markerOf(shown, readAt))
	}
	return page, err
}

// Of reads a page of what is listed under a user or another entity, and the viewer may see.
func (s *Service) Of(ctx context.Context, viewer social.Viewer, place social.Entity, q Query) (Page, error) {
	if err := q.checkOrder(place); err != nil {
		return Page{}, err
	}
	r := s.newReading(ctx, viewer, q)
	r.name = place.Ref() + "\t" + string(r.Order)
	if place.Type.IsUser() && r.Order == Newest {
		r.name = "user\t" + string(place.ID)
	}
	if err := r.resume(); err != nil {
		return Page{}, err
	}
	r.sources.add(place.Type, []string{string(place.ID)})
	r.single = r.open(place)

	if !place.Type.IsUser() {
		r.unjudged = &place
		r.leavesOutMuted = true
		r.wantLists(screen.Requests, screen.Blocks, screen.Mutes, screen.CloseFriends, screen.Blockers)
	} else if err := r.admitTo(place); err != nil {
		return Page{}, err
	}
	shown, next, err := r.walk(r.Limit, true)
	if err != nil {
		return Page{}, err
	}
	return r.pageOf(shown, next)
}

// admitTo returns the refusal of a user's timeline, or nil.
func (r *reading) admitTo(user social.Entity) error {
	r.wantLists(screen.Blocks, screen.Blockers)
	subject := r.screen.Entity(user, 0)
	if err := r.screen.Fetch(); err != nil {
		return err
	}
	return r.screens.MayReadTimeline(subject.Facts)
}

// reading is one read of a timeline.
type reading struct {
	*Service
	Query
	screen *screen.Screen
	name   string // of the timeline, for its cursors

	sources        sources
	firstReposts   map[social.Entity]Repost // of the entities that have one which is shown
	leavesOutMuted bool
	keeps          func(candidate) bool // if it is set, a further condition for being shown
	// unjudged is the entity whose timeline it is, until that has been judged beside the first entries.
	unjudged *social.Entity

	// The entries come from single if it is set, and else from merge.
	single *single
	merge  merge
}

func (s *Service) newReading(ctx context.Context, viewer social.Viewer, q Query) *reading {
	q.Order = cmp.Or(q.Order, Newest)
	r := &reading{Service: s, Query: q, screen: s.screens.Open(ctx, viewer)}
	r.merge.since = q.Since
	return r
}

func (s *Service) newHomeReading(ctx context.Context, user social.ID, q Query) *reading {
	r := s.newReading(ctx, social.Viewer{User: user}, q)
	r.leavesOutMuted = true
	r.name = "home\t" + string(user)
	if users := (social.Types{s.store.Types.UserType()}); q.Sources == nil {
		r.Sources = users
	} else if !slices.Equal(q.Sources, users) {
		r.name += "\t" + q.Sources.String()
	}
	return r
}

// wantLists asks for some of the viewer's lists, or for all that a page with likers needs.
func (r *reading) wantLists(lists ...screen.List) {
	if r.Likers > 0 {
		lists = screen.CircleForLikers
	}
	r.screen.WantLists(lists...)
}
