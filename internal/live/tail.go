package live

import (
	"context"
	"slices"
	"strings"
	"time"

	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
)

const (
	// doubtEvery is the least time between two reads of everything that depends on a partition.
	doubtEvery = time.Second
	// maxBehind is the most events worth reading to learn what changed.
	maxBehind = 20 * edge.MaxPage
)

// tail learns from one partition's log which topics to read again. They may live in other partitions,
// if their owners live in this one.
type tail struct {
	*Hub
	shard *shard

	placed   bool // whether the next three mean anything
	position edge.Position
	quiet    social.Stamp
	touches  int64

	unsure    bool // the log does not tell all that changed
	doubtedAt time.Time
}

func (h *Hub) followLog(ctx context.Context, s *shard) {
	t := tail{Hub: h, shard: s}
	for jobs.Sleep(ctx, tick) {
		if h.watcherCount() == 0 {
			t.placed = false
			continue
		}
		err := t.catchUp()
		h.mu.Lock()
		s.down = err != nil
		h.mu.Unlock()
		if err != nil {
			h.report(err)
			continue
		}
		doubting := t.unsure && time.Since(t.doubtedAt) >= doubtEvery
		if doubting {
			t.doubtAll()
		}
		if h.refresh(s); doubting {
			t.unsure, t.doubtedAt = false, time.Now()
		}
	}
}

// catchUp reads to the end of the log.
func (t *tail) catchUp() error {
	for range maxBehind / edge.MaxPage {
		read := edge.LogRead{Partition: t.shard.partition, After: t.position}
		if t.placed {
			read.Limit = edge.MaxPage
		}
		if err := t.edges.ReadLogs(&read); err != nil {
			return err
		}
		t.noteQuiet(&read)
		if !t.placed || read.Expired || read.Newest.Number()-t.position.Number() > maxBehind {
			t.placed, t.position, t.unsure = true, read.Newest, true
			break
		}
		t.noteEvents(read.Entries)
		if len(read.Entries) < read.Limit {
			break
		}
	}
	return nil
}

// noteQuiet follows the changes that have no event.
func (t *tail) noteQuiet(read *edge.LogRead) {
	t.mu.Lock()
	defer t.mu.Unlock()
	touched, complete := read.Touches.Since(t.touches)
	t.unsure = t.unsure || !complete || read.Quiet != t.quiet || read.Guarded != t.shard.guarded
	t.quiet, t.touches, t.shard.guarded = read.Quiet, read.Touches.Count, read.Guarded
	if len(touched) == 0 {
		return
	}
	for _, watched := range t.topics {
		if slices.Contains(touched, watched.digest) || watched.owner != nil && slices.Contains(touched, watched.owner.digest) {
			watched.doubt()
		}
	}
}

func (t *tail) noteEvents(entries []edge.Entry) {
	userPrefix := t.edges.Types.User("").Ref()
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range entries {
		if t.position = e.Position; t.edges.Kind(e.Kind()) == nil {
			continue
		}
		if watched := t.topics[e.Entity]; watched != nil {
			watched.schedule()
		}
		actor := t.shardOf(e.User).users[e.User]
		if actor == nil {
			continue
		}
		for _, w := range actor.watchers {
			if s := w.slots[e.Entity]; s != nil && w.hasOwnEdges() {
				s.schedule()
			}
			if t.shard.guarded && strings.HasPrefix(e.Entity, userPrefix) {
				w.scheduleOwnedBy(e.Entity)
			}
		}
	}
}

// scheduleOwnedBy follows a change to the viewer's edge to a user, which may open or close what that user owns.
func (w *Watcher) scheduleOwnedBy(ref string) {
	for _, s := range w.slots {
		if s.topic.owner != nil && s.topic.owner.ref == ref {
			s.schedule()
		}
	}
}

func (t *tail) doubtAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, watched := range t.topics {
		if watched.home == t.shard || watched.owner != nil && watched.owner.home == t.shard {
			watched.doubt()
		}
	}
}
