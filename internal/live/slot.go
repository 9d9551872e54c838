package live

import (
	"maps"

	"socialsvc/internal/social"
)

// slot is one watcher's interest in one topic. It keeps only the newest state, so a slow reader costs
// no more memory than a fast one. One read at a time is made for it, so none can overtake another.
type slot struct {
	watcher *Watcher
	topic   *topic
	inTopic link[*slot]

	// These are its social.State, without the entity, which the topic has.
	version         social.Stamp
	counts          social.Counts
	reactions       map[string]int64
	edges           social.OwnEdges
	hidden, deleted bool

	loading bool // Watch is making its first read
	due     bool // it needs a read as its own viewer
	known   bool // the watcher has been given its state, or is about to be
	unsent  bool
	own     bool // the next update tells of the viewer's own edges too
}

func (s *slot) isWatched() bool { return s.inTopic.item != nil }

func (s *slot) schedule() {
	s.due = true
	s.topic.schedule()
}

// offer takes a state that was read as the slot's viewer.
func (s *slot) offer(state social.State) {
	if s.watcher.hasOwnEdges() && state.OwnEdges != s.edges {
		s.known = false
		s.own = true
	}
	s.edges = state.OwnEdges
	s.offerCounts(state)
}

// offerCounts takes only the counts of a state, which may have been read as a visitor.
func (s *slot) offerCounts(state social.State) {
	if !s.isWatched() { // It has left during the read.
		return
	}
	isSame := state.Counts == s.counts && state.Hidden == s.hidden && state.Deleted == s.deleted && maps.Equal(state.Reactions, s.reactions)
	if !s.unsent && (!s.known || !isSame) {
		s.unsent = true
		s.watcher.unsent = append(s.watcher.unsent, s)
		s.watcher.signal()
	}
	s.version = state.Version
	s.counts = state.Counts
	s.reactions = s.watcher.hub.shareReactions(s.topic, state.Reactions)
	s.hidden = state.Hidden
	s.deleted = state.Deleted
	s.known = true
}

func (s *slot) state() social.State {
	return social.State{
		Entity: s.topic.entity(), Version: s.version, Hidden: s.hidden, Deleted: s.deleted,
		Counts: s.counts, Reactions: s.reactions, OwnEdges: s.edges,
	}
}
