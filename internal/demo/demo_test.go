package demo_test

// These tests run the real command. The page itself is tested in Chromium, from clients/typescript.

import (
	"encoding/json"
	"io"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"socialsvc/internal/servicetest"
)

var routes = []struct{ method, path, text string }{
	{http.MethodGet, "/demo", "<title>The Clearing</title>"},
	{http.MethodGet, "/demo/main.js", "startSession"},
	{http.MethodGet, "/demo/client/index.js", "SocialClient"},
	{http.MethodGet, "/demo/forum.json", "Olive Otter"},
	{http.MethodPost, "/demo/tokens/otter", `{"token":"ey`},
}

func startDemo(t *testing.T, env ...string) (process *servicetest.Process, url string) {
	t.Helper()
	process = servicetest.Command{Args: []string{"demo", "--listen", "127.0.0.1:0"}, Env: env}.Start(t)
	listening := regexp.MustCompile(`listening on (\S+)\n`)
	servicetest.Eventually(t, "the demo listens", func() bool { return !process.Running() || listening.MatchString(process.Stdout()) })
	if !process.Running() {
		t.Fatalf("the demo ended: %s", process.Stderr())
	}
	return process, listening.FindStringSubmatch(process.Stdout())[1]
}

func newRequest(t *testing.T, method, url, body string) *http.Request {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	return request
}

func expect(t *testing.T, method, url string, status int, text string) (body []byte) {
	t.Helper()
	return expectReply(t, newRequest(t, method, url, ""), status, text)
}

func expectReply(t *testing.T, request *http.Request, status int, text string) (body []byte) {
	t.Helper()
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	body, err = io.ReadAll(reply.Body)
	if err != nil || reply.StatusCode != status || !strings.Contains(string(body), text) {
		t.Errorf("%s %s: got %d %.200q (%v), want %d with %q", request.Method, request.URL, reply.StatusCode, body, err, status, text)
	}
	return body
}

func entries(t *testing.T, folder string) int {
	t.Helper()
	list, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	return len(list)
}

func TestDemoServesTheForumBesideTheAPI(t *testing.T) {
	_, url := startDemo(t, "TMPDIR="+t.TempDir())
	for _, route := range routes {
		expect(t, route.method, url+route.path, http.StatusOK, route.text)
	}
	expect(t, http.MethodPost, url+"/demo/tokens/stranger", http.StatusNotFound, "")
	expect(t, http.MethodGet, url+"/v1/users/heron", http.StatusOK, `"likesReceived":12`)
	expect(t, http.MethodGet, url+"/v1/likes/post/a%2F%2Fb", http.StatusOK, `"entityId":"a//b"`)
}

func TestDemoSetsThePrivacyOfTheTokensUser(t *testing.T) {
	_, url := startDemo(t, "TMPDIR="+t.TempDir())
	var session struct{ Token string }
	if err := json.Unmarshal(expect(t, http.MethodPost, url+"/demo/tokens/fox", http.StatusOK, ""), &session); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		token, body    string
		status, likers int // of the call, and then of a visitor's read of a post of the user's
	}{
		{"", `{"isPrivate":true}`, http.StatusUnauthorized, http.StatusOK},
		{"forged", `{"isPrivate":true}`, http.StatusUnauthorized, http.StatusOK},
		{session.Token, `{"isPrivate":true}`, http.StatusNoContent, http.StatusUnauthorized},
		{session.Token, `{}`, http.StatusBadRequest, http.StatusUnauthorized},
		{session.Token, `{"isPrivate":"no"}`, http.StatusBadRequest, http.StatusUnauthorized},
		{session.Token, `{"isPrivate":false}`, http.StatusNoContent, http.StatusOK},
	} {
		request := newRequest(t, http.MethodPut, url+"/demo/account", step.body)
		request.Header.Set("Authorization", "Bearer "+step.token)
		expectReply(t, request, step.status, "")
		expect(t, http.MethodGet, url+"/v1/likes/post/4/likers", step.likers, "")
	}
}

func TestServeHasNoDemoRoutes(t *testing.T) {
	service := servicetest.Start(t, servicetest.Options{})
	for _, route := range routes {
		expect(t, route.method, service.URL+route.path, http.StatusNotFound, "not_found")
	}
}

func TestDemoRefusesOtherAddressesThanLoopback(t *testing.T) {
	for _, address := range []string{":0", "0.0.0.0:0", "[::]:0"} {
		result := servicetest.Command{Args: []string{"demo", "--listen", address}}.Run(t)
		if result.Status == 0 || !strings.Contains(result.Stderr, "loopback") {
			t.Errorf("--listen %s: got %+v, want a refusal", address, result)
		}
	}
}

func TestDemoUsesOnlyAFolderThatItRemoves(t *testing.T) {
	temporary, realData := t.TempDir(), t.TempDir()
	process, _ := startDemo(t, "TMPDIR="+temporary, "SOCIALSVC_DATA_DIR="+realData, "SOCIALSVC_REDIS_URL=not-a-url")
	if n := entries(t, temporary); n != 1 {
		t.Fatalf("the running demo has %d temporary folders, want 1", n)
	}
	process.Signal(os.Interrupt)
	if result := process.Wait(); result.Status != 0 {
		t.Errorf("after Ctrl-C: got %+v, want success", result)
	}
	if n := entries(t, temporary) + entries(t, realData); n != 0 {
		t.Errorf("the demo left %d files or folders behind", n)
	}
}
