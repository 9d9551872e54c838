package behaviour

import (
	"fmt"
	"slices"
	"testing"

	. "socialsvc/internal/servicetest"
)

// statuses gives each result's status, with its code if it has one.
func statuses(results []ChangeResult) []string {
	var texts []string
	for _, result := range results {
		texts = append(texts, fmt.Sprint(result.Status, result.Code))
	}
	return texts
}

func TestABatchAnswersAsTheSingleRoutesDo(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, other, locked := s.User("ann"), Post("other"), User("locked")
		s.ask("locked")
		s.erase(Post("gone"))
		batch := []Change{
			{Kind: "like", Entity: post, On: true, Reaction: "love"},
			{Kind: "like", Entity: Post("gone"), On: true},
			{Kind: "follow", Entity: bob, On: true},
			{Kind: "follow", Entity: User("ann"), On: true},
			{Kind: "follow", Entity: locked, On: true},
			{Kind: "like", Entity: Post("1"), On: true, Reaction: "hug"},
			{Kind: "dislike", Entity: other, On: true},
			{Kind: "dislike", Entity: User("cy"), On: true},
			{Kind: "like", Entity: Entity{Type: "poem", ID: "1"}, On: true},
			{Kind: "block", Entity: User("di"), On: true},
			{Kind: "like", Entity: Post(""), On: true},
			{Kind: "like", Entity: Post("never liked")},
		}
		results := ann.Changes(batch...).OK().Items
		same(t, "statuses", statuses(results), []string{
			"200", "410deleted", "200", "422self_follow", "200", "400unknown_reaction", "200", "422dislikes_off",
			"400unknown_entity_type", "400invalid_request", "400invalid_id", "200",
		})
		var replies []State
		for _, result := range results {
			if result.Status == 200 {
				replies = append(replies, result.State)
			}
			same(t, "a detail with each failure", result.Detail != "", result.Status != 200)
		}
		same(t, "replies", unversioned(replies...), []State{
			{Entity: post, HasLiked: true, LikeCount: 1, Reaction: "love", Reactions: map[string]int{"love": 1}, Changed: true},
			{Entity: bob, HasFollowed: true, FollowerCount: 1, Changed: true},
			{Entity: locked, HasRequested: true, Changed: true},
			{Entity: other, HasDisliked: true, DislikeCount: 1, Changed: true},
			{Entity: Post("never liked")},
		})

		again := ann.Changes(batch...).OK().Items
		same(t, "statuses the second time", statuses(again), statuses(results))
		same(t, "a change the second time", slices.ContainsFunc(again, func(r ChangeResult) bool { return r.Changed }), false)
		same(t, "a like with no reaction keeps it", ann.Changes(Change{Kind: "like", Entity: post, On: true}).OK().Items[0].Reaction, "love")
		same(t, "events", s.changesAfter(""), []string{
			"dislike.created ann post:other", "follow.created ann user:bob", "like.created ann post:42", "request.created ann user:locked",
		})
		ann.Do("POST", "/v1/changes", `{"changes": [{"kind": "like", "entityType": 1, "entityId": 42, "on": true, "reaction": null}]}`).OK()
		sameState(t, "after a null reaction", ann.Likes(post), State{Entity: post, HasLiked: true, LikeCount: 1})
		ann.Do("POST", "/v1/changes", `{"changes": [{"kind": "like", "entityType": "post", "entityId": "42"}]}`)
		same(t, "a change with no on undid the like", ann.Likes(post).OK().HasLiked, true)
		s.RequireClean()
	}, "--dislikes", "post")
}

func TestABatchKeepsTheOrderOfChangesToOneEntity(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		var batch []Change
		entities := posts(numbered("p", 10))
		for i, e := range entities[:5] { // Some need their owner's partition, and some do not.
			s.backend.SetOwner(e, fmt.Sprint("owner", i)).OK()
		}
		for _, step := range []Change{
			{Kind: "like", On: true}, {Kind: "dislike", On: true}, {Kind: "follow", On: true}, {Kind: "like", On: true, Reaction: "sad"},
			{Kind: "like"}, {Kind: "follow"}, {Kind: "dislike", On: true}, {Kind: "dislike"}, {Kind: "like", On: true}, {Kind: "like", On: true, Reaction: "wow"},
		} {
			for _, step.Entity = range entities {
				batch = append(batch, step)
			}
		}
		results := s.User("ann").Changes(batch...).OK().Items
		for i, result := range results {
			inOrder := i < len(entities) || result.Version > results[i-len(entities)].Version
			if result.Entity != batch[i].Entity || !result.Changed || !inOrder {
				t.Errorf("change %d, %+v, gave %+v", i, batch[i], result)
			}
		}
		for _, state := range unversioned(s.User("ann").State(entities...).OK().Items...) {
			same(t, "the end", state, State{Entity: state.Entity, HasLiked: true, LikeCount: 1, Reaction: "wow", Reactions: map[string]int{"wow": 1}})
		}
		s.RequireClean()
	}, "--dislikes", "post")
}

func TestABatchObeysTheLimits(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		follows := func(n int) (batch []Change) {
			for _, user := range numbered("u", n) {
				batch = append(batch, Change{Kind: "follow", Entity: User(user), On: true})
			}
			return batch
		}
		backend := s.ActAs("cy")
		backend.Changes(follows(101)...).Refused(400, "invalid_request")
		for _, body := range []any{nil, `{}`, `[]`, `{"changes": 1}`} {
			backend.Do("POST", "/v1/changes", body).Refused(400, "invalid_request")
		}
		same(t, "an empty batch", backend.Changes().OK().Items, nil)
		same(t, "events", s.changesAfter(""), nil)

		same(t, "at --max-following", sorted(statuses(backend.Changes(follows(8)...).OK().Items)),
			slices.Concat(slices.Repeat([]string{"200"}, 5), slices.Repeat([]string{"409following_limit"}, 3)))

		ann := s.User("ann")
		same(t, "within the rate", statuses(ann.Changes(follows(2)...).OK().Items), []string{"200", "200"})
		same(t, "across it", statuses(ann.Changes(follows(4)[2:]...).OK().Items), []string{"200", "429rate_limited"})
		ann.Like(post).Refused(429, "rate_limited")
		ann.Dislike(post).Refused(429, "rate_limited")
		ann.Mute("bob").Refused(429, "rate_limited")
		ann.Accept("bob").Refused(429, "rate_limited")
		same(t, "follows", ann.Me().OK().FollowingCount, 3)
	}, "--max-following", "5", "--rate-limit", "3", "--dislikes", "post")
}
