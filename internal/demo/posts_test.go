package demo_test

import (
	"crypto/rand"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
)

// forum calls a running demo's backend.
type forum struct {
	t   *testing.T
	url string
}

func startForum(t *testing.T) forum {
	_, url := startDemo(t, "TMPDIR="+t.TempDir())
	return forum{t: t, url: url}
}

// request makes a request with a new Idempotency-Key. The user is "" for a visitor.
func (f forum) request(user, method, path, body string) *http.Request {
	f.t.Helper()
	request := newRequest(f.t, method, f.url+path, body)
	request.Header.Set("Idempotency-Key", rand.Text())
	if user != "" {
		var session struct{ Token string }
		if err := json.Unmarshal(expect(f.t, http.MethodPost, f.url+"/demo/tokens/"+user, http.StatusOK, ""), &session); err != nil {
			f.t.Fatal(err)
		}
		request.Header.Set("Authorization", "Bearer "+session.Token)
	}
	return request
}

func (f forum) expect(user, method, path, body string, status int, text string) string {
	f.t.Helper()
	return string(expectReply(f.t, f.request(user, method, path, body), status, text))
}

func (f forum) publish(user, body string, status int, text string) {
	f.t.Helper()
	f.expect(user, http.MethodPost, "/demo/posts", body, status, text)
}

// expectCount checks how often a text is in what a user reads.
func (f forum) expectCount(user, path, text string, want int) {
	f.t.Helper()
	if got := strings.Count(f.expect(user, http.MethodGet, path, "", http.StatusOK, ""), text); got != want {
		f.t.Errorf("%s as %q: has %q %d times, want %d", path, user, text, got, want)
	}
}

func TestDemoGivesAPostsTextOnlyToItsAudience(t *testing.T) {
	f := startForum(t)
	f.publish("fox", `{"title":"Psst","audience":"followers"}`, http.StatusNoContent, "")
	f.publish("badger", `{"title":"Hush"}`, http.StatusNoContent, "")
	for _, secret := range []struct{ text, insider, outsider string }{
		{"Psst", "owl", "mole"},
		{"new-1", "owl", "mole"},
		{"Hush", "mole", "owl"},
		{"It is the seventh", "mole", "owl"}, // a private user's sample post
		{"using the fourth", "fox", "owl"},   // a comment on it
		{"porch light", "hedgehog", "fox"},   // a post in the group
	} {
		f.expectCount(secret.insider, "/demo/posts", secret.text, 1)
		f.expectCount(secret.outsider, "/demo/posts", secret.text, 0)
		f.expectCount("", "/demo/posts", secret.text, 0)
		f.expectCount("", "/demo/forum.json", secret.text, 0)
	}

	f.expectCount("", "/demo/bios/fox", "lazy dog", 1)
	f.expect("fox", http.MethodPut, "/demo/account", `{"isDeactivated":true}`, http.StatusNoContent, "")
	f.expectCount("owl", "/demo/bios/fox", "lazy dog", 0)
	f.expectCount("", "/demo/forum.json", "lazy dog", 0)
	f.expectCount("fox", "/demo/bios/fox", "lazy dog", 1)
}

func TestDemoRefusesABadPost(t *testing.T) {
	f := startForum(t)
	f.publish("", `{"title":"x"}`, http.StatusUnauthorized, "token_missing")
	for _, body := range []string{
		`{"title":" ","audience":"public"}`, `{"title":"x","audience":"owner"}`, `{"title":"` + strings.Repeat("x", 281) + `"}`,
		`{"title":"x","topic":"weather"}`, `{"title":"x","parent":"post:1","audience":"public"}`, `[`,
	} {
		f.publish("fox", body, http.StatusBadRequest, "a post has")
	}
}

func TestDemoAcceptsWritingOnlyFromThoseWhoCanAct(t *testing.T) {
	f := startForum(t)
	f.publish("owl", `{"title":"Refused","parent":"post:8"}`, http.StatusForbidden, `"private"`)
	f.publish("owl", `{"title":"Refused","parent":"comment:16"}`, http.StatusForbidden, `"private"`)
	f.publish("fox", `{"title":"Refused","parent":"group:lamp"}`, http.StatusForbidden, `"private"`)
	f.publish("toad", `{"title":"Refused","parent":"post:3"}`, http.StatusForbidden, `"blocked"`)
	f.publish("fox", `{"title":"Refused","parent":"topic:help"}`, http.StatusNotFound, "not_found")
	f.publish("fox", `{"title":"Refused","parent":"comment:12"}`, http.StatusUnprocessableEntity, "too_deep")
	f.publish("fox", `{"title":"Accepted","parent":"post:8"}`, http.StatusNoContent, "")
	f.expect("moth", http.MethodDelete, "/v1/follows/group/lamp", "", http.StatusOK, "")
	f.publish("moth", `{"title":"Refused","parent":"post:10"}`, http.StatusForbidden, `"private"`) // their own, in the group that they have left

	f.expect("fox", http.MethodPut, "/demo/account", `{"isDeactivated":true}`, http.StatusNoContent, "")
	f.publish("fox", `{"title":"Refused"}`, http.StatusForbidden, "account_deactivated")
	f.publish("fox", `{"title":"Refused","parent":"post:1"}`, http.StatusForbidden, "account_deactivated")
	for _, user := range []string{"owl", "fox", "toad"} {
		f.expectCount(user, "/demo/posts", "Refused", 0)
	}
	f.expectCount("fox", "/demo/posts", "Accepted", 1)
}

func TestDemoPublishesOnceForEachUsersKey(t *testing.T) {
	f := startForum(t)
	for _, user := range []string{"fox", "fox", "owl"} {
		request := f.request(user, http.MethodPost, "/demo/posts", `{"title":"Echo"}`)
		request.Header.Set("Idempotency-Key", "same")
		expectReply(t, request, http.StatusNoContent, "")
	}
	f.expectCount("", "/demo/posts", "Echo", 2)
}

func TestDemoLetsOnlyTheAuthorDeleteAPostAndItsThread(t *testing.T) {
	f := startForum(t)
	f.expect("", http.MethodDelete, "/demo/posts/post:1", "", http.StatusUnauthorized, "")
	f.expect("newt", http.MethodDelete, "/demo/posts/post:1", "", http.StatusForbidden, "forbidden")
	f.expectCount("heron", "/demo/posts", "Newts, mostly", 1)
	for range 2 {
		f.expect("heron", http.MethodDelete, "/demo/posts/post:1", "", http.StatusNoContent, "")
	}
	f.expectCount("heron", "/demo/posts", "six hours", 0)
	f.expectCount("heron", "/demo/posts", "Newts, mostly", 0)
	f.expect("heron", http.MethodGet, "/v1/entities/post/1/timeline", "", http.StatusGone, "deleted")
}
