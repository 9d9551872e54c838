package screen

import (
	"context"
	"errors"
	"slices"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// undoPatience is how long an undo waits for its owner's partition. It needs that only to know whether its reply may
// show the counts.
const undoPatience = 500 * time.Millisecond

// Sender makes calls and delivers their messages. It is the relay.
type Sender interface {
	Write(ctx context.Context, calls ...*store.Call) error
}

// Tapping is what a repository adds to AttemptTaps. Its functions are given a tap's place among the taps.
type Tapping struct {
	// Read, if it is set, queues more reads beside the tap's facts.
	Read func(s *Screen, i int)
	// Call returns the call that makes the tap, within a scope.
	Call func(i int, act *Act, scope access.Scope) *store.Call
	// Result reads the reply of that call.
	Result func(e social.Edge, reply social.Fields) social.Result
}

// AttemptTaps fetches the facts of some taps, judges each, and writes them. A tap whose facts have changed by then gets
// store.ErrConflict. It returns a failure of the store, if there was one.
func (r *Reader) AttemptTaps(ctx context.Context, sender Sender, taps []*social.Tap, how Tapping) (failure error) {
	type judged struct {
		tap     *social.Tap
		verdict access.Verdict
	}
	sent, calls := make([]judged, 0, len(taps)), make([]*store.Call, 0, len(taps))
	for i, act := range r.fetchTaps(ctx, taps, how.Read) {
		tap := taps[i]
		if tap.Err = act.Err; tap.Err != nil {
			failure = tap.Err
			continue
		}
		verdict := r.MayTap(act.Facts()).Limited(tap.OverLimit)
		if act.MustAsk() {
			verdict = verdict.Limited(tap.OverRequestLimit)
		}
		sent = append(sent, judged{tap, verdict})
		calls = append(calls, how.Call(i, act, verdict.Scope))
	}

	_ = sender.Write(ctx, calls...) // Each call keeps its own error.
	for i, j := range sent {
		j.tap.Err = j.verdict.Explain(calls[i].Err)
		if j.tap.Err == nil {
			j.tap.Result = how.Result(j.tap.Edge, calls[i].Fields())
		} else if social.CodeOf(j.tap.Err) == social.OutcomeUnknown {
			failure = j.tap.Err
		}
	}
	return failure
}

func (r *Reader) fetchTaps(ctx context.Context, taps []*social.Tap, more func(s *Screen, i int)) []*Act {
	s := r.Open(ctx, social.Viewer{})
	acts := make([]*Act, len(taps))
	for i, tap := range taps {
		acts[i] = s.Act(tap.Edge)
		if tap.Action != social.Remove {
			s.WantRegistration(acts[i])
		}
		if more != nil {
			more(s, i)
		}
	}
	var patience time.Duration
	if !s.isOnePartition() && !slices.ContainsFunc(taps, func(tap *social.Tap) bool { return tap.Action != social.Remove }) {
		patience = undoPatience
	}
	s.FetchEach(patience)
	for _, a := range acts {
		if errors.Is(a.OwnerErr, store.ErrClosed) { // Unlike a master that is down, that stops an undo too.
			a.Err = a.OwnerErr
		}
	}
	return acts
}

// WriteAll makes some imports or removals, as the backend. read queues what one of them needs. Once that is fetched, plan
// returns its call, or nil if there is nothing to write, or its refusal. Both are called again after a conflict.
func WriteAll[W social.Write, Reads any](ctx context.Context, r *Reader, sender Sender, writes []W,
	read func(*Screen, W) Reads, plan func(W, Reads) (*store.Call, error),
) {
	graph.Settle(writes, func(writes []W) {
		s := r.Open(ctx, social.Viewer{Backend: true})
		reads := make([]Reads, len(writes))
		for i, write := range writes {
			reads[i] = read(s, write)
		}
		s.FetchEach(0)

		var sent []W
		var calls []*store.Call
		for i, write := range writes {
			call, err := plan(write, reads[i])
			write.Fail(err)
			if call != nil && err == nil {
				sent = append(sent, write)
				calls = append(calls, call)
			}
		}
		_ = sender.Write(ctx, calls...) // Each call keeps its own error.
		for i, write := range sent {
			write.Fail(calls[i].Err)
		}
	})
}
