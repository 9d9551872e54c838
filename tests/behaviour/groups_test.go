package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// chessClub is Ann's group, once foundClub has made it.
var chessClub = Entity{Type: "group", ID: "7"}

const clubTypes = "--entity-types=post=1,comment=2,user=3,group=6"

// foundClub registers chessClub, with some members.
func (s site) foundClub(members ...string) {
	s.backend.PutEntity(chessClub, map[string]any{"ownerId": "ann", "audience": "members"}).OK()
	for _, member := range members {
		s.askToJoin(member)
		s.backend.AcceptMember(chessClub, member).OK()
	}
}

func (s site) askToJoin(users ...string) {
	for _, user := range users {
		s.User(user).Follow(chessClub).OK()
	}
}

func TestJoiningAGroup(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, cy := s.User("ann"), s.User("cy")
		s.foundClub()
		s.backend.PublishUnder(post, chessClub, "ann").OK()
		cursor := s.latest()

		waiting := State{Entity: chessClub, HasRequested: true, IsHidden: true}
		sameState(t, "asking", cy.Follow(chessClub), State{Entity: chessClub, HasRequested: true, IsHidden: true, Changed: true})
		sameState(t, "asking again", cy.Follow(chessClub), waiting)
		sameState(t, "the follow", cy.Follows(chessClub), waiting)
		same(t, "the state", unversioned(cy.State(chessClub, post).OK().Items...), []State{waiting, {Entity: post, IsHidden: true}})
		cy.Like(post).Refused(403, "private")
		sameList(t, ann, RequestsTo(chessClub), "cy")
		sameList(t, ann, Requests)
		sameState(t, "withdrawing", cy.Unfollow(chessClub), State{Entity: chessClub, IsHidden: true, Changed: true})
		ann.AcceptMember(chessClub, "cy").Refused(404, "not_found")

		s.askToJoin("cy")
		sameState(t, "rejecting", ann.RemoveMember(chessClub, "cy"), State{Changed: true})
		sameState(t, "rejecting again", ann.RemoveMember(chessClub, "cy"), State{})
		s.askToJoin("cy")
		sameState(t, "accepting", ann.AcceptMember(chessClub, "cy"), State{FollowerCount: 1, Changed: true})
		sameState(t, "accepting again", s.backend.AcceptMember(chessClub, "cy"), State{FollowerCount: 1})
		sameState(t, "a member's follow", cy.Follow(chessClub), State{Entity: chessClub, HasFollowed: true, FollowerCount: 1})
		sameState(t, "the owner's", ann.Follow(chessClub), State{Entity: chessClub, HasFollowed: true, FollowerCount: 2, Changed: true})
		sameList(t, cy, Followers(chessClub), "ann", "cy")
		sameState(t, "leaving", cy.Unfollow(chessClub), State{Entity: chessClub, IsHidden: true, Changed: true})
		same(t, "events", s.reasonsAfter(cursor), []string{
			"request.created cy group:7", "request.deleted cy group:7", "request.created cy group:7", "request.deleted cy group:7 removed",
			"request.created cy group:7", "request.deleted cy group:7 accepted", "follow.created cy group:7 accepted",
			"follow.created ann group:7", "follow.deleted cy group:7",
		})

		s.foundClub("cy")
		cy.Like(post).OK()
		ann.AddCloseFriend("cy").OK()
		sameState(t, "removing", ann.RemoveMember(chessClub, "cy"), State{FollowerCount: 1, Changed: true})
		cy.Page(Likers(post)).Refused(403, "private")
		sameList(t, ann, CloseFriends, "cy")
		s.RequireClean()
	}, clubTypes)
}

