package behaviour

import (
	"maps"
	"slices"
	"strings"

	. "socialsvc/internal/servicetest"
)

func probeLikeCount(v visit) {
	if state, ok := v.counted(v.Likes(v.liked()), "ok"); ok {
		same(v.t, "the caller's own like", []any{state.HasLiked, state.Reaction == "wow"}, []any{v.isUser(), v.isUser()})
	}
	if state, ok := answered(v, v.Likes(v.owner()), "ok"); ok {
		same(v.t, "the owner's likes", unversioned(state), []State{v.ownerCounts(State{LikeCount: 2})})
	}
}

func probeFollowerCount(v visit) {
	if state, ok := v.counted(v.Follows(v.liked()), "ok"); ok {
		same(v.t, "the caller's own bookmark", state.HasFollowed, v.isUser())
	}
	if state, ok := answered(v, v.Follows(v.owner()), "ok"); ok {
		same(v.t, "the owner's followers", unversioned(state), []State{
			v.ownerCounts(State{FollowerCount: 3, HasFollowed: v.is("follower"), HasRequested: v.hasRequested()}),
		})
	}
}

// ownerCounts returns the owner's own state as the caller sees it. Only a deactivation hides it.
func (v visit) ownerCounts(state State) State {
	if state.Entity = v.owner(); v.ownerIsAway() {
		state.LikeCount, state.FollowerCount, state.IsHidden = 0, 0, true
	}
	return state
}

func (v visit) hasRequested() bool { return v.private && v.is("requester") }

func probeLikers(v visit) {
	v.lists(Likers(v.post()), v.postList())
	v.lists(Likers(v.owner()), v.ownerList())
	if page, ok := answered(v, v.Page(Reactors(v.post(), "love")), v.postList()); ok {
		same(v.t, "those who love it", IDs(page.Items), []string{v.id("secret-liker")})
	}
}

func probeEarliest(v visit) {
	answered(v, v.Page(Earliest(v.post())), v.postList())
	answered(v, v.Page(Earliest(v.owner())), v.ownerList())
}

func probeFollowers(v visit) {
	v.lists(Followers(v.post()), v.postList())
	v.lists(Followers(v.owner()), v.ownerList())
	answered(v, v.Page(Followers(v.top())), v.postList())
}

func probeRequestsTo(v visit) {
	outcome := v.postList()
	if v.seesPost() {
		outcome = v.asOwner()
	}
	if page, ok := answered(v, v.Page(RequestsTo(v.top())), outcome); ok {
		same(v.t, "the requester waits to join", slices.Equal(IDs(page.Items), []string{v.id("requester")}), v.isGroup())
	}
	answered(v, v.Page(RequestsTo(v.owner())), v.asOwner())
}

func probeFollowing(v visit) {
	v.lists(Following(v.owner().ID, "user"), v.ownerList())
	answered(v, v.Page(Following(v.owner().ID, "post")), v.ownerList())
	answered(v, v.Page(Following(v.owner().ID, "comment")), v.asOwner())
}

func probeState(v visit) {
	page, ok := answered(v, v.StateWithLikers(10, v.post(), v.liked(), v.disliked(), v.owner()), "ok")
	if !ok {
		return
	}
	for _, state := range page.Items[:3] {
		v.requireCounts(state)
	}
	liked, disliked, owner := page.Items[1], page.Items[2], page.Items[3]
	same(v.t, "the caller's own edges", []bool{liked.HasLiked, liked.HasFollowed, disliked.HasDisliked}, slices.Repeat([]bool{v.isUser()}, 3))
	want := v.ownerCounts(State{FollowerCount: 3})
	same(v.t, "the owner's row", []any{owner.IsHidden, owner.FollowerCount, owner.HasRequested}, []any{want.IsHidden, want.FollowerCount, v.hasRequested()})
	if !v.seesOwner() {
		same(v.t, "the likers of a private user", owner.Likers, nil)
	}
}

// The backend asks about each caller in turn. The other probes hold every route to the same answers.
func probeAccess(v visit) {
	answered(v, v.Access(v.owner().ID, v.post()), v.asBackend())
	if v.is("backend") {
		return
	}
	user := v.id(v.role)
	if v.is("visitor") {
		user = ""
	}
	want := []Access{
		{Entity: v.owner(), CanView: v.seesOwner(), Reason: v.reason("")},
		{Entity: v.top(), CanView: v.seesPost(), Reason: v.reason(v.audience)},
		v.accessBelow(v.comment()),
	}
	if v.depth > 0 {
		want = append(want, v.accessBelow(v.post()))
	}
	var asked []Entity
	for i, row := range want {
		want[i].CanAct = row.CanView && v.newEdge("ok") == "ok"
		asked = append(asked, row.Entity)
	}
	same(v.t, "access", v.backend.For(v.t).Access(user, asked...).OK().Items, want)
}

