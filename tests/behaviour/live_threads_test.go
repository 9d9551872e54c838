package behaviour

import (
	"reflect"
	"testing"

	. "socialsvc/internal/servicetest"
)

// nestUnder registers a comment under a parent, a reply to that, and so on. Each has the id of its owner. It returns the last.
func (s site) nestUnder(parent Entity, owners ...string) Entity {
	for _, owner := range owners {
		child := Entity{Type: "comment", ID: owner}
		s.backend.PutEntity(child, map[string]any{"ownerId": owner, "parent": parent.Type + ":" + parent.ID}).OK()
		parent = child
	}
	return parent
}

// awaitOn reads a socket until a message of some type shows a state.
func awaitOn(t T, socket *Socket, kind string, want State) {
	t.Helper()
	for {
		got, err := socket.Next()
		must(t, err)
		if got.Kind == kind && reflect.DeepEqual(unversioned(got.State)[0], want) {
			return
		}
	}
}

func TestChildrenAndRepostsAreLive(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.SetOwner(post, "bob").OK()
		ann := s.User("ann")
		stream, socket := s.visitor.Watch(post), ann.Socket()
		socket.Watch(post)
		expectOn(t, socket, "state", State{Entity: post})
		bothSee := func(want State) {
			t.Helper()
			awaitCounts(t, stream, want)
			awaitOn(t, socket, "counts", want)
		}

		for i, user := range numbered("u", 3) { // On a cluster, most are far from their parent.
			s.nestUnder(post, user)
			bothSee(State{Entity: post, ChildCount: i + 1})
		}
		tagged := Post("tagged")
		s.backend.PutEntity(tagged, `{"ownerId": "cy", "topics": ["post:42"], "publishedAt": "2026-01-01T00:00:00Z"}`).OK()
		bothSee(State{Entity: post, ChildCount: 4})
		s.erase(tagged)
		bothSee(State{Entity: post, ChildCount: 3})

		s.User("cy").Repost(post).OK()
		bothSee(State{Entity: post, ChildCount: 3, RepostCount: 1})
		ann.Repost(post).OK()
		awaitCounts(t, stream, State{Entity: post, ChildCount: 3, RepostCount: 2})
		awaitOn(t, socket, "state", State{Entity: post, ChildCount: 3, RepostCount: 2, HasReposted: true})
		ann.Unrepost(post).OK()
		awaitOn(t, socket, "state", State{Entity: post, ChildCount: 3, RepostCount: 1})

		s.backend.SetAudience(post, "owner").OK()
		bothSee(State{Entity: post, IsHidden: true})
	}, patient)
}

// ancestorHiding is one way to hide Bob's post, or Cy's comment on it, from Ann, and its undoing.
type ancestorHiding struct {
	name       string
	hide, show func()
}

func ancestorHidings(s site) []ancestorHiding {
	ann, owner, comment := s.User("ann"), s.User("bob"), Entity{Type: "comment", ID: "cy"}
	put := func(e Entity, body string) func() { return func() { s.backend.PutEntity(e, body).OK() } }
	put(Post("secret"), `{"ownerId": "zed", "audience": "owner"}`)()
	s.User("rival").Block("ann").OK()
	return []ancestorHiding{
		{name: "a block", hide: func() { owner.Block("ann").OK() }, show: func() { owner.Unblock("ann").OK() }},
		{name: "her own block", hide: func() { ann.Block("cy").OK() }, show: func() { ann.Unblock("cy").OK() }},
		{name: "an owner who blocks", hide: put(post, `{"ownerId": "rival"}`), show: func() { s.User("rival").Unblock("ann").OK() }},
		{name: "the new owner's block", hide: func() { ann.Block("rival").OK() }, show: put(post, `{"ownerId": "bob"}`)},
		{name: "a private owner", hide: func() { s.backend.SetPrivate("bob", true).OK() }, show: func() { s.backend.SetPrivate("bob", false).OK() }},
		{name: "a deactivation", hide: func() { s.backend.SetDeactivated("cy", true).OK() }, show: func() { s.backend.SetDeactivated("cy", false).OK() }},
		{name: "close friends", hide: put(post, `{"audience": "close_friends"}`), show: func() { owner.AddCloseFriend("ann").OK() }},
		{name: "no close friend", hide: func() { owner.RemoveCloseFriend("ann").OK() }, show: put(post, `{"audience": null}`)},
		{name: "followers", hide: put(post, `{"audience": "followers"}`), show: func() { ann.Follow(bob).OK() }},
		{name: "no follower", hide: func() { owner.RemoveFollower("ann").OK() }, show: func() { ann.Follow(bob).OK() }},
		{name: "a deleted owner", hide: func() { s.erase(bob) }, show: put(post, `{"audience": "public"}`)},
		{name: "a move", hide: put(comment, `{"parent": "post:secret"}`), show: put(Post("secret"), `{"audience": "public"}`)},
		{name: "the new ancestor", hide: put(Post("secret"), `{"audience": "owner"}`), show: put(comment, `{"parent": "post:42"}`)},
		{name: "a deletion", hide: func() { s.erase(post) }, show: put(post, `{"restore": true}`)},
	}
}

// checkHidings has Ann watch Ed's reply, and be told of it, through each hiding. Ed likes it only while it is hidden
// from her, so that she must never be sent that count.
func checkHidings(t *testing.T, s site, reply Entity, all []ancestorHiding) {
	s.backend.Notify("ann", "mention", "ed", reply).OK()
	inbox := s.User("ann").Socket()
	awaitUnread(inbox, 1)
	ann, ed := look(t, s.User("ann"), true, reply), look(t, s.User("ed"), false, reply)
	own := s.User("ed").Socket() // It is told of his like twice, as a count and as his state, in either order.
	own.Watch(reply)
	awaitOn(t, own, "state", State{Entity: reply})
	ann.sees(0, reply)
	ed.sees(0, reply)
	for _, h := range all {
		t.Log(h.name)
		h.hide()
		s.User("ed").Like(reply).OK()
		ann.sees(isHidden, reply)
		ed.sees(1, reply)
		awaitOn(t, own, "state", State{Entity: reply, LikeCount: 1, HasLiked: true})
		awaitUnread(inbox, 0)
		s.User("ed").Unlike(reply).OK()
		ed.sees(0, reply)
		awaitOn(t, own, "state", State{Entity: reply})

		h.show()
		ann.sees(0, reply)
		awaitUnread(inbox, 1)
	}
}

func TestLiveCountsFollowEachChangeToAnAncestor(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.SetOwner(post, "bob").OK()
		checkHidings(t, s, s.nestUnder(post, "cy", "di", "ed"), ancestorHidings(s))
	}, patient)
}
