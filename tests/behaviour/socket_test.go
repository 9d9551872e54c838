package behaviour

import (
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	. "socialsvc/internal/servicetest"
)

// expectOn compares a socket's next message with want, except for its version.
func expectOn(t T, socket *Socket, kind string, want State) Message {
	t.Helper()
	got := socket.Expect(kind)
	same(t, "a message of type "+kind, unversioned(got.State)[0], want)
	return got
}

func expectError(t T, socket *Socket, code string) {
	t.Helper()
	got := socket.Expect("error")
	same(t, "the error's code", got.Code, code)
	sameFields(t, "an error", got.Fields, "type code detail")
}

// expectClose reads a socket to its end.
func expectClose(t T, socket *Socket, want websocket.StatusCode) {
	t.Helper()
	for {
		if _, err := socket.Next(); err != nil {
			same(t, "the close status", websocket.CloseStatus(err), want)
			return
		}
	}
}

// tokenFor returns a token that the service stops accepting after about so long.
func tokenFor(t T, user string, life time.Duration) string {
	const leeway = 30 * time.Second
	return Sign(t, JWTSecret, map[string]any{"sub": user, "exp": time.Now().Add(life - leeway).Unix()})
}

func TestASocketTellsOwnEdgesFromOtherChanges(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, cy := s.User("ann"), s.User("cy")
		s.backend.SetPrivate("bob", true).OK()
		ann.Like(post).OK()
		mine, other := ann.Socket(), s.visitor.Socket()
		mine.Watch(post, Entity{Type: "1", ID: "42"}, bob)
		first := expectOn(t, mine, "state", State{Entity: post, LikeCount: 1, HasLiked: true})
		sameFields(t, "a state", first.Fields, "type entityType entityId likeCount followerCount hasLiked hasFollowed version")
		expectOn(t, mine, "state", State{Entity: bob})
		other.Watch(post)
		expectOn(t, other, "state", State{Entity: post, LikeCount: 1})

		cy.Dislike(post).OK()
		counts := expectOn(t, mine, "counts", State{Entity: post, LikeCount: 1, DislikeCount: 1})
		sameFields(t, "counts", counts.Fields, "type entityType entityId likeCount followerCount dislikeCount version")
		expectOn(t, other, "counts", State{Entity: post, LikeCount: 1, DislikeCount: 1})

		loved := State{Entity: post, LikeCount: 1, DislikeCount: 1, Reactions: map[string]int{"love": 1}}
		ann.React(post, "love").OK()
		expectOn(t, other, "counts", loved)
		loved.HasLiked, loved.Reaction = true, "love"
		expectOn(t, mine, "state", loved)

		ann.Follow(bob).OK()
		expectOn(t, mine, "state", State{Entity: bob, HasRequested: true})
		s.User("bob").Accept("ann").OK()
		expectOn(t, mine, "state", State{Entity: bob, FollowerCount: 1, HasFollowed: true})

		mine.Unwatch(post, Post("never watched"))
		mine.Watch(Post("next"))
		expectOn(t, mine, "state", State{Entity: Post("next")})
		ann.Unlike(post).OK()
		expectOn(t, other, "counts", State{Entity: post, DislikeCount: 1})
		cy.Like(Post("next")).OK()
		expectOn(t, mine, "counts", State{Entity: Post("next"), LikeCount: 1})
	}, "--dislikes", "post")
}

func TestASocketCrossesInstancesAndHearsOfImports(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		socket := s.anotherInstance(t).User("ann").Socket()
		socket.Watch(post)
		expectOn(t, socket, "state", State{Entity: post})
		s.likeInTurn(post, "ann")
		expectOn(t, socket, "state", State{Entity: post, LikeCount: 1, HasLiked: true})
		s.load(t, "kind,userId,entityType,entityId\nfollow,ann,post,42\n")
		expectOn(t, socket, "state", State{Entity: post, LikeCount: 1, HasLiked: true, FollowerCount: 1, HasFollowed: true})
	})
}

