package events

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// liveEvery is the least time between two updates of one entity.
	liveEvery = 250 * time.Millisecond
	// refreshEvery is the least time between two reads of everything watched in a partition.
	refreshEvery = time.Second
	// maxBehind is the most events worth reading to learn what changed.
	maxBehind = 20 * edge.MaxPage
)

// Run follows each partition's log while anybody watches, until ctx ends. Each partition has its own
// goroutine, so a dead one does not hold up the others.
func (l *Live) Run(ctx context.Context) {
	var tails sync.WaitGroup
	for _, p := range l.edges.Partitions {
		tails.Go(func() {
			t := tail{live: l, partition: p, changed: map[string]social.Entity{}}
			for jobs.Sleep(ctx, liveEvery) {
				if l.watcherCount() == 0 {
					t.placed = false
				} else if t.catchUp() {
					t.publish()
				}
			}
		})
	}
	tails.Wait()
}

// tail learns from one partition's log which watched entities have changed.
type tail struct {
	live      *Live
	partition *store.Partition

	placed   bool // whether position means anything
	position edge.Position
	quiet    social.Stamp

	changed   map[string]social.Entity // not yet published
	unsure    bool                     // the log does not tell all that changed
	refreshed time.Time
}

// catchUp reads to the end of the log, and reports whether the partition answered.
func (t *tail) catchUp() bool {
	for range maxBehind / edge.MaxPage {
		read := edge.LogRead{Partition: t.partition, After: t.position}
		if t.placed {
			read.Limit = edge.MaxPage
		}
		if t.live.edges.ReadLogs(&read) != nil {
			return false
		}
		t.unsure, t.quiet = t.unsure || read.Quiet != t.quiet, read.Quiet
		if !t.placed || read.Expired || read.Newest.Number()-t.position.Number() > maxBehind {
			t.placed, t.position, t.unsure = true, read.Newest, true
			break
		}
		t.note(read.Entries)
		if len(read.Entries) < read.Limit {
			break
		}
	}
	return true
}

func (t *tail) note(entries []edge.Entry) {
	t.live.mu.Lock()
	defer t.live.mu.Unlock()
	for _, e := range entries {
		if watched := t.live.topics[e.Entity]; watched != nil {
			t.changed[e.Entity] = watched.entity
		}
		t.position = e.Position
	}
}

// publish sends what has changed. What it fails to send, it tries again next time.
func (t *tail) publish() {
	if t.unsure && time.Since(t.refreshed) >= refreshEvery {
		t.unsure, t.refreshed = false, time.Now()
		t.live.mu.Lock()
		for ref, watched := range t.live.topics {
			if t.live.edges.PartitionOf(watched.entity) == t.partition {
				t.changed[ref] = watched.entity
			}
		}
		t.live.mu.Unlock()
	}
	if t.live.publish(slices.Collect(maps.Values(t.changed))) == nil {
		clear(t.changed)
	}
}
