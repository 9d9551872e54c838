package behaviour

import (
	"maps"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// leakProbes has, for every operation, what one caller tries in one scene. A probe undoes what it
// changes, but for the caller's old edges.
var leakProbes = map[string]func(v visit){
	"GET /healthz":      func(v visit) { answered(v, v.Do("GET", "/healthz", nil), "ok") },
	"GET /readyz":       func(v visit) { answered(v, v.Do("GET", "/readyz", nil), "ok") },
	"GET /openapi.yaml": func(v visit) { answered(v, v.Do("GET", "/openapi.yaml", nil), "ok") },
	"GET /metrics":      func(v visit) { answered(v, v.Do("GET", "/metrics", nil), v.asBackend()) },
	"GET /v1/events":    func(v visit) { answered(v, v.Events("limit=5"), v.asBackend()) },

	"GET /v1/likes/{type}/{id}":             probeLikeCount,
	"GET /v1/likes/{type}/{id}/likers":      probeLikers,
	"GET /v1/likes/{type}/{id}/earliest":    probeEarliest,
	"PUT /v1/likes/{type}/{id}":             probeLike,
	"POST /v1/likes/{type}/{id}/toggle":     probeToggle,
	"DELETE /v1/likes/{type}/{id}":          probeUnlike,
	"PUT /v1/dislikes/{type}/{id}":          probeDislike,
	"DELETE /v1/dislikes/{type}/{id}":       probeUndislike,
	"GET /v1/follows/{type}/{id}":           probeFollowerCount,
	"GET /v1/follows/{type}/{id}/followers": probeFollowers,
	"PUT /v1/follows/{type}/{id}":           probeFollow,
	"DELETE /v1/follows/{type}/{id}":        probeUnfollow,
	"POST /v1/changes":                      probeChanges,
	"POST /v1/state":                        probeState,
	"GET /v1/live":                          probeLive,
	"GET /v1/leaderboards/{type}":           probeLeaderboards,
	"GET /v1/users/{id}":                    probeProfile,
	"GET /v1/users/{id}/follows/{type}":     probeFollowing,
	"GET /v1/me/requests":                   probeRequests,
	"PUT /v1/me/followers/{id}":             probeAccept,

	"GET /v1/dislikes/{type}/{id}/dislikers": func(v visit) { answered(v, v.Page(Dislikers(v.post())), v.asBackend()) },
	"GET /v1/users/{id}/likes/{type}":        func(v visit) { answered(v, v.Page(Liked(v.owner().ID, "post")), v.asOwner()) },
	"GET /v1/users/{id}/export":              probeExport,

	"GET /v1/me":                   func(v visit) { answered(v, v.Me(), v.asUser("ok")) },
	"DELETE /v1/me/followers/{id}": func(v visit) { answered(v, v.RemoveFollower("nobody"), v.asUser("ok")) },
	"GET /v1/blocks":               probeBlocks,
	"GET /v1/mutes":                func(v visit) { v.ownList(Mutes, v.is("owner"), "stranger") },
	"PUT /v1/blocks/{id}":          func(v visit) { answered(v, v.Block("nobody"), v.asUser("ok")); v.Unblock("nobody") },
	"PUT /v1/mutes/{id}":           func(v visit) { answered(v, v.Mute("nobody"), v.asUser("ok")); v.Unmute("nobody") },
	"DELETE /v1/blocks/{id}":       func(v visit) { answered(v, v.Unblock(v.id(v.role)), v.asUser("ok")) },
	"DELETE /v1/mutes/{id}":        func(v visit) { answered(v, v.Unmute(v.owner().ID), v.asUser("ok")) },

	"GET /v1/me/timeline":                   probeHome,
	"GET /v1/me/timeline/new":               probeNewPosts,
	"GET /v1/users/{id}/timeline":           probeUserTimeline,
	"GET /v1/entities/{type}/{id}/timeline": probeEntityTimeline,
	"PUT /v1/reposts/{type}/{id}":           probeRepost,
	"DELETE /v1/reposts/{type}/{id}":        probeUnrepost,
	"GET /v1/reposts/{type}/{id}/reposters": func(v visit) { v.lists(Reposters(v.post()), v.postList()) },

	"GET /v1/follows/{type}/{id}/requests":              probeRequestsTo,
	"PUT /v1/follows/{type}/{id}/followers/{userId}":    probeAcceptMember,
	"DELETE /v1/follows/{type}/{id}/followers/{userId}": probeRemoveMember,

	"POST /v1/access":                  probeAccess,
	"GET /v1/entities/{type}/{id}":     func(v visit) { answered(v, v.Registration(v.post()), v.asBackend()) },
	"GET /v1/me/close-friends":         probeCloseFriends,
	"PUT /v1/me/close-friends/{id}":    probeAddCloseFriend,
	"DELETE /v1/me/close-friends/{id}": probeRemoveCloseFriend,

	"GET /v1/me/suggestions":             probeSuggestions,
	"GET /v1/socket":                     probeSocket,
	"DELETE /v1/me/suggestions/{id}":     func(v visit) { answered(v, v.Dismiss("nobody"), v.asUser("ok")) },
	"GET /v1/me/notifications":           func(v visit) { answered(v, v.Notifications("limit=100"), v.asUser("ok")) },
	"GET /v1/me/notifications/unread":    func(v visit) { answered(v, v.Unread(), v.asUser("ok")) },
	"PUT /v1/me/notifications/read":      func(v visit) { answered(v, v.MarkRead(""), v.asUser("ok")) },
	"PUT /v1/me/notifications/{id}/read": func(v visit) { answered(v, v.MarkRowRead("row"), v.asUser("ok")) },
	"DELETE /v1/me/notifications/{id}":   func(v visit) { answered(v, v.RemoveRow("row"), v.asUser("ok")) },
	"GET /v1/me/notifications/settings":  func(v visit) { answered(v, v.NotificationSettings(), v.asUser("ok")) },
	"PUT /v1/me/notifications/settings":  func(v visit) { answered(v, v.SetNotifications(map[string]string{}), v.asUser("ok")) },
	"POST /v1/notifications":             func(v visit) { answered(v, v.Notify("nobody", "comment", "ann", post), v.asBackend()) },
	"DELETE /v1/notifications":           func(v visit) { answered(v, v.Retract("nobody", "comment", "ann", post), v.asBackend()) },

	"PUT /v1/users/{id}":              func(v visit) { answered(v, v.SetPrivate(v.victim("owner"), false), v.asBackend()) },
	"PUT /v1/entities/{type}/{id}":    func(v visit) { answered(v, v.SetAudience(Post(v.victim("post")), ""), v.asBackend()) },
	"DELETE /v1/users/{id}/edges":     func(v visit) { answered(v, v.RemoveEdges(v.victim("owner"), "kind=block"), v.asBackend()) },
	"DELETE /v1/users/{id}":           func(v visit) { answered(v, v.DeleteUser(v.victim("friend")), v.asBackend()) },
	"DELETE /v1/entities/{type}/{id}": func(v visit) { answered(v, v.DeleteEntity(Post(v.victim("liked-token"))), v.asBackend()) },
	"GET /v1/deletions/{type}/{id}":   func(v visit) { answered(v, v.Deletion(Post("long gone")), v.asBackend()) },
}

func (v visit) asBackend() string { return v.allowedIf(v.is("backend"), "forbidden") }

func (v visit) asOwner() string { return v.allowedIf(v.is("owner", "backend"), "forbidden") }

// victim is an id of the scene for those who must be refused, and a spare one for the backend.
func (v visit) victim(name string) string {
	if v.is("backend") {
		return v.id("spare-" + name)
	}
	return v.id(name)
}

// ownList expects one of the caller's own lists to hold the user of that name, or else nobody.
func (v visit) ownList(target string, holds bool, name string) {
	v.t.Helper()
	var want []string
	if holds {
		want = []string{v.id(name)}
	}
	if page, ok := answered(v, v.Page(target), v.asUser("ok")); ok {
		same(v.t, target, IDs(page.Items), want)
	}
}

func TestEveryRouteIsProbedForLeaks(t *testing.T) {
	same(t, "operations", slices.Sorted(maps.Keys(leakProbes)), sorted(Operations(t)))
}

func TestNoRouteLeaks(t *testing.T) {
	// In this order, undos come after the reads and repeats that need the caller's old edges.
	operations := slices.SortedFunc(maps.Keys(leakProbes), func(a, b string) int { return strings.Compare(b, a) })
	onEach(t, everyStore, func(t *testing.T, kind store) {
		s := kind.start(t, "--public-follows", "user,post", "--public-leaderboards", "user,post", "--dislikes", "post", everyType)
		s.erase(Post("long gone"))
		scenes := []scene{{deactivated: true, audience: "public"}, {private: true, deactivated: true, audience: "close_friends"}}
		for _, audience := range []string{"", "public", "followers", "close_friends", "owner"} {
			scenes = append(scenes, scene{private: true, audience: audience}, scene{audience: audience})
		}
		scenes = append(scenes,
			scene{audience: "members", depth: 1}, scene{deactivated: true, audience: "public", depth: 1},
			scene{depth: 2}, scene{private: true, depth: 2})
		for i, sc := range scenes {
			// The cluster has every scene. The two stores of one partition share them out.
			if kind.name != cluster.name && (kind.name == oneRedis.name) != ((i+i/2)%2 == 0) {
				continue
			}
			t.Run(sc.String(), func(t *testing.T) {
				t.Parallel()
				sc.site = s
				sc.markers = map[string]string{}
				sc.build()
				sc.awaitLeaderboards(t)
				visits := sc.visits()
				for _, operation := range operations {
					for _, v := range visits {
						v.t = labelled{t, operation + " as " + v.role + " by " + v.way}
						v.Client = v.For(v.t)
						leakProbes[operation](v)
					}
				}
			})
		}
	})
}

// labelled starts each failure with a label, where a subtest for each would be thousands.
type labelled struct {
	*testing.T
	label string
}

func (l labelled) Errorf(format string, args ...any) {
	l.Helper()
	l.T.Errorf(l.label+": "+format, args...)
}

func (l labelled) Fatalf(format string, args ...any) {
	l.Helper()
	l.T.Fatalf(l.label+": "+format, args...)
}
