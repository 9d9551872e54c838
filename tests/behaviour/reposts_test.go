package behaviour

import (
	"fmt"
	"slices"
	"testing"

	. "socialsvc/internal/servicetest"
)

// broughtBy describes each row of a timeline as its entity's id and its reposter's.
func broughtBy(caller Client, target string) (lines []string) {
	for _, row := range caller.TimelineRows(target) {
		lines = append(lines, row.ID+"<"+row.RepostedBy.UserID)
	}
	return lines
}

func TestARepostIsAnEdgeWithARowAndEvents(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.PutUser("ann", `{"name": "Ann"}`).OK()
		s.backend.Publish(post, "bob", epoch).OK()
		s.User("cy").Follow(User("ann")).OK()
		cursor := s.latest()

		sameState(t, "reposting", ann.Repost(post), State{Entity: post, HasReposted: true, RepostCount: 1, Changed: true})
		sameState(t, "a repeat", ann.Repost(post), State{Entity: post, HasReposted: true, RepostCount: 1})
		row, reposter := s.User("cy").TimelineRows(Home)[0], s.visitor.Walk(Reposters(post))[0]
		same(t, "repostedBy", row.RepostedBy, Row{UserID: "ann", Name: "Ann", HasFollowed: true})
		same(t, "the times", []string{row.PublishedAt, row.RepostedAt}, []string{"2026-01-01T00:00:00.000000Z", reposter.CreatedAt})
		sameState(t, "undoing", ann.Unrepost(post), State{Entity: post, Changed: true})
		sameState(t, "undoing again", ann.Unrepost(post), State{Entity: post})
		same(t, "a follower's timeline", broughtBy(s.User("cy"), Home), nil)
		ann.Repost(bob).Refused(400, "invalid_request")

		events, _ := s.backend.EventsAfter(cursor)
		var got []string
		for _, e := range events {
			got = append(got, fmt.Sprint(e.Change, " ", e.UserID, " ", e.Ref(), " ", e.OwnerID, " ", e.Count))
		}
		same(t, "events", got, []string{"repost.created ann post:42 bob 1", "repost.deleted ann post:42 bob 0"})
		s.RequireClean()
	})
}

func TestRepostsTakeSequencesAndIdempotencyKeys(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.Publish(post, "bob", epoch).OK()
		reposted := State{Entity: post, HasReposted: true, RepostCount: 1}
		same(t, "a repost in a batch", sendTap(t, ann, tap("repost", post, true, 5)), State{Entity: post, HasReposted: true, RepostCount: 1, Changed: true})
		same(t, "a late undo", sendTap(t, ann, tap("repost", post, false, 4)), reposted)
		same(t, "a like has its own sequence", sendTap(t, ann, tap("like", post, true, 1)).Changed, true)
		same(t, "an undo", sendTap(t, ann, tap("repost", post, false, 7)), State{Entity: post, Changed: true})
		same(t, "a late repost", sendTap(t, ann, tap("repost", post, true, 6)), State{Entity: post})
		same(t, "her timeline", broughtBy(ann, Home), nil)

		s.backend.SetAudience(Post("hidden"), "owner").OK()
		rows := ann.Changes(
			Change{Kind: "repost", Entity: bob, On: true}, Change{Kind: "repost", Entity: Post("hidden"), On: true},
			Change{Kind: "repost", Entity: post, On: true, Reaction: "love"},
			Change{Kind: "repost", Entity: post, On: true}, Change{Kind: "repost", Entity: post},
		).OK().Items
		same(t, "a batch", statuses(rows), []string{"400invalid_request", "403private", "400invalid_request", "200", "200"})
		same(t, "its order", []bool{rows[3].HasReposted, rows[4].HasReposted, rows[4].Changed}, []bool{true, false, true})

		keyed := ann.With("Idempotency-Key", "k")
		first := keyed.Repost(post).OK()
		ann.Unrepost(post).OK()
		cursor := s.latest()
		same(t, "a replayed repost", keyed.Repost(post).OK(), first)
		same(t, "its events", s.changesAfter(cursor), nil)
		first = keyed.Unrepost(post).OK()
		ann.Repost(post).OK()
		same(t, "a replayed undo", keyed.Unrepost(post).OK(), first)
		same(t, "her timeline at the end", broughtBy(ann, Home), []string{"42<ann"})
		s.RequireClean()
	})
}

func TestOnlyNewRepostsCountTowardsTheDailyLimit(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, other := s.User("ann"), Post("other")
		ann.Repost(post).OK()
		ann.Repost(post).OK()
		ann.Like(post).OK()
		ann.Repost(other).Refused(429, "rate_limited")
		ann.Like(other).Refused(429, "rate_limited")
		same(t, "a batch", statuses(ann.Changes(Change{Kind: "repost", Entity: other, On: true}).OK().Items), []string{"429rate_limited"})
		same(t, "changed, by a repeat", ann.Repost(post).OK().Changed, false)
		same(t, "changed, by an undo", ann.Unrepost(post).OK().Changed, true)
		same(t, "changed, by the backend", s.ActAs("ann").Repost(other).OK().Changed, true)
	}, "--daily-limit", "2")
}

