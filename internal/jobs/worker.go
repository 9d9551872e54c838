// Package jobs shares background work between instances: whoever holds a job's lease does it, and
// another takes over when that lease lapses.
package jobs

import (
	"context"
	"crypto/rand"
	"embed"
	"log/slog"
	"sync"
	"time"

	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

// The Lua modules. A script that adds a job may call jobs.wake.
var (
	LeasesModule = runner.NewModule(files, "leases.lua", runner.Keys{"leases": {Type: store.Hash, Pattern: "socialsvc:leases"}})
	Module       = runner.NewModule(files, "jobs.lua", nil, LeasesModule)

	claimJobs = Module.Writer("claim")
)

// retryAfter is how long a job that failed keeps its lease.
const retryAfter = time.Second

// Queue is one sort of background work. Each partition has its own jobs.
type Queue struct {
	Name string
	Key  store.Key // a sorted set whose members are the jobs, lowest score first
	// The jobs of a Timed queue are scored by when they are due, in Unix microseconds.
	Timed bool
	// A Whole queue is worked on as one job, named "", while it has a member that is due.
	Whole bool
	// AtOnce is how many of its jobs one instance runs at a time.
	AtOnce int
	// Pause is how long an instance leaves a partition's Whole queue alone after a run, to let work gather.
	Pause time.Duration
	// Run does a job and removes it, or else leaves it to be run again. It must bear being repeated,
	// and being run by two instances at once, as happens if one stalls past its lease.
	Run func(ctx context.Context, p *store.Partition, job string) error
}

// Due returns the highest score of a job that is due now, as a script takes it.
func (q Queue) Due() string {
	if q.Timed {
		return runner.Number(time.Now().UnixMicro())
	}
	return "+inf"
}

// Worker runs the jobs of some queues.
type Worker struct {
	Queues []Queue

	runner *runner.Runner
	holder string
	hints  map[string]*hints
}

// hints are the partitions in which a queue may have work.
type hints struct {
	mu      sync.Mutex
	pending map[*store.Partition]bool
	busy    map[*store.Partition]bool // where a Whole queue is being worked on, or is in its pause
	changed chan struct{}
}

// NewWorker returns a Worker, which does nothing until it is run.
func NewWorker(r *runner.Runner, queues ...Queue) *Worker {
	w := &Worker{Queues: queues, runner: r, holder: rand.Text(), hints: map[string]*hints{}}
	for _, q := range queues {
		w.hints[q.Name] = &hints{pending: map[*store.Partition]bool{}, busy: map[*store.Partition]bool{}, changed: make(chan struct{}, 1)}
	}
	r.Listen("job", func(signal runner.Signal) { w.Wake(signal.Text, signal.From) })
	return w
}

// Wake has the worker look at a queue in a partition. It never blocks.
func (w *Worker) Wake(queue string, p *store.Partition) {
	if h := w.hints[queue]; h != nil {
		h.update(func() { h.pending[p] = true })
	}
}

func (h *hints) update(change func()) {
	h.mu.Lock()
	change()
	h.mu.Unlock()
	select {
	case h.changed <- struct{}{}:
	default:
	}
}

// take returns the partitions to look at now. With exclusive, each is busy until it is released.
func (h *hints) take(exclusive bool) (partitions []*store.Partition) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for p := range h.pending {
		if !h.busy[p] {
			partitions, h.busy[p] = append(partitions, p), exclusive
			delete(h.pending, p)
		}
	}
	return partitions
}

// Run works until ctx ends, and then gives up its leases.
func (w *Worker) Run(ctx context.Context) {
	var queues sync.WaitGroup
	for _, q := range w.Queues {
		queues.Go(func() { w.serve(ctx, q) })
	}
	queues.Wait()
}

func (w *Worker) serve(ctx context.Context, q Queue) {
	var running sync.WaitGroup
	defer running.Wait()
	h, slots := w.hints[q.Name], make(chan struct{}, q.AtOnce)
	for {
		select {
		case <-ctx.Done():
			return
		case <-h.changed:
		}
		for _, p := range h.take(q.Whole) {
			slots <- struct{}{}
			running.Go(func() {
				worked := ctx.Err() == nil && w.runOne(ctx, q, p)
				if <-slots; worked {
					Sleep(ctx, q.Pause)
				}
				h.update(func() {
					if h.busy[p] = false; worked {
						h.pending[p] = true
					}
				})
			})
		}
	}
}

// runOne does one of a partition's jobs, if it can have one, and reports whether that succeeded.
func (w *Worker) runOne(ctx context.Context, q Queue, p *store.Partition) bool {
	reply, err := w.runner.Run(runner.Call{
		Partition: p, Function: claimJobs, Args: []string{q.Name, q.Key.In(p), q.Due(), w.holder, runner.Flag(!q.Whole)},
	})
	if err == nil && len(reply) == 0 {
		return false
	}
	if err == nil {
		if !q.Whole {
			w.Wake(q.Name, p) // There may be another for the next slot.
		}
		lease, term := Lease{p, q.Name + "\t" + reply.Text(0), w.holder}, time.Duration(0)
		w.during(ctx, lease, func(ctx context.Context) { err = q.Run(ctx, p, reply.Text(0)) })
		if err != nil && ctx.Err() == nil {
			term = retryAfter
		}
		_ = w.keep(lease, term) // If that fails, the term runs out instead.
	}
	if err != nil && ctx.Err() == nil {
		slog.Warn("a background job was interrupted and will be resumed", "queue", q.Name, "partition", p.Index, "error", err)
	}
	return err == nil
}
