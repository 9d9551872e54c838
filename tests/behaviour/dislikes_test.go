package behaviour

import (
	"testing"

	. "socialsvc/internal/servicetest"
)

func TestALikeAndADislikeExcludeEachOther(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, comment := s.User("ann"), Entity{Type: "comment", ID: "1"}
		s.backend.SetOwner(post, "bob").OK()
		ann.React(post, "love").OK()
		stream := s.visitor.Watch(post)
		sameState(t, "disliking", ann.Dislike(post), State{Entity: post, HasDisliked: true, DislikeCount: 1, Changed: true})
		sameState(t, "again", ann.Dislike(post), State{Entity: post, HasDisliked: true, DislikeCount: 1})
		sameState(t, "an unlike", ann.Unlike(post), State{Entity: post, HasDisliked: true, DislikeCount: 1})
		awaitCounts(t, stream, State{Entity: post, DislikeCount: 1})
		sameList(t, s.backend, Dislikers(post), "ann")
		sameList(t, ann, Liked("ann", "post"))
		same(t, "likes received", s.visitor.Profile("bob").OK().LikesReceived, 0)
		same(t, "the leaderboard", s.backend.Leaderboard("post").OK().Items, nil)

		sameState(t, "toggling", ann.Toggle(post), State{Entity: post, HasLiked: true, LikeCount: 1, Changed: true})
		sameState(t, "an undislike", ann.Undislike(post), State{Entity: post, HasLiked: true, LikeCount: 1})
		events, _ := s.backend.EventsAfter("")
		same(t, "events", reasoned(events), []string{
			"like.created ann post:42", "like.deleted ann post:42 replaced", "dislike.created ann post:42",
			"dislike.deleted ann post:42 replaced", "like.created ann post:42",
		})
		for i, event := range events {
			same(t, "the count of "+event.Change, event.Count, 1-i%2)
		}
		same(t, "a like's reaction", events[0].Reaction, "love")

		s.User("bob").Block("ann").OK()
		ann.Dislike(post).Refused(403, "blocked")
		same(t, "a refused dislike leaves the like", ann.Likes(post).OK().HasLiked, true)
		mentions(t, ann.Dislike(comment).Refused(422, "dislikes_off").Detail, "--dislikes")
		sameState(t, "an undo where they are off", ann.Undislike(comment), State{Entity: comment})
		s.RequireClean()
	}, "--dislikes", "post")
}

func TestDeletionRemovesReactionsDislikesAndMutes(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ghost, other := s.User(doomed), Post("other")
		ghost.React(post, "love").OK()
		ghost.Dislike(other).OK()
		ghost.Mute("ann").OK()
		s.User("ann").Mute(doomed).OK()
		s.User("ann").React(Post(doomed), "wow").OK()
		s.User("cy").Dislike(Post(doomed)).OK()
		cursor := s.latest()
		s.erase(User(doomed))
		s.erase(Post(doomed))
		same(t, "states", unversioned(s.visitor.State(post, other).OK().Items...), []State{{Entity: post}, {Entity: other}})
		sameList(t, s.User("ann"), Mutes)
		same(t, "events", sorted(s.reasonsAfter(cursor)), []string{
			"dislike.deleted cy post:doomed-one deletion", "dislike.deleted doomed-one post:other deletion",
			"like.deleted ann post:doomed-one deletion", "like.deleted doomed-one post:42 deletion",
			"mute.deleted ann user:doomed-one deletion", "mute.deleted doomed-one user:ann deletion",
		})
		s.requireNoTrace(t, doomed)
		s.RequireClean()
	}, "--dislikes", "post")
}

func TestOneUserSwitchingFromManyConnectionsEndsWithOneStance(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "bob").OK()
		react := func(reaction string) func(Entity) Reply[State] {
			return func(e Entity) Reply[State] { return ann.React(e, reaction) }
		}
		writes := []func(Entity) Reply[State]{react("love"), ann.Dislike, react("sad"), ann.Like, ann.Toggle, react(""), ann.Undislike}
		states := Together(140, func(i int) State { return writes[i%len(writes)](post).OK() })
		end := ann.Likes(post).OK()
		for _, state := range append(states, end) {
			want := State{Entity: post, HasDisliked: state.HasDisliked, Changed: state.Changed, Version: state.Version}
			if state.HasDisliked {
				want.DislikeCount = 1
			} else if state.HasLiked {
				want.HasLiked, want.LikeCount, want.Reaction = true, 1, state.Reaction
			}
			if want.Reaction != "" {
				want.Reactions = map[string]int{want.Reaction: 1}
			}
			same(t, "a reply", state, want)
		}
		s.RequireClean()
		for target, want := range map[string]int{
			Likers(post): end.LikeCount, Liked("ann", "post"): end.LikeCount, Dislikers(post): end.DislikeCount,
			Reactors(post, "love"): end.Reactions["love"], Reactors(post, "sad"): end.Reactions["sad"],
		} {
			same(t, "the length of "+target, len(s.backend.Walk(target)), want)
		}
		same(t, "likes received", s.visitor.Profile("bob").OK().LikesReceived, end.LikeCount)
	}, "--dislikes", "post")
}
