package behaviour

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// makeThread registers a post of Bob's and a chain of so many replies by Cy. It returns them all, the post first.
func (s site) makeThread(stem string, replies int) []Entity {
	thread := posts(numbered(stem, replies+1))
	s.backend.Publish(thread[0], "bob", epoch).OK()
	for i, reply := range thread[1:] {
		s.backend.PublishUnder(reply, thread[i], "cy").OK()
	}
	return thread
}

func TestAWrongParentOrTopicIsRefusedAndChangesNothing(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		thread, gone := s.makeThread("t", 6), Post("gone")
		s.erase(gone)
		s.likeInTurn(Post("liked"), "ann") // That does not register it.
		child := thread[1]
		before, cursor := s.backend.Registration(child).OK(), s.latest()

		s.backend.PublishUnder(child, Post("liked"), "di").Refused(404, "not_found")
		s.backend.PublishUnder(child, gone, "di").Refused(410, "deleted")
		s.backend.PublishUnder(gone, thread[0], "di").Refused(410, "deleted")
		s.backend.PublishUnder(child, thread[2], "di").Refused(422, "too_deep")
		s.backend.PublishUnder(thread[0], thread[5], "di").Refused(422, "too_deep")
		s.backend.PublishUnder(post, thread[6], "di").Refused(422, "too_deep")
		s.backend.PutEntity(bob, map[string]any{"parent": child.Ref()}).Refused(400, "invalid_request")
		s.backend.PutEntity(bob, `{"topics": ["topic:go"]}`).Refused(400, "invalid_request")
		s.backend.PutEntity(post, map[string]any{"parent": child.Ref(), "publishedAt": nil}).Refused(400, "invalid_request")
		for _, wrong := range []struct {
			field string
			value any
			code  string
		}{
			{"publishedAt", nil, "invalid_request"},
			{"parent", child.Ref(), "invalid_request"},
			{"parent", "user:bob", "invalid_request"},
			{"parent", "t0000", "invalid_request"},
			{"parent", "", "invalid_request"},
			{"parent", 7, "invalid_request"},
			{"parent", "post:", "invalid_id"},
			{"parent", "pots:1", "unknown_entity_type"},
			{"topics", []string{"topic:go", child.Ref()}, "invalid_request"},
			{"topics", []string{"user:bob"}, "invalid_request"},
			{"topics", []string{"go"}, "invalid_request"},
			{"topics", "topic:go", "invalid_request"},
			{"topics", numbered("topic:", 11), "invalid_request"},
			{"topics", []string{"topic:a\ntopic:b"}, "invalid_id"},
			{"topics", []string{"tag:go"}, "unknown_entity_type"},
		} {
			backend := s.backend.For(labelled{t, fmt.Sprint(wrong)})
			backend.PutEntity(child, map[string]any{"ownerId": "di", wrong.field: wrong.value}).Refused(400, wrong.code)
		}

		sameState(t, "the child", s.backend.Registration(child), unversioned(before)[0])
		s.backend.Registration(post).Refused(404, "not_found")
		events, _ := s.backend.FeedAfter(cursor)
		same(t, "events", events, nil)

		most := numbered("topic:", 10)
		same(t, "the most topics", s.backend.PutEntity(child, map[string]any{"topics": most}).OK().Topics, most)
		draft := s.backend.PutEntity(child, `{"parent": null, "topics": null, "publishedAt": null}`).OK()
		same(t, "what is cleared", []any{draft.Parent, len(draft.Topics), draft.PublishedAt}, []any{"", 0, ""})
		s.RequireClean()
	}, everyType)
}

