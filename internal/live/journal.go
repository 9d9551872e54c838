package live

import (
	"sync"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// accessChanges has the subjects of one partition's journal entries, until its tail takes them. It has a lock of its
// own, since the store fills it and must not wait for the hub.
type accessChanges struct {
	mu       sync.Mutex
	subjects []store.Subject
	missed   bool // whether there were others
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
	if news.Missed || len(c.subjects)+len(news.Entries) > maxBehind {
		c.missed = true
		return
	}
	for _, e := range news.Entries {
		isCopyOfRecord := e.Kind == "" && e.Values == store.CopyValue // Counts are judged by the record itself.
		if !isCopyOfRecord {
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

// noteAccess schedules what some writes of access may have opened or closed. It looks only at the topics and the
// users that they name.
func (h *Hub) noteAccess(subjects []store.Subject) {
	userType := h.store.Types.UserType()
	seen := make(map[store.Subject]bool, len(subjects))
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, subject := range subjects {
		if seen[subject] {
			continue
		}
		seen[subject] = true
		h.recountAfter(subject)
		e := social.EntityOfRef(subject.Ref)
		switch subject.Kind {
		case "":
			if t := h.topics[subject.Ref]; t != nil {
				t.invalidate()
			}
			if o := h.owners[e.ID]; o != nil && e.Type.Code == userType.Code {
				o.invalidate()
			}
		case social.Follow:
			h.scheduleViewOf(subject.User, e.ID)
		case social.CloseFriend:
			h.scheduleViewOf(e.ID, subject.User)
		case social.Block:
			h.scheduleViewOf(subject.User, e.ID)
			h.scheduleViewOf(e.ID, subject.User)
		}
	}
}

// scheduleViewOf has what one user watches of another's entities read again. It walks whichever is less: what a
// connection watches, or what is watched of the owner's.
func (h *Hub) scheduleViewOf(viewer, ownerID social.ID) {
	o := h.owners[ownerID]
	if o == nil || !h.store.PrivacyEnabled() {
		return
	}
	for _, w := range h.watchersOf(viewer) {
		if len(w.slots) < o.topics.len {
			for _, s := range w.slots {
				if s.topic.owner == o {
					s.schedule()
				}
			}
			continue
		}
		for t := range o.topics.all() {
			if s := w.slots[t]; s != nil {
				s.schedule()
			}
		}
	}
}
