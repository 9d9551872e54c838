package behaviour

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

const webhookKey = "thirty-two-bytes-of-webhook-key!"

// receiver is an app's webhook endpoint. It checks every signature.
type receiver struct {
	*httptest.Server
	status atomic.Int32 // its answer; 0 leaves the request hanging

	maxBody    atomic.Int32 // past which it answers 413, if that is not 0
	retryAfter atomic.Int32 // seconds

	mu       sync.Mutex
	attempts []attempt
}

type attempt struct {
	at       time.Time
	path     string
	accepted bool
	events   []Event
	id, body string
}

func newReceiver(t *testing.T, status int32) *receiver {
	r := &receiver{}
	r.status.Store(status)
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The service was stopped halfway.
		}
		status := int(r.status.Load())
		if limit := int(r.maxBody.Load()); limit > 0 && len(body) > limit {
			status = http.StatusRequestEntityTooLarge
		}
		r.note(attempt{time.Now(), request.URL.Path, status/100 == 2, verified(t, request, body), request.Header.Get("Webhook-Id"), string(body)})
		if status == 0 {
			<-request.Context().Done()
			return
		}
		w.Header().Set("Location", "/elsewhere")
		w.Header().Set("Retry-After", fmt.Sprint(r.retryAfter.Load()))
		w.WriteHeader(status)
	}))
	t.Cleanup(r.Close)
	return r
}

// verified returns the events of a delivery, and holds it to the Standard Webhooks specification.
func verified(t *testing.T, request *http.Request, body []byte) []Event {
	id, timestamp := request.Header.Get("Webhook-Id"), request.Header.Get("Webhook-Timestamp")
	mac := hmac.New(sha256.New, []byte(webhookKey))
	mac.Write([]byte(id + "." + timestamp + "." + string(body)))
	same(t, "signature", request.Header.Get("Webhook-Signature"), "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	same(t, "request", request.Method+" "+request.Header.Get("Content-Type"), "POST application/json")
	if seconds, _ := strconv.ParseInt(timestamp, 10, 64); id == "" || time.Since(time.Unix(seconds, 0)).Abs() > Patience {
		t.Errorf("a delivery has the id %q and the timestamp %q", id, timestamp)
	}
	var batch Page[Event]
	if err := json.Unmarshal(body, &batch); err != nil || len(batch.Items) == 0 {
		t.Errorf("a delivery has no events: %s", body)
	}
	return batch.Items
}

func (r *receiver) flags(more ...string) []string {
	return append(more, "--webhook-url", r.URL+"/hook", "--webhook-secret", "whsec_"+base64.StdEncoding.EncodeToString([]byte(webhookKey)))
}

func (r *receiver) note(a attempt) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.attempts = append(r.attempts, a)
}

func (r *receiver) seen() []attempt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.attempts)
}

// accepted returns the events that were answered with a 2xx, repeats included.
func (r *receiver) accepted() []Event {
	var events []Event
	for _, a := range r.seen() {
		if a.accepted {
			events = append(events, a.events...)
		}
	}
	return events
}

// awaitFeed waits until the receiver has accepted the whole feed, each entity's events in order.
func (r *receiver) awaitFeed(t *testing.T, s site) {
	t.Helper()
	feed, _ := s.backend.FeedAfter("")
	Eventually(t, "every event to be delivered", func() bool { return len(withoutRepeats(r.accepted())) >= len(feed) })
	same(t, "delivered events", byEntity(withoutRepeats(r.accepted())), byEntity(feed))
}

func withoutRepeats(events []Event) []Event {
	seen := map[string]bool{}
	return slices.DeleteFunc(events, func(event Event) bool {
		defer func() { seen[event.EventID] = true }()
		return seen[event.EventID]
	})
}

func byEntity(events []Event) map[Entity][]Event {
	grouped := map[Entity][]Event{}
	for _, event := range events {
		grouped[event.Entity] = append(grouped[event.Entity], event)
	}
	return grouped
}