func TestAMoveHidesTheRepliesThatItTakesTooDeep(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		thread, ann := s.makeThread("t", 6), s.User("ann")
		last := thread[6]
		s.likeInTurn(last, "di")
		s.backend.SetOwner(post, "bob").OK()
		s.backend.PublishUnder(thread[0], post, "bob").OK()

		same(t, "access", s.backend.Access("ann", thread[5], last).OK().Items, []Access{
			{Entity: thread[5], CanView: true, CanAct: true, Reason: "public"}, {Entity: last, Reason: "private"},
		})
		ann.Like(last).Refused(403, "private")
		same(t, "the replies to its parent", ann.WalkTimeline(TimelineUnder(thread[5])), nil)
		same(t, "as its owner sees them", s.User("cy").WalkTimeline(TimelineUnder(thread[5])), []Entity{last})
		same(t, "the leaderboard", ann.Leaderboard("post").OK().Items, nil)

		s.backend.PutEntity(thread[0], `{"parent": null}`).OK()
		same(t, "after the move back", ann.WalkTimeline(TimelineUnder(thread[5])), []Entity{last})
		same(t, "the leaderboard then", onBoard(ann.Leaderboard("post").OK(), last), true)
	}, "--public-leaderboards", "post")
}

func TestADeletedAncestorHidesAThreadUntilItIsRestored(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		thread, ann := s.makeThread("t", 2), s.User("ann")
		s.backend.PutEntity(thread[2], `{"ownerId": null}`).OK()
		s.likeInTurn(thread[2], "di")
		s.erase(thread[0])

		same(t, "access", s.backend.Access("ann", thread[2]).OK().Items, []Access{{Entity: thread[2], Reason: "deleted", Ancestor: thread[0].Ref()}})
		sameState(t, "its likes", ann.Likes(thread[2]), State{Entity: thread[2], IsHidden: true})
		ann.Timeline(TimelineUnder(thread[0])).Refused(410, "deleted")
		ann.Timeline(TimelineUnder(thread[1])).Refused(403, "private")
		same(t, "under a comment of one's own", s.User("cy").WalkTimeline(TimelineUnder(thread[1])), nil)

		s.backend.PutEntity(thread[0], `{"restore": true}`).OK()
		same(t, "the comments", ann.WalkTimeline(TimelineUnder(thread[0])), thread[1:2])
		row := firstItem(ann.Do("GET", TimelineUnder(thread[1]), nil)).(map[string]any)
		same(t, "the reply's likes, parent and owner", []any{row["likeCount"], row["parent"], row["owner"]}, []any{1.0, thread[1].Ref(), nil})
		s.RequireClean()
	})
}

func TestAnEntitysTimelineTakesSinceInTheOrdersByTime(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.SetOwner(post, "bob").OK()
		replies := posts(numbered("r", 6))
		for i, reply := range replies {
			s.backend.PutEntity(reply, map[string]any{"parent": post.Ref(), "publishedAt": minute(i / 2)}).OK()
		}
		since := func(at time.Time) string {
			return TimelineUnder(post) + "?limit=1&since=" + at.Format(time.RFC3339Nano)
		}

		same(t, "oldest, since the first two", s.visitor.WalkTimeline(since(epoch)+"&order=oldest"), replies[2:])
		same(t, "oldest, since just before", s.visitor.WalkTimeline(since(epoch.Add(-time.Microsecond))+"&order=oldest"), replies)
		same(t, "oldest, since the last two", s.visitor.WalkTimeline(since(minute(2))+"&order=oldest"), nil)
		same(t, "newest", s.visitor.WalkTimeline(since(minute(1))), []Entity{replies[5], replies[4]})
		for _, order := range []string{"top", "hot", "best"} {
			s.visitor.Timeline(since(epoch)+"&order="+order).Refused(400, "invalid_request")
		}
		cursor := s.visitor.Timeline(since(epoch) + "&order=oldest").OK().NextCursor
		s.visitor.Timeline(After(since(epoch), cursor)).Refused(400, "invalid_cursor")
	})
}

