package live

import (
	"sync"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// accessChanges has the subjects of one partition's journal entries, until its tail takes them. It has a lock of its
// own, since the store fills it and must not wait for the hub.
type accessChanges struct {
	mu       sync.Mutex
	subjects []store.Subject
	blocks   []store.Subject // are kept apart, since any partition's tail may take them
	missed   bool            // whether there were others
}

// learn is the hub's subscription to the journal. With nobody watching it can drop the news, since a watch begins with
// a read.
func (h *Hub) learn(news store.News) {
	if h.watchers.Load() > 0 {
		h.shards[news.Partition.Index].changes.add(news)
	}
}

func (c *accessChanges) add(news store.News) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if news.Missed || len(c.subjects)+len(c.blocks)+len(news.Entries) > maxBehind {
		c.missed = true
		return
	}
	for _, e := range news.Entries {
		isCopyOfRecord := e.Kind == "" && e.Values == store.CopyValue // Counts are judged by the record itself.
		if e.Kind == social.Block {
			c.blocks = append(c.blocks, e.Subject)
		} else if !isCopyOfRecord {
			c.subjects = append(c.subjects, e.Subject)
		}
	}
}

func (c *accessChanges) take() (subjects []store.Subject, missed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	subjects, missed = c.subjects, c.missed
	c.subjects, c.missed = nil, false
	return subjects, missed
}

func (c *accessChanges) takeBlocks() []store.Subject {
	c.mu.Lock()
	defer c.mu.Unlock()
	blocks := c.blocks
	c.blocks = nil
	return blocks
}

// noteJournal schedules what some of a partition's entries, and its blocks, may have changed. It looks only at the
// topics, the guards and the users that they name.
func (h *Hub) noteJournal(s *shard, subjects []store.Subject) {
	seen := make(map[store.Subject]bool, len(subjects))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.noteBlocks(s)
	for _, subject := range subjects {
		if !seen[subject] {
			seen[subject] = true
			h.noteSubject(subject)
		}
	}
}

// noteBlocks takes a partition's blocks under the hub's lock, so that none is ever taken and not yet in force.
func (h *Hub) noteBlocks(s *shard) {
	for _, block := range s.changes.takeBlocks() {
		h.noteSubject(block)
	}
}

func (h *Hub) noteSubject(subject store.Subject) {
	h.recountAfter(subject)
	types := h.store.Types
	e := social.EntityOfRef(subject.Ref)
	watched := h.topics[subject.Ref]
	switch subject.Kind {
	case "":
		if watched != nil {
			watched.invalidate()
		}
		if g := h.guards[subject.Ref]; g != nil {
			g.invalidate()
		}
	case graph.ListingChange:
		if watched != nil {
			watched.schedule()
		}
	case social.Follow:
		h.scheduleViewOf(subject.User, subject.Ref)
		if watched != nil && e.Type.Code != types.UserType().Code { // A group admits its own followers.
			for _, w := range h.watchersOf(subject.User) {
				w.schedule(watched)
			}
		}
	case social.CloseFriend:
		h.scheduleViewOf(e.ID, types.User(subject.User).Ref())
	case social.Block:
		h.scheduleViewOf(subject.User, subject.Ref)
		h.scheduleViewOf(e.ID, types.User(subject.User).Ref())
	}
}

// scheduleViewOf has what one user watches under a guard read again. It walks whichever is less: what a connection
// watches, or what is watched under the guard.
func (h *Hub) scheduleViewOf(viewer social.ID, guardRef string) {
	g := h.guards[guardRef]
	if g == nil || !h.store.PrivacyEnabled() {
		return
	}
	for _, w := range h.watchersOf(viewer) {
		if len(w.slots) < g.topics.len {
			for t, s := range w.slots {
				if h.hasGuard(t, func(other *guard) bool { return other == g }) {
					s.schedule()
				}
			}
			continue
		}
		for t := range g.topics.all() {
			w.schedule(t)
		}
	}
}
