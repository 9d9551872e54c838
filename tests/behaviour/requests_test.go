package behaviour

import (
	"net/url"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// reasoned describes events as described does, but in their order and with their reasons.
func reasoned(events []Event) []string {
	var changes []string
	for _, event := range events {
		changes = append(changes, strings.TrimSpace(described([]Event{event})[0]+" "+event.Reason))
	}
	return changes
}

// reasonsAfter describes the events after a cursor, with their reasons. Only one entity's have an order.
func (s site) reasonsAfter(cursor string) []string {
	events, _ := s.backend.EventsAfter(cursor)
	return reasoned(events)
}

// ask makes a user private, and has the others ask to follow it in turn.
func (s site) ask(user string, askers ...string) {
	s.backend.SetPrivate(user, true).OK()
	for _, asker := range askers {
		s.User(asker).Follow(User(user)).OK()
	}
}

// awaitAcceptance waits until a user that went public has no request left.
func (s site) awaitAcceptance(t T, user string) {
	t.Helper()
	Eventually(t, "the requests to be accepted", func() bool { return s.User(user).For(t).Me().OK().RequestCount == 0 })
}

func TestARequestIsMadeWithdrawnRejectedAndAccepted(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, owner := s.User("ann"), s.User("bob")
		s.ask("bob")
		start := s.latest()
		sameState(t, "asking", ann.Follow(bob), State{Entity: bob, HasRequested: true, Changed: true})
		sameState(t, "asking again", ann.Follow(bob), State{Entity: bob, HasRequested: true})
		sameProfile(t, "bob, to ann", ann.Profile("bob"), Profile{UserID: "bob", IsPrivate: true, HasRequested: true})
		sameProfile(t, "ann, to bob", owner.Profile("ann"), Profile{UserID: "ann", RequestedYou: true})
		sameProfile(t, "bob's own", owner.Me(), Profile{UserID: "bob", IsPrivate: true, RequestCount: 1})
		sameList(t, owner, Requests, "ann")
		sameList(t, ann, Following("ann", "user"))
		sent := ann.Walk(SentRequests)
		same(t, "the sent row", sent, []Row{{UserID: "bob", IsPrivate: true, HasRequested: true, CreatedAt: owner.Walk(Requests)[0].CreatedAt}})
		sameFields(t, "a request's event", firstItem(s.backend.Do("GET", "/v1/events?after="+start, nil)), "id type userId entityType entityId ownerId version createdAt")

		sameState(t, "withdrawing", ann.Unfollow(bob), State{Entity: bob, Changed: true})
		owner.Accept("ann").Refused(404, "not_found")
		ann.Follow(bob).OK()
		sameState(t, "rejecting", owner.RemoveFollower("ann"), State{Changed: true})
		sameList(t, ann, SentRequests)

		asked := ann.Follow(bob).OK()
		accepted := owner.Accept("ann").OK()
		same(t, "accepting", unversioned(accepted), []State{{FollowerCount: 1, Changed: true}})
		sameState(t, "accepting again", owner.Accept("ann"), State{FollowerCount: 1})
		sameState(t, "following again", ann.Follow(bob), State{Entity: bob, HasFollowed: true, FollowerCount: 1})
		same(t, "the follow is dated at its acceptance", timeOf(t, ann.Walk(Followers(bob))[0].CreatedAt).After(time.UnixMicro(asked.Version)), true)
		sameList(t, ann, Following("ann", "user"), "bob")
		sameList(t, ann, SentRequests)
		sameList(t, owner, Requests)
		owner.RemoveFollower("ann").OK()

		same(t, "events", s.reasonsAfter(""), []string{
			"request.created ann user:bob", "request.deleted ann user:bob",
			"request.created ann user:bob", "request.deleted ann user:bob removed",
			"request.created ann user:bob", "request.deleted ann user:bob accepted", "follow.created ann user:bob accepted",
			"follow.deleted ann user:bob removed",
		})
		s.RequireClean()
	})
}

