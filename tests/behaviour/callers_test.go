package behaviour

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// audience is who may use a route.
type audience int

const (
	anyone      audience = iota // needs no credential even with --require-auth
	public                      // visitors too
	anyUser                     // a user, for itself
	onlyAnn                     // the user whom the path names or who owns its group, and the backend
	onlyBackend                 // the backend as itself
)

// routes has an example of every operation, in an order in which each can succeed.
var routes = []struct {
	operation, target string
	who               audience
	body              any
}{
	{"GET /healthz", "/healthz", anyone, nil},
	{"GET /readyz", "/readyz", anyone, nil},
	{"GET /openapi.yaml", "/openapi.yaml", anyone, nil},
	{"GET /metrics", "/metrics", onlyBackend, nil},
	{"PUT /v1/follows/{type}/{id}", "/v1/follows/user/bob", anyUser, nil},
	{"GET /v1/follows/{type}/{id}", "/v1/follows/post/1", public, nil},
	{"DELETE /v1/follows/{type}/{id}", "/v1/follows/user/bob", anyUser, nil},
	{"GET /v1/follows/{type}/{id}/followers", "/v1/follows/user/ann/followers", public, nil},
	{"GET /v1/follows/{type}/{id}/followers", "/v1/follows/post/1/followers", onlyBackend, nil},
	{"PUT /v1/likes/{type}/{id}", "/v1/likes/post/1", anyUser, nil},
	{"GET /v1/likes/{type}/{id}", "/v1/likes/post/1", public, nil},
	{"DELETE /v1/likes/{type}/{id}", "/v1/likes/post/1", anyUser, nil},
	{"POST /v1/likes/{type}/{id}/toggle", "/v1/likes/post/1/toggle", anyUser, nil},
	{"GET /v1/likes/{type}/{id}/earliest", "/v1/likes/post/1/earliest", public, nil},
	{"GET /v1/likes/{type}/{id}/likers", "/v1/likes/post/1/likers", public, nil},
	{"GET /v1/me", "/v1/me", anyUser, nil},
	{"DELETE /v1/me/followers/{id}", "/v1/me/followers/bob", anyUser, nil},
	{"GET /v1/me/suggestions", "/v1/me/suggestions", anyUser, nil},
	{"DELETE /v1/me/suggestions/{id}", "/v1/me/suggestions/bob", anyUser, nil},
	{"GET /v1/users/{id}", "/v1/users/ann", public, nil},
	{"GET /v1/users/{id}/follows/{type}", "/v1/users/ann/follows/user", public, nil},
	{"GET /v1/users/{id}/follows/{type}", "/v1/users/ann/follows/post", onlyAnn, nil},
	{"GET /v1/users/{id}/likes/{type}", "/v1/users/ann/likes/post", onlyAnn, nil},
	{"GET /v1/users/{id}/likes/{type}", "/v1/users/ann/likes/user", onlyAnn, nil},
	{"PUT /v1/users/{id}", "/v1/users/ann", onlyBackend, `{"name": "Ann"}`},
	{"PUT /v1/entities/{type}/{id}", "/v1/entities/post/1", onlyBackend, `{"ownerId": "ann"}`},
	{"GET /v1/entities/{type}/{id}", "/v1/entities/post/1", onlyBackend, nil},
	{"POST /v1/access", "/v1/access", onlyBackend, `{"entities": []}`},
	{"PUT /v1/me/close-friends/{id}", CloseFriends + "/bob", anyUser, nil},
	{"GET /v1/me/close-friends", CloseFriends, anyUser, nil},
	{"DELETE /v1/me/close-friends/{id}", CloseFriends + "/bob", anyUser, nil},
	{"GET /v1/me/timeline", Home, anyUser, nil},
	{"GET /v1/users/{id}/timeline", TimelineOf("ann"), public, nil},
	{"GET /v1/me/timeline/new", Home + "/new?marker=", anyUser, nil},
	{"GET /v1/entities/{type}/{id}/timeline", TimelineUnder(Post("1")), public, nil},
	{"PUT /v1/reposts/{type}/{id}", "/v1/reposts/post/1", anyUser, nil},
	{"GET /v1/reposts/{type}/{id}/reposters", Reposters(Post("1")), public, nil},
	{"DELETE /v1/reposts/{type}/{id}", "/v1/reposts/post/1", anyUser, nil},
	{"GET /v1/follows/{type}/{id}/requests", "/v1/follows/question/club/requests", onlyAnn, nil},
	{"PUT /v1/follows/{type}/{id}/followers/{userId}", "/v1/follows/question/club/followers/fan", onlyAnn, nil},
	{"DELETE /v1/follows/{type}/{id}/followers/{userId}", "/v1/follows/question/club/followers/bob", onlyAnn, nil},
	{"POST /v1/state", "/v1/state", public, `{"entities": []}`},
	{"GET /v1/leaderboards/{type}", "/v1/leaderboards/post", onlyBackend, nil},
	{"PUT /v1/blocks/{id}", "/v1/blocks/bob", anyUser, nil},
	{"GET /v1/blocks", "/v1/blocks", anyUser, nil},
	{"DELETE /v1/blocks/{id}", "/v1/blocks/bob", anyUser, nil},
	{"GET /v1/me/requests", Requests, anyUser, nil},
	{"PUT /v1/me/followers/{id}", "/v1/me/followers/fan", anyUser, nil},
	{"PUT /v1/mutes/{id}", "/v1/mutes/bob", anyUser, nil},
	{"GET /v1/mutes", Mutes, anyUser, nil},
	{"DELETE /v1/mutes/{id}", "/v1/mutes/bob", anyUser, nil},
	{"PUT /v1/dislikes/{type}/{id}", "/v1/dislikes/post/1", anyUser, nil},
	{"GET /v1/dislikes/{type}/{id}/dislikers", "/v1/dislikes/post/1/dislikers", onlyBackend, nil},
	{"DELETE /v1/dislikes/{type}/{id}", "/v1/dislikes/post/1", anyUser, nil},
	{"POST /v1/changes", "/v1/changes", anyUser, `{"changes": []}`},
	{"GET /v1/users/{id}/export", "/v1/users/ann/export", onlyAnn, nil},
	{"DELETE /v1/users/{id}/edges", "/v1/users/bot/edges?kind=like", onlyBackend, nil},
	{"DELETE /v1/users/{id}", "/v1/users/gone", onlyBackend, nil},
	{"DELETE /v1/entities/{type}/{id}", "/v1/entities/post/gone", onlyBackend, nil},
	{"GET /v1/deletions/{type}/{id}", "/v1/deletions/post/gone", onlyBackend, nil},
	{"POST /v1/notifications", "/v1/notifications", onlyBackend, `{"userId": "ann", "type": "comment", "actorId": "bob", "entityType": "post", "entityId": "1"}`},
	{"GET /v1/me/notifications", "/v1/me/notifications", anyUser, nil},
	{"GET /v1/me/notifications/unread", "/v1/me/notifications/unread", anyUser, nil},
	{"PUT /v1/me/notifications/read", "/v1/me/notifications/read", anyUser, nil},
	{"PUT /v1/me/notifications/{id}/read", "/v1/me/notifications/row/read", anyUser, nil},
	{"DELETE /v1/me/notifications/{id}", "/v1/me/notifications/row", anyUser, nil},
	{"GET /v1/me/notifications/settings", "/v1/me/notifications/settings", anyUser, nil},
	{"PUT /v1/me/notifications/settings", "/v1/me/notifications/settings", anyUser, `{"types": {}}`},
	{"DELETE /v1/notifications", "/v1/notifications?userId=ann&type=comment&actorId=bob&entityType=post&entityId=1", onlyBackend, nil},
	{"GET /v1/events", "/v1/events", onlyBackend, nil},
	{"GET /v1/live", Live(post), public, nil},
	{"GET /v1/socket", "/v1/socket", anyone, nil},
}

