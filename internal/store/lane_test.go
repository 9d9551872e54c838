package store

import (
	"errors"
	"testing"

	"socialsvc/internal/social"
)

// together returns calls as one Do gives them to a lane.
func together(count int) []*Call {
	done := make(chan *Call, count)
	calls := make([]*Call, count)
	for i := range calls {
		calls[i] = &Call{done: done}
	}
	return calls
}

// offer returns the batch that begins with some calls, if any.
func offer(l *lane, calls []*Call) []*Call {
	if !l.add(calls) {
		return nil
	}
	return l.take()
}

func TestALoneCallGoesAtOnceAndOthersWaitToShareABatch(t *testing.T) {
	var l lane
	if batch := offer(&l, together(1)); len(batch) != 1 {
		t.Fatalf("a lone call gave a batch of %d", len(batch))
	}
	for inFlight := 1; inFlight <= maxInFlight; inFlight++ {
		for waiting := 1; waiting <= minBatchSize; waiting++ {
			want := 0
			if waiting == minBatchSize && inFlight < maxInFlight {
				want = minBatchSize
			}
			if batch := offer(&l, together(1)); len(batch) != want {
				t.Fatalf("%d calls behind %d batches gave a batch of %d, want %d", waiting, inFlight, len(batch), want)
			}
		}
	}
}

func TestCallsGivenTogetherNeverOvertakeEachOther(t *testing.T) {
	var l lane
	if batch := offer(&l, together(2*maxBatchCost)); len(batch) != maxBatchCost {
		t.Fatalf("the first batch has %d calls", len(batch))
	}
	if batch := offer(&l, together(minBatchSize)); batch != nil {
		t.Errorf("%d calls left while the first half was in flight", len(batch))
	}
}

func TestAFullLaneRefuses(t *testing.T) {
	var l lane
	offer(&l, together(1))
	for range maxWaiting {
		l.add(together(1)) // The second batch begins among these, and is never taken.
	}
	late := together(1)
	if l.add(late); !errors.Is(late[0].Err, errOverloaded) {
		t.Errorf("a call past the limit got %v", late[0].Err)
	}
}

func TestAPanicFailsItsBatchAndTheLaneGoesOn(t *testing.T) {
	sent := 0
	l := lane{send: func([]*Call) error {
		if sent++; sent == 1 {
			panic("a bug")
		}
		return nil
	}}
	for _, want := range []social.Code{social.OutcomeUnknown, ""} {
		calls := together(1)
		if !l.add(calls) {
			t.Fatal("an idle lane did not begin a batch")
		}
		l.drain()
		if <-calls[0].done; social.CodeOf(calls[0].Err) != want {
			t.Errorf("the call got %v, want %q", calls[0].Err, want)
		}
	}
}
