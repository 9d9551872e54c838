package behaviour

import (
	"testing"

	. "socialsvc/internal/servicetest"
)

func TestAccessRefusesWhatIsDeletedOrWasNeverRegistered(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		gone, unknown, unowned := Post("gone"), Post("unknown"), Post("unowned")
		s.backend.SetOwner(gone, "ann").OK()
		s.backend.PutEntity(unowned, `{}`).OK()
		s.likeInTurn(unknown, "ann")
		s.erase(gone)
		s.erase(bob)

		same(t, "access", s.backend.Access("ann", gone, unknown, unowned, bob, User("ann"), User("new"), gone).OK().Items, []Access{
			{Entity: gone, Reason: "deleted"}, {Entity: unknown, Reason: "unregistered"}, {Entity: unowned, CanView: true, CanAct: true, Reason: "public"},
			{Entity: bob, Reason: "deleted"}, {Entity: User("ann"), CanView: true, CanAct: true, Reason: "owner"}, {Entity: User("new"), CanView: true, CanAct: true, Reason: "public"},
			{Entity: gone, Reason: "deleted"},
		})
		same(t, "no entities", s.backend.Access("ann").OK().Items, nil)
		s.backend.Access("ann", posts(numbered("p", 101))...).Refused(400, "invalid_request")
		s.backend.Do("POST", "/v1/access", `{"userId": "", "entities": []}`).Refused(400, "invalid_id")
		s.backend.Do("POST", "/v1/access", `{"user": "ann", "entities": []}`).Refused(400, "invalid_request")

		s.backend.Registration(unknown).Refused(404, "not_found")
		s.backend.Registration(gone).Refused(410, "deleted")
		sameState(t, "an entity with no owner", s.backend.Registration(unowned), State{Entity: unowned})
	})
}

func TestADeletedEntityIsHiddenInStatesAndLiveCounts(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.likeInTurn(post, "ann")
		stream, socket := s.visitor.Watch(post), s.User("ann").Socket()
		socket.Watch(post)
		socket.Expect("state")
		s.erase(post)

		want := State{Entity: post, IsHidden: true, IsDeleted: true}
		same(t, "the state", unversioned(s.User("ann").State(post).OK().Items...), []State{want})
		awaitCounts(t, stream, want)
		for got := (State{}); !got.IsDeleted; {
			message, err := socket.Next()
			must(t, err)
			got = message.State
			same(t, "deleted and hidden go together", got.IsHidden, got.IsDeleted)
		}
		s.backend.PutEntity(post, `{"restore": true}`).OK()
		awaitCounts(t, stream, State{Entity: post})
	}, patient)
}

func TestLiveCountsFollowBlocksCloseFriendsAndDeactivation(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		owned := posts(numbered("p", 3)) // On a cluster, most are far from their owner.
		each := func(do func(e Entity)) {
			for _, e := range owned {
				do(e)
			}
		}
		each(func(e Entity) {
			s.backend.SetOwner(e, "bob").OK()
			s.likeInTurn(e, "u1")
		})
		visitor, ann, cy, owner := look(t, s.visitor, true, owned...), look(t, s.User("ann"), true, owned...), look(t, s.User("cy"), true, owned...), look(t, s.User("bob"), true, owned...)
		see := func(likes int, onlookers ...*onlooker) {
			t.Helper()
			for _, o := range onlookers {
				o.sees(likes, owned...)
			}
		}
		see(1, visitor, ann, cy, owner)

		s.User("bob").Block("ann").OK()
		see(isHidden, ann)
		s.User("cy").Block("bob").OK()
		see(isHidden, cy)
		each(func(e Entity) { s.likeInTurn(e, "u2") })
		see(2, visitor, owner)
		each(func(e Entity) { s.User("u2").Unlike(e).OK() })
		see(1, visitor, owner)
		s.User("bob").Unblock("ann").OK()
		s.User("cy").Unblock("bob").OK()
		see(1, ann, cy) // A count of 2 would fail here.

		s.backend.SetDeactivated("bob", true).OK()
		see(isHidden, visitor, ann, cy)
		s.backend.SetDeactivated("bob", false).OK()
		see(1, visitor, ann, cy)

		s.User("di").Block("cy").OK()
		each(func(e Entity) { s.backend.SetOwner(e, "di").OK() })
		see(isHidden, cy)
		each(func(e Entity) { s.backend.SetAudience(e, "close_friends").OK() })
		see(isHidden, visitor, ann)
		s.User("di").AddCloseFriend("ann").OK()
		see(1, ann)
		s.User("di").RemoveCloseFriend("ann").OK()
		see(isHidden, ann)
	}, patient)
}
