package relay

import (
	"context"
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"golang.org/x/time/rate"

	"socialsvc/internal/social"
)

const (
	forgetEvery = 500 * time.Millisecond
	// leftAfter is the age at which a message is no longer in the hands of the request that posted it.
	leftAfter = time.Second
)

// Sweeper delivers what requests and other instances have left, and measures how much that is.
type Sweeper struct {
	relay        *Relay
	backlogs     chan Backlog
	lag, waiting prometheus.Gauge
}

// NewSweeper returns a Sweeper, which does nothing until it is run.
func (r *Relay) NewSweeper(registry prometheus.Registerer) *Sweeper {
	gauge := func(name, help string) prometheus.Gauge {
		return promauto.With(registry).NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	return &Sweeper{
		relay: r, backlogs: make(chan Backlog, 1),
		lag:     gauge("socialsvc_relay_lag_seconds", "Age of the oldest message that waits for another partition."),
		waiting: gauge("socialsvc_relay_backlog", "Messages that wait for another partition."),
	}
}

// Offer tells the sweeper what waits now. It never blocks.
func (s *Sweeper) Offer(backlog Backlog) {
	var lag time.Duration
	for _, oldest := range backlog.Oldest {
		lag = max(lag, age(oldest))
	}
	s.lag.Set(lag.Seconds())
	s.waiting.Set(float64(backlog.Messages))
	select {
	case s.backlogs <- backlog:
	default:
	}
}

// Run sweeps until ctx ends.
func (s *Sweeper) Run(ctx context.Context) {
	defer s.relay.forgetDelivered()
	failures := rate.Sometimes{Interval: 10 * time.Second}
	var before Backlog
	for ticks := time.Tick(forgetEvery); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			s.relay.forgetDelivered()
		case backlog := <-s.backlogs:
			var left []Route
			for route, oldest := range backlog.Oldest {
				if age(oldest) > leftAfter || oldest == before.Oldest[route] { // A stamp's age can mislead.
					left = append(left, route)
				}
			}
			before = backlog
			if err := s.relay.Deliver(left...); err != nil {
				failures.Do(func() { slog.Error("messages between partitions cannot be delivered, and wait", "error", err) })
			}
		}
	}
}

func age(stamp social.Stamp) time.Duration { return time.Since(time.UnixMicro(int64(stamp))) }
