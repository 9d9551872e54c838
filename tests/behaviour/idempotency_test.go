package behaviour

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

func TestAnIdempotencyKeyReplaysTheFirstReply(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		keyed := ann.With("Idempotency-Key", strings.Repeat("k", 128))
		for _, c := range []struct {
			name        string
			write, undo func(Entity) Reply[State]
		}{
			{"toggle", keyed.Toggle, ann.Unlike},
			{"like", keyed.Like, ann.Unlike},
			{"unlike with nothing to undo", keyed.Unlike, ann.Like},
			{"follow", keyed.Follow, ann.Unfollow},
			{"unfollow with nothing to undo", keyed.Unfollow, ann.Follow},
		} {
			first := c.write(post).OK()
			same(t, "undoing the "+c.name, c.undo(post).OK().Changed, true)
			cursor := s.latest()
			same(t, "the replayed "+c.name, c.write(post).OK(), first)
			same(t, "events of the replayed "+c.name, s.changesAfter(cursor), nil)
		}
		same(t, "the state at the end", unversioned(ann.State(post).OK().Items...), []State{
			{Entity: post, LikeCount: 1, FollowerCount: 1, HasLiked: true, HasFollowed: true},
		})
	})
}

func TestAnIdempotencyKeyBelongsToOneUserAndPath(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		keyed := func(user, key string) Client { return s.User(user).With("Idempotency-Key", key) }
		first := keyed("ann", "k").Toggle(post).OK()
		same(t, "another user", keyed("cy", "k").Toggle(post).OK().LikeCount, 2)
		same(t, "another path", keyed("ann", "k").Toggle(Post("7")).OK().LikeCount, 1)
		same(t, "another key", keyed("ann", "K").Toggle(post).OK().HasLiked, false)
		same(t, "the same user through the backend", s.ActAs("ann").With("Idempotency-Key", "k").Toggle(post).OK(), first)

		s.User("bob").Block("ann").OK()
		keyed("ann", "k").Follow(bob).Refused(403, "blocked")
		s.User("bob").Unblock("ann").OK()
		followed := keyed("ann", "k").Follow(bob).OK()
		same(t, "a refusal is not kept", followed.Changed, true)
		s.User("bob").Block("ann").OK()
		same(t, "a replay that would now be refused", keyed("ann", "k").Follow(bob).OK(), followed)
		sameList(t, s.visitor, Followers(bob))

		replies := Together(20, func(int) State { return keyed("di", "k").Toggle(Post("raced")).OK() })
		same(t, "parallel replays", unversioned(slices.CompactFunc(replies, func(a, b State) bool { return reflect.DeepEqual(a, b) })...), []State{
			{Entity: Post("raced"), HasLiked: true, LikeCount: 1, Changed: true},
		})
	})
}

func TestAnIdempotencyKeyLastsAnHour(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		keyed := s.User("ann").With("Idempotency-Key", "k")
		first := keyed.Toggle(post).OK()
		expiries := s.key(t, "socialsvc:expiries")
		age := func(by time.Duration) { s.do(t, "ZINCRBY", expiries, -by.Microseconds(), s.contents(t, expiries)[0]) }

		age(55 * time.Minute)
		same(t, "after 55 minutes", keyed.Toggle(post).OK(), first)
		age(5 * time.Minute)
		sameState(t, "after an hour", keyed.Toggle(post), State{Entity: post, Changed: true})
	})
}
