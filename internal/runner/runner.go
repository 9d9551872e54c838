// Package runner runs Lua modules in a store's partitions: in shared batches, each call whole or not at
// all, with the facts that it needs from other partitions. It knows nothing of edges.
package runner

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/redis/go-redis/v9"

	"socialsvc/internal/store"
)

// While a cluster moves a slot or a master, a call that it turned away is offered again.
const (
	redirectPause = 50 * time.Millisecond
	maxAttempts   = 20
)

// Runner runs calls. Those that are waiting at the same moment share a round trip to their server.
//
// Most of its methods take no context. A call that was accepted is finished even if its caller has
// gone, and the store's timeouts bound how long that takes.
type Runner struct {
	*store.Store

	supplied  map[*Module]*Module
	listeners map[string]func(Signal)
	programs  sync.Map // of func() *program, by programKey
	servers   sync.Map // of *lanes, by *redis.Client
	declared  [][2]string
	costly    costlyLane

	commitSeconds, commitSize prometheus.Histogram
}

type lanes struct{ writes, reads lane }

// New returns a Runner on an open store. registry may be nil.
func New(s *store.Store, registry prometheus.Registerer) *Runner {
	metrics := promauto.With(registry)
	r := &Runner{
		Store: s, supplied: map[*Module]*Module{}, listeners: map[string]func(Signal){}, costly: newCostlyLane(),
		commitSeconds: metrics.NewHistogram(prometheus.HistogramOpts{
			Name:    "socialsvc_commit_duration_seconds",
			Help:    "Time from sending a transaction to its reply, waiting for replicas included.",
			Buckets: prometheus.ExponentialBuckets(0.000125, 2, 15),
		}),
		commitSize: metrics.NewHistogram(prometheus.HistogramOpts{
			Name:    "socialsvc_commit_batch_size",
			Help:    "Writes that shared one transaction.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 8),
		}),
	}
	for _, p := range s.Partitions {
		r.declared = append(r.declared, [2]string{store.MetaKey.In(p), p.AbsentKey()})
	}
	return r
}

// Call is one run of a function, atomic within its partition.
type Call struct {
	Partition *store.Partition
	Function  *Function
	Args      []string
	Cost      int // its work in edges written, if more than one; this bounds a batch

	Reply   Reply
	Signals []Signal
	Err     error

	questions []string // that it needs answered before it can run
	facts     []string // questions, each followed by its answer
	done      *sync.WaitGroup
}

// Signal is something that a write told its caller through partition.signal.
type Signal struct {
	From        *store.Partition
	Topic, Text string
}

// Listen has every signal of a topic given to listen, which must not block. Call it before the first
// script runs.
func (r *Runner) Listen(topic string, listen func(Signal)) { r.listeners[topic] = listen }

// Do runs the calls, waits for them all and returns the first one's error, if any failed. Each has
// its own Reply or Err. Calls of one function on one partition run in the order given, but for one that
// needs facts from another partition.
func (r *Runner) Do(calls ...*Call) error {
	for _, call := range calls {
		call.facts = nil
	}
	for attempt, pending := 1, calls; len(pending) > 0; attempt++ {
		r.dispatch(pending)
		pending = r.prepareRetries(pending, attempt == maxAttempts)
	}
	for _, call := range calls {
		if call.Err != nil {
			return call.Err
		}
	}
	return nil
}

// prepareRetries returns the calls that did nothing and can run again, once it has removed the cause.
func (r *Runner) prepareRetries(calls []*Call, giveUp bool) (again []*Call) {
	var asking []*Call
	var restored map[*store.Partition]error
	moving := false
	for _, call := range calls {
		lost := errors.Is(call.Err, errLost)
		switch {
		case giveUp && (lost || call.questions != nil):
			call.Err = unavailable(errors.New("the partition kept changing"))
		case call.questions != nil:
			asking = append(asking, call)
		case lost:
			if restored == nil {
				restored = map[*store.Partition]error{}
			}
			if _, tried := restored[call.Partition]; !tried {
				restored[call.Partition] = r.Restore(context.Background(), call.Partition)
			}
			if call.Err = restored[call.Partition]; call.Err == nil {
				again = append(again, call)
			}
		case !giveUp && redirected(call.Err):
			moving, again = true, append(again, call)
		}
	}
	if moving {
		time.Sleep(redirectPause)
	}
	if asking != nil {
		again = append(again, r.answer(asking)...)
	}
	return again
}

// Run is Do for one call.
func (r *Runner) Run(call Call) (Reply, error) {
	err := r.Do(&call)
	return call.Reply, err
}

// Everywhere returns the same call for each partition, in order.
func (r *Runner) Everywhere(function *Function, args ...string) []*Call {
	calls := make([]*Call, len(r.Partitions))
	for i, p := range r.Partitions {
		calls[i] = &Call{Partition: p, Function: function, Args: args}
	}
	return calls
}

// dispatch gives each lane its share of the calls, in one piece, and waits for them all.
func (r *Runner) dispatch(calls []*Call) {
	type share struct {
		lane  *lane
		calls []*Call
	}
	var done sync.WaitGroup
	shares := make([]share, 0, 8)
	for _, call := range calls {
		var l *lane
		call.Reply, call.Signals, call.questions, call.done = nil, nil, nil, &done
		if l, call.Err = r.laneFor(call); call.Err != nil {
			continue
		}
		i := slices.IndexFunc(shares, func(s share) bool { return s.lane == l })
		if i < 0 {
			i, shares = len(shares), append(shares, share{lane: l})
		}
		shares[i].calls = append(shares[i].calls, call)
		done.Add(1)
	}
	for _, s := range shares {
		begun := s.lane.add(s.calls)
		if begun && len(shares) == 1 {
			begun = s.lane.run() // This spares a lone call two changes of goroutine.
		}
		if begun {
			go s.lane.drain()
		}
	}
	done.Wait()
}

func (r *Runner) laneFor(call *Call) (*lane, error) {
	master, err := store.MasterOf(context.Background(), r.Store, call.Partition)
	if err != nil {
		r.ReloadClusterState(context.Background())
		return nil, unavailable(err)
	}
	l := sender{r}.lanesOf(master)
	if call.Function.mode == writing {
		return &l.writes, nil
	}
	return &l.reads, nil
}

func (r sender) lanesOf(master *redis.Client) *lanes {
	l, known := r.servers.Load(master)
	if !known {
		l, _ = r.servers.LoadOrStore(master, &lanes{
			writes: lane{send: func(batch []*Call) error { return r.commit(master, batch) }},
			reads:  lane{send: func(batch []*Call) error { return r.read(master, batch) }},
		})
	}
	return l.(*lanes)
}
