package events

import (
	"maps"
	"sync"

	"socialsvc/internal/social"
)

// Counts is what a watcher is told of an entity.
type Counts struct {
	EntityType    string       `json:"entityType"`
	EntityID      social.ID    `json:"entityId"`
	LikeCount     int64        `json:"likeCount"`
	FollowerCount int64        `json:"followerCount"`
	Version       social.Stamp `json:"version"`

	Reactions    map[string]int64 `json:"reactions,omitempty"`
	DislikeCount int64            `json:"dislikeCount,omitempty"`
	IsHidden     bool             `json:"isHidden,omitempty"`
}

// Watcher is one connection's interest in some entities. It keeps only the newest counts of each,
// so a slow reader costs no more memory than a fast one.
type Watcher struct {
	// Ready has a value whenever Take may have something to give.
	Ready chan struct{}

	entities []social.Entity

	mu    sync.Mutex
	slots []slot // one for each entity
}

type slot struct {
	counts        Counts
	known, unsent bool
}

// Take returns the counts that have changed since it was last called.
func (w *Watcher) Take() []Counts {
	w.mu.Lock()
	defer w.mu.Unlock()
	var changed []Counts
	for i := range w.slots {
		if s := &w.slots[i]; s.unsent {
			changed, s.unsent = append(changed, s.counts), false
		}
	}
	return changed
}

// offer gives the watcher the counts of its entity at index, unless it has newer ones.
func (w *Watcher) offer(index int, counts Counts) {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := &w.slots[index]
	if s.known && counts.Version < s.counts.Version {
		return
	}
	moved := !s.known || counts.LikeCount != s.counts.LikeCount || counts.FollowerCount != s.counts.FollowerCount ||
		counts.DislikeCount != s.counts.DislikeCount || counts.IsHidden != s.counts.IsHidden || !maps.Equal(counts.Reactions, s.counts.Reactions)
	*s = slot{counts: counts, known: true, unsent: s.unsent || moved}
	if moved {
		select {
		case w.Ready <- struct{}{}:
		default:
		}
	}
}
