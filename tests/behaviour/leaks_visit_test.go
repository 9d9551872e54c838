package behaviour

import (
	"fmt"
	"slices"
	"strings"

	. "socialsvc/internal/servicetest"
)

// visit is one caller in one scene.
type visit struct {
	scene
	Client
	t    T
	role string // one of sceneRoles, "visitor" or "backend"
	way  string // "token" or "backend"
}

func (sc scene) visits() []visit {
	visits := []visit{{scene: sc, Client: sc.visitor, role: "visitor", way: "token"}, {scene: sc, Client: sc.backend, role: "backend", way: "backend"}}
	for _, role := range sceneRoles {
		visits = append(visits,
			visit{scene: sc, Client: sc.as(role), role: role, way: "token"},
			visit{scene: sc, Client: sc.ActAs(sc.id(role)), role: role, way: "backend"})
	}
	return visits
}

func (v visit) is(roles ...string) bool { return slices.Contains(roles, v.role) }

func (v visit) isUser() bool { return !v.is("visitor", "backend") }

func (v visit) inBlock() bool { return v.is("blocked", "blocker") }

// ownerIsAway reports whether the owner's deactivation applies to the caller.
func (v visit) ownerIsAway() bool { return v.deactivated && !v.is("owner", "backend") }

// admission is how an audience admits the caller, leaving blocks and deactivation aside.
func (v visit) admission(audience string) string {
	switch {
	case audience == "public" || audience == "" && !v.private:
		return "public"
	case (audience == "" || audience == "followers") && v.is("follower"):
		return "follower"
	case audience == "close_friends" && v.is("close"):
		return "close_friend"
	case audience == "members" && v.is("close", "blocked", "blocker"):
		return "member"
	}
	return "private"
}

// reason is what /v1/access says of the caller and something of the owner's.
func (v visit) reason(audience string) string {
	switch {
	case v.is("owner"):
		return "owner"
	case v.deactivated:
		return "deactivated"
	case v.inBlock():
		return "blocked"
	}
	return v.admission(audience)
}

// listOutcome is the outcome of reading a list of something of the owner's.
func (v visit) listOutcome(audience string) string {
	if v.is("owner", "backend") {
		return "ok"
	} else if v.deactivated || v.admission(audience) == "private" {
		return v.allowedIf(false, "private")
	}
	return v.allowedIf(!v.inBlock(), "blocked")
}

func (v visit) postList() string { return v.listOutcome(v.audience) }

func (v visit) ownerList() string { return v.listOutcome("") }

func (v visit) seesPost() bool { return v.postList() == "ok" }

func (v visit) seesOwner() bool { return v.ownerList() == "ok" }

// liked and disliked are posts to which a user made its edges before they were hidden.
func (v visit) liked() Entity { return Post(v.id("liked-" + v.way)) }

func (v visit) disliked() Entity { return Post(v.id("disliked-" + v.way)) }

// allowedIf is the outcome of a request that is otherwise refused with a 403 of that code.
func (v visit) allowedIf(allowed bool, code string) string {
	switch {
	case allowed:
		return "ok"
	case v.is("visitor"):
		return "401 token_missing"
	}
	return "403 " + code
}

// asUser is the outcome on a route that only a user can call.
func (v visit) asUser(outcome string) string {
	if v.is("backend") {
		return "400 invalid_request"
	} else if v.is("visitor") {
		return "401 token_missing"
	}
	return outcome
}

// newEdge is the outcome of a new edge that is otherwise answered so.
func (v visit) newEdge(outcome string) string {
	if v.deactivated && v.is("owner") {
		return "403 account_deactivated"
	}
	return v.asUser(outcome)
}

// contact is the outcome of a new follow of the owner, or of making them a close friend, for which no audience matters.
func (v visit) contact() string { return v.newEdge(v.listOutcome("public")) }

// answered holds a reply to an outcome, such as "ok" or "403 private", and searches it for secrets.
// It returns the value of a reply that succeeded as it should.
func answered[V any](v visit, reply Reply[V], want string) (value V, ok bool) {
	v.t.Helper()
	v.keepsSecrets(string(reply.Body))
	got := fmt.Sprint(reply.Status, " ", reply.Code())
	if reply.Status/100 == 2 {
		got = "ok"
	}
	if got != want {
		v.t.Errorf("got %s, want %s: %.300s", got, want, reply.Body)
	}
	value, err := reply.Try()
	return value, err == nil && got == want
}

func (v visit) keepsSecrets(text string) {
	v.t.Helper()
	for secret, allowed := range map[string]bool{
		"secret-liker": v.seesPost(), "secret-critic": v.is("backend"), "secret-note": v.is("owner", "backend"),
		"secret-fan": v.seesOwner(), "secret-idol": v.seesOwner(), "secret-bookmark": v.seesOwner(),
		"secret-confidant": v.is("owner", "backend"), "secret-name": !v.ownerIsAway(),
		"secret-member": v.seesPost(), "secret-comment": v.seesPost(), "secret-shared": v.seesOwner(),
	} {
		if !allowed && strings.Contains(text, v.id(secret)+`"`) {
			v.t.Errorf("the reply shows %s: %.600s", secret, text)
		}
	}
}

// counted is answered for a reply with the counts of one of the owner's posts.
func (v visit) counted(reply Reply[State], want string) (State, bool) {
	v.t.Helper()
	state, ok := answered(v, reply, want)
	if ok {
		v.requireCounts(state)
	}
	return state, ok
}

func (v visit) requireCounts(state State) {
	v.t.Helper()
	total := state.LikeCount + state.FollowerCount + state.DislikeCount + state.RepostCount + state.ChildCount + len(state.Reactions) + len(state.Likers)
	if state.IsHidden == v.seesPost() || (total > 0) != v.seesPost() || state.Version == 0 {
		v.t.Errorf("got %+v, for a caller who may see it: %t", state, v.seesPost())
	}
}

// lists reads a list of users whole and with known=true, and expects the friend in both.
func (v visit) lists(target, outcome string) {
	v.t.Helper()
	if page, ok := answered(v, v.Page(target), outcome); ok {
		same(v.t, "the friend is in "+target, slices.Contains(IDs(page.Items), v.id("friend")), true)
	}
	if !v.isUser() && outcome == "ok" {
		return
	}
	if page, ok := answered(v, v.Page(target+"?known=true"), outcome); ok {
		same(v.t, "the friend is known in "+target, slices.Contains(IDs(page.Items), v.id("friend")), true)
		same(v.t, "the total of those known", page.Total, len(page.Items))
	}
}
