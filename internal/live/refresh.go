package live

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"socialsvc/internal/access"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// task is a topic that is being read again, for the slots that it had before the read began.
type task struct {
	*topic
	invalid     bool
	due, others []*slot
}

// byViewer holds the slots that must be read as their own viewers.
type byViewer map[social.Viewer][]*slot

func (b byViewer) add(s *slot) { b[s.watcher.viewer] = append(b[s.watcher.viewer], s) }

// reading is what one read found of one entity.
type reading struct {
	state social.State
	facts *access.Facts // as far as they could be read
	// isClosed is whether a closed partition has the entity or a guard, so that there is no state. Everything there
	// is read again when it opens.
	isClosed bool
	failed   bool // in any other way
}

// read reads the states of some entities. One's failure is not another's.
func (h *Hub) read(ctx context.Context, viewer social.Viewer, entities []social.Entity) []reading {
	s := h.screens.Open(ctx, viewer)
	fetched := s.Entities(entities, screen.Counts|screen.OnlyCounts)
	s.FetchEach(0)
	readings := make([]reading, len(fetched))
	for i, e := range fetched {
		readings[i].facts = &e.Facts
		switch err := cmp.Or(e.Err, e.OwnerErr); {
		case err == nil:
			readings[i].state = e.State
		case errors.Is(err, store.ErrClosed):
			readings[i].isClosed = true
		default:
			readings[i].failed = true
			h.report(err)
		}
	}
	return readings
}

// refresh reads a partition's due topics, each once as a visitor. That serves the watchers of one that
// is public, except across a block. A hidden one is then read for each insider, so every count is judged as it is
// sent. What cannot be read is not sent, and stays due.
func (h *Hub) refresh(ctx context.Context, s *shard) {
	if err := h.loadOwners(ctx, h.invalidIn(s), true); err != nil {
		h.report(err)
		return
	}
	personal := byViewer{}
	for tasks := range slices.Chunk(h.takeDue(s), screen.MaxStates) {
		h.refreshAsVisitor(ctx, tasks, personal)
	}

	var reads sync.WaitGroup
	for viewer, slots := range personal {
		for chunk := range slices.Chunk(slots, screen.MaxStates) {
			h.reading.run(&reads, func() { h.refreshFor(ctx, viewer, chunk) })
		}
	}
	reads.Wait()
}

// invalidIn returns the topics whose owners may have changed. Only this partition's journal tells of that.
func (h *Hub) invalidIn(s *shard) (topics []*topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for t := range s.due {
		if t.invalid {
			topics = append(topics, t)
		}
	}
	return topics
}

func (h *Hub) takeDue(s *shard) (tasks []task) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for t := range s.due {
		if h.waitsForGuard(t) {
			continue
		}
		next := task{topic: t, invalid: t.invalid}
		for slot := range t.slots.all() {
			switch {
			case slot.loading:
				slot.due = true
			case slot.due:
				slot.due = false
				next.due = append(next.due, slot)
			default:
				next.others = append(next.others, slot)
			}
		}
		tasks = append(tasks, next)
		t.invalid = false
		delete(s.due, t)
	}
	if len(s.due) == 0 && len(tasks) > 0 { // A map keeps its size, and each tick would walk all that a reload once filled.
		s.due = map[*topic]struct{}{}
	}
	return tasks
}

func (h *Hub) refreshAsVisitor(ctx context.Context, tasks []task, personal byViewer) {
	entities := make([]social.Entity, len(tasks))
	for i, t := range tasks {
		entities[i] = t.entity()
	}
	readings := h.read(ctx, social.Viewer{}, entities)
	h.mu.Lock()
	defer h.mu.Unlock()
	// The read has brought the journals of the guards' partitions, whose own tails may not have had their turn yet.
	for _, s := range h.shards {
		h.noteBlocks(s)
	}
	for i, t := range tasks {
		found := readings[i]
		h.noteAncestors(t.topic, found.facts.Parent)
		if found.failed {
			t.invalidate()
			continue
		}
		// Blocks with an owner who is new to the topic have yet to be looked at.
		t.invalid = t.invalid || t.topic.invalid || t.ownerID() != found.facts.Record.Owner
		t.share(found, h.store.PrivacyEnabled(), personal)
	}
}

// share gives what a visitor sees to the slots that it serves, and adds the rest to personal.
func (t task) share(visitors reading, privacyEnabled bool, personal byViewer) {
	state := visitors.state
	for i, s := range slices.Concat(t.due, t.others) {
		w := s.watcher
		invalid := t.invalid || i < len(t.due)
		// A visitor's view cannot show whether a block hides it from this viewer.
		needsOwnRead := w.hasOwnEdges() || privacyEnabled && w.viewer.User != ""
		switch {
		case s.due: // It became so during the read, which may be too old for it.
		case visitors.isClosed:
			if w.viewer.Backend {
				personal.add(s)
			}
		case w.viewer == social.Viewer{}:
			s.offer(state)
		case !state.Hidden && (invalid && !needsOwnRead || !invalid && !s.hidden):
			s.offerCounts(state)
		case invalid || !s.hidden: // An outsider stays one until its access may have changed.
			personal.add(s)
		}
	}
}

func (h *Hub) refreshFor(ctx context.Context, viewer social.Viewer, slots []*slot) {
	readings := h.read(ctx, viewer, entitiesOf(slots))
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, s := range slots {
		switch {
		case readings[i].failed:
			s.schedule()
		case !readings[i].isClosed && s.watcher.viewer == viewer:
			s.offer(readings[i].state)
		}
	}
}
