package runner

import (
	"context"
	"sync/atomic"

	"socialsvc/internal/social"
)

const (
	// CostlyStep is about the most members that one step of a costly read should touch on one server.
	CostlyStep = 400
	// maxCostlyWaiting bounds the steps that wait for their turn. More are refused at once.
	maxCostlyWaiting = 512
)

var errTooCostly = social.Errorf(social.Unavailable, "too many costly reads are waiting for the store")

// costlyLane lets one step of all an instance's costly reads run at a time, in turn. An ordinary call
// therefore waits behind one step at most, however many such reads there are.
type costlyLane struct {
	turn    chan struct{}
	waiting *atomic.Int64
}

func newCostlyLane() costlyLane { return costlyLane{make(chan struct{}, 1), new(atomic.Int64)} }

// DoCostly is Do for one step of a read that takes many. It runs nothing once ctx has ended.
func (r *Runner) DoCostly(ctx context.Context, calls ...*Call) error {
	defer r.costly.waiting.Add(-1)
	if r.costly.waiting.Add(1) > maxCostlyWaiting {
		return errTooCostly
	}
	select {
	case r.costly.turn <- struct{}{}:
		defer func() { <-r.costly.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return unavailable(ctx.Err())
	}
	return r.Do(calls...)
}
