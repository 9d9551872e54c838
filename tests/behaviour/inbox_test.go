package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

func TestAMarkerLeavesLaterNewsUnread(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		empty := ann.Notifications("").OK().Marker
		s.backend.SetOwner(post, "ann").OK()
		s.backend.Notify("ann", "comment", "bob", post).OK()
		s.likeInTurn(post, "bob")
		awaitInbox(t, ann, "*like post:42 1 bob", "*comment post:42 1 bob")
		same(t, "unread after the marker of an empty inbox", ann.MarkRead(empty).OK().UnreadCount, 2)

		first := ann.Notifications("limit=1").OK()
		s.likeInTurn(post, "cy")
		awaitInbox(t, ann, "*like post:42 2 cy,bob", "*comment post:42 1 bob")
		second := ann.Notifications("limit=1&cursor=" + first.NextCursor).OK()
		same(t, "unread after the second page's marker", ann.MarkRead(second.Marker).OK().UnreadCount, 1)
		sameInbox(t, ann, "*like post:42 2 cy,bob", "comment post:42 1 bob")
		ann.MarkRead("").OK()
		same(t, "unread after an older marker", ann.MarkRead(empty).OK().UnreadCount, 0)

		s.User("bob").MarkRead(first.Marker).Refused(400, "invalid_request")
		ann.MarkRead(first.NextCursor).Refused(400, "invalid_request")
		s.User("bob").Notifications("cursor="+first.NextCursor).Refused(400, "invalid_cursor")
		ann.Notifications("cursor=x").Refused(400, "invalid_cursor")
		ann.Notifications("limit=101").Refused(400, "invalid_request")
	})
}

func TestAnInboxKeepsItsLatestRowsAndAWalkMeetsEachOnce(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, ids := s.User("ann"), numbered("p", 502)
		for _, id := range ids {
			s.backend.Notify("ann", "mention", "bob", Post(id)).OK()
		}
		var want []string
		for _, id := range reversed(ids[2:]) {
			want = append(want, "*mention post:"+id+" 1 bob")
		}
		lines, unread := walkInbox(ann, 37)
		same(t, "the walk", lines, want)
		same(t, "unread", unread, 100)
		same(t, "rows in a usual page", len(ann.Notifications("").OK().Items), 20)

		// With only its oldest row to show, a page has to pass over all the others.
		s.backend.Notify("ann", "mention", "cy", Post(ids[2])).OK()
		for _, id := range ids[3:] {
			s.backend.Notify("ann", "mention", "dee", Post(id)).OK()
		}
		ann.Mute("bob").OK()
		ann.Block("dee").OK()
		sameInbox(t, ann, "*mention post:p0002 2 cy")
		s.RequireClean()
	})
}

func TestABurstOfRowsArrivesWholeAndInOrder(t *testing.T) {
	onEach(t, []store{embedded, oneRedis}, func(t *testing.T, kind store) {
		s, ids := kind.start(t), numbered("p", 520)
		var file strings.Builder
		var changes []Change
		var want []string
		for _, id := range ids {
			file.WriteString(`{"kind":"entity","entityType":"post","entityId":"` + id + `","ownerId":"ann"}` + "\n")
			changes, want = append(changes, Change{Kind: "like", Entity: Post(id), On: true}), append(want, "*like post:"+id+" 1 bob")
		}
		s.load(t, file.String())
		s.visitor.Likes(post).OK() // The instance hears of the import. Otherwise a tap could be judged again, after its batch.
		for batch := range slices.Chunk(changes, 100) {
			s.User("bob").Changes(batch...).OK()
		}
		s.awaitQuiet(t)
		sameInbox(t, s.User("ann"), reversed(want)[:500]...)
		s.RequireClean()
	})
}

func TestACrowdMakesOneRow(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, crowd := s.User("ann"), numbered("u", 120)
		s.backend.SetOwner(post, "ann").OK()
		s.likeInTurn(post, crowd...)
		awaitInbox(t, ann, "*like post:42 120 u0119,u0118,u0117")
		for _, user := range crowd[60:] {
			s.User(user).Unlike(post).OK()
		}
		sameInbox(t, ann, "*like post:42 60 u0059,u0058,u0057")

		ann.MarkRead("").OK()
		s.likeInTurn(post, crowd[70:]...) // They are its last 50 actors.
		s.awaitQuiet(t)
		sameInbox(t, ann, "like post:42 110 u0119,u0118,u0117")
		for _, user := range crowd[71:] {
			ann.Mute(user).OK()
		}
		sameInbox(t, ann, "like post:42 110 u0070")
		s.likeInTurn(post, crowd[0], crowd[69])
		awaitInbox(t, ann, "*like post:42 111 u0069")
	})
}