func TestASocketSignsInExpiresAndRenews(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.PutEntity(post, `{"ownerId": "ann", "audience": "owner"}`).OK()
		s.likeInTurn(post, "ann")
		hidden, shown := State{Entity: post, IsHidden: true}, State{Entity: post, LikeCount: 1, HasLiked: true}
		socket, err := s.User("ann").TrySocket()
		must(t, err)
		socket.Watch(post)
		expectOn(t, socket, "state", hidden) // Only a message signs in.
		for token, code := range map[string]string{"": "token_missing", APIKey: "token_invalid", tokenFor(t, "ann", -time.Hour): "token_expired"} {
			socket.SignIn(token)
			expectError(t, socket, code)
		}

		socket.SignIn(tokenFor(t, "ann", 5*time.Second))
		same(t, "the user", socket.Expect("ready").UserID, "ann")
		expectOn(t, socket, "state", shown)
		expectError(t, socket, "token_expired")
		expectOn(t, socket, "counts", hidden)

		socket.SignIn(tokenFor(t, "cy", time.Hour))
		expectError(t, socket, "forbidden")
		socket.SignIn(tokenFor(t, "ann", time.Hour))
		socket.Expect("ready")
		expectOn(t, socket, "state", shown)
	})
}

func TestWithRequireAuthASocketNeedsALiveToken(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		silent, expiring, renewed := s.visitor.Socket(), s.visitor.Socket(), s.visitor.Socket()
		silent.Watch(post)
		expectError(t, silent, "token_missing")
		expiring.SignIn(tokenFor(t, "ann", 5*time.Second))
		expiring.Expect("ready")
		for _, life := range []time.Duration{5 * time.Second, time.Hour} {
			renewed.SignIn(tokenFor(t, "ann", life))
			renewed.Expect("ready")
		}

		expectError(t, expiring, "token_expired")
		expectClose(t, expiring, websocket.StatusPolicyViolation)
		expectError(t, silent, "token_missing")
		expectClose(t, silent, websocket.StatusPolicyViolation)
		renewed.Watch(post)
		expectOn(t, renewed, "state", State{Entity: post})
	}, "--require-auth")
}

func TestASocketSurvivesBadMessages(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		socket := s.visitor.Socket()
		for message, code := range map[string]string{
			``: "invalid_request", `[]`: "invalid_request", `{"type":`: "invalid_request", `{"type":"like"}`: "invalid_request",
			`{"type":"watch"}`: "invalid_request", `{"type":"auth","token":1}`: "invalid_request", "{\"type\":\"\xff\"}": "invalid_request",
			`{"type":"watch","entities":[{"entityType":"post","entityId":"1"},{"entityType":"film","entityId":"1"}]}`: "unknown_entity_type",
			`{"type":"watch","entities":[{"entityType":"post","entityId":""}]}`:                                       "invalid_id",
		} {
			socket.Send(message)
			expectError(t, socket, code)
		}
		must(t, socket.Conn.Write(t.Context(), websocket.MessageBinary, []byte(`{"type":"watch","entities":[]}`)))
		expectError(t, socket, "invalid_request")
		socket.Send(`{"type":"watch","entities":[{"entityType":1,"entityId":1}]}`)
		expectOn(t, socket, "state", State{Entity: Post("1")})
	})
}

func TestASocketWatchesAThousandOfTheLongestIDs(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		socket, entities := s.User("ann").Socket(), posts(numbered(strings.Repeat("x", 251), 1000))
		socket.Watch(entities...)
		for _, e := range entities {
			expectOn(t, socket, "state", State{Entity: e})
		}
		socket.Unwatch(entities[0])
		socket.Watch(post, bob)
		expectError(t, socket, "invalid_request")
		socket.Watch(post)
		expectOn(t, socket, "state", State{Entity: post})
		s.likeInTurn(entities[999], "cy")
		expectOn(t, socket, "counts", State{Entity: entities[999], LikeCount: 1})
	})
}
