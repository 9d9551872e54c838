package behaviour

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// onlooker watches the same entities on a stream and, unless it is the backend, on a socket.
type onlooker struct {
	t       *testing.T
	sources []func() State
	shown   []map[Entity]State
}

func look(t *testing.T, caller Client, onSocket bool, entities ...Entity) *onlooker {
	o := &onlooker{t, []func() State{caller.Watch(entities...).Counts}, []map[Entity]State{{}, {}}}
	if onSocket {
		socket := caller.Socket()
		socket.Watch(entities...)
		o.sources = append(o.sources, func() State {
			message, err := socket.Next()
			must(t, err)
			return message.State
		})
	}
	return o
}

// patient keeps a socket that is not being read, and so answers no ping, through a test's slow steps.
const patient = "--http-timeout=10m"

// isHidden is what an onlooker sees in place of a count of likes.
const isHidden = -1

// sees reads until each entity shows so many likes, or isHidden. No other count may come.
func (o *onlooker) sees(likes int, entities ...Entity) {
	o.t.Helper()
	for i, next := range o.sources {
		for _, e := range entities {
			want := State{Entity: e, LikeCount: max(likes, 0), IsHidden: likes == isHidden}
			for !reflect.DeepEqual(o.shown[i][e], want) {
				got := next()
				if got.ID != "" && got.LikeCount != want.LikeCount {
					o.t.Fatalf("waiting for %+v, got %+v", want, got)
				}
				o.shown[i][got.Entity] = State{Entity: got.Entity, LikeCount: got.LikeCount, IsHidden: got.IsHidden}
			}
		}
	}
}

func TestLiveCountsFollowEachChangeOfAccess(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		owned := posts(numbered("p", 4)) // On a cluster, most are far from their owner.
		each := func(do func(e Entity)) {
			for _, e := range owned {
				do(e)
			}
		}
		each(func(e Entity) {
			s.backend.SetOwner(e, "bob").OK()
			s.likeInTurn(e, "u1")
		})
		s.User("ann").Follow(bob).OK()
		visitor, ann, cy := look(t, s.visitor, true, owned...), look(t, s.User("ann"), true, owned...), look(t, s.User("cy"), true, owned...)
		owner, backend := look(t, s.User("bob"), true, owned...), look(t, s.backend, false, owned...)
		see := func(likes int, onlookers ...*onlooker) {
			t.Helper()
			for _, o := range onlookers {
				o.sees(likes, owned...)
			}
		}
		see(1, visitor, ann, cy, owner, backend)

		s.backend.SetPrivate("bob", true).OK()
		see(isHidden, visitor, cy)
		each(func(e Entity) { s.likeInTurn(e, "bob") })
		see(2, ann, owner, backend)

		s.User("cy").Follow(bob).OK()
		s.User("bob").Accept("cy").OK()
		see(2, cy)
		s.User("bob").RemoveFollower("ann").OK()
		see(isHidden, ann)
		each(func(e Entity) { s.User("u1").Unlike(e).OK() })
		see(1, cy, owner, backend)

		s.backend.SetPrivate("bob", false).OK()
		see(1, visitor, ann)
		each(func(e Entity) { s.backend.SetAudience(e, "followers").OK() })
		see(isHidden, visitor, ann)
		s.User("bob").Block("cy").OK()
		see(isHidden, cy)

		each(func(e Entity) { s.backend.SetOwner(e, "di").OK() })
		see(isHidden, owner)
		s.User("ann").Follow(User("di")).OK()
		see(1, ann)
		s.erase(User("di"))
		see(isHidden, ann)
		each(func(e Entity) { s.backend.SetAudience(e, "public").OK() })
		see(1, visitor, ann, cy, owner, backend)
	}, patient)
}

func TestADeletedOwnerStopsSeeingItsCounts(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.likeInTurn(post, "u1")
		s.backend.PutEntity(post, `{"ownerId": "bob", "audience": "owner"}`).OK()
		owner := look(t, s.User("bob"), true, post)
		owner.sees(1, post)
		s.erase(bob)
		owner.sees(isHidden, post)
	}, patient)
}

func TestAChangeOfAccessIsNotLostAmongMany(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		users := numbered("u", 100)
		var owned []Entity
		for _, user := range users {
			owned = append(owned, Post(user))
			s.backend.SetOwner(Post(user), user).OK()
		}
		s.backend.SetPrivate("another", true).OK()
		visitor := look(t, s.visitor, true, owned...)
		visitor.sees(0, owned...)
		Together(len(users), func(i int) Profile { return s.backend.SetPrivate(users[i], true).OK() })
		visitor.sees(isHidden, owned...)
	}, patient)
}

func TestLostAccessRulesStopLiveCountsUntilTheLossIsAccepted(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.backend.SetPrivate("another", true).OK()
		s.backend.SetOwner(post, "bob").OK()
		s.likeInTurn(post, "u1")
		visitor, backend := look(t, s.visitor, true, post), look(t, s.backend, false, post)
		visitor.sees(1, post)
		backend.sees(1, post)

		s.backend.PutUser("bob", `{}`).OK()
		for _, key := range s.keys(t, "socialsvc:entities") {
			if s.redis.HExists(t.Context(), key, "3:bob").Val() {
				must(t, s.redis.Del(t.Context(), key).Err())
			}
		}
		s.visitor.Likes(post).Refused(503, "unavailable")
		for i, user := range []string{"u2", "u3"} {
			s.load(t, "kind,userId,entityType,entityId\nlike,"+user+",post,"+post.ID+"\n")
			backend.sees(2+i, post)
		}
		same(t, "the status of check --accept-loss", s.Run("", "check", "--accept-loss").Status, 0)
		visitor.sees(3, post) // It was sent neither 2 nor isHidden.
	}, patient)
}

func TestAStreamWhoseTokenExpiresIsAVisitorsOrEnds(t *testing.T) {
	t.Parallel()
	for _, required := range []bool{false, true} {
		t.Run(fmt.Sprint("require-auth=", required), func(t *testing.T) {
			onEveryStore(t, func(t *testing.T, s site) {
				s.likeInTurn(post, "u1")
				s.backend.PutEntity(post, `{"ownerId": "ann", "audience": "owner"}`).OK()
				stream := s.visitor.With("Authorization", tokenFor(t, "ann", 5*time.Second)).Watch(post)
				same(t, "the first counts", unversioned(stream.Counts())[0], State{Entity: post, LikeCount: 1})
				if !required {
					same(t, "the next counts", unversioned(stream.Counts())[0], State{Entity: post, IsHidden: true})
				} else if frame, err := stream.Next(); !errors.Is(err, io.EOF) {
					t.Errorf("got %+v, %v; want the end of the stream", frame, err)
				}
			}, fmt.Sprint("--require-auth=", required))
		})
	}
}

func TestReactionsAndDislikesAreLive(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, stream := s.User("ann"), s.visitor.Watch(post)
		for _, reaction := range []string{"love", "wow"} {
			ann.React(post, reaction).OK()
			awaitCounts(t, stream, State{Entity: post, LikeCount: 1, Reactions: map[string]int{reaction: 1}})
		}
		ann.Dislike(post).OK()
		awaitCounts(t, stream, State{Entity: post, DislikeCount: 1})
	}, "--dislikes", "post")
}
