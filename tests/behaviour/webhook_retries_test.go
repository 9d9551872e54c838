package behaviour

import (
	"crypto/sha1"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// awaitAttempt waits for one more attempt than has been seen so far.
func (r *receiver) awaitAttempt(t T) {
	t.Helper()
	before := len(r.seen())
	Eventually(t, "another attempt", func() bool { return len(r.seen()) > before })
}

// likeMany likes up to 100 entities in one call.
func (s site) likeMany(user string, entities []Entity) {
	var changes []Change
	for _, e := range entities {
		changes = append(changes, Change{Kind: "like", Entity: e, On: true})
	}
	s.User(user).Changes(changes...).OK()
}

func TestARetriedWebhookKeepsItsIDAndBody(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r, s := newReceiver(t, 500), kind.start(t)
		s.likeMany("ann", posts(numbered("p", 20)))
		s.Options.Flags = r.flags()
		s.Restart()
		Eventually(t, "a first attempt", func() bool { return len(r.seen()) > 0 })
		s.likeMany("cy", posts(numbered("p", 30)))
		r.awaitAttempt(t)

		if kind.name == embedded.name {
			s.Restart()
		} else {
			first := s
			s = first.anotherInstance(t)
			first.Kill()
		}
		r.awaitAttempt(t)
		r.status.Store(200)
		r.awaitFeed(t, s)

		attempts := r.seen()
		accepted := slices.IndexFunc(attempts, func(a attempt) bool { return a.accepted })
		same(t, "events in the first attempt", len(attempts[0].events), 20)
		for _, a := range attempts[1 : accepted+1] {
			same(t, "the id and body of a retry", a.id+a.body, attempts[0].id+attempts[0].body)
		}
		same(t, "the next batch has the same id", attempts[accepted+1].id == attempts[0].id, false)
	})
}

func TestWebhooksStayUnder100KBAndHalveOnA413(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r, s := newReceiver(t, 200), kind.start(t)
		r.maxBody.Store(30_000)
		s.likeMany(strings.Repeat("<", 255), posts(numbered(strings.Repeat("&", 251), 100))) // JSON writes each in six bytes.
		s.Options.Flags = r.flags()
		s.Restart()
		r.awaitFeed(t, s)

		attempts := r.seen()
		if size := len(attempts[0].body); size < 90_000 || size >= 100_000 {
			t.Errorf("the first body has %d bytes, want just under 100,000", size)
		}
		for i := range 2 {
			same(t, "events after a 413", len(attempts[i+1].events), len(attempts[i].events)/2)
		}
		same(t, "refused attempts", s.Metric("socialsvc_webhook_failures_total"), 2)
		same(t, "events delivered, repeats included", len(r.accepted()), 100)
	})
}

func TestWebhooksHonourRetryAfter(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newReceiver(t, http.StatusTooManyRequests)
		r.retryAfter.Store(3)
		s := kind.start(t, r.flags()...)
		s.likeInTurn(post, "ann")
		Eventually(t, "a first attempt", func() bool { return len(r.seen()) > 0 })
		r.status.Store(200)
		r.awaitFeed(t, s)
		if attempts := r.seen(); attempts[1].at.Sub(attempts[0].at) < 3*time.Second {
			t.Errorf("the retry came after %v", attempts[1].at.Sub(attempts[0].at))
		}
	})
}

// When Redis's clock steps, every time that it stored before seems to have moved the other way.
func TestWebhooksGoOnWhenRedisClockSteps(t *testing.T) {
	t.Parallel()
	for _, step := range []time.Duration{-time.Hour, time.Hour} {
		t.Run(step.String(), func(t *testing.T) {
			onEach(t, []store{oneRedis, cluster}, func(t *testing.T, kind store) {
				r := newReceiver(t, 200)
				first := kind.start(t, r.flags()...)
				first.likeInTurn(post, "ann")
				r.awaitFeed(t, first)
				leases, field := "", fmt.Sprintf("%x", sha1.Sum([]byte("webhook")))
				for _, key := range first.keys(t, "socialsvc:leases") {
					if first.redis.HExists(t.Context(), key, field).Val() {
						leases = key
					}
				}
				stepClock := func() {
					seeming := strconv.FormatInt(time.Now().Add(-step).UnixMicro(), 10)
					holder, _, found := strings.Cut(first.redis.HGet(t.Context(), leases, field).Val(), " ")
					same(t, "a stored lease", found, true)
					must(t, first.redis.HSet(t.Context(), leases, field, holder+" "+seeming).Err())
					if step < 0 { // A partition's clock is its last stamp, so only one in the future shows.
						for _, key := range first.keys(t, "socialsvc:partition") {
							must(t, first.redis.HSet(t.Context(), key, "clock", seeming).Err())
						}
					}
				}

				stepClock()
				first.likeInTurn(post, "cy")
				r.awaitFeed(t, first)

				first.Kill() // It leaves its lease behind.
				stepClock()
				second := first.anotherInstance(t)
				second.likeInTurn(post, "di")
				r.awaitFeed(t, second)
				same(t, "events delivered", len(withoutRepeats(r.accepted())), 3)
			})
		})
	}
}

func TestTheWebhookSenderLogsWhatItCannotRead(t *testing.T) {
	onEach(t, []store{oneRedis, cluster}, func(t *testing.T, kind store) {
		r := newReceiver(t, 503)
		s := kind.start(t, r.flags()...)
		s.likeInTurn(post, "ann")
		log := s.key(t, "socialsvc:log")
		must(t, s.redis.Set(t.Context(), log, "not a stream", 0).Err())
		Eventually(t, "the failure and its key in the log", func() bool {
			_, rest, _ := strings.Cut(s.Stderr(), "cannot read the events for the webhook")
			line, _, _ := strings.Cut(rest, "\n")
			return strings.Contains(line, "WRONGTYPE") && strings.Contains(line, log)
		})
	})
}