func TestWhoMayAnswerForAGroup(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, member, asker := s.User("ann"), s.User("bob"), s.User("cy")
		s.foundClub("bob")
		s.askToJoin("cy", "di", "ed")
		for _, user := range []string{"bob", "cy", "nobody"} {
			for _, other := range []Client{member, asker} {
				other.AcceptMember(chessClub, user).Refused(403, "forbidden")
				other.RemoveMember(chessClub, user).Refused(403, "forbidden")
			}
		}
		s.visitor.AcceptMember(chessClub, "cy").Refused(401, "token_missing")
		s.visitor.Page(RequestsTo(chessClub)).Refused(401, "token_missing")
		s.visitor.Page(Followers(chessClub)).Refused(401, "token_missing")
		member.Page(RequestsTo(chessClub)).Refused(403, "forbidden")
		asker.Page(RequestsTo(chessClub)).Refused(403, "private")
		asker.Page(Followers(chessClub)).Refused(403, "private")
		ann.AcceptMember(chessClub, "a\tb").Refused(400, "invalid_id")

		s.backend.Suspend("ann", time.Now().Add(time.Hour)).OK()
		ann.AcceptMember(chessClub, "cy").Refused(403, "account_suspended")
		same(t, "a suspended owner rejects", ann.RemoveMember(chessClub, "cy").OK().Changed, true)
		same(t, "the backend accepts", s.backend.AcceptMember(chessClub, "di").OK().Changed, true)
		s.backend.Unsuspend("ann").OK()

		s.erase(User("ed"))
		ann.AcceptMember(chessClub, "ed").Refused(410, "deleted")
		sameList(t, s.backend, RequestsTo(chessClub))

		ann.Block("cy").OK()
		asker.Follow(chessClub).Refused(403, "blocked")
		inner := Entity{Type: "group", ID: "inner"}
		s.backend.PutEntity(inner, map[string]any{"parent": chessClub.Ref(), "audience": "members"}).OK()
		s.User("flo").Follow(inner).Refused(403, "private")
		same(t, "a member asks to join a group within", member.Follow(inner).OK().HasRequested, true)

		// Bookmarks stay private from the owner.
		s.backend.SetOwner(post, "ann").OK()
		member.Follow(post).OK()
		ann.AcceptMember(post, "bob").Refused(404, "not_found")
		ann.RemoveMember(post, "bob").Refused(403, "forbidden")
		ann.Page(Followers(post)).Refused(403, "forbidden")

		// A private user is a group of one kind.
		s.backend.SetPrivate("ann", true).OK()
		member.Follow(User("ann")).OK()
		sameList(t, s.backend, RequestsTo(User("ann")), "bob")
		member.AcceptMember(User("ann"), "bob").Refused(403, "forbidden")
		sameState(t, "the backend accepts for a user", s.backend.AcceptMember(User("ann"), "bob"), State{FollowerCount: 1, Changed: true})

		s.askToJoin("flo")
		s.erase(chessClub)
		ann.AcceptMember(chessClub, "flo").Refused(410, "deleted")
		ann.Page(RequestsTo(chessClub)).Refused(410, "deleted")
		same(t, "the export has a request to the deleted group", strings.Contains(s.export(t), `"flo"`), false)
		s.RequireClean()
	}, clubTypes)
}

func TestAnEntityThatGainsOrLosesItsMembers(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.askToJoin("bob")
		s.foundClub()
		same(t, "an earlier follower", s.backend.Access("bob", chessClub).OK().Items[0].Reason, "member")

		s.askToJoin(numbered("asker", 70)...)
		cursor := s.latest()
		s.backend.SetAudience(chessClub, "").OK()
		s.backend.AcceptMember(chessClub, "asker0068").Refused(404, "not_found")
		same(t, "hasRequested", s.User("asker0068").Follows(chessClub).OK().HasRequested, false)
		sameState(t, "following", s.User("asker0069").Follow(chessClub), State{Entity: chessClub, HasFollowed: true, FollowerCount: 2, Changed: true})
		Eventually(t, "the requests to go", func() bool { return s.backend.Page(RequestsTo(chessClub)).OK().Total == 0 })
		same(t, "dropped requests", strings.Count(fmt.Sprint(s.reasonsAfter(cursor)), "dropped"), 70)

		s.foundClub()
		s.askToJoin(numbered("asker", 69)...)
		s.backend.SetAudience(chessClub, "followers").OK()
		s.foundClub()
		sameList(t, s.backend, RequestsTo(chessClub))
		sameList(t, s.backend, Followers(chessClub), "asker0069", "bob")
		s.RequireClean()
	}, clubTypes)
}

