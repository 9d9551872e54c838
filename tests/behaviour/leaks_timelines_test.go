package behaviour

import (
	"slices"

	. "socialsvc/internal/servicetest"
)

// timeline reads a page, in which each row but the shared post is as hidden as the scene's post.
func (v visit) timeline(target, outcome string) (rows []Published, ok bool) {
	v.t.Helper()
	page, ok := answered(v, v.Timeline(target+"likers=10"), outcome)
	for _, row := range page.Items {
		if !v.seesPost() && row.Entity != v.shared() {
			v.t.Errorf("%s shows %+v", target, row)
		}
	}
	return page.Items, ok
}

// requireRow expects an entity once among some rows, brought by a user's repost or by "", or else not at all.
func (v visit) requireRow(rows []Published, e Entity, isShown bool, repostedBy string) {
	v.t.Helper()
	var got, want []string
	for _, row := range rows {
		if row.Entity == e {
			got = append(got, row.RepostedBy.UserID)
		}
		if row.Entity == v.post() {
			v.requireCounts(row.State)
		}
	}
	if isShown {
		want = []string{repostedBy}
	}
	same(v.t, "who has brought the rows of "+e.ID, got, want)
}

// drawsOnOwner reports whether the caller's home timeline has the owner as a source.
func (v visit) drawsOnOwner() bool { return v.is("owner", "follower") }

// Every user follows the friend, who has reposted the post.
func probeHome(v visit) {
	repostedBy := v.id("friend")
	if v.drawsOnOwner() && v.depth == 0 {
		repostedBy = ""
	}
	if rows, ok := v.timeline(Home+"?", v.asUser("ok")); ok {
		v.requireRow(rows, v.post(), v.seesPost(), repostedBy)
		v.requireRow(rows, v.shared(), v.drawsOnOwner() && !v.deactivated, v.owner().ID)
	}
	if rows, ok := v.timeline(Home+"?sources=topic&", v.asUser("ok")); ok {
		v.requireRow(rows, v.post(), v.seesPost() && !v.is("owner"), "")
	}
	if rows, ok := v.timeline(Home+"?sources=group&", v.asUser("ok")); ok {
		v.requireRow(rows, v.post(), v.isGroup() && v.is("close"), "")
	}
}

func probeNewPosts(v visit) {
	want := 0
	if isOwn := v.is("owner") && v.depth == 0; v.seesPost() && !isOwn {
		want++
	}
	if v.is("follower") && !v.deactivated { // It is the shared post.
		want++
	}
	if got, ok := answered(v, v.CountNew(v.markers[v.role], ""), v.asUser("ok")); ok {
		same(v.t, "new posts", got.Count, want)
	}
	if v.isUser() && !v.is("owner") {
		answered(v, v.CountNew(v.markers["owner"], ""), "400 invalid_cursor")
	}
}

func probeUserTimeline(v visit) {
	if rows, ok := v.timeline(TimelineOf(v.owner().ID)+"?", v.listOutcome("public")); ok {
		v.requireRow(rows, v.post(), v.seesPost() && v.depth == 0, "")
		v.requireRow(rows, v.shared(), v.seesOwner(), v.owner().ID)
	}
	if rows, ok := v.timeline(TimelineOf(v.id("friend"))+"?", "ok"); ok {
		v.requireRow(rows, v.post(), v.seesPost(), v.id("friend"))
	}
}

func probeEntityTimeline(v visit) {
	for _, order := range []string{"newest", "top"} {
		if rows, ok := v.timeline(TimelineUnder(v.topic())+"?order="+order+"&", "ok"); ok {
			v.requireRow(rows, v.post(), v.seesPost(), "")
		}
	}
	if rows, ok := v.timeline(TimelineUnder(v.post())+"?", v.postList()); ok {
		v.requireRow(rows, v.comment(), true, "")
	}
	if rows, ok := v.timeline(TimelineUnder(v.top())+"?order=hot&", v.postList()); ok {
		same(v.t, "the post is listed under the top", slices.ContainsFunc(rows, func(row Published) bool { return row.Entity == v.post() }), v.depth == 1)
	}
}
