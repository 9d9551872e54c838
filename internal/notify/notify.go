// Package notify keeps each user's inbox. An inbox is an index of rows that remember only who made news
// and when. What a row shows is read from the live edges, so no undo, block or deletion has to find it.
package notify

import (
	"embed"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/follow"
	"socialsvc/internal/jobs"
	"socialsvc/internal/like"
	"socialsvc/internal/pages"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

// The types of row that are not the app's own.
const (
	typeLike     = string(like.Like)
	typeFollow   = string(follow.Follow)
	typeRequest  = string(follow.Request)
	typeAccepted = "accepted"
)

// As in rows.lua.
const (
	lifetime   = 90 * 24 * time.Hour
	remembered = 50
)

var (
	// queueKey has the acts of each batch that are not yet in their inboxes, by the stamp of the first.
	queueKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:news"}
	// inboxKey has the keys of a user's rows, by the stamp of their latest news.
	inboxKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:inbox:$1"}
	// rowsKey has the row of each USER tab KEY, and expiriesKey when some of it will be too old.
	rowsKey     = store.Key{Type: store.Hash, Pattern: "socialsvc:notifications"}
	expiriesKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:notifications:due"}
	// marksKey has the stamp up to which each user has read, and changedKey that of its last news or mark.
	marksKey   = store.Key{Type: store.Hash, Pattern: "socialsvc:notifications:read"}
	changedKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:notifications:changed"}
)

var (
	rowsModule = runner.NewModule(files, "rows.lua", runner.Keys{
		"inbox": inboxKey, "rows": rowsKey, "expiries": expiriesKey, "marks": marksKey, "changed": changedKey, "mirror": edge.MirrorKey,
	}, edge.RecordsModule, edge.LogModule)
	deliveryModule = runner.NewModule(files, "delivery.lua", runner.Keys{"inbox": inboxKey, "rows": rowsKey}, rowsModule, edge.OutboxModule)
	newsModule     = runner.NewModule(files, "news.lua", runner.Keys{"queue": queueKey}, deliveryModule, jobs.Module)
	dispatchModule = runner.NewModule(files, "dispatch.lua", runner.Keys{"queue": queueKey, "home": edge.HomeKey}, deliveryModule)
	postsModule    = runner.NewModule(files, "posts.lua", runner.Keys{"rows": rowsKey}, rowsModule, edge.RepliesModule)
	inboxModule    = runner.NewModule(files, "inbox.lua", runner.Keys{
		"inbox": inboxKey, "rows": rowsKey, "marks": marksKey, "changed": changedKey, "queue": queueKey, "home": edge.HomeKey,
	}, access.Module, edge.ValuesModule)
	upkeepModule = runner.NewModule(files, "upkeep.lua", runner.Keys{
		"inbox": inboxKey, "rows": rowsKey, "expiries": expiriesKey, "marks": marksKey, "changed": changedKey,
	}, rowsModule)
)

// Options are the settings of notifications. A command has the zero value.
type Options struct {
	On     bool // whether new edges make news
	Events bool // whether a row that turns unread is logged
}

// Keep joins inboxes to a table. Deletion, check and the relay cover them even if no news is made. A store
// of format 1 has none.
func Keep(table *edge.Table, s *store.Store, options Options) {
	if s.Partitions[0].Format == 1 {
		return
	}
	table.Others = append(table.Others, inboxes{options})
	if options.On {
		table.Watch(inboxes{options}, like.Like, follow.Follow, follow.Request)
	}
}

// Service delivers news and reads inboxes.
type Service struct {
	edges   *edge.Repository
	relay   *relay.Relay
	pages   *pages.Reader
	options Options
}

// New returns a Service.
func New(edges *edge.Repository, relay *relay.Relay, pages *pages.Reader, options Options) *Service {
	return &Service{edges, relay, pages, options}
}

// Jobs are the queues that deliver news and expire rows. They run even with notifications off, to finish
// what was stored while they were on.
func (s *Service) Jobs() []jobs.Queue {
	return []jobs.Queue{
		{Name: "notifications", Key: queueKey, Whole: true, AtOnce: 16, Pause: gatherFor, Run: s.dispatch},
		{Name: "old notifications", Key: expiriesKey, Timed: true, Whole: true, AtOnce: 2, Pause: 10 * time.Second, Run: s.expire},
	}
}
