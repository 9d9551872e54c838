package behaviour

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

var farFuture = time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC)

func TestASuspendedUserMakesNothingNew(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, liked, disliked := s.User("ann"), Post("liked"), Post("disliked")
		ann.React(liked, "love").OK()
		ann.Dislike(disliked).OK()
		ann.Follow(bob).OK()
		s.ask("ann", "asker", "rejected")
		s.ask("locked")
		s.ask("asked", "ann")
		cursor := s.latest()

		same(t, "the reply", timeOf(t, s.backend.Suspend("ann", farFuture).OK().SuspendedUntil), farFuture)
		s.backend.PutUser("ann", `{"suspendedUntil": "soon"}`).Refused(400, "invalid_request")
		s.backend.PutUser("ann", `{"name": "Ann"}`).OK()
		for _, caller := range []Client{ann, s.ActAs("ann")} {
			for _, reply := range []Reply[State]{
				caller.Like(post), caller.Toggle(post), caller.Dislike(post), caller.Follow(post), caller.Follow(User("cy")),
				caller.Follow(User("locked")), caller.React(liked, "sad"), caller.Dislike(liked), caller.Like(disliked), caller.Accept("asker"),
			} {
				reply.Refused(403, "account_suspended")
			}
			same(t, "in a batch", caller.Changes(Change{Kind: "like", Entity: post, On: true}).OK().Items[0].Code, "account_suspended")
		}
		for _, repeat := range []Reply[State]{ann.Like(liked), ann.React(liked, "love"), ann.Dislike(disliked), ann.Follow(bob), ann.Follow(User("asked"))} {
			same(t, "a repeat changed something", repeat.OK().Changed, false)
		}
		same(t, "events", s.changesAfter(cursor), nil)
		sameList(t, s.visitor, Likers(liked), "ann")

		for _, reply := range []Reply[Profile]{ann.Me(), ann.Profile("ann"), s.backend.Profile("ann")} {
			same(t, "the time, to ann and the backend", timeOf(t, reply.OK().SuspendedUntil), farFuture)
		}
		for _, other := range []Client{s.visitor, s.User("bob"), s.ActAs("bob")} {
			for _, target := range []string{"/v1/users/ann", Likers(liked)} {
				same(t, "the time shows in "+target, strings.Contains(string(other.Do("GET", target, nil).Body), "suspended"), false)
			}
		}

		for _, undo := range []Reply[State]{
			ann.React(liked, ""), ann.Toggle(liked), ann.Undislike(disliked), ann.Unfollow(bob), ann.Unfollow(User("asked")), ann.RemoveFollower("rejected"),
		} {
			same(t, "an undo changed something", undo.OK().Changed, true)
		}
		ann.Block("cy").OK()
		ann.Mute("di").OK()
		same(t, "cleared", s.backend.Unsuspend("ann").OK().SuspendedUntil, "")
		ann.Accept("asker").OK()

		until := time.Now().Add(300 * time.Millisecond)
		s.backend.Suspend("ann", until).OK()
		Eventually(t, "the suspension to end", func() bool { return ann.Like(post).Status == 200 })
		same(t, "it ended early", time.Now().Before(until), false)
		s.RequireClean()
	}, "--dislikes", "post")
}

func TestRefusalsRank(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		refusedAs := func(status int, code string) {
			t.Helper()
			ann.Like(post).Refused(status, code)
			ann.Dislike(post).Refused(status, code)
		}
		s.backend.SetOwner(post, "bob").OK()
		s.User("bob").Block("ann").OK()
		refusedAs(403, "blocked")
		s.backend.SetPrivate("bob", true).OK()
		refusedAs(403, "private")
		s.backend.Suspend("ann", farFuture).OK()
		refusedAs(403, "account_suspended")
		ann.Follow(bob).Refused(403, "account_suspended")
		s.backend.DeleteEntity(post).OK()
		refusedAs(410, "deleted")
	}, "--dislikes", "post")
}