// outcome is "ok", or a problem's status and code.
func outcome(caller Client, operation, target string, body any) string {
	method, path, _ := strings.Cut(operation, " ")
	if path == Home+"/new" {
		first, _ := caller.Timeline(Home).Try() // A caller who gets no marker is refused before it is read.
		target += first.Marker
	}
	var err error
	if path == "/v1/live" {
		var stream *Stream
		if stream, err = caller.TryWatch(post); err == nil {
			stream.Close()
		}
	} else if path == "/v1/socket" {
		var socket *Socket
		if socket, err = caller.TrySocket(); err == nil {
			err = socket.Conn.CloseNow()
		}
	} else if reply := caller.Do(method, target, body); reply.Status/100 != 2 {
		_, err = reply.Try()
	}
	if problem, ok := errors.AsType[*Problem](err); ok {
		return fmt.Sprint(problem.Status, " ", problem.Code)
	} else if err != nil {
		return err.Error()
	}
	return "ok"
}

func TestTheRouteTableCoversTheDescription(t *testing.T) {
	var covered []string
	for _, route := range routes {
		covered = append(covered, route.operation)
	}
	same(t, "operations", slices.Compact(sorted(covered)), sorted(Operations(t)))
}

func TestWhoMayUseEachRoute(t *testing.T) {
	const ok, missing, forbidden, invalid = "ok", "401 token_missing", "403 forbidden", "400 invalid_request"
	names := []string{"a visitor", "ann", "cy", "the backend", "the backend as ann", "the backend as cy"}
	want := map[audience][]string{
		anyone:      {ok, ok, ok, ok, ok, ok},
		public:      {ok, ok, ok, ok, ok, ok},
		anyUser:     {missing, ok, ok, invalid, ok, ok},
		onlyAnn:     {missing, ok, forbidden, ok, ok, forbidden},
		onlyBackend: {missing, forbidden, forbidden, ok, forbidden, forbidden},
	}
	onEveryStore(t, func(t *testing.T, s site) {
		s.User("fan").Follow(User("ann")).OK()
		s.User("fan").Follow(User("cy")).OK()
		club := Entity{Type: "question", ID: "club"}
		s.backend.PutEntity(club, `{"ownerId": "ann", "audience": "members"}`).OK()
		s.User("fan").Follow(club).OK()
		s.User("cy").Follow(club).OK()
		s.backend.AcceptMember(club, "cy").OK()
		callers := []Client{s.visitor, s.User("ann"), s.User("cy"), s.backend, s.ActAs("ann"), s.ActAs("cy")}
		for _, route := range routes {
			for i, caller := range callers {
				got := outcome(caller, route.operation, route.target, route.body)
				same(t, fmt.Sprintf("%s (%s) for %s", route.operation, route.target, names[i]), got, want[route.who][i])
			}
		}
	}, "--dislikes", "post")
}

