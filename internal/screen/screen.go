// Package screen fetches what a viewer is shown, and the facts on which a write is judged. Every read for a viewer has
// four steps:
//
//  1. Find. The route's own code finds ids, with commands that it queues in a Screen's Reads.
//  2. Fetch. It asks the Screen for those entities and users, and Fetch reads all that they need together.
//  3. Judge. The package access decides, from the Facts of each Entity.
//  4. Render. The handler writes the reply.
//
// No answer outlives its Screen.
package screen

import (
	"cmp"
	"context"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Reader opens screens. Its fields are not changed once it is in use.
type Reader struct {
	Store *store.Store
	access.Policy
	Reactions     social.Reactions
	PrivateLikers social.Types // whose likers only their owner and the backend see
}

// Screen is one request's reads. What it returns is filled in by the next Fetch. It is for one goroutine.
type Screen struct {
	*Reader
	Viewer social.Viewer
	// Reads is the next round trip. A route's own commands may join it.
	Reads *store.Reads

	ctx    context.Context
	last   *store.Reads // the round trip that has just been answered
	circle *circle      // nil unless the viewer's lists have been asked for
	users  map[social.ID]*userFetch

	round int // how many round trips have been made
	// ancestors has the latest fetch of each, which their descendants share.
	ancestors map[ancestorKey]*Entity

	next            []func()
	waitingUsers    []*userFetch
	waitingEntities []*Entity
}

// Open returns a screen for a viewer. Unless that is the backend, a read of a partition that is closed fails.
func (r *Reader) Open(ctx context.Context, viewer social.Viewer) *Screen {
	s := &Screen{Reader: r, Viewer: viewer, ctx: ctx}
	s.Reads = s.newReads()
	return s
}

func (s *Screen) newReads() *store.Reads { return &store.Reads{ForViewer: !s.Viewer.Backend} }

// Context returns the context that the screen's reads run in.
func (s *Screen) Context() context.Context { return s.ctx }

// BeCostly has the screen's further round trips take turns with other long reads.
func (s *Screen) BeCostly() { s.ctx = store.Costly(s.ctx) }

// Fetch reads until all that has been asked for is complete. What one answer shows to be needed, such as an owner's
// record, is read in the next round trip, for the whole screen together.
func (s *Screen) Fetch() error {
	for !s.isComplete() {
		if err := s.Step(); err != nil {
			return err
		}
	}
	return nil
}

// Step makes only the next round trip of a Fetch, for a caller that has more to add to the one after it.
func (s *Screen) Step() error { return s.step(s.ctx) }

// FetchEach is Fetch for facts that are judged apart. A read that fails is left to the Entity or the command that it
// is for. With a patience, it waits no longer than that for each round trip after the first.
func (s *Screen) FetchEach(patience time.Duration) {
	_ = s.Step()
	for !s.isComplete() {
		ctx, cancel := s.ctx, func() {}
		if patience > 0 {
			ctx, cancel = context.WithTimeout(ctx, patience)
		}
		_ = s.step(ctx)
		cancel()
	}
}

// Then has a function called after the next round trip, so that it can add to the one after that.
func (s *Screen) Then(do func()) { s.next = append(s.next, do) }

func (s *Screen) isComplete() bool {
	return s.Reads.IsEmpty() && s.next == nil && len(s.waitingUsers) == 0 && len(s.waitingEntities) == 0
}

func (s *Screen) step(ctx context.Context) (err error) {
	if !s.Reads.IsEmpty() {
		s.last, s.Reads = s.Reads, s.newReads()
		err = s.Store.Read(ctx, s.last)
		s.round++
	}
	if s.circle != nil && err == nil {
		s.circle.isRead = true
	}
	for _, u := range s.waitingUsers {
		u.take(s.Viewer)
	}
	s.waitingUsers = s.waitingUsers[:0]

	waiting := s.waitingEntities
	s.waitingEntities = make([]*Entity, 0, len(waiting))
	for _, e := range waiting {
		e.advance(s) // It may ask for its parent, which so comes before it.
		if !e.isComplete {
			s.waitingEntities = append(s.waitingEntities, e)
		}
		err = cmp.Or(err, e.Err)
	}
	next := s.next
	s.next = nil
	for _, do := range next {
		do()
	}
	return err
}

// Clock returns a partition's version in the last round trip, which must have read from it.
func (s *Screen) Clock(p *store.Partition) social.Stamp { return s.last.Status(p).Clock }

func (s *Screen) isOnePartition() bool { return len(s.Store.Partitions) == 1 }
