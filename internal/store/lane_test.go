package store

import (
	"errors"
	"testing"

	"socialsvc/internal/social"
)

// together returns jobs as one caller gives them to a lane.
func together(count int) []*error {
	jobs := make([]*error, count)
	for i := range jobs {
		jobs[i] = new(error)
	}
	return jobs
}

func newLane() *Lane[*error] {
	return &Lane[*error]{Fail: func(job *error, err error) { *job = err }, Cost: func(*error) int { return 1 }, MinBatch: minBatch}
}

// offer returns the batch that begins with some jobs, if any.
func offer(l *Lane[*error], jobs []*error) []ticket[*error] {
	if !l.add(jobs, make(chan *error, len(jobs))) {
		return nil
	}
	return l.take()
}

func TestALoneCallGoesAtOnceAndOthersWaitToShareABatch(t *testing.T) {
	l := newLane()
	if batch := offer(l, together(1)); len(batch) != 1 {
		t.Fatalf("a lone call gave a batch of %d", len(batch))
	}
	for inFlight := 1; inFlight <= maxInFlight; inFlight++ {
		for waiting := 1; waiting <= minBatch; waiting++ {
			want := 0
			if waiting == minBatch && inFlight < maxInFlight {
				want = minBatch
			}
			if batch := offer(l, together(1)); len(batch) != want {
				t.Fatalf("%d calls behind %d batches gave a batch of %d, want %d", waiting, inFlight, len(batch), want)
			}
		}
	}
}

func TestCallsGivenTogetherNeverOvertakeEachOther(t *testing.T) {
	l := newLane()
	if batch := offer(l, together(2*maxBatchCost)); len(batch) != maxBatchCost {
		t.Fatalf("the first batch has %d calls", len(batch))
	}
	if batch := offer(l, together(minBatch)); batch != nil {
		t.Errorf("%d calls left while the first half was in flight", len(batch))
	}
}

func TestAFullLaneRefuses(t *testing.T) {
	l := newLane()
	offer(l, together(1))
	for range maxWaiting {
		l.add(together(1), nil) // The second batch begins among these, and is never taken.
	}
	late := together(1)
	offer(l, late)
	if !errors.Is(*late[0], errOverloaded) {
		t.Errorf("a call past the limit got %v", *late[0])
	}
}

func TestAPanicFailsItsBatchAndTheLaneGoesOn(t *testing.T) {
	sent := 0
	l := newLane()
	l.Send = func([]*error) error {
		sent++
		if sent == 1 {
			panic("a bug")
		}
		return nil
	}
	for _, want := range []social.Code{social.OutcomeUnknown, ""} {
		jobs := together(1)
		l.Do(jobs)
		if social.CodeOf(*jobs[0]) != want {
			t.Errorf("the job got %v, want %q", *jobs[0], want)
		}
	}
}
