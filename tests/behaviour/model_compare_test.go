package behaviour

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pgregory.net/rapid"

	. "socialsvc/internal/servicetest"
)

// compareEvents holds the events of the last step to the model's, and their counts to each other.
func (r *run) compareEvents(t *rapid.T) {
	page := r.site.backend.For(t).Events("after=" + url.QueryEscape(r.cursor)).OK()
	page.Items = slices.DeleteFunc(page.Items, Event.IsOfRecord)
	r.cursor = page.NextCursor
	for _, event := range page.Items {
		kind, what, _ := strings.Cut(event.Change, ".")
		if counted := (modelEdge{kind: kind, entity: event.Entity}); slices.Contains([]string{"follow", "like", "dislike", "repost"}, kind) {
			r.counts[counted] += map[string]int{"created": 1, "deleted": -1}[what]
			same(t, fmt.Sprintf("the count of %+v", event), event.Count, r.counts[counted])
		}
		if what == "created" {
			same(t, fmt.Sprintf("the owner of %+v", event), event.OwnerID, r.owner(event.Entity))
		}
	}
	same(t, "events", sorted(reasoned(page.Items)), r.takeEvents())
}

// compareEverything holds every count, list, profile and leaderboard to the model.
func (r *run) compareEverything(t *rapid.T) {
	backend := r.site.backend.For(t)
	viewer := r.drawUser(t)
	var states []State
	boards := map[string][]State{}
	for _, e := range r.entities {
		likers, followers := r.fans("like", e), r.fans("follow", e)
		state := r.state(viewer, e)
		state.IsHidden, state.IsDeleted = state.IsHidden || r.deleted[e], r.deleted[e]
		states = append(states, state)
		if len(likers) > 0 {
			boards[e.Type] = append(boards[e.Type], State{Entity: e, LikeCount: len(likers)})
		}
		if r.deleted[e] {
			backend.Likes(e).Refused(410, "deleted")
			continue
		}
		sameList(t, backend, Likers(e), reversed(likers)...)
		sameList(t, backend, Followers(e), reversed(followers)...)
		sameList(t, backend, Dislikers(e), reversed(r.fans("dislike", e))...)
		lovers := slices.DeleteFunc(slices.Clone(likers), func(user string) bool { return r.reactions[modelEdge{"like", user, e}] != "love" })
		sameList(t, backend, Reactors(e, "love"), reversed(lovers)...)
		if reply := r.site.User(viewer).For(t).Page(Likers(e)); r.outsiderCode(viewer, e) == "" {
			reply.OK()
		} else {
			reply.Refused(403, r.outsiderCode(viewer, e))
		}
		if e.Type == "user" {
			r.compareUser(t, e.ID, viewer)
		} else {
			sameList(t, backend, Reposters(e), reversed(r.fans("repost", e))...)
		}
		if r.audiences[e] == "members" {
			sameList(t, backend, RequestsTo(e), reversed(r.fans("request", e))...)
		}
	}
	same(t, "state", unversioned(r.site.User(viewer).For(t).State(r.entities...).OK().Items...), states)
	r.compareAccess(t)
	for _, entityType := range modelTypes {
		board := byID(boards[entityType])
		slices.SortStableFunc(board, func(a, b State) int { return cmp.Compare(b.LikeCount, a.LikeCount) })
		same(t, "the leaderboard of "+entityType, backend.Leaderboard(entityType).OK().Items, board)
	}
}

// compareAccess holds /v1/access to the model, for every user and entity.
func (r *run) compareAccess(t *rapid.T) {
	for _, user := range r.users {
		var want []Access
		for _, e := range r.entities {
			want = append(want, r.access(user, e))
		}
		if !r.deleted[User(user)] {
			same(t, "the access of "+user, r.site.backend.For(t).Access(user, r.entities...).OK().Items, want)
		}
	}
}

var modelTypes = []string{"user", "post", "comment"}

func (r *run) compareUser(t *rapid.T, user, viewer string) {
	me := r.site.User(user).For(t)
	for _, entityType := range modelTypes {
		sameList(t, me, Following(user, entityType), reversed(r.targets("follow", user, entityType))...)
		sameList(t, me, Liked(user, entityType), reversed(r.targets("like", user, entityType))...)
	}
	sameList(t, me, "/v1/blocks", reversed(r.targets("block", user, "user"))...)
	sameList(t, me, Mutes, reversed(r.targets("mute", user, "user"))...)
	sameList(t, me, CloseFriends, reversed(r.targets("close_friend", user, "user"))...)
	sameList(t, me, SentRequests, reversed(r.targets("request", user, "user"))...)
	sameList(t, me, Requests, reversed(r.fans("request", User(user)))...)
	for _, row := range me.Walk(Liked(user, "post")) {
		same(t, "the reaction in a user's own likes", row.Reaction, r.reactions[modelEdge{"like", user, row.Entity}])
	}

	followers, following := r.fans("follow", User(user)), r.targets("follow", user, "user")
	towards := modelEdge{"block", viewer, User(user)}
	want := Profile{
		UserID: user, FollowerCount: len(followers), FollowingCount: len(following), LikesReceived: r.likesReceived(user),
		HasFollowed: slices.Contains(followers, viewer), FollowsYou: slices.Contains(following, viewer),
		HasBlocked: r.has(towards), HasMuted: r.has(towards.as("mute")), IsPrivate: r.private[user],
		HasRequested: r.has(towards.as("request")), RequestedYou: r.has(towards.back().as("request")),
		IsCloseFriend: r.has(towards.as("close_friend")), IsDeactivated: r.deactivated[user],
	}
	if r.isAway(User(user), viewer) {
		want.FollowerCount, want.FollowingCount, want.LikesReceived = 0, 0, 0
	}
	profile := r.site.User(viewer).For(t).Profile(user)
	if viewer == user {
		profile, want.RequestCount = me.Me(), len(r.fans("request", User(user)))
		if r.suspended[user] {
			want.SuspendedUntil = "2100-01-01T00:00:00.000000Z"
		}
	}
	sameProfile(t, "the profile of "+user, profile, want)
	mutuals := slices.DeleteFunc(followers, func(follower string) bool { return !slices.Contains(following, follower) })
	sameList(t, me, Followers(User(user))+"?known=true", reversed(mutuals)...)
}
