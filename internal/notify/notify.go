// Package notify keeps each user's inbox. An inbox is an index of rows, which remember only who made news and
// when. What a row shows is read from the live edges, so no undo, block or deletion has to find it.
//
// Writing: round.go takes the log follower's events. news.go turns each into a newsItem, and groups those by row.
// deliver.go writes the rows in batches: batchreads.go reads them, decide.go works out what is news, and trim.go makes
// room. rowid.go names rows, and row.go is how one is stored.
// posts.go has the app's own notifications, subject.go who may be told of those, and
// marks.go and settings.go what users change.
//
// Upkeep: upkeep.go expires rows, idle.go removes what is left of an inbox once they have gone, and check.go finds faults.
// erase.go and authors.go remove what a deletion must.
//
// Reading: reading.go scans an inbox, actors.go reads each row's actors, and view.go decides what the row shows.
package notify

import (
	"cmp"
	"time"

	"golang.org/x/time/rate"

	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// The types of row that the app cannot use. The service also has rows for each kind of edge that Notifies, and the app
// may post rows of those types beside them.
const (
	typeLike     = string(social.Like)
	typeFollow   = string(social.Follow)
	typeRequest  = string(social.Request)
	typeAccepted = "accepted"
)

func isReserved(rowType string) bool {
	return rowType == typeLike || rowType == typeFollow || rowType == typeRequest || rowType == typeAccepted
}

const (
	// lifetime is how long a row, and each actor in it, is kept after its news.
	lifetime = 90 * 24 * time.Hour
	// maxRows is the size of an inbox.
	maxRows = 500
)

// Options are the settings of notifications. A command has the zero value.
type Options struct {
	On     bool // whether new edges make news
	Events bool // whether news is logged as notification.created
}

// Service delivers news and reads inboxes.
type Service struct {
	store    *store.Store
	screens  *screen.Reader
	options  Options
	failures rate.Sometimes
	stalled  stalledPartitions
}

// New returns a Service.
func New(screens *screen.Reader, options Options) *Service {
	return &Service{store: screens.Store, screens: screens, options: options, failures: rate.Sometimes{Interval: 10 * time.Second}}
}

// silence is whether a user has muted an actor, or either blocks the other. It is for the writing of news, which
// has no viewer. The zero silence is false.
type silence struct{ muted, blocked, blocker store.Score }

func (s *Service) readSilence(reads *store.Reads, user, actor social.ID) silence {
	me := s.store.Types.User(user)
	return silence{
		muted:   graph.Targets(s.store, social.Mute, user, me.Type).Score(reads, actor),
		blocked: graph.Targets(s.store, social.Block, user, me.Type).Score(reads, actor),
		blocker: graph.Fans(s.store, social.Block, me).Score(reads, actor),
	}
}

func (s silence) exists() bool { return s.muted.Exists() || s.blocked.Exists() || s.blocker.Exists() }

func (s silence) err() error { return cmp.Or(s.muted.Err(), s.blocked.Err(), s.blocker.Err()) }

// fetchAsCaller fetches a screen with its viewer's own record, and refuses a viewer who is deleted or must register.
func fetchAsCaller(sc *screen.Screen) (store.Record, error) {
	caller := sc.Caller()
	if err := sc.Fetch(); err != nil {
		return caller, err
	}
	return caller, sc.RequireCaller(sc.Viewer.User, caller.Val().Status)
}
