package live

import (
	"slices"

	"socialsvc/internal/social"
)

// SignIn makes the Watcher a user's, and has its unread count sent. Unless it was that user's already,
// each of its entities gets an Own update.
func (w *Watcher) SignIn(id social.ID) {
	h := w.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if w.viewer.User != id {
		w.become(social.Viewer{User: id})
		for _, s := range w.slots {
			s.known = false
			s.own = true
		}
	}
	if h.inboxes != nil {
		home := h.shardOf(id)
		home.oweUnread(home.users[id])
	}
}

// SignOut makes the Watcher a visitor's.
func (w *Watcher) SignOut() {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	w.become(social.Viewer{})
}

// become changes the viewer. What was read for the one before is never sent, and all is read again.
func (w *Watcher) become(viewer social.Viewer) {
	if id := w.viewer.User; id != "" {
		home := w.hub.shardOf(id)
		u := home.users[id]
		u.watchers = slices.DeleteFunc(u.watchers, func(other *Watcher) bool { return other == w })
		if len(u.watchers) == 0 {
			w.hub.noteJudgedOn(u, nil)
			delete(home.users, id)
			delete(home.unreadDue, u)
		}
	}
	if id := viewer.User; id != "" {
		home := w.hub.shardOf(id)
		if home.users[id] == nil {
			home.users[id] = &user{id: id}
		}
		home.users[id].watchers = append(home.users[id].watchers, w)
	}

	w.viewer = viewer
	w.unsent = nil
	w.unread = nil
	for _, s := range w.slots {
		s.known = s.known && !s.unsent
		s.unsent = false
		s.schedule()
	}
}
