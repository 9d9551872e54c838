package behaviour

import (
	. "socialsvc/internal/servicetest"
)

func probeLike(v visit) {
	if _, ok := v.counted(v.Like(v.post()), v.newEdge(v.seesPost())); ok {
		v.Unlike(v.post()).OK()
	}
	if _, ok := answered(v, v.Like(v.owner()), v.newEdge(v.seesOwner())); ok {
		v.Unlike(v.owner()).OK()
	}
	if _, ok := v.counted(v.React(v.liked(), "sad"), v.newEdge(v.seesPost())); ok {
		v.React(v.liked(), "wow").OK()
	}
	for _, repeat := range []Reply[State]{v.Like(v.liked()), v.React(v.liked(), "wow")} {
		if state, ok := v.counted(repeat, v.asUser("ok")); ok {
			same(v.t, "a repeat", []any{state.HasLiked, state.Reaction, state.Changed}, []any{true, "wow", false})
		}
	}
}

func probeToggle(v visit) {
	if _, ok := v.counted(v.Toggle(v.post()), v.newEdge(v.seesPost())); ok {
		v.counted(v.Toggle(v.post()), "ok")
	}
}

func probeDislike(v visit) {
	if _, ok := v.counted(v.Dislike(v.post()), v.newEdge(v.seesPost())); ok {
		v.Undislike(v.post()).OK()
	}
	if state, ok := v.counted(v.Dislike(v.disliked()), v.asUser("ok")); ok {
		same(v.t, "a repeat", []bool{state.HasDisliked, state.Changed}, []bool{true, false})
	}
}

func probeFollow(v visit) {
	if _, ok := v.counted(v.Follow(v.post()), v.asUser(v.allowedIf(v.seesPost(), "private"))); ok {
		v.Unfollow(v.post()).OK()
	}
	if state, ok := v.counted(v.Follow(v.liked()), v.asUser("ok")); ok {
		same(v.t, "a repeat", []bool{state.HasFollowed, state.Changed}, []bool{true, false})
	}
	if v.is("owner") {
		return
	}
	state, ok := answered(v, v.Follow(v.owner()), v.newEdge(true))
	if ok {
		same(v.t, "a follow of the owner", []bool{state.HasFollowed, state.HasRequested}, []bool{v.seesOwner(), !v.seesOwner()})
	}
	if ok && state.Changed {
		answered(v, v.Page(Followers(v.owner())), v.allowedIf(v.seesOwner(), "private"))
		v.Unfollow(v.owner()).OK()
	}
}

// undoes tries an undo with nothing to undo, and then one of an old edge.
func (v visit) undoes(undo func(Entity) Reply[State], old Entity) {
	v.t.Helper()
	for _, e := range []Entity{v.post(), old} {
		if state, ok := v.counted(undo(e), v.asUser("ok")); ok {
			same(v.t, "changed", state.Changed, e == old)
		}
	}
}

func probeUnlike(v visit) { v.undoes(v.Unlike, v.liked()) }

func probeUndislike(v visit) { v.undoes(v.Undislike, v.disliked()) }

func probeUnfollow(v visit) { v.undoes(v.Unfollow, v.liked()) }

func probeChanges(v visit) {
	for _, kind := range []string{"like", "dislike", "follow"} {
		page, ok := answered(v, v.Changes(Change{Kind: kind, Entity: v.post(), On: true}, Change{Kind: kind, Entity: v.post()}), v.asUser("ok"))
		if !ok {
			return
		}
		made, undone := page.Items[0], page.Items[1]
		switch {
		case !v.seesPost():
			same(v.t, "a new "+kind, made, ChangeResult{Status: 403, Code: "private", Detail: made.Detail})
		case v.is("blocked") && kind != "follow":
			same(v.t, "a new "+kind, made.Code, "blocked")
		default:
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
