package behaviour

import (
	"strings"

	. "socialsvc/internal/servicetest"
)

func probeLike(v visit) {
	if _, ok := v.counted(v.Like(v.post()), v.newEdge(v.postList())); ok {
		v.Unlike(v.post()).OK()
	}
	if _, ok := answered(v, v.Like(v.owner()), v.newEdge(v.ownerList())); ok {
		v.Unlike(v.owner()).OK()
	}
	if _, ok := v.counted(v.React(v.liked(), "sad"), v.newEdge(v.postList())); ok {
		v.React(v.liked(), "wow").OK()
	}
	for _, repeat := range []Reply[State]{v.Like(v.liked()), v.React(v.liked(), "wow")} {
		if state, ok := v.counted(repeat, v.asUser("ok")); ok {
			same(v.t, "a repeat", []any{state.HasLiked, state.Reaction, state.Changed}, []any{true, "wow", false})
		}
	}
}

func probeToggle(v visit) {
	if _, ok := v.counted(v.Toggle(v.post()), v.newEdge(v.postList())); ok {
		v.counted(v.Toggle(v.post()), "ok")
	}
}

func probeDislike(v visit) {
	if _, ok := v.counted(v.Dislike(v.post()), v.newEdge(v.postList())); ok {
		v.Undislike(v.post()).OK()
	}
	if state, ok := v.counted(v.Dislike(v.disliked()), v.asUser("ok")); ok {
		same(v.t, "a repeat", []bool{state.HasDisliked, state.Changed}, []bool{true, false})
	}
}

func probeFollow(v visit) {
	if _, ok := v.counted(v.Follow(v.post()), v.newEdge(v.postList())); ok {
		v.Unfollow(v.post()).OK()
	}
	if state, ok := v.counted(v.Follow(v.liked()), v.asUser("ok")); ok {
		same(v.t, "a repeat", []bool{state.HasFollowed, state.Changed}, []bool{true, false})
	}
	if v.is("owner") {
		return
	}
	if v.isGroup() {
		probeJoin(v)
	}
	outcome := v.contact()
	if v.is("follower") || v.hasRequested() { // It is a repeat.
		outcome = "ok"
	}
	state, ok := answered(v, v.Follow(v.owner()), outcome)
	if follows := !v.private || v.is("follower"); ok {
		same(v.t, "a follow of the owner", []bool{state.HasFollowed, state.HasRequested}, []bool{follows, !follows})
		same(v.t, "the owner's count is hidden", []bool{state.IsHidden, state.FollowerCount == 0}, []bool{v.ownerIsAway(), v.ownerIsAway()})
	}
	if ok && state.Changed {
		answered(v, v.Page(Followers(v.owner())), v.ownerList())
		v.Unfollow(v.owner()).OK()
	}
}

// Asking to join a group shows nothing of it.
func probeJoin(v visit) {
	state, ok := answered(v, v.Follow(v.top()), v.asUser("ok"))
	if !ok {
		return
	}
	isMember := v.admission(v.audience) == "member"
	same(v.t, "a follow of the group", []bool{state.HasFollowed, state.HasRequested}, []bool{isMember, !isMember})
	v.requireCounts(state)
	answered(v, v.Page(Likers(v.post())), v.postList())
	if state.Changed {
		v.Unfollow(v.top()).OK()
	}
}

// Nobody but the owner and the backend lets anyone in, and they only someone who has asked.
func probeAcceptMember(v visit) {
	if v.is("owner", "backend") {
		answered(v, v.AcceptMember(v.top(), v.id("former")), "404 not_found")
		return
	}
	answered(v, v.AcceptMember(v.top(), v.id("requester")), v.asOwner())
	answered(v, v.AcceptMember(v.owner(), v.id("requester")), v.asOwner())
}

// The owner of what is not a group cannot remove a follower, and so find out who has bookmarked it.
func probeRemoveMember(v visit) {
	mayRemove := v.is("backend") || v.is("owner") && v.isGroup()
	answered(v, v.RemoveMember(v.top(), v.id("stranger")), v.allowedIf(mayRemove, "forbidden"))
}

func probeRepost(v visit) {
	if _, ok := v.counted(v.Repost(v.post()), v.newEdge(v.postList())); ok {
		v.Unrepost(v.post()).OK()
	}
	if state, ok := v.counted(v.Repost(v.liked()), v.asUser("ok")); ok {
		same(v.t, "a repeat", []bool{state.HasReposted, state.Changed}, []bool{true, false})
	}
}

func probeUnrepost(v visit) { v.undoes(v.Unrepost, v.liked()) }

// undoes tries an undo with nothing to undo, and then one of an old edge.
func (v visit) undoes(undo func(Entity) Reply[State], old Entity) {
	v.t.Helper()
	for _, e := range []Entity{v.post(), old} {
		if state, ok := v.counted(undo(e), v.asUser("ok")); ok {
			same(v.t, "changed", state.Changed, e == old)
		}
	}
}

func probeUnlike(v visit) {
	v.undoes(v.Unlike, v.liked())
	if state, ok := answered(v, v.Unlike(v.owner()), v.asUser("ok")); ok {
		same(v.t, "the owner's likes", unversioned(state), []State{v.ownerCounts(State{LikeCount: 2})})
	}
}

func probeUndislike(v visit) { v.undoes(v.Undislike, v.disliked()) }

func probeUnfollow(v visit) { v.undoes(v.Unfollow, v.liked()) }

func probeChanges(v visit) {
	for _, kind := range []string{"like", "dislike", "follow", "repost"} {
		page, ok := answered(v, v.Changes(Change{Kind: kind, Entity: v.post(), On: true}, Change{Kind: kind, Entity: v.post()}), v.asUser("ok"))
		if !ok {
			return
		}
		made, undone := page.Items[0], page.Items[1]
		if code, refused := strings.CutPrefix(v.newEdge(v.postList()), "403 "); refused {
			same(v.t, "a new "+kind, made, ChangeResult{Status: 403, Code: code, Detail: made.Detail})
		} else {
			v.requireCounts(made.State)
		}
		v.requireCounts(undone.State)
	}
}

// Nobody can accept its own request, or one that was made to another.
func probeAccept(v visit) {
	if v.is("owner") {
		answered(v, v.Accept(v.id("follower")), "ok")
		answered(v, v.Accept(v.id("removed")), "404 not_found")
		return
	}
	answered(v, v.Accept(v.owner().ID), v.asUser("404 not_found"))
	if !v.is("requester") {
		answered(v, v.Accept(v.id("requester")), v.asUser("404 not_found"))
	}
}

func probeAddCloseFriend(v visit) {
	if _, ok := answered(v, v.AddCloseFriend("nobody"), v.newEdge("ok")); ok {
		v.RemoveCloseFriend("nobody").OK()
	}
	if v.is("owner", "stranger") {
		return
	}
	if _, ok := answered(v, v.AddCloseFriend(v.owner().ID), v.contact()); ok {
		answered(v, v.Page(Likers(v.post())), v.postList())
		v.RemoveCloseFriend(v.owner().ID).OK()
	}
}

// Whoever is on the owner's list cannot take themselves off it, and so find out.
func probeRemoveCloseFriend(v visit) {
	if reply, ok := answered(v, v.RemoveCloseFriend(v.owner().ID), v.asUser("ok")); ok {
		same(v.t, "changed", reply.Changed, v.is("stranger") && v.way == "token")
	}
}
