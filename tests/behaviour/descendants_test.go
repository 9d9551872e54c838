package behaviour

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

func (s site) eraseThread(e Entity) {
	s.backend.Do("DELETE", "/v1/entities/"+e.Path()+"?children=true", nil).OK()
	s.backend.AwaitDeletion(e)
}

// requireErased does not wait, since an ancestor's deletion is done only when these are.
func (s site) requireErased(t *testing.T, entities ...Entity) {
	t.Helper()
	for _, e := range entities {
		same(t, "the deletion of "+e.ID, s.backend.Do("GET", "/v1/deletions/"+e.Path(), nil).OK()["status"], any("done"))
	}
}

func TestDeletingWithChildrenTakesEveryDescendantAndNothingElse(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.PutEntity(post, `{}`).OK()
		s.backend.PutEntity(Post("other"), `{}`).OK()
		comment := s.reply("comment", "post:42", 0, "post:other")
		answer := s.reply("answer", "comment:comment", 0)
		gone := s.reply("gone", "post:42", time.Second)
		orphan := s.reply("orphan", "comment:gone", 0)
		restored := s.reply("restored", "post:42", 0)
		s.reply("moved", "post:42", 0)
		s.reply("moved", "post:other", 0)
		s.reply("tagged", "post:other", time.Second, "post:42")
		s.backend.SetOwner(answer, "bob").OK()
		s.User("ann").Like(answer).OK()
		s.User("ann").Repost(answer).OK()
		s.erase(gone)
		s.erase(restored)
		s.backend.PutEntity(restored, `{"restore": true}`).OK()

		s.erase(post)
		same(t, "access under a deleted post", s.backend.Access("ann", answer).OK().Items[0].CanView, false)
		s.backend.PutEntity(post, `{"restore": true}`).OK()
		same(t, "access after its restore", s.backend.Access("ann", answer).OK().Items[0].CanView, true)
		same(t, "its timeline", s.listedUnder(post, "newest"), []string{"tagged", "comment"})

		s.erase(post)
		cursor := s.latest()
		s.backend.Do("DELETE", "/v1/entities/post/42?children=maybe", nil).Refused(400, "invalid_request")
		s.eraseThread(post)
		s.requireErased(t, comment, answer, gone, orphan)
		same(t, "likes received", s.visitor.Profile("bob").OK().LikesReceived, 0)
		same(t, "the other post's timeline", s.listedUnder(Post("other"), "top"), []string{"tagged", "moved"})
		s.backend.Registration(restored).OK()

		var deleted []string
		feed, _ := s.backend.FeedAfter(cursor)
		for _, event := range feed {
			if event.Change == "entity.deleted" {
				deleted = append(deleted, event.ID)
			}
		}
		same(t, "entity.deleted", sorted(deleted), []string{"answer", "comment", "orphan"})

		s.backend.PutEntity(post, `{"restore": true}`).OK()
		same(t, "its timeline after a second restore", s.listedUnder(post, "hot"), []string{"tagged"})
		if s.redis == nil {
			return
		}
		for _, stem := range []string{"timeline", "listed", "top", "hot", "heads", "changes", "deleted"} {
			for _, key := range s.keys(t, "socialsvc:"+stem+":*") {
				text := key + strings.Join(s.contents(t, key), " ")
				isLeft := slices.ContainsFunc([]string{"comment", "answer", "gone", "orphan", "restored"}, func(id string) bool { return strings.Contains(text, id) })
				same(t, "whether something deleted is left in "+text, isLeft, false)
			}
		}
		s.RequireClean()
	})
}

func TestDeletingWithChildrenGetsThroughLongChainsAndCircles(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		var chain []Entity
		for _, top := range []string{"a", "b"} {
			s.backend.PutEntity(Post(top), `{}`).OK()
			parent := "post:" + top
			for _, id := range numbered(top, 5) {
				chain = append(chain, s.reply(id, parent, 0))
				parent = "comment:" + id
			}
		}
		s.backend.PutEntity(Post("b"), map[string]any{"parent": "comment:" + chain[4].ID}).OK()

		// Two moves at once can close a circle, and an export then has it.
		header, _, _ := strings.Cut(s.Run("", "export").Stdout, "\n")
		s.load(t, header+"\n"+`{"kind":"entity","entityType":"post","entityId":"a","parent":"comment:`+chain[7].ID+`"}`+"\n"+`{"kind":"end"}`+"\n", "--merge")

		s.eraseThread(Post("a"))
		s.requireErased(t, chain[8:]...)
		for _, e := range append(chain[:8], Post("b")) { // Each on the circle descends from the others, so any may end first.
			s.backend.AwaitDeletion(e)
		}
		s.RequireClean()
	})
}

func TestAnExportKeepsTheWayToRepliesUnderADeletedComment(t *testing.T) {
	onEach(t, []store{oneRedis}, func(t *testing.T, kind store) {
		s, copied := kind.start(t), kind.start(t)
		s.backend.PutEntity(post, `{}`).OK()
		gone := s.reply("gone", "post:42", 0)
		orphan := s.reply("orphan", "comment:gone", 0)
		s.erase(gone)
		copied.load(t, s.Run("", "export").Stdout)
		copied.eraseThread(post)
		copied.requireErased(t, orphan)
	})
}

func TestAChildAddedDuringTheDeletionGoesToo(t *testing.T) {
	onEach(t, []store{oneRedis}, func(t *testing.T, kind store) {
		s := kind.start(t)
		s.backend.PutEntity(post, `{}`).OK()
		s.reply("first", "post:42", 0)
		ids := numbered("late", 30)
		codes := Together(len(ids)+1, func(i int) string {
			if i == len(ids) {
				s.eraseThread(post)
				return ""
			}
			time.Sleep(time.Duration(i) * time.Millisecond)
			return s.backend.PutEntity(Entity{Type: "comment", ID: ids[i]}, `{"parent": "comment:first"}`).Code()
		})
		for i, id := range ids {
			if codes[i] == "" {
				s.requireErased(t, Entity{Type: "comment", ID: id})
			} else {
				same(t, "the refusal of "+id, codes[i], "deleted")
			}
		}
	})
}
