package live

import (
	"slices"
	"sync"

	"socialsvc/internal/access"
	"socialsvc/internal/feed"
	"socialsvc/internal/social"
)

// task is a topic that is being read again, for the slots that it had before the read began.
type task struct {
	*topic
	doubted     bool
	due, others []*slot
}

// byViewer holds the slots that must be read as their own viewers.
type byViewer map[social.Viewer][]*slot

// refresh reads a partition's due topics, each once as a visitor. That serves all the watchers of one
// that is public. A hidden one is then read for each insider, so every count passes the gate as it is
// sent. What cannot be read is not sent, and stays due.
func (h *Hub) refresh(s *shard) {
	if err := h.loadOwners(h.doubtedIn(s), true); err != nil {
		h.report(err)
		return
	}
	personal := byViewer{}
	for tasks := range slices.Chunk(h.takeDue(s), access.MaxSummaries) {
		entities := make([]social.Entity, len(tasks))
		for i, t := range tasks {
			entities[i] = t.entity
		}
		states, err := h.feeds.States(social.Viewer{}, entities...)
		h.mu.Lock()
		for i, t := range tasks {
			if err != nil {
				t.doubt()
			} else {
				t.share(states[i], personal)
			}
		}
		h.mu.Unlock()
		if err != nil {
			h.report(err)
		}
	}

	var reads sync.WaitGroup
	for viewer, slots := range personal {
		for chunk := range slices.Chunk(slots, access.MaxSummaries) {
			h.reading.run(&reads, func() { h.refreshFor(viewer, chunk) })
		}
	}
	reads.Wait()
}

// doubtedIn returns the topics whose owners may have changed. Only this partition's log tells of that.
func (h *Hub) doubtedIn(s *shard) (topics []*topic) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for t := range s.due {
		if t.doubted && s.guarded {
			topics = append(topics, t)
		}
	}
	return topics
}

func (h *Hub) takeDue(s *shard) (tasks []task) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for t := range s.due {
		if t.waitsForOwner() {
			continue
		}
		next := task{topic: t, doubted: t.doubted}
		for slot := range t.slots {
			switch {
			case slot.loading:
				slot.due = true
			case slot.due:
				slot.due, next.due = false, append(next.due, slot)
			default:
				next.others = append(next.others, slot)
			}
		}
		delete(s.due, t)
		t.doubted, tasks = false, append(tasks, next)
	}
	return tasks
}

// share gives what a visitor sees to the slots that it serves, and adds the rest to personal.
func (t task) share(state feed.State, personal byViewer) {
	for i, s := range slices.Concat(t.due, t.others) {
		w, doubted := s.watcher, t.doubted || i < len(t.due)
		switch {
		case s.due: // It became so during the read, which may be too old for it.
		case w.viewer == social.Viewer{}:
			s.offer(state)
		case !state.Hidden && (!doubted || !w.hasOwnEdges()):
			s.offerCounts(state)
		case doubted || !s.counts.hidden: // An outsider stays one until its access is in doubt.
			personal[w.viewer] = append(personal[w.viewer], s)
		}
	}
}

func (h *Hub) refreshFor(viewer social.Viewer, slots []*slot) {
	states, err := h.read(viewer, slots)
	if err != nil {
		h.report(err)
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, s := range slots {
		if err != nil {
			s.schedule()
		} else if s.watcher.viewer == viewer {
			s.offer(states[i])
		}
	}
}