// With one partition, the log orders the likes and the write that hides their entity.
func TestNoLikeComesAfterTheHidingOfAnAncestor(t *testing.T) {
	onEach(t, []store{oneRedis}, func(t *testing.T, kind store) {
		s := kind.start(t)
		vault := Post("vault")
		s.backend.SetAudience(vault, "owner").OK()
		ways := []struct {
			event string
			hide  func(top Entity, liker string)
		}{
			{"entity.updated", func(top Entity, _ string) { s.backend.SetAudience(top, "owner").OK() }},
			{"entity.updated", func(top Entity, _ string) { s.backend.PublishUnder(top, vault, "bob").OK() }},
			{"entity.deleted", func(top Entity, _ string) { s.backend.DeleteEntity(top).OK() }},
			{"block.created", func(_ Entity, liker string) { s.User("bob").Block(liker).OK() }},
		}
		for round, way := range slices.Repeat(ways, 3) {
			liker := fmt.Sprint("liker", round)
			thread := s.makeThread(liker, 4)
			cursor := s.latest()
			var togglers []func(int)
			for _, reply := range thread[1:] {
				togglers = append(togglers, func(int) { okOr(t, s.ActAs(liker).Toggle(reply), "private", "blocked") })
			}
			stop := repeatUntilStopped(t, 10_000, togglers...)
			way.hide(thread[0], liker)
			stop()

			events, _ := s.backend.FeedAfter(cursor)
			hiding := slices.IndexFunc(events, func(e Event) bool { return e.Change == way.event })
			if hiding < len(togglers) {
				t.Fatalf("the %s is at %d among %d events, so it did not meet the likes", way.event, hiding, len(events))
			}
			late := slices.DeleteFunc(events[hiding:], func(e Event) bool { return e.Change != "like.created" })
			same(t, "likes after the "+way.event, late, nil)
		}
	})
}

func TestOwningACommentDoesNotOpenAHiddenThread(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		for reason, hide := range map[string]func(top Entity, commenter string){
			"private": func(top Entity, commenter string) { s.backend.RemoveMember(top, commenter).OK() },
			"blocked": func(_ Entity, commenter string) { s.User("bob").Block(commenter).OK() },
			"deleted": func(top Entity, _ string) { s.backend.DeleteEntity(top).OK() },
		} {
			top, comment, reply, own := Post(reason), Post(reason+" comment"), Post(reason+" reply"), Post(reason+" own reply")
			commenter := s.User(reason)
			s.backend.PutEntity(top, `{"ownerId": "bob", "audience": "members"}`).OK()
			commenter.Follow(top).OK()
			s.backend.AcceptMember(top, reason).OK()
			s.backend.PublishUnder(comment, top, reason).OK()
			s.backend.PublishUnder(reply, comment, "cy").OK()
			s.backend.PublishUnder(own, comment, reason).OK()
			same(t, "the replies, to a member", commenter.WalkTimeline(TimelineUnder(comment)), []Entity{own, reply})

			hide(top, reason)
			same(t, "access", s.backend.Access(reason, comment, reply).OK().Items, []Access{
				{Entity: comment, CanView: true, Reason: "owner"}, {Entity: reply, Reason: reason, Ancestor: top.Ref()},
			})
			same(t, "the replies, once "+reason, commenter.WalkTimeline(TimelineUnder(comment)), []Entity{own})
			same(t, "the status of a like", commenter.Like(reply).Status, 403)
		}
	})
}

func TestARestoreDoesNotOpenAThread(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		thread := s.makeThread("t", 2)
		s.backend.PutEntity(thread[0], `{"audience": "members"}`).OK()
		restore := func(e Entity, body string) Reply[State] {
			s.backend.DeleteEntity(e).OK()
			s.backend.AwaitDeletion(e)
			return s.backend.PutEntity(e, body)
		}
		hidden := Access{Entity: thread[2], Reason: "private", Ancestor: thread[0].Ref()}
		for _, e := range thread[:2] {
			restore(e, `{"restore": true, "ownerId": "bob"}`).OK()
			same(t, "access after the restore of "+e.ID, s.backend.Access("ann", thread[2]).OK().Items[0], hidden)
		}

		s.erase(thread[0])
		copied := embedded.start(t)
		copied.load(t, s.export(t))
		copied.backend.PutEntity(thread[0], `{"restore": true}`).OK()
		same(t, "access after an export", copied.backend.Access("ann", thread[2]).OK().Items[0], hidden)

		s.backend.PutEntity(thread[0], `{"restore": true, "audience": null}`).OK()
		same(t, "access once the audience is cleared", s.backend.Access("ann", thread[2]).OK().Items[0].CanView, true)
		same(t, "the parent of what has no children", restore(thread[2], `{"restore": true}`).OK().Parent, "")
	})
}
