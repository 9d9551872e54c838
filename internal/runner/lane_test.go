package runner

import (
	"errors"
	"sync"
	"testing"
)

// together returns calls as one Do gives them to a lane.
func together(count int) []*Call {
	done := &sync.WaitGroup{}
	done.Add(count)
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
	offer(&l, together(maxBatchCost+maxQueue))
	late := together(1)
	if l.add(late); !errors.Is(late[0].Err, errOverloaded) {
		t.Errorf("a call past the limit got %v", late[0].Err)
	}
}
