package runner

import (
	"slices"
	"sync"

	"socialsvc/internal/social"
)

const (
	// maxQueue bounds the calls that wait in a lane. More are refused at once.
	maxQueue = 4096
	// maxBatchCost bounds a batch, and with it how long Redis serves nobody else.
	maxBatchCost = 128
	// Once minBatchSize calls wait, they follow the batches that are still in flight, up to
	// maxInFlight. Redis then has work while earlier replies are handled. Both were found by measuring.
	minBatchSize = 32
	maxInFlight  = 2
)

var errOverloaded = social.Errorf(social.Unavailable, "too many requests are waiting for the store")

// lane sends calls in batches. A batch is whatever arrived while the one before it was in flight,
// so nothing waits on a timer and a lone call goes at once.
type lane struct {
	// send gives each call its Reply or Err, and returns the failure of the round trip, if any.
	send func(batch []*Call) error

	mu       sync.Mutex
	queue    []*Call
	inFlight int             // batches
	lastSent *sync.WaitGroup // of the last call sent; those given with it must not overtake it
}

// add queues calls, and returns the batch that its caller must now run, if any.
func (l *lane) add(calls []*Call) []*Call {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) >= maxQueue {
		finish(calls, errOverloaded)
		return nil
	}
	l.queue = append(l.queue, calls...)
	return l.take()
}

// run sends a batch, and returns the one that must follow it, if any.
func (l *lane) run(batch []*Call) []*Call {
	err := l.send(batch)
	l.mu.Lock()
	if timedOut(err) { // Those behind a stalled batch fail now, rather than stall in turn.
		finish(l.queue, unavailable(err))
		l.queue = nil
	}
	l.inFlight--
	next := l.take()
	l.mu.Unlock()

	finish(batch, nil)
	return next
}

// drain runs a batch, and all that follow it.
func (l *lane) drain(batch []*Call) {
	for batch != nil {
		batch = l.run(batch)
	}
}

// take returns the next batch if it is time for one. The lane is locked.
func (l *lane) take() []*Call {
	mayFollow := l.inFlight < maxInFlight && len(l.queue) >= minBatchSize && l.queue[0].done != l.lastSent
	if len(l.queue) == 0 || (l.inFlight > 0 && !mayFollow) {
		return nil
	}
	size, cost := 0, 0
	for ; size < len(l.queue); size++ {
		if cost += max(1, l.queue[size].Cost); cost > maxBatchCost && size > 0 {
			break
		}
	}
	batch := slices.Clone(l.queue[:size])
	l.queue = slices.Delete(l.queue, 0, size)
	l.inFlight, l.lastSent = l.inFlight+1, batch[size-1].done
	return batch
}

// finish releases the calls' waiters, after giving each call err if there is one.
func finish(calls []*Call, err error) {
	for _, call := range calls {
		if err != nil {
			call.Err = err
		}
		call.done.Done()
	}
}
