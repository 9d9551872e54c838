package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/events"
	"socialsvc/internal/social"
)

const (
	usualEvents    = 100
	maxWaitSeconds = 30
	// maxHeartbeat is well inside the minute after which proxies commonly close an idle stream.
	maxHeartbeat = 15 * time.Second
)

func (s *server) listEvents(c *gin.Context) (any, error) {
	q := queryOf(c)
	limit := q.number("limit", usualEvents, 1, edge.MaxPage)
	wait := time.Duration(q.number("wait", 0, 0, maxWaitSeconds)) * time.Second
	if q.err != nil {
		return nil, q.err
	}
	var after events.Cursor
	var err error
	if text := q.Get("after"); text == "latest" {
		after, err = s.Feed.Latest()
	} else if text != "" {
		after, err = s.Feed.ParseCursor(text)
	}
	if err == nil {
		err = allowWriting(c, wait+s.Timeout)
	}
	if err != nil {
		return nil, err
	}

	ctx, done := s.untilStopping(c)
	defer done()
	items, next, err := s.Feed.Poll(ctx, after, limit, wait)
	return gin.H{"items": items, "nextCursor": next.String()}, err
}

// streamCounts sends server-sent events until the reader leaves or stalls, or the service stops.
func (s *server) streamCounts(c *gin.Context) {
	watcher, err := s.watch(c)
	if err != nil {
		fail(c, err)
		return
	}
	defer s.Live.Forget(watcher)
	ctx, done := s.untilStopping(c)
	defer done()

	c.Header("Content-Type", "text/event-stream")
	c.Header("Cache-Control", "no-store")
	c.Header("X-Accel-Buffering", "no")
	beat := min(maxHeartbeat, s.Timeout/2)
	for heartbeats := time.Tick(beat); ; {
		var message []byte
		select {
		case <-ctx.Done():
			_ = allowWriting(c, beat) // For the end of the stream; it fails only if the reader has gone.
			return
		case <-heartbeats:
			message = []byte(": heartbeat\n\n")
		case <-watcher.Ready:
			for _, counts := range watcher.Take() {
				data, _ := json.Marshal(counts) // Strings and numbers always encode.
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

func (s *server) watch(c *gin.Context) (*events.Watcher, error) {
	q := queryOf(c)
	refs := q.Values["entity"]
	if len(refs) == 0 || len(refs) > access.MaxSummaries {
		q.fault("name from 1 to %d entities, as in entity=post:42", access.MaxSummaries)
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
	return s.Live.Watch(entities)
}

// allowWriting replaces the server's write timeout for this reply.
func allowWriting(c *gin.Context, d time.Duration) error {
	return http.NewResponseController(c.Writer).SetWriteDeadline(time.Now().Add(d))
}
