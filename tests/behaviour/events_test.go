package behaviour

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"sync"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

func TestEachChangeHasOneEvent(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, cy := s.User("ann"), s.User("cy")
		cursor, ids := s.latest(), map[string]bool{}
		next := func(want Event) Event {
			t.Helper()
			var events []Event
			if events, cursor = s.backend.EventsAfter(cursor); len(events) != 1 {
				t.Fatalf("got the events %+v, want one like %+v", events, want)
			}
			got := events[0]
			same(t, "a repeated id", ids[got.EventID], false)
			ids[got.EventID] = true
			want.EventID, want.CreatedAt, want.Version = got.EventID, got.CreatedAt, cmp.Or(want.Version, got.Version)
			same(t, "event", got, want)
			return got
		}

		liked := next(Event{Change: "like.created", UserID: "ann", Entity: post, Count: 1, Version: ann.Like(post).OK().Version})
		same(t, "the event's time", liked.CreatedAt, s.visitor.Walk(Likers(post))[0].CreatedAt)
		ann.Like(post).OK()
		cy.Unlike(post).OK()
		s.backend.SetOwner(post, "di").OK()
		s.backend.PutUser("di", `{"name": "Di"}`).OK()
		next(Event{Change: "like.created", UserID: "cy", Entity: post, OwnerID: "di", Count: 2, Version: cy.Toggle(post).OK().Version})
		next(Event{Change: "like.deleted", UserID: "ann", Entity: post, OwnerID: "di", Count: 1, Version: ann.Unlike(post).OK().Version})
		next(Event{Change: "follow.created", UserID: "ann", Entity: post, OwnerID: "di", Count: 1, Version: ann.Follow(post).OK().Version})
		next(Event{Change: "follow.created", UserID: "ann", Entity: bob, OwnerID: "bob", Count: 1, Version: ann.Follow(bob).OK().Version})
		next(Event{Change: "follow.deleted", UserID: "ann", Entity: bob, OwnerID: "bob", Version: ann.Unfollow(bob).OK().Version})
		ann.Block("bob").OK()
		ann.Block("bob").OK()
		next(Event{Change: "block.created", UserID: "ann", Entity: bob, OwnerID: "bob"})
		ann.Unblock("bob").OK()
		next(Event{Change: "block.deleted", UserID: "ann", Entity: bob, OwnerID: "bob"})
		same(t, "events from the start", len(s.changesAfter("")), len(ids))
	})
}

func TestTheFeedResumesFromAnyCursor(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		empty := s.backend.Events("").OK()
		same(t, "an empty feed", empty.Items, []Event{})
		var want []string
		for i := range 105 {
			user, e := fmt.Sprint("u", i), Post(strconv.Itoa(i%10))
			s.likeInTurn(e, user)
			want = append(want, user)
		}
		same(t, "events by default", len(s.backend.Events("").OK().Items), 100)
		same(t, "events after latest", s.changesAfter(s.latest()), nil)

		var got []string
		counts := map[Entity]int{}
		for cursor := empty.NextCursor; len(got) < len(want); {
			query := "limit=15&after=" + url.QueryEscape(cursor)
			page := s.backend.Events(query).OK()
			if len(page.Items) != 15 {
				t.Fatalf("after %d events a page has %d, want 15", len(got), len(page.Items))
			}
			same(t, "the same page again", s.backend.Events(query).OK().Items, page.Items)
			for _, event := range page.Items {
				counts[event.Entity]++
				same(t, "the count in order", event.Count, counts[event.Entity])
				got = append(got, event.UserID)
			}
			cursor = page.NextCursor
		}
		same(t, "oldest first", got, want)
	})
}

func TestTheFeedKeepsUpWithParallelWrites(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		const writers, each = 5, 20
		cursor := s.latest()
		var writing sync.WaitGroup
		defer writing.Wait()
		for _, user := range numbered("u", writers) {
			writing.Go(func() {
				for _, e := range posts(numbered("p", each)) {
					s.likeInTurn(e, user)
				}
			})
		}
		counts, seen := map[Entity]int{}, 0
		Eventually(t, "every event", func() bool {
			page := s.backend.Events("limit=7&wait=1&after=" + url.QueryEscape(cursor)).OK()
			for _, event := range page.Items {
				counts[event.Entity]++
				same(t, "the count in order", event.Count, counts[event.Entity])
			}
			cursor, seen = page.NextCursor, seen+len(page.Items)
			return seen >= writers*each
		})
		same(t, "further events", s.changesAfter(cursor), nil)
	})
}

func TestLongPolling(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		after := "&after=" + url.QueryEscape(s.latest())
		woken := make(chan Reply[Page[Event]], 1)
		go func() { woken <- s.backend.Events("wait=30" + after) }()

		started := time.Now()
		quiet := s.backend.Events("wait=2" + after).OK() // longer than --http-timeout
		if waited := time.Since(started); waited < 2*time.Second || len(quiet.Items) > 0 || len(woken) > 0 {
			t.Errorf("with nothing to tell, a poll answered after %v with %v", waited, quiet.Items)
		}

		s.likeInTurn(post, "ann")
		same(t, "events that woke the poll", len((<-woken).OK().Items), 1)
		same(t, "events after the quiet poll", len(s.backend.Events("wait=30&after="+url.QueryEscape(quiet.NextCursor)).OK().Items), 1)
		if waited := time.Since(started); waited > 29*time.Second {
			t.Errorf("a poll with something to tell waited out its time: %v", waited)
		}
	}, "--http-timeout", "1500ms")
}

func TestAConsumerBehindRetentionIsTold(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		users := numbered("u", 20)
		cursors := []string{s.latest()}
		for _, user := range users {
			s.likeInTurn(post, user)
			cursors = append(cursors, s.latest())
		}
		Eventually(t, "the log to be trimmed", func() bool { return s.backend.Events("after="+url.QueryEscape(cursors[14])).Status == 410 })
		for i, cursor := range cursors {
			reply := s.backend.Events("after=" + url.QueryEscape(cursor))
			if behind := len(users) - i; behind > 5 {
				reply.Refused(410, "cursor_expired")
			} else {
				same(t, "events within retention", len(reply.OK().Items), behind)
			}
		}
		kept, _ := s.backend.EventsAfter("")
		if len(kept) < 5 || len(kept) > 6 || kept[len(kept)-1].Count != len(users) {
			t.Errorf("with no cursor the feed has %+v, want the last five or so", kept)
		}
	}, "--event-retention", "5")
}