func TestADeletedActorNeverShowsAgain(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "ann").OK()
		s.backend.Notify("ann", "comment", "bob", post).OK()
		s.backend.Notify("bob", "comment", "ann", post).OK()
		s.likeInTurn(post, "cy", "bob")
		awaitInbox(t, ann, "*like post:42 2 bob,cy", "*comment post:42 1 bob")
		ann.MarkRead("").OK()
		s.User("bob").MarkRead("").OK()
		s.User("bob").Unlike(post).OK() // No edge now leads from him to the row that remembers him.

		s.erase(bob)
		s.User("bob").Notifications("").Refused(410, "account_deleted")
		s.User("bob").Unread().Refused(410, "account_deleted")
		s.User("bob").MarkRead("").Refused(410, "account_deleted")
		s.RequireClean()
		s.backend.PutUser("bob", `{"restore": true}`).OK()
		sameInbox(t, ann, "like post:42 1 cy")
		sameInbox(t, s.User("bob"))

		same(t, "the new account's post", s.backend.Notify("ann", "comment", "bob", post).OK().Changed, true)
		s.likeInTurn(post, "bob")
		awaitInbox(t, ann, "*like post:42 2 bob,cy", "*comment post:42 1 bob")
	})
}

func TestOnlyThePresentOwnerSeesAHiddenEntitysLikers(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "ann").OK()
		s.likeInTurn(post, "cy")
		s.backend.SetAudience(post, "owner").OK()
		awaitInbox(t, ann, "*like post:42 1 cy")
		s.backend.SetOwner(post, "bob").OK()
		sameInbox(t, ann)
		sameInbox(t, s.User("bob"))
		s.backend.PostNotification(invitation("bob", post, "come")).OK()
		sameInbox(t, ann, `*invite post:42 1 bob {"text":"come"}`)
	}, "--private-likers", "post")
}

func TestImportsAndLikesWithNotificationsOffMakeNoNews(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "ann").OK()
		s.backend.Notify("bob", "comment", "cy", post).OK()
		s.load(t, "kind,userId,entityType,entityId\nlike,old,post,42\nfollow,old,user,ann\n")

		s.Options.Flags = []string{"--no-notifications"}
		s.Restart()
		s.likeInTurn(post, "cy")
		ann.Notifications("").Refused(404, "not_found")
		ann.Unread().Refused(404, "not_found")
		ann.MarkRead("").Refused(404, "not_found")
		s.backend.Notify("ann", "comment", "cy", post).Refused(404, "not_found")
		s.backend.Retract("ann", "comment", "cy", post).Refused(404, "not_found")
		s.erase(bob)
		s.RequireClean()

		s.Options.Flags = nil
		s.Restart()
		s.awaitQuiet(t)
		sameInbox(t, ann)
		s.likeInTurn(post, "dee")
		awaitInbox(t, ann, "*like post:42 3 dee,cy,old")
	})
}

func TestAnUpgradeMakesNoNewsOfOldEdges(t *testing.T) {
	onEach(t, releasedStores, func(t *testing.T, kind store) {
		options, s := kind.reserve(t)
		options.Program = Release(t, 1)
		s = s.with(Start(t, options))
		s.backend.SetOwner(post, "ann").OK()
		s.likeInTurn(post, "bob")
		s.User("bob").Follow(User("ann")).OK()

		s.Options.Program = ""
		s.Restart()
		s.awaitQuiet(t)
		sameInbox(t, s.User("ann"))
		s.likeInTurn(post, "cy")
		awaitInbox(t, s.User("ann"), "*like post:42 2 cy,bob")
	})
}

// pushed describes the notification.created events so far.
func (s site) pushed() (lines []string) {
	for _, item := range s.backend.Do("GET", "/v1/events?limit=1000", nil).OK()["items"].([]any) {
		if e := item.(map[string]any); e["type"] == "notification.created" {
			lines = append(lines, fmt.Sprintf("%v %v %v:%v %v", e["userId"], e["notificationType"], e["entityType"], e["entityId"], e["actorId"]))
		}
	}
	return lines
}

