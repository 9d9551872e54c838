// Package live tells open connections of changes as they happen: the counts that each viewer may see,
// a user's own edges, and their unread count. However many watch, an instance reads the log once.
package live

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"socialsvc/internal/jobs"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// tick is the least time between two updates of one entity.
	tick = 250 * time.Millisecond
	// The reads for single viewers that run at once, and apart from them the costlier unread counts.
	maxReading, maxCounting = 64, 8
	// closingTime is how long a stop waits for connections to close.
	closingTime = time.Second
)

// Hub holds an instance's watchers.
type Hub struct {
	store    *store.Store
	screens  *screen.Reader
	inboxes  Inboxes
	limits   Limits
	reading  turns
	counting turns
	failures rate.Sometimes

	// These change only under mu. spent is the price of all that is watched.
	watchers, spent atomic.Int64

	mu         sync.Mutex                    // also guards every shard, topic, guard, slot and Watcher
	topics     map[string]*topic             // by the entity's Ref
	guards     map[string]*guard             // of those topics, by Ref
	ancestries map[*topic]ancestry           // of those that have a parent
	countedOn  map[string]map[*user]struct{} // by a record's Ref, the users whose unread counts rest on it
	shards     []*shard
}

// shard is the hub's work in one partition.
type shard struct {
	partition *store.Partition
	changes   accessChanges
	down      bool // whether the last read of its log failed

	due       map[*topic]struct{}
	users     map[social.ID]*user // who live here, and are signed in
	unreadDue map[*user]struct{}
}

// user is the connections of one user.
type user struct {
	id        social.ID
	watchers  []*Watcher
	countedAt time.Time // when its unread count was last read
	unread    int       // what that gave
	judgedOn  []string  // the records that it rests on
	isOwed    bool      // whether the next count is sent even if it is the same
}

// New returns a Hub, whose watchers hear of changes while it runs. inboxes is nil without notifications. It subscribes
// to the store's journal, so it must come before any other goroutine uses the store.
func New(screens *screen.Reader, inboxes Inboxes, limits Limits, registry prometheus.Registerer) *Hub {
	h := &Hub{
		store: screens.Store, screens: screens, inboxes: inboxes, limits: limits,
		topics: map[string]*topic{}, guards: map[string]*guard{}, ancestries: map[*topic]ancestry{},
		countedOn: map[string]map[*user]struct{}{},
		reading:   make(turns, maxReading), counting: make(turns, maxCounting), failures: rate.Sometimes{Interval: 10 * time.Second},
	}
	for _, p := range h.store.Partitions {
		h.shards = append(h.shards, &shard{
			partition: p, due: map[*topic]struct{}{}, users: map[social.ID]*user{}, unreadDue: map[*user]struct{}{},
		})
	}
	h.store.Subscribe(h.learn)
	promauto.With(registry).NewGaugeFunc(
		prometheus.GaugeOpts{Name: "socialsvc_live_watchers", Help: "Open connections to /v1/live and /v1/socket."},
		func() float64 { return float64(h.watchers.Load()) })
	promauto.With(registry).NewGaugeFunc(
		prometheus.GaugeOpts{Name: "socialsvc_live_watch_bytes", Help: "Memory that watched entities are counted as taking."},
		func() float64 { return float64(h.spent.Load()) })
	promauto.With(registry).NewGauge(
		prometheus.GaugeOpts{Name: "socialsvc_live_watch_limit_bytes", Help: "The memory that --max-watch-mb allows them."},
	).Set(float64(limits.Bytes))
	return h
}

// Run follows each partition while anybody watches, until ctx ends. Each partition has its own
// goroutines, so a dead one does not hold up the others.
func (h *Hub) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, s := range h.shards {
		running.Go(func() { h.followLog(ctx, s) })
		if h.inboxes != nil {
			running.Go(func() { h.followInboxes(ctx, s) })
		}
	}
	running.Wait()

	// The HTTP server does not wait for sockets, which need a moment to send their close frames.
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingTime)
	defer cancel()
	for h.watchers.Load() > 0 && jobs.Sleep(closing, closingTime/100) {
		continue
	}
}

func (h *Hub) shardOf(id social.ID) *shard { return h.shards[h.store.PartitionOfUser(id).Index] }

func (h *Hub) watchersOf(id social.ID) []*Watcher {
	if u := h.shardOf(id).users[id]; u != nil {
		return u.watchers
	}
	return nil
}

// turns bounds how many reads run at once.
type turns chan struct{}

// run waits for a turn, and starts a read.
func (t turns) run(reads *sync.WaitGroup, read func()) {
	t <- struct{}{}
	reads.Go(func() {
		defer func() { <-t }()
		read()
	})
}

func (h *Hub) report(err error) {
	h.failures.Do(func() { slog.Warn("live updates are held back until the store answers", "error", err) })
}
