package live

import (
	"context"
	"time"

	"socialsvc/internal/events"
	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// invalidateEvery is the least time between two reads of everything that depends on a partition.
	invalidateEvery = time.Second
	// maxBehind is the most events, or entries of the journal, worth going through to learn what changed.
	maxBehind = 20 * store.MaxMembers
)

// tail learns which topics to read again: from one partition's log for their counts, and from its journal for who
// may see them. They may live in other partitions, if their guards live in this one.
type tail struct {
	*Hub
	shard *shard

	placed   bool // whether the position means anything
	position events.Position
	// unlogged is the stamp of the last change that neither tells of: an import, a repair, a loss, or the partition's
	// closing or opening.
	unlogged social.Stamp

	missedChanges bool // everything must be read again
	invalidatedAt time.Time
}

func (h *Hub) followLog(ctx context.Context, s *shard) {
	t := tail{Hub: h, shard: s}
	for jobs.Sleep(ctx, tick) {
		t.step(ctx)
	}
}

// step learns what has changed since the last one, and sends it.
func (t *tail) step(ctx context.Context) {
	if t.watchers.Load() == 0 {
		t.placed = false
		t.shard.changes.take()
		t.shard.changes.takeBlocks()
		return
	}
	err := t.catchUp(ctx)
	t.mu.Lock()
	t.shard.down = err != nil
	t.mu.Unlock()
	if err != nil {
		t.report(err)
		return
	}
	subjects, missed := t.shard.changes.take() // The read of the log has brought the latest.
	t.noteJournal(t.shard, subjects)
	t.missedChanges = t.missedChanges || missed

	invalidating := t.missedChanges && time.Since(t.invalidatedAt) >= invalidateEvery
	if invalidating {
		t.invalidateAll()
	}
	t.refresh(ctx, t.shard)
	if invalidating {
		t.missedChanges = false
		t.invalidatedAt = time.Now()
	}
}

// catchUp reads to the end of the log.
func (t *tail) catchUp(ctx context.Context) error {
	for range maxBehind / store.MaxMembers {
		read := events.LogRead{Partition: t.shard.partition, After: t.position}
		if t.placed {
			read.Limit = store.MaxMembers
		}
		if err := events.ReadLogs(ctx, t.store, &read); err != nil {
			return err
		}
		if read.Unlogged != t.unlogged {
			t.unlogged = read.Unlogged
			t.missedChanges = true
		}
		if !t.placed || read.Expired || read.Newest.Number()-t.position.Number() > maxBehind {
			t.placed = true
			t.position = read.Newest
			t.missedChanges = true
			break
		}
		t.noteEvents(read.Entries)
		if len(read.Entries) < read.Limit {
			break
		}
	}
	return nil
}

// noteEvents schedules the topics whose counts have changed, and the slots whose viewers' own edges have.
func (t *tail) noteEvents(entries []events.Entry) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, e := range entries {
		t.position = e.Position
		watched := t.topics[e.Entity]
		if watched == nil || e.Kind() == "notification" {
			continue
		}
		watched.schedule()
		for _, w := range t.watchersOf(e.User) {
			if w.hasOwnEdges() {
				w.schedule(watched)
			}
		}
	}
}

func (t *tail) invalidateAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.recountAll()
	livesHere := func(g *guard) bool { return g.home == t.shard }
	for _, watched := range t.topics {
		if watched.home == t.shard || t.hasGuard(watched, livesHere) {
			watched.invalidate()
		}
	}
}