func TestABadCredentialIsRefusedOnEveryRoute(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		bearer := func(secret string, life time.Duration) Client {
			return s.visitor.With("Authorization", "Bearer "+Sign(t, secret, map[string]any{"sub": "ann", "exp": time.Now().Add(life).Unix()}))
		}
		for _, c := range []struct {
			caller Client
			want   string
		}{
			{s.visitor.With("Authorization", "Bearer not-a-token"), "401 token_invalid"},
			{bearer(JWTSecret+"-other", time.Hour), "401 token_invalid"},
			{bearer(JWTSecret, -time.Hour), "401 token_expired"},
			{s.visitor.With("X-API-Key", APIKey+"x"), "401 api_key_invalid"},
			{s.ActAs("ann").With("X-API-Key", APIKey[1:]), "401 api_key_invalid"},
			{s.visitor.With("X-Act-As", "ann"), "403 forbidden"},
			{s.User("cy").With("X-Act-As", "ann"), "403 forbidden"},
		} {
			for _, route := range routes {
				if strings.HasPrefix(route.target, "/v1/") && route.who != anyone {
					same(t, route.operation, outcome(c.caller, route.operation, route.target, route.body), c.want)
				}
			}
		}
		same(t, "events", s.changesAfter(""), nil)
		sameProfile(t, "ann", s.visitor.Profile("ann"), Profile{UserID: "ann"})
		s.backend.Deletion(User("gone")).Refused(404, "not_found")
	})
}