func TestARowThatTurnsUnreadIsLogged(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "ann").OK()
		s.likeInTurn(post, "bob")
		awaitInbox(t, ann, "*like post:42 1 bob")
		s.likeInTurn(post, "cy")
		awaitInbox(t, ann, "*like post:42 2 cy,bob")
		ann.MarkRead("").OK()
		s.likeInTurn(post, "dee")
		awaitInbox(t, ann, "*like post:42 3 dee,cy,bob")
		s.User("dee").Unlike(post).OK() // The row is read again.
		s.likeInTurn(post, "eve")
		awaitInbox(t, ann, "*like post:42 3 eve,cy,bob")

		s.backend.Notify("ann", "comment", "bob", post).OK()
		s.backend.Notify("ann", "comment", "cy", post).OK()
		s.User("bob").Follow(User("ann")).OK()
		awaitInbox(t, ann, "*follow user:ann 1 bob", "*comment post:42 2 cy,bob", "*like post:42 3 eve,cy,bob")
		same(t, "events", s.pushed(), []string{
			"ann like post:42 bob", "ann like post:42 dee", "ann like post:42 eve", "ann comment post:42 bob", "ann comment post:42 cy",
			"ann follow user:ann bob",
		})
	}, "--notification-events")
}

func TestRowsAndTheirActorsExpire(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		for _, id := range []string{"old", "live"} {
			s.backend.Notify("ann", "comment", "early", Post(id)).OK()
		}
		s.backend.Notify("ann", "comment", "late", Post("live")).OK()
		inbox, rows, due := s.key(t, "socialsvc:inbox:ann"), s.key(t, "socialsvc:notifications"), s.key(t, "socialsvc:notifications:due")
		left := time.Until(time.UnixMicro(int64(s.redis.ZScore(t.Context(), due, "ann\tcomment 1:live").Val())))
		same(t, "days until a row is due", left.Round(24*time.Hour), 90*24*time.Hour)

		then := time.Now().Add(-90 * 24 * time.Hour).UnixMicro()
		_, late, _ := strings.Cut(s.redis.HGet(t.Context(), rows, "ann\tcomment 1:live").Val(), "\nlate")
		s.do(t, "ZADD", inbox, then, "comment 1:old")
		s.do(t, "HSET", rows, "ann\tcomment 1:live", fmt.Sprintf("2 0 0\nearly\t%d\t%[1]d\nlate%s", then, late))
		sameInbox(t, s.User("ann"), "*comment post:live 2 late,early")

		now := time.Now().UnixMicro()
		s.do(t, "ZADD", due, now, "ann\tcomment 1:old", now, "ann\tcomment 1:live")
		awaitInbox(t, s.User("ann"), "*comment post:live 1 late")
		s.requireNoTrace(t, "early")
		s.requireNoTrace(t, "1:old")
		s.RequireClean()
	})
}

func TestCheckRepairsInboxes(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.erase(bob)
		for _, id := range []string{"1", "2", "3", "4"} {
			s.backend.Notify("ann", "comment", "cy", Post(id)).OK()
		}
		inbox := s.key(t, "socialsvc:inbox:ann")
		s.do(t, "ZREM", inbox, "comment 1:1")
		s.do(t, "HDEL", s.beside(inbox, "socialsvc:notifications"), "ann\tcomment 1:2")
		s.do(t, "ZREM", s.beside(inbox, "socialsvc:notifications:due"), "ann\tcomment 1:3")
		s.do(t, "ZADD", s.beside(inbox, "socialsvc:inbox:bob"), 1, "comment 1:1")
		s.do(t, "HSET", s.beside(inbox, "socialsvc:notifications:read"), "bob", 1)
		s.do(t, "HSET", s.beside(inbox, "socialsvc:notifications:settings"), "ann", "follow=off like=loud")

		same(t, "faults", sorted(s.Run("", "check", "--pace", "0").Lines("fault: ")), []string{
			"fault: the inbox of \"bob\" outlived the deletion of its user\n",
			"fault: the notification \"comment 1:1\" of \"ann\" is not in its inbox\n",
			"fault: the notification \"comment 1:1\" of \"bob\" outlived the deletion of its user\n",
			"fault: the notification \"comment 1:2\" of \"ann\" has lost its actors\n",
			"fault: the notification \"comment 1:3\" of \"ann\" would never expire\n",
			"fault: the notification settings of \"ann\" are damaged\n",
		})
		s.Run("", "check", "--repair", "--pace", "0")
		s.RequireClean()
		sameInbox(t, s.User("ann"), "*comment post:4 1 cy", "*comment post:3 1 cy")
		same(t, "the settings", s.redis.HGet(t.Context(), s.beside(inbox, "socialsvc:notifications:settings"), "ann").Val(), "follow=off")
	})
}
