package store

import (
	"maps"
	"slices"
	"sync"
)

// Wakeups is a set of things, such as partitions, that a background loop should look at. It is safe for concurrent use.
type Wakeups[T comparable] struct {
	// C has a value when something has been added since the last Take.
	C chan struct{}

	mu      sync.Mutex
	pending map[T]bool
}

// NewWakeups returns an empty set.
func NewWakeups[T comparable]() *Wakeups[T] {
	return &Wakeups[T]{C: make(chan struct{}, 1), pending: map[T]bool{}}
}

// Add never blocks.
func (w *Wakeups[T]) Add(item T) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pending[item] = true
	select {
	case w.C <- struct{}{}:
	default:
	}
}

// Take empties the set, and returns what it held.
func (w *Wakeups[T]) Take() []T {
	w.mu.Lock()
	defer w.mu.Unlock()
	defer clear(w.pending)
	return slices.Collect(maps.Keys(w.pending))
}
