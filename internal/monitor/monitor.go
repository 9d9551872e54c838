// Package monitor polls every partition. It reports a loss of data, and wakes
// the background loops where they have work, which another instance may have left.
package monitor

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"socialsvc/internal/events"
	"socialsvc/internal/jobs"
	"socialsvc/internal/loss"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// An instance polls looksPerSecond partitions, since metered hosts bill each command, but it polls every
	// partition at least and at most this often.
	looksPerSecond           = 30
	minInterval, maxInterval = 500 * time.Millisecond, 4 * time.Second
	mastersEvery             = 2 * time.Second
	// farAhead is how far a partition's clock may be ahead of this machine's before that is reported.
	farAhead = time.Minute
	// stuckAfter is how long notifications or trending may be held up before the service is degraded.
	stuckAfter = time.Minute
)

// Loops are the background loops that a Monitor wakes.
type Loops struct {
	Follower *events.Follower // waits on Store.Written
	Queues   []*jobs.Queue
	Expirer  *jobs.Expirer
	Sweeper  *relay.Sweeper
}

// Monitor watches a store.
type Monitor struct {
	store      *store.Store
	loops      Loops
	interval   time.Duration
	partitions []*watched
	evictions  *loss.Evictions
	mistyped   *mistypedKeys
	// timed are the expiries that have a Key, and untimed the others.
	timed, untimed []*jobs.Expiry

	losses                         prometheus.Counter
	repair, closed, missing, ahead prometheus.Gauge
	failures, clockWarning         rate.Sometimes
}

// New returns a Monitor, which does nothing until it is run.
func New(ctx context.Context, s *store.Store, loops Loops, registry prometheus.Registerer) *Monitor {
	metrics := promauto.With(registry)
	m := &Monitor{
		store: s, loops: loops, evictions: loss.WatchEvictions(ctx, s), mistyped: newMistypedKeys(s, metrics),
		interval: min(max(time.Duration(len(s.Partitions))*time.Second/looksPerSecond, minInterval), maxInterval),
		failures: rate.Sometimes{Interval: 10 * time.Second}, clockWarning: rate.Sometimes{Interval: 10 * time.Minute},
		losses: metrics.NewCounter(prometheus.CounterOpts{
			Name: "socialsvc_data_loss_total", Help: "Times that this instance found that the store had lost what it once held.",
		}),
		repair: metrics.NewGauge(prometheus.GaugeOpts{Name: "socialsvc_repair_needed", Help: "1 if the store has lost data; run check --repair."}),
		closed: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "socialsvc_access_uncertain", Help: "1 if a loss of access rules has closed a partition, so that some requests get 503; run check --accept-loss.",
		}),
		missing: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "socialsvc_replicas_missing", Help: "Replicas that once kept up, and that writes no longer wait for.",
		}),
		ahead: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "socialsvc_clock_ahead_seconds", Help: "How far the store's latest stamp is ahead of this machine's clock.",
		}),
	}
	for _, p := range s.Partitions {
		m.partitions = append(m.partitions, &watched{Partition: p})
	}
	for _, e := range loops.Expirer.Expiries {
		if e.Key != "" {
			m.timed = append(m.timed, e)
		} else {
			m.untimed = append(m.untimed, e)
		}
	}
	return m
}

// Run polls now and then regularly, until ctx ends.
func (m *Monitor) Run(ctx context.Context) {
	var masters sync.WaitGroup
	defer masters.Wait()
	masters.Go(func() {
		for jobs.Sleep(ctx, mastersEvery) {
			m.missing.Set(float64(m.store.LookAtMasters(ctx)))
			_ = m.evictions.Check(ctx) // The flags that it raises are reported by a poll.
		}
	})
	for {
		m.poll(ctx, social.StampOf(time.Now()))
		if !jobs.Sleep(ctx, m.interval) {
			return
		}
	}
}

func (m *Monitor) poll(ctx context.Context, now social.Stamp) {
	awake, glanceErr := m.glance(ctx, now)
	fresh, lookErr := m.lookAt(ctx, awake, now)
	if err := cmp.Or(glanceErr, lookErr); err != nil {
		m.failures.Do(func() { slog.Error("cannot read the outbox, jobs and repair flag of every partition", "error", err) })
	}
	if len(fresh) > 0 {
		loss.Log(fresh)
		m.losses.Inc()
	}
	for _, w := range m.partitions {
		for _, e := range m.untimed {
			m.loops.Expirer.Wake(e, w.Partition)
		}
	}
	m.report()
	m.mistyped.look(ctx)
}

// report sets the gauges from each partition's last look.
func (m *Monitor) report() {
	var repair, closed float64
	var ahead time.Duration
	for _, w := range m.partitions {
		ahead = max(ahead, -w.clock.Age())
		if w.flag.IsRaised() {
			repair = 1
		}
		if w.flag.IsClosed() {
			closed = 1
		}
	}
	m.repair.Set(repair)
	m.closed.Set(closed)
	m.ahead.Set(ahead.Seconds())
	if ahead > farAhead {
		m.clockWarning.Do(func() {
			slog.Warn("the store's clock is far ahead of this machine's, and new edges get its times; see that Redis's clock is right",
				"ahead", ahead.Round(time.Second).String())
		})
	}
}

// Ready reports whether every partition answers and takes writes, none awaits a repair, and nothing is stuck. It fails
// only if none answers.
func (m *Monitor) Ready(ctx context.Context) (whole bool, err error) {
	var reads store.Reads
	records := make([]recordsCheck, len(m.store.Partitions))
	flags := make([]loss.Flag, len(m.store.Partitions))
	for i, p := range m.store.Partitions {
		records[i] = m.checkRecords(&reads, p)
		flags[i] = loss.ReadFlag(&reads, p)
	}
	err = m.store.Read(ctx, &reads)

	whole = err == nil
	anyAnswers := false
	for i, p := range m.store.Partitions {
		anyAnswers = anyAnswers || reads.Err(p) == nil
		if flags[i].IsRaised() || records[i].areGone() {
			whole = false
		}
	}
	if !anyAnswers {
		return false, err
	}
	return whole && m.store.TakesWrites(ctx) && !m.isStuck(ctx), nil
}

// isStuck reports whether the follower has been held up for long, or whatever needs a mistyped key has.
func (m *Monitor) isStuck(ctx context.Context) bool {
	return m.mistyped.longest() >= stuckAfter || m.loops.Follower.Lag(ctx) >= stuckAfter
}
