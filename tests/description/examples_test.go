package description_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// The examples tell one story, in this order. Between its parts, others than alice act.
var (
	registrations = []string{"putUser", "putEntity", "deleteEntity", "deleteUser", "getDeletion"}
	writes        = []string{"follow", "acceptFollower", "toggleLike", "like", "dislike", "applyChanges", "block", "mute", "addCloseFriend", "putNotificationSettings"}
	reads         = []string{
		"getFollowState", "listFollowers", "listRequests", "listRequestsTo", "getLikeState", "listEarliestLikers", "listLikers", "listDislikers",
		"getLeaderboard", "getMe", "listSuggestions", "getUser", "listFollows", "listLikes", "exportUser", "getStates",
		"getHomeTimeline", "getUserTimeline",
		"listNotifications", "getUnreadCount", "getNotificationSettings", "listBlocks", "listMutes", "listCloseFriends", "checkAccess", "getEntity", "listEvents",
		"getHealth", "getReadiness", "getMetrics", "getOpenAPI", "watchCounts", "openSocket",
	}
	undos = []string{
		"markRowRead", "removeNotification", "markRead", "retractNotification", "dismissSuggestion", "unlike", "undislike", "unfollow",
		"acceptMember", "removeMember", "removeFollower", "unblock", "unmute", "removeCloseFriend", "removeEdges",
	}
)

func TestEveryOperationAnswersItsExamplesWithItsExample(t *testing.T) {
	t.Parallel()
	_, operations := load(t)
	svc := Start(t, Options{Flags: []string{"--dislikes", "comment", "--public-leaderboards", "post"}})
	untried := maps.Clone(operations)
	execute := func(names ...string) {
		for _, name := range names {
			delete(untried, name)
			answersItsExample(t, svc, operations[name])
		}
	}

	execute(registrations...)
	svc.Backend().Do("PUT", "/v1/users/alice", with{"name": "Alice", "isPrivate": true}).OK()
	svc.Backend().Do("PUT", "/v1/users/carol", with{"name": "Carol"}).OK()
	for _, act := range [][2]string{
		{"carol", "likes/post/42"}, {"carol", "follows/user/alice"}, {"dave", "follows/user/alice"},
		{"bob", "follows/user/carol"}, {"spammer", "likes/question/1"},
	} {
		svc.User(act[0]).Do("PUT", "/v1/"+act[1], nil).OK()
	}
	execute(writes...)
	Eventually(t, "the news of dave's request", func() bool {
		return svc.User("alice").Do("GET", "/v1/me/notifications/unread", nil).OK()["unreadCount"] == 1.0
	})
	execute("notify")
	execute(reads...)
	execute(undos...)

	if len(untried) > 0 {
		t.Errorf("the story leaves out %v", slices.Sorted(maps.Keys(untried)))
	}
}

func answersItsExample(t *testing.T, svc *Service, o operation) {
	t.Helper()
	status, response := o.success()
	if o.isStream() {
		streamsItsExample(t, svc, o)
		return
	}
	// Deletions, leaderboards and inboxes are brought up to date in the background.
	lags := slices.Contains([]string{"getDeletion", "getLeaderboard", "listNotifications"}, o.OperationID)
	for deadline := time.Now().Add(Patience); ; time.Sleep(20 * time.Millisecond) {
		reply := o.send(o.caller(svc), nil)
		mediaType, _, _ := strings.Cut(reply.Header.Get("Content-Type"), ";")
		content := response.Content.Get(mediaType)
		if reply.Status != status || content == nil || content.Example == nil {
			t.Fatalf("%s: got %d %s %s, which has no example", o.OperationID, reply.Status, mediaType, reply.Body)
		}
		got, want := describe(t, mediaType, string(reply.Body), content.Example)
		if got != want && lags && time.Now().Before(deadline) {
			continue
		}
		if got != want {
			t.Errorf("%s answers\n%s\nbut its example is\n%s", o.OperationID, got, want)
		}
		if location := response.Headers["Location"]; location != nil && location.Value.Example != reply.Header.Get("Location") {
			t.Errorf("%s has the Location %s, but its example is %s", o.OperationID, reply.Header.Get("Location"), location.Value.Example)
		}
		return
	}
}

// describe writes a reply and its example so that they are equal if the example is true.
func describe(t *testing.T, mediaType, body string, example any) (got, want string) {
	t.Helper()
	switch mediaType {
	case "application/json":
		return canonicalLines(t, body), canonical(t, example)
	case "application/x-ndjson":
		return canonicalLines(t, body), canonicalLines(t, example.(string))
	}
	// The example of a long text is a part of it.
	if excerpt := example.(string); strings.Contains(body, excerpt) {
		return excerpt, excerpt
	}
	return body, example.(string)
}

func canonicalLines(t *testing.T, text string) string {
	t.Helper()
	var lines []string
	for line := range strings.Lines(text) {
		var value any
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		lines = append(lines, canonical(t, value))
	}
	slices.Sort(lines) // An export promises no order of edges.
	return strings.Join(lines, "\n")
}
