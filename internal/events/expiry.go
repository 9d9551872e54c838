package events

import (
	"context"
	"log/slog"
	"time"

	"socialsvc/internal/jobs"
)

// stepPause leaves Redis to others between the steps of a long expiry.
const stepPause = 20 * time.Millisecond

// Expire removes events as they pass an age, until ctx ends. It leaves a partition alone until its oldest
// event is due, and then lets a hundredth of that age gather, from a second to a minute. Any number of
// instances may run it.
func (f *Feed) Expire(ctx context.Context, age time.Duration) {
	gather := min(max(age/100, time.Second), time.Minute)
	dueAt := make([]time.Time, len(f.edges.Partitions))
	for pause := time.Duration(0); jobs.Sleep(ctx, pause); {
		pause = gather
		for i, p := range f.edges.Partitions {
			if ctx.Err() != nil || time.Now().Before(dueAt[i]) {
				continue
			}
			wait, err := f.edges.ExpireLog(p, age)
			if err != nil {
				slog.Warn("cannot remove the events that are past --event-max-age", "partition", i, "error", err)
				wait = time.Minute
			} else if wait == 0 {
				pause = stepPause
			}
			dueAt[i] = time.Now().Add(wait)
		}
	}
}