func TestModerationAndDeletionsRemoveReposts(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		reader, kept := s.User("reader"), Post("kept")
		s.backend.Publish(post, "bob", epoch).OK()
		s.backend.Publish(kept, "bob", epoch).OK()
		for _, user := range []string{"ann", "cy", "di"} {
			reader.Follow(User(user)).OK()
			s.User(user).Repost(post).OK()
			s.User(user).Repost(kept).OK()
		}
		s.likeInTurn(kept, "ann")
		cursor := s.latest()

		same(t, "the removal", s.backend.RemoveEdges("ann", "kind=repost").OK(), Removal{Removed: 2})
		same(t, "after it", broughtBy(reader, Home), []string{"kept<cy", "42<cy"})
		s.erase(User("cy"))
		same(t, "after a reposter's deletion", broughtBy(reader, Home), []string{"kept<di", "42<di"})
		s.erase(post)
		same(t, "after the post's", broughtBy(reader, Home), []string{"kept<di"})
		reader.Repost(post).Refused(410, "deleted")
		reader.Page(Reposters(post)).Refused(410, "deleted")
		events, _ := s.backend.EventsAfter(cursor)
		same(t, "events", sorted(reasoned(events)), []string{
			"follow.deleted reader user:cy deletion",
			"repost.deleted ann post:42 moderation", "repost.deleted ann post:kept moderation",
			"repost.deleted cy post:42 deletion", "repost.deleted cy post:kept deletion", "repost.deleted di post:42 deletion",
		})

		s.backend.PutUser("cy", `{"restore": true}`).OK()
		s.backend.PutEntity(post, map[string]any{"restore": true, "ownerId": "bob", "publishedAt": epoch}).OK()
		same(t, "the restored user's timeline", broughtBy(reader, TimelineOf("cy")), nil)
		same(t, "the restored post's reposter's", broughtBy(reader, TimelineOf("di")), []string{"kept<di"})
		same(t, "the counts", unversioned(reader.State(post, kept).OK().Items...), []State{{Entity: post}, {Entity: kept, LikeCount: 1, RepostCount: 1}})
		s.RequireClean()
	})
}

func TestAPostWithVeryManyRepostsComesOnce(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		crowd := numbered("u", 230)
		s.backend.Publish(post, "bob", epoch).OK()
		s.backend.Publish(Post("between"), "bob", epoch).OK()
		for i, user := range crowd {
			s.ActAs(user).Repost(post).OK()
			if i == 215 {
				s.ActAs(user).Repost(Post("between")).OK()
			}
		}
		follower := func(name string, followed ...[]string) Client {
			for some := range slices.Chunk(slices.Concat(followed...), 100) {
				var changes []Change
				for _, user := range some {
					changes = append(changes, Change{Kind: "follow", Entity: User(user), On: true})
				}
				same(t, "follows", slices.Compact(statuses(s.ActAs(name).Changes(changes...).OK().Items)), []string{"200"})
			}
			return s.User(name)
		}
		idle, late := numbered("idle", 200), crowd[210:]

		// Up to 200 follows, it is exact even if none of them is among the first reposters.
		for _, reader := range []Client{follower("few", late), follower("most", late, idle[len(late):])} {
			same(t, "the walk", broughtBy(reader, Home+"?limit=1"), []string{"between<u0215", "42<u0210"})
			for _, user := range late[:7] {
				reader.Mute(user).OK()
			}
			same(t, "the walk after some mutes", broughtBy(reader, Home+"?limit=1"), []string{"42<u0217"})
		}
		same(t, "a profile", broughtBy(s.visitor, TimelineOf("u0229")), []string{"42<u0229"})
		same(t, "with more follows, and an early reposter", broughtBy(follower("all", crowd), Home+"?limit=1"), []string{"between<u0215", "42<u0000"})

		// Past both limits it must still come, and never twice in a page.
		reader := follower("many", late, idle)
		for _, limit := range []string{"1", "2", "5", "100"} {
			var walked []string
			for cursor, isFirst := "", true; isFirst || cursor != ""; isFirst = false {
				page := reader.Timeline(After(Home+"?limit="+limit, cursor)).OK()
				var ids []string
				for _, row := range page.Items {
					ids = append(ids, row.ID)
				}
				same(t, "a page of "+limit, sorted(ids), slices.Compact(sorted(ids)))
				walked = append(walked, ids...)
				cursor = page.NextCursor
			}
			same(t, "the walk by "+limit, slices.Compact(sorted(walked)), []string{"42", "between"})
		}
	})
}