func TestRequireAuthShutsOutVisitors(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		for _, route := range routes {
			want := "401 token_missing"
			if route.who == anyone {
				want = "ok"
			}
			same(t, route.operation, outcome(s.visitor, route.operation, route.target, route.body), want)
			if route.who == public {
				same(t, route.operation+" for a user", outcome(s.User("ann"), route.operation, route.target, route.body), "ok")
				same(t, route.operation+" for the backend", outcome(s.backend, route.operation, route.target, route.body), "ok")
			}
		}
		same(t, "Swagger UI", s.visitor.Do("GET", "/swagger/index.html", nil).Status, 200)
	}, "--require-auth")
}

func TestHowCredentialsAreSpelled(t *testing.T) {
	const nextKey = "the-key-that-replaces-the-first"
	onEveryStore(t, func(t *testing.T, s site) {
		token := Sign(t, JWTSecret, map[string]any{"sub": "ann", "exp": time.Now().Add(time.Hour).Unix()})
		for _, scheme := range []string{"Bearer ", "bearer ", "BEARER ", ""} {
			same(t, "the user of "+scheme, s.visitor.With("Authorization", scheme+token).Me().OK().UserID, "ann")
		}
		for _, key := range []string{APIKey, nextKey} {
			same(t, "X-Act-As", s.visitor.With("X-API-Key", key).With("X-Act-As", "a%2Fb+%2541").Me().OK().UserID, "a/b+%41")
			same(t, "metrics with the key as a bearer", s.visitor.With("Authorization", "Bearer "+key).Do("GET", "/metrics", nil).Status, 200)
		}
		s.visitor.With("Authorization", "Bearer "+APIKey).Events("").Refused(401, "token_invalid")
		same(t, "metrics with a wrong bearer", s.visitor.With("Authorization", "Bearer "+APIKey+"x").Do("GET", "/metrics", nil).Status, 401)
		for _, secret := range []string{token, APIKey, nextKey, JWTSecret} {
			same(t, "a secret in the output", strings.Contains(s.Stdout()+s.Stderr(), secret), false)
		}
	}, "--api-key", APIKey, "--api-key", nextKey, "--log-level", "debug")
}

func TestSettingsChooseWhatIsPublic(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, question := s.User("ann"), Entity{Type: "question", ID: "q"}
		ann.Follow(question).OK()
		ann.Follow(bob).OK()
		ann.Like(post).OK()

		sameList(t, s.visitor, Following("ann", "question"), "q")
		sameList(t, s.visitor, Followers(question), "ann")
		same(t, "followingByType", s.visitor.Profile("ann").OK().FollowingByType, map[string]int{"question": 1})
		s.visitor.Page(Following("ann", "user")).Refused(401, "token_missing")
		s.User("cy").Page(Following("ann", "user")).Refused(403, "forbidden")
		s.User("cy").Page(Followers(bob)).Refused(403, "forbidden")
		sameList(t, ann, Following("ann", "user"), "bob")

		same(t, "a public leaderboard", s.visitor.Leaderboard("post").OK().Items, []State{{Entity: post, LikeCount: 1}})
		if p := ann.Leaderboard("comment").Refused(403, "forbidden"); !strings.Contains(p.Detail, "--public-leaderboards") {
			t.Errorf("%q does not name the setting", p.Detail)
		}
	}, "--public-follows", "question", "--public-leaderboards", "post")
}