// accessBelow is the caller's access to a descendant of the top that has no audience.
func (v visit) accessBelow(e Entity) Access {
	if v.seesPost() {
		return Access{Entity: e, CanView: true, Reason: "public"}
	}
	return Access{Entity: e, Reason: v.reason(v.audience), Ancestor: v.top().Ref()}
}

func probeCloseFriends(v visit) {
	want := map[string][]string{"owner": {v.id("close"), v.id("secret-confidant")}, "stranger": {v.owner().ID}}[v.role]
	if page, ok := answered(v, v.Page(CloseFriends), v.asUser("ok")); ok {
		same(v.t, "close friends", IDs(page.Items), want)
	}
}

func probeExport(v visit) {
	answered(v, v.Export(v.owner().ID), v.asOwner())
	if v.is("close") {
		same(v.t, "a close friend's export tells them", strings.Contains(string(v.Export(v.id("close")).Body), "close_friend\""), false)
	}
}

func probeBlocks(v visit) {
	if v.is("blocker") {
		v.ownList("/v1/blocks", true, "owner")
	} else {
		v.ownList("/v1/blocks", v.is("owner"), "blocked")
	}
}

func probeLive(v visit) {
	stream := v.Watch(v.post())
	defer stream.Close()
	v.requireCounts(stream.Counts())
}

// A socket signs in only with a token. The backend's key on the upgrade leaves it a visitor's.
func probeSocket(v visit) {
	socket := v.Socket()
	defer func() { _ = socket.Conn.CloseNow() }()
	if v.way == "backend" {
		v.role = "visitor"
	}
	socket.Watch(v.post())
	v.requireCounts(socket.Expect("state").State)
}

var leakBoards = []string{"?limit=100", "?limit=100&by=followers&window=week"}

func onBoard(page Page[State], e Entity) bool {
	return slices.ContainsFunc(page.Items, func(row State) bool { return row.Entity == e })
}

// awaitLeaderboards waits for the windows, which may be a few seconds old.
func (sc scene) awaitLeaderboards(t T) {
	Eventually(t, "the leaderboards", func() bool {
		return !slices.ContainsFunc(leakBoards, func(query string) bool {
			return !onBoard(sc.backend.Leaderboard("post"+query).OK(), sc.post()) || !onBoard(sc.backend.Leaderboard("user"+query).OK(), sc.owner())
		})
	})
}

func probeLeaderboards(v visit) {
	for _, query := range leakBoards {
		for e, public := range map[Entity]bool{v.post(): v.isPublic(), v.owner(): !v.private} {
			if page, ok := answered(v, v.Leaderboard(e.Type+query), "ok"); ok {
				same(v.t, e.ID+" is on "+query, onBoard(page, e), public && !v.inBlock() && !v.ownerIsAway() || v.is("backend"))
			}
		}
	}
}

func probeProfile(v visit) {
	got, ok := answered(v, v.Profile(v.owner().ID), "ok")
	if !ok {
		return
	}
	want := Profile{
		UserID: v.owner().ID, IsPrivate: v.private, FollowerCount: 3, FollowingCount: 2, LikesReceived: 2*len(sceneRoles) + 8,
		HasFollowed: v.is("follower"), HasRequested: v.hasRequested(), Version: got.Version,
		FollowingByType: map[string]int{"user": 2, "post": 3},
		Name:            v.id("secret-name"), IsDeactivated: v.deactivated, HasBlocked: v.is("blocker"), IsCloseFriend: v.is("stranger"),
	}
	if v.depth > 0 { // The posts are another's.
		want.LikesReceived = 2
	}
	if v.ownerIsAway() {
		want.Name, want.FollowerCount, want.FollowingCount, want.LikesReceived = "", 0, 0, 0
		want.FollowingByType = map[string]int{"user": 0, "post": 0}
	}
	if v.is("owner", "backend") {
		maps.Copy(want.FollowingByType, map[string]int{"comment": 1, "question": 0, "topic": 0, "group": 0})
		want.RequestCount = got.RequestCount
	}
	same(v.t, "the owner's profile", got, want)
}

func probeRequests(v visit) {
	v.ownList(Requests, v.private && v.is("owner"), "requester")
	v.ownList(SentRequests, v.hasRequested(), "owner")
}

// Every user follows the friend, as the owner does, so the owner's follows are what there is to suggest.
func probeSuggestions(v visit) {
	reply := v.Suggestions("limit=100")
	if _, ok := answered(v, reply, v.asUser("ok")); ok && v.is("follower") && !v.deactivated {
		mentions(v.t, string(reply.Body), v.id("secret-idol"))
	}
}