func TestRemovingABotsLikes(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		var file strings.Builder
		file.WriteString("kind,userId,entityType,entityId,createdAt\nlike,bot,post,early,2023-12-31T23:59:59.999999Z\n")
		for i, id := range numbered("p", 2000) {
			fmt.Fprintf(&file, "like,bot,%s,%s,2024-01-01T00:00:00Z\n", modelTypes[1+i%2], id)
		}
		s.load(t, file.String())
		owned := Post("p0000")
		s.backend.SetOwner(owned, "bob").OK()
		s.likeInTurn(owned, "ann")
		s.User("bot").React(owned, "angry").OK()
		s.User("bot").Follow(owned).OK()
		cursor := s.latest()

		since := "kind=like&since=" + url.QueryEscape("2024-01-01T00:00:00Z")
		for _, want := range []Removal{{Removed: 1000, More: true}, {Removed: 1000}, {}} {
			same(t, "a call", s.backend.RemoveEdges("bot", since).OK(), want)
		}
		sameList(t, s.backend, Liked("bot", "post"), "early")
		sameList(t, s.backend, Liked("bot", "comment"))
		same(t, "a post", unversioned(s.visitor.State(owned).OK().Items...), []State{{Entity: owned, LikeCount: 1, FollowerCount: 1}})
		same(t, "likes received", s.visitor.Profile("bob").OK().LikesReceived, 1)
		same(t, "the posts' board", s.backend.Leaderboard("post").OK().Items, []State{{Entity: Post("early"), LikeCount: 1}, {Entity: owned, LikeCount: 1}})
		same(t, "the comments' board", s.backend.Leaderboard("comment").OK().Items, nil)
		events := s.reasonsAfter(cursor)
		same(t, "events, and those of moderation", []int{len(events), strings.Count(strings.Join(events, "\n"), " moderation")}, []int{2000, 2000})
		s.RequireClean()
	})
}

func TestRemovingAUsersEdgesOfEachKind(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		bot := s.User("bot")
		s.ask("locked", "bot")
		bot.Follow(bob).OK()
		bot.Like(bob).OK()
		bot.Dislike(post).OK()
		bot.Block("cy").OK()
		bot.Mute("di").OK()
		s.User("ann").Follow(User("bot")).OK()
		const later = "=2099-01-01T00:00:00Z"
		for _, query := range []string{
			"", "kind=hug", "kind=like&kind=follow", "kind=like&since=yesterday", "kind=like&since=", "kind=like&after" + later,
			"kind=like&type=post", "kind=like&since=2020-01-01T00:00:00Z&since" + later,
		} {
			s.backend.RemoveEdges("bot", query).Refused(400, "invalid_request")
		}
		for kind, entity := range map[string]string{
			"request": "user:locked", "follow": "user:bob", "like": "user:bob", "dislike": "post:42", "block": "user:cy", "mute": "user:di",
		} {
			cursor := s.latest()
			same(t, kind, s.backend.RemoveEdges("bot", "kind="+kind).OK(), Removal{Removed: 1})
			same(t, "events", s.reasonsAfter(cursor), []string{kind + ".deleted bot " + entity + " moderation"})
		}
		sameList(t, s.visitor, Followers(User("bot")), "ann")
		sameFields(t, "the reply", s.backend.Do("DELETE", "/v1/users/bot/edges?kind=like", nil).OK(), "removed more")
		s.erase(User("bot"))
		s.backend.RemoveEdges("bot", "kind=like").Refused(410, "deleted")
		s.RequireClean()
	}, "--dislikes", "post")
}

func TestAUserDownloadsItsOwnData(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.hideThings()
		for _, user := range []string{"ann", "bob", "nobody"} {
			want := s.export(t, "--user", user)
			for _, caller := range []Client{s.User(user), s.backend} {
				reply := caller.Export(user)
				same(t, "the download of "+user, []any{reply.Status, reply.Header.Get("Content-Type"), string(reply.Body)}, []any{200, "application/x-ndjson", want})
			}
		}
		anns := string(s.User("ann").Export("ann").Body)
		for _, text := range []string{`"kind":"dislike"`, `"kind":"mute"`, `"kind":"request"`, `"reaction":"love"`, `"suspendedUntil"`} {
			mentions(t, anns, text)
		}
		same(t, "the muted user learns of it", strings.Contains(string(s.User("pest").Export("pest").Body), "ann"), false)
		s.backend.Export("gone").Refused(410, "deleted")
	}, "--dislikes", "post")
}
