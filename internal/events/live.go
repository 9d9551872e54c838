package events

import (
	"slices"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/social"
)

// Live tells watchers of counts as they change. However many watch, an instance reads the log once.
type Live struct {
	edges       *edge.Repository
	read        CountsReader
	maxWatchers int

	mu       sync.Mutex
	watchers int
	topics   map[string]*topic // by the entity's Ref
}

// topic is one watched entity.
type topic struct {
	entity   social.Entity
	watchers map[*Watcher]int // the entity's index in each
}

// NewLive returns a Live, whose watchers hear of changes while it runs.
func NewLive(edges *edge.Repository, read CountsReader, maxWatchers int, registry prometheus.Registerer) *Live {
	l := &Live{edges: edges, read: read, maxWatchers: maxWatchers, topics: map[string]*topic{}}
	promauto.With(registry).NewGaugeFunc(
		prometheus.GaugeOpts{Name: "socialsvc_live_watchers", Help: "Open connections to /v1/live."},
		func() float64 { return float64(l.watcherCount()) })
	return l
}

// Watch returns a Watcher that already holds the entities' present counts. Forget it when done.
func (l *Live) Watch(entities []social.Entity) (*Watcher, error) {
	w := &Watcher{Ready: make(chan struct{}, 1)}
	for _, e := range entities {
		if !slices.Contains(w.entities, e) {
			w.entities = append(w.entities, e)
		}
	}
	w.slots = make([]slot, len(w.entities))

	// Joining before the first read leaves no gap for a change to fall into.
	if !l.join(w) {
		return nil, social.Errorf(social.Unavailable, "this instance already has its limit of %d live connections", l.maxWatchers)
	}
	counts, err := l.read(social.Viewer{}, w.entities)
	if err != nil {
		l.Forget(w)
		return nil, err
	}
	for i, c := range counts {
		w.offer(i, c)
	}
	return w, nil
}

// Forget ends a Watcher.
func (l *Live) Forget(w *Watcher) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watchers--
	for _, e := range w.entities {
		t := l.topics[e.Ref()]
		if delete(t.watchers, w); len(t.watchers) == 0 {
			delete(l.topics, e.Ref())
		}
	}
}

func (l *Live) join(w *Watcher) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.watchers >= l.maxWatchers {
		return false
	}
	l.watchers++
	for i, e := range w.entities {
		ref := e.Ref()
		if l.topics[ref] == nil {
			l.topics[ref] = &topic{entity: e, watchers: map[*Watcher]int{}}
		}
		l.topics[ref].watchers[w] = i
	}
	return true
}

func (l *Live) watcherCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.watchers
}

// publish reads the entities' counts and gives them to their watchers.
func (l *Live) publish(entities []social.Entity) error {
	for chunk := range slices.Chunk(entities, access.MaxSummaries) {
		counts, err := l.read(social.Viewer{}, chunk)
		if err != nil {
			return err
		}
		l.mu.Lock()
		for i, e := range chunk {
			if t := l.topics[e.Ref()]; t != nil {
				for w, index := range t.watchers {
					w.offer(index, counts[i])
				}
			}
		}
		l.mu.Unlock()
	}
	return nil
}

// CountsReader reads up to access.MaxSummaries entities' counts through the gate.
type CountsReader func(viewer social.Viewer, entities []social.Entity) ([]Counts, error)
