package behaviour

import (
	"fmt"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

func TestCloseFriendsSeeWhatIsForThem(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, everyone := s.User("ann"), []string{"", "ann", "bob", "cy"}
		s.likeInTurn(post, "u1")
		s.backend.PutEntity(post, `{"ownerId": "ann", "audience": "close_friends"}`).OK()
		s.User("cy").Follow(User("ann")).OK()
		s.User("cy").AddCloseFriend("ann").OK()
		cursor := s.latest()

		same(t, "adding", ann.AddCloseFriend("bob").OK(), CloseFriend{UserID: "bob", IsCloseFriend: true, Changed: true})
		same(t, "a repeat", ann.AddCloseFriend("bob").OK(), CloseFriend{UserID: "bob", IsCloseFriend: true})
		s.sees(t, "with bob on the list", post, everyone, "ann", "bob")
		same(t, "the row and the profile", []bool{ann.Walk(CloseFriends)[0].IsCloseFriend, ann.Profile("bob").OK().IsCloseFriend}, []bool{true, true})
		same(t, "what bob is told", s.User("bob").Profile("ann").OK().IsCloseFriend, false)

		same(t, "removing", ann.RemoveCloseFriend("bob").OK(), CloseFriend{UserID: "bob", Changed: true})
		same(t, "a repeat", ann.RemoveCloseFriend("bob").OK(), CloseFriend{UserID: "bob"})
		s.sees(t, "with bob off the list", post, everyone, "ann")
		ann.AddCloseFriend("ann").Refused(422, "self_close_friend")
		events := strings.Join(s.changesAfter(cursor), "\n")
		same(t, "events", []int{strings.Count(events, "close_friend.created ann user:bob"), strings.Count(events, "close_friend.deleted ann user:bob")}, []int{1, 1})
		same(t, "bob's inbox", s.User("bob").Notifications("").OK().Items, nil)
	})
}

func TestAListOfCloseFriendsHasALimit(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		var file strings.Builder
		for _, id := range numbered("friend", 999) {
			file.WriteString(`{"kind":"close_friend","userId":"ann","entityId":"` + id + `"}` + "\n")
		}
		s.load(t, file.String())
		ann := s.User("ann")
		ann.AddCloseFriend("bob").OK()
		for _, id := range numbered("late", 20) { // On a cluster, these are in ann's partition and out of it.
			ann.AddCloseFriend(id).Refused(422, "close_friends_limit")
		}
		same(t, "a repeat at the limit", ann.AddCloseFriend("bob").OK().Changed, false)
		ann.RemoveCloseFriend("bob").OK()
		ann.AddCloseFriend("cy").OK()
		same(t, "a purge", s.backend.RemoveEdges("ann", "kind=close_friend").OK(), Removal{Removed: 1000})
		sameList(t, ann, CloseFriends)
	})
}

func TestNoRaceLeavesACloseFriendBesideABlock(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		for round := range 6 {
			one, other := fmt.Sprint("one", round), fmt.Sprint("other", round)
			readd := func(user, friend string) func(int) {
				return func(int) {
					s.User(user).RemoveCloseFriend(friend).OK()
					okOr(t, s.User(user).AddCloseFriend(friend), "blocked")
				}
			}
			stop := repeatUntilStopped(t, 100, readd(one, other), readd(other, one))
			s.User(one).Block(other).OK()
			sameList(t, s.User(one), CloseFriends)
			sameList(t, s.User(other), CloseFriends)
			stop()
		}
		s.RequireClean()
	})
}

func TestARemovedFollowerIsNoLongerACloseFriend(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.User("bob").Follow(User("ann")).OK()
		s.backend.SetPrivate("ann", true).OK()
		s.User("cy").Follow(User("ann")).OK()
		s.backend.PutEntity(post, map[string]any{"ownerId": "ann", "audience": "close_friends"}).OK()
		for _, friend := range []string{"bob", "cy", "di"} {
			ann.AddCloseFriend(friend).OK()
		}
		same(t, "the post is hidden at first", s.User("bob").Likes(post).OK().IsHidden, false)
		cursor := s.latest()

		same(t, "removing a follower changed something", ann.RemoveFollower("bob").OK().Changed, true)
		same(t, "the post is hidden", s.User("bob").Likes(post).OK().IsHidden, true)
		same(t, "rejecting a request changed something", ann.RemoveFollower("cy").OK().Changed, true)
		same(t, "removing a stranger changed something", ann.RemoveFollower("di").OK().Changed, false)
		sameList(t, ann, "/v1/me/close-friends", "di", "cy")
		same(t, "events", s.changesAfter(cursor), []string{
			"close_friend.deleted ann user:bob", "follow.deleted bob user:ann", "request.deleted cy user:ann",
		})
		s.RequireClean()
	})
}

// A key of another type makes one of the two removals fail. On a cluster, a mirror would not.
func TestARetryFinishesTheRemovalOfAFollowerWhoIsACloseFriend(t *testing.T) {
	onEach(t, []store{oneRedis}, func(t *testing.T, kind store) {
		s := kind.start(t)
		ann := s.User("ann")
		for name, friendsLeft := range map[string][]string{"close_friend:fans:3:bob": {"bob"}, "follow:target:bob:3": nil} {
			s.User("bob").Follow(User("ann")).OK()
			ann.AddCloseFriend("bob").OK()
			key := s.key(t, name)
			members := s.redis.ZRangeWithScores(t.Context(), key, 0, -1).Val()
			s.do(t, "DEL", key)
			s.do(t, "HSET", key, "field", "value")
			same(t, "the removal failed", ann.RemoveFollower("bob").Status >= 500, true)
			s.do(t, "DEL", key)
			must(t, s.redis.ZAdd(t.Context(), key, members...).Err())
			sameList(t, ann, Followers(User("ann")), "bob")
			sameList(t, ann, CloseFriends, friendsLeft...)

			same(t, "the retry changed something", ann.RemoveFollower("bob").OK().Changed, true)
			sameList(t, ann, Followers(User("ann")))
			sameList(t, ann, CloseFriends)
		}
		s.RequireClean()
	})
}