func TestWebhooksDeliverTheFeedSignedAndInOrder(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r, s := newReceiver(t, 204), kind.start(t)
		s.likeInTurn(post, "from", "before", "webhooks")
		s.Options.Flags = r.flags()
		s.Restart()
		r.awaitFeed(t, s)
		same(t, "the first batch", len(r.seen()[0].events), 3)

		s.entangle(doomed)
		Together(30, func(i int) State { return s.User("ann").Toggle(Post(strconv.Itoa(i % 3))).OK() })
		s.erase(User(doomed))
		r.awaitFeed(t, s)
		Eventually(t, "no lag", func() bool { return s.Metric("socialsvc_webhook_lag_events") == 0 })

		s.Restart()
		s.likeInTurn(post, "after")
		r.awaitFeed(t, s)
		same(t, "deliveries of the first event", len(slices.DeleteFunc(r.accepted(), func(e Event) bool { return e.UserID != "from" })), 1)
		same(t, "failures", s.Metric("socialsvc_webhook_failures_total"), 0)
	})
}

func TestWebhooksAreRetriedAndNeverRedirected(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newReceiver(t, 307)
		s := kind.start(t, r.flags()...)
		s.likeInTurn(post, "ann")
		Eventually(t, "a first attempt", func() bool { return len(r.seen()) > 0 })
		r.status.Store(500)
		s.likeInTurn(post, "cy")
		Eventually(t, "failures and lag in the metrics", func() bool {
			return s.Metric("socialsvc_webhook_failures_total") >= 2 &&
				s.Metric("socialsvc_webhook_lag_events") == 2 && s.Metric("socialsvc_webhook_lag_seconds") > 0
		})
		r.status.Store(200)
		r.awaitFeed(t, s)

		attempts := r.seen()
		for _, a := range attempts {
			same(t, "path", a.path, "/hook")
		}
		if pause := attempts[1].at.Sub(attempts[0].at); pause > 5*time.Second {
			t.Errorf("the first retry came after %v", pause)
		}
		mentions(t, s.Stderr(), "webhook")
	})
}

func TestAHangingReceiverHoldsUpNoWrite(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newReceiver(t, 0)
		s := kind.start(t, r.flags()...)
		s.likeInTurn(post, "ann")
		Eventually(t, "a first attempt", func() bool { return len(r.seen()) > 0 })
		s.likeInTurn(post, numbered("u", 20)...)
		same(t, "attempts that ended while the writes were made", s.Metric("socialsvc_webhook_failures_total"), 0)

		r.status.Store(200)
		r.CloseClientConnections()
		r.awaitFeed(t, s)
	})
}

func TestEventsThatAgeOutUndeliveredAreReported(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newReceiver(t, 200)
		s := kind.start(t, r.flags("--event-retention", "5")...)
		s.likeInTurn(post, "ann")
		r.awaitFeed(t, s)
		r.status.Store(503)
		s.likeInTurn(post, numbered("u", 29)...)
		r.status.Store(200)

		Eventually(t, "the last event", func() bool { return slices.ContainsFunc(r.accepted(), func(e Event) bool { return e.Count == 30 }) })
		lost, count, told := 30, 0, false
		for _, e := range withoutRepeats(r.accepted()) {
			if e.Change == "counts.reload" {
				told = e.Reason == "loss"
				continue
			}
			if skipped := e.Count != count+1; skipped != told {
				t.Errorf("the like after number %d is number %d, and a counts.reload came between them: %t", count, e.Count, told)
			}
			lost, count, told = lost-1, e.Count, false
		}
		if lost == 0 {
			t.Fatal("every event was delivered, though only five are kept")
		}
		Eventually(t, fmt.Sprint(lost, " lost events in the metric"), func() bool { return s.Metric("socialsvc_webhook_lost_events_total") == float64(lost) })
		mentions(t, s.Stderr(), "aged out")
	})
}

func TestOneInstanceDeliversAtATime(t *testing.T) {
	onEach(t, []store{oneRedis, cluster}, func(t *testing.T, kind store) {
		r := newReceiver(t, 200)
		first := kind.start(t, r.flags()...)
		first.likeInTurn(post, "ann")
		r.awaitFeed(t, first)
		second := first.anotherInstance(t)
		for i, user := range numbered("u", 20) {
			[]site{first, second}[i%2].likeInTurn(post, user)
		}
		r.awaitFeed(t, second)
		same(t, "events delivered, repeats included", len(r.accepted()), 21)

		first.Stop()
		second.likeInTurn(post, "cy")
		r.awaitFeed(t, second)
	})
}
