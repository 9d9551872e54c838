package events

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"socialsvc/internal/jobs"
)

const (
	// webhookBatch keeps a body under the 100 kB that web frameworks commonly accept, with usual ids.
	webhookBatch = 250
	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 30 * time.Second
)

// Webhook delivers the feed to a receiver, in order and at least once. It only reads the log, so a
// dead receiver cannot slow a write.
type Webhook struct {
	feed     *Feed
	receiver *Receiver
	worker   *jobs.Worker

	lagEvents, lagSeconds prometheus.Gauge
	lost, failures        prometheus.Counter

	mu       sync.Mutex
	cursor   Cursor // after the last event that the receiver accepted
	reported int64  // lost events after cursor that have been counted
}

// NewWebhook returns a Webhook, which does nothing until it is run.
func NewWebhook(feed *Feed, receiver *Receiver, worker *jobs.Worker, registry prometheus.Registerer) *Webhook {
	metrics := promauto.With(registry)
	return &Webhook{
		feed: feed, receiver: receiver, worker: worker,
		lagEvents: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "socialsvc_webhook_lag_events", Help: "Events not yet delivered; 0 on an instance that is not delivering.",
		}),
		lagSeconds: metrics.NewGauge(prometheus.GaugeOpts{
			Name: "socialsvc_webhook_lag_seconds", Help: "Age of the oldest event not yet delivered.",
		}),
		lost: metrics.NewCounter(prometheus.CounterOpts{
			Name: "socialsvc_webhook_lost_events_total", Help: "Events that aged out of the log undelivered.",
		}),
		failures: metrics.NewCounter(prometheus.CounterOpts{
			Name: "socialsvc_webhook_failures_total", Help: "Deliveries that got no 2xx.",
		}),
	}
}

// Run delivers whenever this instance holds the lease, until ctx ends.
func (w *Webhook) Run(ctx context.Context) {
	w.worker.Hold(ctx, "webhook", func(leading context.Context, lease jobs.Lease) {
		slog.Info("this instance now delivers the webhooks")
		if err := w.lead(leading, lease); ctx.Err() == nil {
			slog.Warn("this instance has stopped delivering the webhooks", "error", err)
		}
		w.lagEvents.Set(0)
		w.lagSeconds.Set(0)
	})
}

// lead delivers from the stored cursor until the lease is in doubt.
func (w *Webhook) lead(ctx context.Context, lease jobs.Lease) error {
	stored, err := w.position(lease, "")
	if err != nil {
		return err
	}
	if w.cursor == nil || w.cursor.String() != stored {
		w.cursor, w.reported = nil, 0
	}
	if stored != "" {
		if w.cursor, err = w.feed.ParseCursor(stored); err != nil {
			return err
		}
	}

	ctx, stop := context.WithCancelCause(ctx)
	var measuring sync.WaitGroup
	measuring.Go(func() {
		for jobs.Sleep(ctx, time.Second) {
			_, _ = w.next(1) // Keeps the lag current through a backoff.
		}
	})
	stop(w.deliver(ctx, lease))
	measuring.Wait()
	return context.Cause(ctx)
}

func (w *Webhook) deliver(ctx context.Context, lease jobs.Lease) error {
	readFailures := rate.Sometimes{Interval: 10 * time.Second}
	for backoff := firstBackoff; ctx.Err() == nil; {
		b, err := w.next(webhookBatch)
		var events []Event
		if err == nil {
			events, err = w.feed.describe(append(b.nearest, b.entries...))
		}
		if err != nil {
			readFailures.Do(func() { slog.Error("cannot read the events for the webhook", "error", err) })
		}
		if err != nil || (len(events) == 0 && !b.expired && w.cursor != nil) {
			jobs.Sleep(ctx, pollEvery)
			continue
		}

		if len(events) > 0 {
			err = w.receiver.post(ctx, events)
		}
		if err != nil && ctx.Err() != nil {
			break
		} else if err != nil {
			w.failures.Inc()
			slog.Warn("a webhook failed", "error", err, "lagEvents", b.waiting, "retryIn", backoff.String())
			jobs.Sleep(ctx, backoff)
			backoff = min(2*backoff, maxBackoff)
			continue
		}

		backoff = firstBackoff
		if _, err := w.position(lease, b.next.String()); err != nil {
			return err
		}
		w.mu.Lock()
		w.cursor, w.reported = b.next, 0
		w.mu.Unlock()
	}
	return nil
}

// next reads what comes after the cursor, and reports the lag and any events that aged out.
func (w *Webhook) next(limit int) (batch, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	b, err := w.feed.read(w.cursor, limit)
	if err != nil {
		return b, err
	}
	var age time.Duration
	if len(b.entries) > 0 {
		age = time.Since(time.UnixMicro(int64(b.entries[0].Stamp)))
	}
	w.lagEvents.Set(float64(b.waiting))
	w.lagSeconds.Set(max(0, age.Seconds()))
	if lost := b.lost - w.reported; lost > 0 && w.cursor != nil {
		slog.Error("events aged out before their webhook was delivered", "events", lost)
		w.lost.Add(float64(lost))
		w.reported = b.lost
	}
	return b, nil
}
