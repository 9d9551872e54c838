package api

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/auth"
	"socialsvc/internal/live"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

// maxHeartbeat is well inside the minute after which proxies commonly close an idle connection.
const maxHeartbeat = 15 * time.Second

// heartbeat is how often a live connection is shown to be alive, and how long one write to it may take.
func (s *server) heartbeat() time.Duration { return min(maxHeartbeat, s.Timeout/2) }

// expiryOf returns a channel that fires when the caller's token expires, and never if it has none.
func expiryOf(caller auth.Caller) <-chan time.Time {
	if caller.Expires.IsZero() {
		return nil
	}
	return time.After(time.Until(caller.Expires))
}

// streamCounts sends server-sent events until the reader leaves or stalls, or the service stops.
func (s *server) streamCounts(c *gin.Context) {
	entities, err := s.queryEntities(c)
	var watcher *live.Watcher
	if err == nil {
		watcher, err = s.Live.Open(viewerOf(c), live.Counts)
	}
	if err == nil {
		defer watcher.Close()
		err = watcher.Watch(c.Request.Context(), entities)
	}
	if err != nil {
		fail(c, err)
		return
	}
	ctx, done := s.untilStopping(c)
	defer done()

	c.Header("Content-Type", "text/event-stream")
	c.Header("Cache-Control", "no-store")
	c.Header("X-Accel-Buffering", "no")
	beat := s.heartbeat()
	for heartbeats, expiry := time.Tick(beat), expiryOf(callerOf(c)); ; {
		var message []byte
		select {
		case <-ctx.Done():
			_ = allowWriting(c, beat) // For the end of the stream; it fails only if the reader has gone.
			return
		case <-expiry:
			if watcher.SignOut(); s.RequireAuth {
				done()
			}
		case <-heartbeats:
			message = []byte(": heartbeat\n\n")
		case <-watcher.Ready:
			updates, _ := watcher.Take()
			for _, update := range updates {
				data, _ := json.Marshal(renderCounts(update.State)) // Strings and numbers always encode.
				message = fmt.Appendf(message, "event: counts\ndata: %s\n\n", data)
			}
		}
		// A failed write or flush ends the request's context.
		if allowWriting(c, beat) != nil {
			return
		}
		_, _ = c.Writer.Write(message)
		c.Writer.Flush()
	}
}

func (s *server) queryEntities(c *gin.Context) ([]social.Entity, error) {
	q := queryOf(c)
	refs := q.Values["entity"]
	if len(refs) == 0 || len(refs) > screen.MaxStates {
		q.fault("name from 1 to %d entities, as in entity=post:42", screen.MaxStates)
	}
	if q.err != nil {
		return nil, q.err
	}
	entities := make([]social.Entity, len(refs))
	for i, ref := range refs {
		var err error
		if entities[i], err = s.Types.ParseRef(ref); err != nil {
			return nil, err
		}
	}
	return entities, nil
}
