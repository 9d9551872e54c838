package notify

import (
	"context"
	"slices"

	"socialsvc/internal/edge"
	"socialsvc/internal/pages"
	"socialsvc/internal/runner"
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

var (
	markRead    = inboxModule.Writer("mark")
	readChanged = inboxModule.Reader("changed")
)

// Row is a notification as its user sees it now.
type Row struct {
	ID         string
	Type       string
	Entity     social.Entity
	Actors     []pages.Row // newest first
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
func (s *Service) Page(ctx context.Context, user social.ID, limit int, cursor string) (Page, error) {
	var before, marker social.Stamp
	if cursor != "" {
		stamps := unseal(user, cursor, 2)
		if stamps == nil {
			return Page{}, social.Errorf(social.InvalidCursor, "cursor must be a nextCursor from this inbox")
		}
		before, marker = stamps[0], stamps[1]
	}
	r := s.newReading(user)
	found, err := r.scan(ctx, before, limit+1, false)
	if err != nil {
		return Page{}, err
	}

	var page Page
	var counted social.Stamp // the rows from the top down to this one need no second look
	if cursor == "" {
		marker, counted = r.latest, r.reached
		for _, row := range found {
			if row.Unread {
				page.Unread++
			}
		}
	}
	if cursor != "" || !r.ended && counted > r.mark {
		rest, err := r.scan(ctx, counted, maxUnread-page.Unread, true)
		if err != nil {
			return Page{}, err
		}
		page.Unread += len(rest)
	}
	page.Unread, page.Marker = min(page.Unread, maxUnread), seal(user, marker)
	if len(found) > limit {
		found = found[:limit]
		page.NextCursor = seal(user, found[limit-1].UpdatedAt, marker)
	}
	page.Rows, err = s.describe(user, found)
	return page, err
}

// describe gives rows their ids, and their actors as the user sees them.
func (s *Service) describe(user social.ID, found []*row) ([]Row, error) {
	var ids []social.ID
	for _, row := range found {
		for _, actor := range row.Actors {
			ids = append(ids, actor.ID)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	users, err := s.pages.Users(social.Viewer{User: user}, ids)
	if err != nil {
		return nil, err
	}
	rows := make([]Row, len(found))
	for i, row := range found {
		for j, actor := range row.Actors {
			at, _ := slices.BinarySearch(ids, actor.ID)
			row.Actors[j].User = users[at]
		}
		rows[i] = row.Row
		rows[i].ID = row.id(user)
	}
	return rows, nil
}

// Unread counts a user's unread rows, up to 100. It is one call if there has been no news since the mark.
func (s *Service) Unread(user social.ID) (int, error) {
	found, err := s.newReading(user).scan(context.Background(), 0, maxUnread, true)
	return min(len(found), maxUnread), err
}

// MarkRead marks the news up to a page's marker as read, or with nil all of it, and counts what is left.
func (s *Service) MarkRead(user social.ID, marker *string) (unread int, err error) {
	var upTo string
	if marker != nil {
		stamps := unseal(user, *marker, 1)
		if stamps == nil {
			return 0, social.Errorf(social.InvalidRequest, "marker must be the marker of a page of this inbox; leave it out to mark everything")
		}
		upTo = runner.Number(stamps[0])
	}
	_, err = s.edges.Run(runner.Call{Partition: s.edges.PartitionOfUser(user), Function: markRead, Args: []string{string(user), upTo}})
	if code := social.CodeOf(err); code == social.Deleted || code == social.NotFound {
		return 0, edge.AsCaller(user, s.refusal(s.edges.Types.User(user), code))
	} else if err != nil {
		return 0, err
	}
	unread, err = s.Unread(user)
	return unread, runner.AfterWrite(err)
}

// ChangedSince returns, in one call, the users of a partition whose inbox got news or was marked read after
// a stamp. upTo is the partition's clock, to ask from next. If there were more than 1,000 the list is not
// complete, and the caller must take every user of the partition as changed.
func (s *Service) ChangedSince(p *store.Partition, after social.Stamp) (users []social.ID, upTo social.Stamp, complete bool, err error) {
	reply, err := s.edges.Run(runner.Call{Partition: p, Function: readChanged, Args: []string{runner.Number(after), runner.Number(maxChanged + 1)}})
	if err != nil {
		return nil, after, false, err
	}
	found := reply.List(1).Texts()
	for _, user := range found[:min(len(found), maxChanged)] {
		users = append(users, social.ID(user))
	}
	return users, social.Stamp(reply.Int(0)), len(found) <= maxChanged, nil
}
