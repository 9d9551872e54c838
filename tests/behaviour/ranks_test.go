package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// reply registers a comment under a parent, which is given as TYPE:ID, at so long after the epoch.
func (s site) reply(id, parent string, after time.Duration, topics ...string) Entity {
	e := Entity{Type: "comment", ID: id}
	s.backend.PutEntity(e, map[string]any{"parent": parent, "topics": topics, "publishedAt": epoch.Add(after).Format(time.RFC3339Nano)}).OK()
	return e
}

// listedUnder returns the ids in an entity's timeline, in one of its orders.
func (s site) listedUnder(place Entity, order string) (ids []string) {
	for _, e := range s.backend.WalkTimeline("/v1/entities/" + place.Path() + "/timeline?order=" + order) {
		ids = append(ids, e.ID)
	}
	return ids
}

func (s site) awaitOrder(t *testing.T, place Entity, order string, want ...string) {
	t.Helper()
	Eventually(t, fmt.Sprintf("%v in the order %s under %v", want, order, place), func() bool { return slices.Equal(s.listedUnder(place, order), want) })
}

func TestTopAndHotFollowTheCounts(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		topic := Post("topic")
		s.backend.PutEntity(post, `{}`).OK()
		old := s.reply("old", "post:42", -13*time.Hour, "post:topic")
		a := s.reply("a", "post:42", -time.Minute, "post:topic")
		b := s.reply("b", "post:42", 0, "post:topic")
		inOrder := func(order string, want ...string) {
			t.Helper()
			s.awaitOrder(t, post, order, want...)
			s.awaitOrder(t, topic, order, want...)
		}
		inOrder("top", "b", "a", "old")

		s.likeInTurn(old, numbered("fan", 10)...) // That is worth twelve and a half hours.
		s.likeInTurn(a, "ann", "bob")
		inOrder("top", "old", "a", "b")
		inOrder("hot", "a", "b", "old")

		s.User("ann").Dislike(a).OK()
		s.User("bob").Unlike(a).OK()
		s.likeInTurn(old, "ann", "bob")
		inOrder("top", "old", "b", "a")
		inOrder("hot", "old", "b", "a")

		s.erase(User("ann"))
		s.User("cy").Dislike(b).OK()
		inOrder("top", "old", "a", "b")
	}, "--dislikes", "comment")
}

func TestTopFollowsImportedVotesOfAnyAge(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.backend.PutEntity(post, `{}`).OK()
		for i, id := range []string{"a", "b", "c"} {
			s.reply(id, "post:42", time.Duration(i)*time.Second)
		}
		s.Stop() // The import must do it by itself.
		s.load(t, "kind,userId,entityType,entityId,createdAt\nlike,ann,comment,a,2001-01-01T00:00:00Z\ndislike,ann,comment,c,2001-01-01T00:00:00Z\n")
		top := s.contents(t, s.key(t, "socialsvc:top:1:42"))
		for i, id := range []string{"c", "b", "a"} {
			same(t, "whether "+id+" is in its place in "+fmt.Sprint(top), strings.HasSuffix(top[i], ":"+id), true)
		}
	}, "--dislikes", "comment")
}

func TestAMistypedRankingStopsOnlyItself(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.backend.PutEntity(post, `{}`).OK()
		a := s.reply("a", "post:42", 0, "post:topic")
		s.reply("b", "post:42", time.Second, "post:topic")
		s.do(t, "SET", s.key(t, "socialsvc:top:1:42"), "another program's")

		s.likeInTurn(a, "ann", "bob")
		s.awaitOrder(t, post, "hot", "a", "b")
		s.awaitOrder(t, Post("topic"), "top", "a", "b")

		s.reply("c", "post:42", 2*time.Second, "post:topic")
		s.backend.DeleteEntity(a).OK()
		s.backend.AwaitDeletion(a)
		s.awaitOrder(t, post, "hot", "c", "b")
	})
}
