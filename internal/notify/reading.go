package notify

import (
	"context"
	"slices"
	"time"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// scanStep rows are read at a time. Each is first judged by a sample of its newest actors, which mostly settles it.
	scanStep, sampleSize = 32, shownActors + 1
	// ordinaryRoundTrips is enough for a usual page. Any more are costly, and take turns with other long reads.
	ordinaryRoundTrips = 4
)

// inboxReader reads one user's inbox for one request, through one screen. It keeps its place in the inbox, and the
// actors that it has looked up. The top of actors.go says how each row is read.
type inboxReader struct {
	store      *store.Store
	screen     *screen.Screen
	user       social.ID
	wanted     Filter
	types      social.Types
	people     map[social.ID]person
	subjects   []subject // of the rows scanned
	wantsCards bool      // whether the rows that it is judging are to be shown
	roundTrips int

	readPosition social.Stamp // up to which the user has read
	latest       social.Stamp // of the latest row scanned
	reached      social.Stamp // of the last row scanned
	ended        bool         // whether no row comes after that
}

func (s *Service) newInboxReader(ctx context.Context, user social.ID, wanted Filter) *inboxReader {
	return &inboxReader{
		store: s.store, screen: s.screens.Open(ctx, social.Viewer{User: user}),
		user: user, wanted: wanted, types: s.store.Types, people: map[social.ID]person{},
	}
}

// fetch makes the next round trip.
func (r *inboxReader) fetch() error {
	r.roundTrips++
	if r.roundTrips > ordinaryRoundTrips {
		r.screen.BeCostly()
	}
	return r.screen.Fetch()
}

// scan returns the rows that show, from before a stamp or with 0 from the top, until it has at least as
// many as are wanted. With counting it returns only unread rows, whose actors and counts may be short.
func (r *inboxReader) scan(before social.Stamp, wanted int, counting bool) (found []*rowView, _ error) {
	r.reached = before
	r.ended = false
	r.wantsCards = !counting
	for size := min(wanted, scanStep); len(found) < wanted && !r.ended; size = scanStep {
		views, err := r.next(size, counting)
		if err != nil {
			return nil, err
		}
		if err := r.judge(views, counting); err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(views, func(v *rowView) bool { return !v.shows() || counting && !v.Unread })...)
	}
	return found, nil
}

// next reads the stored rows after the last one scanned.
func (r *inboxReader) next(size int, unreadOnly bool) ([]*rowView, error) {
	p := r.store.PartitionOfUser(r.user)
	expired := social.StampOf(time.Now()).Add(-lifetime)
	before := "+inf"
	if r.reached > 0 {
		before = "(" + store.Number(r.reached)
	}
	caller := r.screen.Caller()
	position := r.screen.Reads.Field(p, store.ReadPositions, string(r.user))
	page := r.screen.Reads.Rows(p, size, "zrevrangebyscore", p.Inbox(r.user), before, "("+store.Number(expired), "withscores", "limit", 0, size)
	if err := r.fetch(); err != nil {
		return nil, err
	}
	if err := r.screen.RequireCaller(r.user, caller.Val().Status); err != nil {
		return nil, err
	}

	r.readPosition = position.Stamp()
	listed := slices.DeleteFunc(page.Val(), func(row social.Row) bool { return unreadOnly && row.Time <= r.readPosition })
	r.ended = len(listed) < size
	for _, row := range listed {
		r.latest = max(r.latest, row.Time)
		r.reached = row.Time
	}
	listed = slices.DeleteFunc(listed, func(row social.Row) bool { return !r.wanted.has(rowID{key: string(row.ID)}.rowType()) })
	stored := make([]store.Field, len(listed))
	for i, row := range listed {
		stored[i] = r.screen.Reads.Field(p, store.Notifications, rowID{r.user, string(row.ID)}.field())
	}
	if err := r.fetch(); err != nil {
		return nil, err
	}
	return r.viewsOf(listed, stored)
}

// loadSubjects reads the entities of those of some rows that are the app's own, or admissions. It only asks for their
// owners, which the next fetch reads.
func (r *inboxReader) loadSubjects(views []*rowView) error {
	r.screen.WantLists(screen.Mutes, screen.Blocks, screen.Blockers)
	var judged []*rowView
	for _, v := range views {
		if v.isPosted() && v.Entity.ID != "" || v.isAdmission() {
			v.subject = readSubject(r.screen, v.Entity)
			judged = append(judged, v)
		}
	}
	if judged == nil {
		return nil
	}
	if err := r.screen.Fetch(); err != nil {
		return err
	}
	for _, v := range judged {
		v.Parent = v.subject.record().Parent
		v.subject.readOwner(r.screen)
		r.subjects = append(r.subjects, v.subject)
	}
	return nil
}

// viewsOf parses some rows that have been read, and leaves out those that the user has removed.
func (r *inboxReader) viewsOf(listed []social.Row, stored []store.Field) (views []*rowView, _ error) {
	for i, row := range listed {
		v, err := newRowView(r.types, r.user, row, stored[i].Val())
		if err != nil { // Another instance may have added its type.
			if r.types, err = r.store.LoadTypes(r.screen.Context()); err != nil {
				return nil, err
			}
			v, err = newRowView(r.types, r.user, row, stored[i].Val())
		}
		if err == nil && stored[i].Exists() && !v.removed {
			views = append(views, v)
		}
	}
	return views, nil
}

// judge works out what rows show: each from a sample of its actors, and then with a full read if the sample is not enough.
func (r *inboxReader) judge(views []*rowView, counting bool) error {
	if len(views) == 0 {
		return nil
	}
	if err := r.loadSubjects(views); err != nil {
		return err
	}
	var undecided []*rowView
	if err := r.loadActors(views, sampleSize); err != nil {
		return err
	}
	for _, v := range views {
		if final := v.judge(r.people, r.readPosition); !final && (!counting || !v.Unread) {
			undecided = append(undecided, v)
		}
	}
	for some := range slices.Chunk(undecided, store.CostlyStep/(2*rememberedActors)) {
		if err := r.loadActors(some, rememberedActors); err != nil {
			return err
		}
		for _, v := range some {
			v.judge(r.people, r.readPosition)
		}
	}
	return nil
}
