package live

import (
	"context"
	"maps"
	"slices"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

// MaxEntities is the most entities that one Watcher watches at a time.
const MaxEntities = 1000

// Scope is what a Watcher is told of.
type Scope int

// The scopes.
const (
	Counts     Scope = iota
	Everything       // also its user's own edges and unread count
)

// Watcher is one connection's interest in some entities. Its methods are for one goroutine.
type Watcher struct {
	// Ready has a value whenever Take may have something to give.
	Ready chan struct{}

	hub    *Hub
	scope  Scope
	viewer social.Viewer
	slots  map[*topic]*slot
	room   int // the most slots that the map has held
	unsent []*slot
	unread *int // not yet taken
}

// Update is an entity's new state. Unless it is Own, only its counts are news.
type Update struct {
	social.State
	Own bool
}

// Open returns a Watcher of nothing yet. Close it when done.
func (h *Hub) Open(viewer social.Viewer, scope Scope) (*Watcher, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.watchers.Load() >= int64(h.limits.Watchers) {
		return nil, social.Errorf(social.Unavailable, "this instance already has its limit of %d live connections", h.limits.Watchers)
	}
	h.watchers.Add(1)
	w := &Watcher{Ready: make(chan struct{}, 1), hub: h, scope: scope, slots: map[*topic]*slot{}}
	w.become(viewer)
	return w, nil
}

// Close ends a Watcher.
func (w *Watcher) Close() {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	w.hub.watchers.Add(-1)
	w.become(social.Viewer{})
	for t := range w.slots {
		w.leave(t)
	}
}

// Watch adds entities, and has an Own update ready for each that is new. If it fails, it adds none.
func (w *Watcher) Watch(ctx context.Context, entities []social.Entity) error {
	// Joining before the first read leaves no gap for a change to fall into.
	added, err := w.join(entities)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(added, screen.MaxStates) {
		if err := w.load(ctx, chunk); err != nil {
			w.hub.mu.Lock()
			defer w.hub.mu.Unlock()
			w.leaveAll(added)
			return err
		}
	}
	return nil
}

// join returns a slot for each entity that is new. If it fails, it adds none.
func (w *Watcher) join(entities []social.Entity) (added []*slot, _ error) {
	h := w.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range entities {
		ref := e.Ref()
		t := h.topics[ref]
		if w.slots[t] != nil {
			continue
		}
		if len(w.slots) == MaxEntities {
			w.leaveAll(added)
			return nil, social.Errorf(social.InvalidRequest, "one connection watches at most %d entities at a time", MaxEntities)
		}
		if t == nil {
			t = h.addTopic(e, ref)
		}
		s := &slot{watcher: w, topic: t, loading: true, own: true}
		w.slots[t] = s
		w.room = max(w.room, len(w.slots))
		t.slots.add(&s.inTopic, s)
		added = append(added, s)
		if h.spent.Add(slotBytes) > h.limits.Bytes {
			w.leaveAll(added)
			return nil, errOverBudget
		}
	}
	return added, nil
}

// load makes the first read for some slots. It fails if what it finds, their guards and reactions, is over the budget.
func (w *Watcher) load(ctx context.Context, slots []*slot) error {
	h := w.hub
	var unread []*topic
	h.mu.Lock()
	for _, s := range slots {
		if !s.topic.knowsOwner {
			unread = append(unread, s.topic)
		}
	}
	h.mu.Unlock()
	if err := h.loadOwners(ctx, unread, false); err != nil {
		return err
	}
	fetched, err := h.screens.States(ctx, w.viewer, entitiesOf(slots), 0)
	if err != nil {
		return err
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	for i, s := range slots {
		s.loading = false
		s.offer(fetched[i].State)
		if !w.viewer.Backend { // The backend's read leaves out the ancestors, which hide nothing from it.
			h.noteAncestors(s.topic, fetched[i].Parent)
		}
		if s.due {
			s.schedule()
		}
	}
	if h.spent.Load() > h.limits.Bytes {
		return errOverBudget
	}
	return nil
}

// Unwatch removes entities, whether or not they were watched.
func (w *Watcher) Unwatch(entities []social.Entity) {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	for _, e := range entities {
		w.leave(w.hub.topics[e.Ref()])
	}
	w.shrink()
}

func (w *Watcher) leaveAll(slots []*slot) {
	for _, s := range slots {
		w.leave(s.topic)
	}
	w.shrink()
}

// leave removes the slot of a topic, if there is one.
func (w *Watcher) leave(t *topic) {
	s := w.slots[t]
	if s == nil {
		return
	}
	delete(w.slots, t)
	t.slots.remove(&s.inTopic)
	w.hub.spent.Add(-slotBytes)
	if !t.isWatched() {
		w.hub.removeTopic(t)
	}
}

// shrink gives back the room of slots that have left, which a map keeps and the budget no longer counts.
func (w *Watcher) shrink() {
	if len(w.slots) < w.room/2 {
		w.slots = maps.Collect(maps.All(w.slots))
		w.room = len(w.slots)
	}
}

// Take returns what has changed since it was last called. unread is nil if there is no new count.
func (w *Watcher) Take() (updates []Update, unread *int) {
	w.hub.mu.Lock()
	defer w.hub.mu.Unlock()
	updates = make([]Update, 0, len(w.unsent))
	for _, s := range w.unsent {
		if s.isWatched() {
			updates = append(updates, Update{s.state(), s.own})
			s.unsent = false
			s.own = false
		}
	}
	unread = w.unread
	w.unsent = nil
	w.unread = nil
	return updates, unread
}

// schedule has a topic read as the Watcher's viewer, if it watches that.
func (w *Watcher) schedule(t *topic) {
	if s := w.slots[t]; s != nil {
		s.schedule()
	}
}

func (w *Watcher) hasOwnEdges() bool { return w.scope == Everything && w.viewer.User != "" }

func (w *Watcher) signal() {
	select {
	case w.Ready <- struct{}{}:
	default:
	}
}
