package relay

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

const (
	// patience is how long a request waits for its own changes to reach the other partitions.
	patience = time.Second
	// maxDelivered bounds the delivered messages that one outbox keeps for a Sweeper to remove.
	maxDelivered = 500
)

// TryDeliver delivers the messages that a write has just posted. It waits briefly and cannot fail:
// what it leaves is delivered by a Sweeper, on any instance, which also reports the failure.
func (r *Relay) TryDeliver(signals []runner.Signal) {
	if !slices.ContainsFunc(signals, isMessage) {
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		for len(signals) > 0 { // A message can cause others.
			signals = r.deliverPosted(signals)
		}
	}()
	select {
	case <-done:
	case <-time.After(patience):
	}
}

func isMessage(signal runner.Signal) bool { return signal.Topic == "message" }

// deliverPosted hands messages straight to their destinations, which takes one round trip in place of
// three. A route that has an earlier message still to arrive is delivered from its outbox.
func (r *Relay) deliverPosted(signals []runner.Signal) (caused []runner.Signal) {
	posted := map[Route][]string{}
	for _, signal := range signals {
		if to, message, _ := strings.Cut(signal.Text, "\t"); isMessage(signal) {
			index, _ := strconv.Atoi(to) // Go gave the script this number.
			route := Route{signal.From, r.runner.Partitions[index]}
			posted[route] = append(posted[route], message)
		}
	}
	var routes, behind []Route
	var calls []*runner.Call
	for route, messages := range posted {
		if len(messages) > parcelSize {
			behind = append(behind, route)
			continue
		}
		slices.Sort(messages)
		routes, calls = append(routes, route), append(calls, receiveCall(route, false, messages))
	}
	_ = r.runner.Do(calls...)

	for i, call := range calls {
		if call.Err != nil {
			continue
		}
		messages := posted[routes[i]]
		// A position past the last message may be a loss, which only the outbox can tell.
		if last, _, _ := strings.Cut(messages[len(messages)-1], "\t"); call.Reply.Text(0) != last {
			behind = append(behind, routes[i])
		} else {
			r.noteDelivered(routes[i].From, messages)
		}
		caused = append(caused, call.Signals...)
	}
	_ = r.Deliver(behind...)
	return caused
}

func (r *Relay) noteDelivered(from *store.Partition, messages []string) {
	r.mu.Lock()
	r.delivered[from] = append(r.delivered[from], messages...)
	full := len(r.delivered[from]) >= maxDelivered
	r.mu.Unlock()
	if full {
		r.forgetDelivered()
	}
}

// forgetDelivered removes from the outboxes what TryDeliver has delivered. Any that it fails to
// remove are delivered again later, which changes nothing.
func (r *Relay) forgetDelivered() {
	var calls []*runner.Call
	r.mu.Lock()
	for from, messages := range r.delivered {
		calls = append(calls, &runner.Call{Partition: from, Function: forgetMessages, Args: messages, Cost: len(messages) / 10})
	}
	clear(r.delivered)
	r.mu.Unlock()
	_ = r.runner.Do(calls...)
}
