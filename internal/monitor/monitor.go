// Package monitor is an instance's one regular look at the store. It makes a loss of data loud, and
// tells the relay's sweeper and the jobs' worker where they have work.
package monitor

import (
	"context"
	"embed"
	"log/slog"
	"slices"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"socialsvc/internal/jobs"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

var (
	// Module is the Lua that reads a partition's pulse.
	Module = runner.NewModule(files, "pulse.lua", runner.Keys{"meta": store.MetaKey}, relay.Module, jobs.Module)

	readPulse     = Module.Reader("read")
	lowerFlag     = Module.Writer("lowerFlag")
	noteRetention = Module.Writer("noteRetention")
)

const (
	// An idle instance runs pulsesPerSecond scripts, since metered hosts bill each, but it looks at every
	// partition at least and at most this often.
	pulsesPerSecond          = 30
	minInterval, maxInterval = 500 * time.Millisecond, 4 * time.Second
	evictionsEvery           = 2 * time.Second
	// farAhead is how far a partition's clock may be ahead of this machine's before that is reported.
	farAhead = time.Minute
)

// Monitor watches a store.
type Monitor struct {
	runner    *runner.Runner
	relay     *relay.Relay
	sweeper   *relay.Sweeper
	worker    *jobs.Worker
	evictions *store.Evictions

	losses        prometheus.Counter
	repair, ahead prometheus.Gauge

	flags                  map[*store.Partition]Flag // as last seen
	failures, clockWarning rate.Sometimes
}

// New returns a Monitor, which does nothing until it is run.
func New(r *runner.Runner, relay *relay.Relay, sweeper *relay.Sweeper, worker *jobs.Worker, evictions *store.Evictions, registry prometheus.Registerer) *Monitor {
	metrics := promauto.With(registry)
	return &Monitor{
		runner: r, relay: relay, sweeper: sweeper, worker: worker, evictions: evictions, flags: map[*store.Partition]Flag{},
		failures: rate.Sometimes{Interval: 10 * time.Second}, clockWarning: rate.Sometimes{Interval: 10 * time.Minute},
		losses: metrics.NewCounter(prometheus.CounterOpts{
			Name: "socialsvc_data_loss_total", Help: "Times that this instance found that the store had lost what it once held.",
		}),
		repair: metrics.NewGauge(prometheus.GaugeOpts{Name: "socialsvc_repair_needed", Help: "1 if the store has lost data; run check --repair."}),
		ahead: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "socialsvc_clock_ahead_seconds", Help: "How far the store's latest stamp is ahead of this machine's clock.",
		}),
	}
}

// Run looks now and then regularly, until ctx ends.
func (m *Monitor) Run(ctx context.Context) {
	interval := min(max(time.Duration(len(m.runner.Partitions))*time.Second/pulsesPerSecond, minInterval), maxInterval)
	sometimes := rate.Sometimes{Interval: evictionsEvery}
	for {
		sometimes.Do(func() { _ = m.evictions.Check(ctx) }) // The flags that it raises are reported below.
		m.pulse()
		if !jobs.Sleep(ctx, interval) {
			return
		}
	}
}

func (m *Monitor) pulse() {
	calls := m.runner.Everywhere(readPulse)
	for _, call := range calls {
		for _, q := range m.worker.Queues {
			call.Args = append(call.Args, q.Key.In(call.Partition), q.Due())
		}
	}
	if err := m.runner.Do(calls...); err != nil {
		m.failures.Do(func() { slog.Error("cannot read the outbox, jobs and repair flag of every partition", "error", err) })
	}
	calls = slices.DeleteFunc(calls, func(call *runner.Call) bool { return call.Err != nil })

	var backlog relay.Backlog
	var ahead time.Duration
	for _, call := range calls {
		ahead = max(ahead, time.Until(time.UnixMicro(call.Reply.Int(0))))
		m.relay.AddBacklog(&backlog, call.Partition, call.Reply.List(3))
		for i, q := range m.worker.Queues {
			if call.Reply.Bool(4 + i) {
				m.worker.Wake(q.Name, call.Partition)
			}
		}
	}
	m.sweeper.Offer(backlog)
	m.noteFlags(calls)
	if m.ahead.Set(ahead.Seconds()); ahead > farAhead {
		m.clockWarning.Do(func() {
			slog.Warn("the store's clock is far ahead of this machine's, and new edges get its times; see that Redis's clock is right",
				"ahead", ahead.Round(time.Second).String())
		})
	}
}

// noteFlags reports each flag once. A partition that did not answer keeps the one that it had.
func (m *Monitor) noteFlags(pulses []*runner.Call) {
	flags := flagsOf(pulses)
	raised := slices.DeleteFunc(slices.Clone(flags), func(flag Flag) bool { return m.flags[flag.Partition] == flag })
	for _, call := range pulses {
		delete(m.flags, call.Partition)
	}
	for _, flag := range flags {
		m.flags[flag.Partition] = flag
	}
	if len(raised) > 0 {
		Log(raised)
		m.losses.Inc()
	}
	m.repair.Set(float64(min(len(m.flags), 1)))
}

// Ready reports whether every partition answers and none awaits a repair. It fails only if none answers.
func (m *Monitor) Ready() (whole bool, err error) {
	calls := m.runner.Everywhere(readPulse)
	err = m.runner.Do(calls...)
	if err != nil && !slices.ContainsFunc(calls, func(call *runner.Call) bool { return call.Err == nil }) {
		return false, err
	}
	return err == nil && flagsOf(calls) == nil, nil
}

// NoteRetention stores how many events this instance keeps, and warns if the last one kept another
// number, since the lowest among running instances trims everyone's log.
func (m *Monitor) NoteRetention(events int) {
	reply, err := m.runner.Run(runner.Call{Partition: m.runner.Partitions[0], Function: noteRetention, Args: []string{runner.Number(events)}})
	if err != nil {
		slog.Warn("cannot compare --event-retention with the store's last", "error", err)
	} else if reply.Bool(0) && reply.Int(0) != int64(events) {
		slog.Warn("--event-retention differs from the store's last; the lowest among running instances trims the log",
			"now", events, "last", reply.Int(0))
	}
}