func TestRequestsArePagedAndCountTowardsTheLimit(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, owner, askers := s.User("ann"), s.User("bob"), numbered("u", 5)
		s.ask("bob", askers...)
		sameList(t, owner, Requests+"?limit=2", reversed(askers)...)
		sameList(t, owner, Requests+"?limit=2&order=oldest", askers...)
		owner.Page(SentRequests+"&cursor="+url.QueryEscape(owner.Page(Requests+"?limit=2").OK().NextCursor)).Refused(400, "invalid_cursor")
		owner.Page(Requests+"?sent=maybe").Refused(400, "invalid_request")

		s.ask("cy")
		ann.Follow(bob).OK()
		ann.Follow(User("open")).OK()
		ann.Follow(User("cy")).Refused(409, "following_limit")
		ann.Follow(User("another")).Refused(409, "following_limit")
		same(t, "a repeat at the limit", ann.Follow(bob).OK().HasRequested, true)
		same(t, "an acceptance at the limit", owner.Accept("ann").OK().Changed, true)
		ann.Unfollow(bob).OK()
		ann.Follow(User("cy")).OK()
	}, "--max-following", "2")
}

func TestBlocksAndDeletionsRemoveRequests(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.ask("bob", "ann", doomed)
		s.ask("ann", "bob")
		s.ask(doomed, "cy")
		s.User("di").Follow(User("ed")).OK()
		cursor := s.latest()
		s.User("bob").Block("ann").OK()
		s.User("ed").Block("di").OK()
		s.User("ann").Follow(bob).Refused(403, "blocked")
		s.User("bob").Follow(User("ann")).Refused(403, "blocked")
		s.erase(User(doomed))
		for _, user := range []string{"ann", "bob", "cy"} {
			sameList(t, s.User(user), Requests)
			sameList(t, s.User(user), SentRequests)
		}
		same(t, "events", sorted(s.reasonsAfter(cursor)), []string{
			"block.created bob user:ann", "block.created ed user:di", "follow.deleted di user:ed block",
			"request.deleted ann user:bob block", "request.deleted bob user:ann block",
			"request.deleted cy user:doomed-one deletion", "request.deleted doomed-one user:bob deletion",
		})
		s.User(doomed).Accept("cy").Refused(410, "account_deleted")
		s.User(doomed).Page(Requests).Refused(410, "account_deleted")
		s.requireNoTrace(t, doomed)
		s.RequireClean()
	})
}

func TestGoingPublicAcceptsEveryRequest(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.User("old").Follow(bob).OK()
		s.ask("bob", "ann", "cy")
		sameList(t, s.User("old"), Followers(bob), "old")
		s.backend.Suspend("bob", farFuture).OK()
		s.backend.Suspend("cy", farFuture).OK()
		cursor := s.latest()

		s.backend.SetPrivate("bob", false).OK()
		s.awaitAcceptance(t, "bob")
		same(t, "followers", sorted(IDs(s.visitor.Walk(Followers(bob)))), []string{"ann", "cy", "old"})
		same(t, "events", sorted(s.reasonsAfter(cursor)), []string{
			"follow.created ann user:bob accepted", "follow.created cy user:bob accepted",
			"request.deleted ann user:bob accepted", "request.deleted cy user:bob accepted",
		})
		s.RequireClean()
	})
}

// requestLines are the lines of an import in which each user asks to follow another.
func requestLines(user string, askers []string) string {
	var lines strings.Builder
	for _, asker := range askers {
		lines.WriteString(`{"kind":"request","userId":"` + asker + `","entityType":"user","entityId":"` + user + `"}` + "\n")
	}
	return lines.String()
}

func TestGoingPrivateAgainStopsTheAcceptances(t *testing.T) {
	const waiting = 1500
	onEveryStore(t, func(t *testing.T, s site) {
		s.ask("bob")
		s.ask("cy", "ann")
		s.load(t, requestLines("bob", numbered("u", waiting)))
		s.backend.SetPrivate("bob", false).OK()
		accepted := s.backend.SetPrivate("bob", true).OK().FollowerCount

		s.backend.SetPrivate("cy", false).OK() // Once this later work is done, bob's has had its turn.
		s.awaitAcceptance(t, "cy")
		s.RequireClean()
		me := s.User("bob").Me().OK()
		same(t, "followers and requests", []int{me.FollowerCount, me.RequestCount}, []int{accepted, waiting - accepted})

		s.backend.SetPrivate("bob", false).OK()
		s.awaitAcceptance(t, "bob")
		same(t, "followers in the end", s.visitor.Follows(bob).OK().FollowerCount, waiting)
	})
}
