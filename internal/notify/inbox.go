package notify

import (
	"context"
	"encoding/json"
	"slices"

	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// MaxPage is the most rows in a page.
	MaxPage = 100
	// maxUnread is where the count of unread rows stops.
	maxUnread = 100
	// maxChanged is the most users that ChangedSince gives.
	maxChanged = 1000
)

// Row is a notification as its user sees it now.
type Row struct {
	ID         string
	Type       string
	Entity     social.Entity   // zero for a notice that has none
	Parent     string          // of the Entity, as TYPE:ID
	Data       json.RawMessage // of the app's own
	Actors     []screen.Row    // newest first
	ActorCount int64
	Unread     bool
	UpdatedAt  social.Stamp
}

// Page is part of an inbox. Marker stands for the news that the walk's first page could show.
type Page struct {
	Rows               []Row
	Unread             int
	Marker, NextCursor string
}

// Page reads up to limit of a user's rows, latest news first, for that user.
func (s *Service) Page(ctx context.Context, user social.ID, wanted Filter, limit int, cursor string) (Page, error) {
	var before, marker social.Stamp
	if cursor != "" {
		stamps := unseal(user, wanted, cursor, 2)
		if stamps == nil {
			return Page{}, social.Errorf(social.InvalidCursor, "cursor must be a nextCursor from this inbox, with the same types")
		}
		before, marker = stamps[0], stamps[1]
	}
	r := s.newInboxReader(ctx, user, wanted)
	found, err := r.scan(before, limit+1, false)
	if err != nil {
		return Page{}, err
	}

	var page Page
	var counted social.Stamp // the rows from the top down to this one need no second look
	if cursor == "" {
		marker = r.latest
		counted = r.reached
		for _, row := range found {
			if row.Unread {
				page.Unread++
			}
		}
	}
	if cursor != "" || !r.ended && counted > r.readPosition {
		rest, err := r.scan(counted, maxUnread-page.Unread, true)
		if err != nil {
			return Page{}, err
		}
		page.Unread += len(rest)
	}
	page.Unread = min(page.Unread, maxUnread)
	page.Marker = markerOf(user, wanted, marker)
	if len(found) > limit {
		found = found[:limit]
		page.NextCursor = seal(user, wanted, found[limit-1].UpdatedAt, marker)
	}
	page.Rows, err = r.describe(ctx, found)
	return page, err
}

// describe gives rows their actors as the user sees them.
func (r *inboxReader) describe(ctx context.Context, found []*rowView) ([]Row, error) {
	rows := make([]Row, len(found))
	var likers []*screen.Row
	var likes []social.Edge
	for i, v := range found {
		rows[i] = v.Row
		for j := range rows[i].Actors {
			actor := &rows[i].Actors[j]
			actor.User = r.screen.User(actor.ID)
			if kind := v.edgeKind(); kind.Info().Valued {
				likers = append(likers, actor)
				likes = append(likes, social.Edge{Kind: kind, User: actor.ID, Entity: v.Entity})
			}
		}
	}
	if err := r.screen.Fetch(); err != nil { // Only the actors that a full read has found are still to be read.
		return nil, err
	}
	reactions, err := graph.ReactionsOf(ctx, r.store, likes)
	if err != nil {
		return nil, err
	}
	for i, liker := range likers {
		liker.Reaction = r.screen.Reactions.Spell(reactions[i])
	}
	return rows, nil
}

// Unread counts a user's unread rows, up to 100. It is one round trip if there has been no news since they last read.
func (s *Service) Unread(ctx context.Context, user social.ID) (int, error) {
	return s.UnreadAmong(ctx, user, nil)
}

// CountUnread is Unread that also returns each TYPE:ID whose record has decided which of the app's own rows and admissions count.
func (s *Service) CountUnread(ctx context.Context, user social.ID) (count int, judgedOn []string, err error) {
	r := s.newInboxReader(ctx, user, nil)
	found, err := r.scan(0, maxUnread, true)
	for _, subject := range r.subjects {
		judgedOn = append(judgedOn, subject.records(r.types)...)
	}
	slices.Sort(judgedOn)
	return min(len(found), maxUnread), slices.Compact(judgedOn), err
}

// UnreadAmong is Unread for the rows of some types.
func (s *Service) UnreadAmong(ctx context.Context, user social.ID, wanted Filter) (int, error) {
	found, err := s.newInboxReader(ctx, user, wanted).scan(0, maxUnread, true)
	return min(len(found), maxUnread), err
}

// ChangedSince returns, in one round trip, up to 1,000 of the users of a partition whose inbox got news or was marked
// read after a stamp. upTo is the stamp to ask from next, and more is whether others are waiting there.
func (s *Service) ChangedSince(ctx context.Context, p *store.Partition, after social.Stamp) (users []social.ID, upTo social.Stamp, more bool, err error) {
	reads := store.Reads{Snapshot: true} // Every write that adds a user takes a stamp of its own, so the snapshot holds.
	changed := reads.Rows(p, 0, "zrangebyscore", p.Key(store.ChangedInboxes), "("+store.Number(after), "+inf", "withscores", "limit", 0, maxChanged)
	if err := s.store.Read(ctx, &reads); err != nil {
		return nil, after, false, err
	}
	users = social.IDs(changed.Val())
	if len(users) == maxChanged {
		return users, changed.At(maxChanged - 1).Time, true, nil
	}
	return users, reads.Status(p).Clock, false, nil
}