// The requests are planted, as if the job had not reached them yet.
func TestARequestToAFormerGroupGrantsNothing(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.foundClub("bob")
		s.backend.SetAudience(chessClub, "followers").OK()
		for _, user := range []string{"cy", "di"} {
			s.User(user).Like(post).OK()
			s.addEdge(t, "request", user, "6:7")
		}
		s.User("cy").Follow(chessClub).Refused(403, "private")
		s.User("ann").AcceptMember(chessClub, "cy").Refused(404, "not_found")

		s.backend.SetAudience(chessClub, "").OK()
		cursor := s.latest()
		sameState(t, "following", s.User("cy").Follow(chessClub), State{Entity: chessClub, HasFollowed: true, FollowerCount: 2, Changed: true})
		same(t, "events", s.reasonsAfter(cursor), []string{"request.deleted cy group:7 dropped", "follow.created cy group:7"})

		s.requireRepair(t, `the request of group "7" by "di" waits for what is not a group`)
		sameList(t, s.backend, Followers(chessClub), "cy", "bob")
		sameList(t, s.backend, RequestsTo(chessClub))
	}, clubTypes)
}

func TestRequestsToJoinAreModeratedAndMoved(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		s := kind.start(t, clubTypes)
		s.foundClub("bob")
		s.askToJoin("cy", "di", "spammer")
		s.User("ann").Block("di").OK()
		same(t, "the removal", s.backend.RemoveEdges("spammer", "kind=request").OK(), Removal{Removed: 1})
		mentions(t, string(s.User("cy").Export("cy").Body), `"kind":"request"`)

		to := kind.start(t, clubTypes)
		to.load(t, s.export(t))
		to.load(t, "userId,entityId\ned,7\n", "--kind", "request", "--type", "group")
		to.load(t, "userId,entityId\nflo,7\n", "--kind", "request")
		same(t, "who waits", sorted(IDs(to.backend.Walk(RequestsTo(chessClub)))), []string{"cy", "di", "ed"})
		same(t, "hasRequested", to.User("cy").Follows(chessClub).OK().HasRequested, true)
		sameList(t, to.backend, Followers(chessClub), "bob")
		sameList(t, to.backend, Followers(User("7")), "flo")
		to.RequireClean()
	})
}

func TestARequestToJoinCountsAsAFollowOfAUser(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.foundClub()
		other, own := Entity{Type: "group", ID: "other"}, Entity{Type: "group", ID: "own"}
		s.backend.SetAudience(other, "members").OK()
		s.backend.PutEntity(own, map[string]any{"ownerId": "cy", "audience": "members"}).OK()
		cy := s.User("cy")
		cy.Follow(post).OK()
		cy.Follow(chessClub).OK()
		cy.Follow(bob).Refused(429, "rate_limited")
		cy.Follow(other).Refused(429, "rate_limited")
		same(t, "a repeat", cy.Follow(chessClub).OK().HasRequested, true)
		results := cy.Changes(
			Change{Kind: "follow", Entity: Post("43"), On: true}, Change{Kind: "follow", Entity: other, On: true}, Change{Kind: "follow", Entity: own, On: true},
		).OK().Items
		same(t, "a batch", []int{results[0].Status, results[1].Status, results[2].Status}, []int{200, 429, 200})
	}, clubTypes, "--daily-follow-limit", "1")
}

// With one partition, the log orders the likes and the removal.
func TestNoLikeComesAfterItsUsersRemovalFromTheGroup(t *testing.T) {
	onEach(t, []store{embedded, oneRedis}, func(t *testing.T, kind store) {
		s := kind.start(t, clubTypes)
		s.foundClub()
		inClub := posts(numbered("p", 4))
		for _, e := range inClub {
			s.backend.PublishUnder(e, chessClub, "ann").OK()
		}
		for _, user := range numbered("member", 8) {
			s.foundClub(user)
			cursor := s.latest()
			var togglers []func(int)
			for _, e := range inClub {
				togglers = append(togglers, func(int) { okOr(t, s.User(user).Toggle(e), "private") })
			}
			stop := repeatUntilStopped(t, 100, togglers...)
			s.User("ann").RemoveMember(chessClub, user).OK()
			stop()
			before, after, _ := strings.Cut(fmt.Sprint(s.reasonsAfter(cursor)), "follow.deleted "+user+" group:7 removed")
			mentions(t, before, "like.created")
			same(t, "a like after the removal", after == "" || strings.Contains(after, "like.created"), false)
		}
	})
}
