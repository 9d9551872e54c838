package store

import (
	"context"

	"socialsvc/internal/social"
)

// A context says how a read or a write is run. With a deadline, the caller stops waiting then: what is unanswered
// fails, although it may still run, and what other servers have answered stands. Cancelling a context stops only costly
// reads. Anything else that was accepted is finished, and the connection's timeouts bound how long that takes.

const (
	// CostlyStep is about the most members that one step of a costly read should touch on one server.
	CostlyStep = 400
	// maxCostlyWaiting bounds the steps that wait for their turn. More are refused at once.
	maxCostlyWaiting = 512
)

var errTooCostly = social.Errorf(social.Unavailable, "too many costly reads are waiting for the store")

// manner is what the functions below put in a context.
type manner struct {
	costly  bool
	healing bool
	redoIn  *Partition
	since   social.Stamp
	horizon social.Stamp
}

type mannerKey struct{}

func mannerOf(ctx context.Context) manner {
	m, _ := ctx.Value(mannerKey{}).(manner)
	return m
}

// Costly marks the steps of a long read. The steps of all such reads on an instance take turns, so an ordinary read
// waits behind one step at most.
func Costly(ctx context.Context) context.Context {
	m := mannerOf(ctx)
	if m.costly {
		return ctx
	}
	m.costly = true
	return context.WithValue(ctx, mannerKey{}, m)
}

// Healing marks the work that makes lost writes again. Only that is served by a partition that is paused.
func Healing(ctx context.Context) context.Context {
	return context.WithValue(ctx, mannerKey{}, manner{healing: true})
}

// IsHealing reports whether a context is from Healing or Redoing.
func IsHealing(ctx context.Context) bool { return mannerOf(ctx).healing }

// Redoing is Healing for one lost write. A write to the partition fails with ErrOvertaken if the journal has an entry
// about any of its subjects after since. Its own entries there get the Horizon.
func Redoing(ctx context.Context, p *Partition, since, horizon social.Stamp) context.Context {
	return context.WithValue(ctx, mannerKey{}, manner{healing: true, redoIn: p, since: since, horizon: horizon})
}

// takeCostlyTurn must be followed by endCostlyTurn if it succeeds.
func (s *Store) takeCostlyTurn(ctx context.Context) error {
	defer s.costlyWaiting.Add(-1)
	if s.costlyWaiting.Add(1) > maxCostlyWaiting {
		return errTooCostly
	}
	if ctx.Err() != nil {
		return unavailable(ctx.Err())
	}
	select {
	case s.costlyTurn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return unavailable(ctx.Err())
	}
}

func (s *Store) endCostlyTurn() { <-s.costlyTurn }
