package commands

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	. "socialsvc/internal/servicetest"
)

func TestSeveralSecretsIssuersAndAudiences(t *testing.T) {
	t.Parallel()
	const first, second = "the first secret, which has a comma in it", "the second secret, which has one too"
	svc := Start(t, Options{
		Flags: []string{"--jwt-secret", first, "--jwt-secret", second},
		Env:   []string{`SOCIALSVC_JWT_ISSUER=["one","two"]`, `SOCIALSVC_JWT_AUDIENCE=["web","ios,android"]`},
	})
	as := func(secret, issuer, audience string) Reply[Profile] {
		token := Sign(t, secret, map[string]any{"sub": "ann", "iss": issuer, "aud": audience, "exp": time.Now().Add(time.Hour).Unix()})
		return svc.Visitor().With("Authorization", token).Me()
	}
	as(first, "two", "web").OK()
	as(second, "one", "ios,android").OK()
	mentions(t, as(first, "three", "web").Refused(401, "token_invalid").Detail, `"one" or "two"`)
	as(first, "one", "ios").Refused(401, "token_invalid")
	mentions(t, as(JWTSecret, "one", "web").Header.Get("WWW-Authenticate"), `Bearer error="invalid_token"`)
	hides(t, svc.Visitor().Me().Header.Get("WWW-Authenticate"), "error")

	token := svc.Command("token", "ann", "--jwt-secret", first, "--jwt-secret", JWTSecret).Run(t).Stdout
	svc.Visitor().With("Authorization", strings.TrimSpace(token)).Me().OK()
}

func TestWebhooksAreSignedWithEachSecret(t *testing.T) {
	t.Parallel()
	standard := func(key string) string { return "whsec_" + base64.StdEncoding.EncodeToString([]byte(key)) }
	const oldKey, newKey = "a plain secret, of over 24 bytes", "the key that takes over from that one"
	verdicts := make(chan error, 16)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		for _, key := range []string{oldKey, newKey} {
			library, _ := standardwebhooks.NewWebhook(standard(key))
			verdicts <- library.Verify(body, r.Header)
		}
	}))
	t.Cleanup(receiver.Close)
	svc := Start(t, Options{Flags: []string{"--webhook-url", receiver.URL, "--webhook-secret", standard(newKey), "--webhook-secret", oldKey}})
	svc.User("ann").Like(Post("1")).OK()
	Eventually(t, "a delivery", func() bool { return len(verdicts) >= 2 })
	for range 2 {
		if err := <-verdicts; err != nil {
			t.Error(err)
		}
	}
	if log := svc.Stderr(); strings.Count(log, "does not start with whsec_") != 1 || strings.Contains(log, oldKey) {
		t.Errorf("want one warning, without the secret, in %q", log)
	}
}

func TestThePortComesFromItsVariable(t *testing.T) {
	t.Parallel()
	svc := Start(t, Options{Flags: []string{"--listen", "127.0.0.1:$PORT"}, Env: []string{"PORT=0"}})
	health := Command{Args: []string{"health"}, Env: []string{"SOCIALSVC_LISTEN=127.0.0.1:${PORT}", "PORT="}}
	refused(t, health.Run(t), "$PORT, but that variable is not set")
	health.Env[1] += svc.URL[strings.LastIndex(svc.URL, ":")+1:]
	mentions(t, health.Run(t).Stdout, "ok")
}

func TestTheAccessLogInJSON(t *testing.T) {
	t.Parallel()
	svc := Start(t, Options{Flags: []string{"--access-log", "--log-format", "json"}})
	token := Sign(t, JWTSecret, map[string]any{"sub": `a "b"`, "exp": time.Now().Add(time.Hour).Unix()})
	svc.Visitor().With("Authorization", token).Do("PUT", "/v1/likes/post/a%2Fb?access_token="+token, nil).OK()
	svc.Backend().Do("GET", "/nothing%0A", nil).Refused(404, "not_found")
	svc.Stop()

	logged := ""
	failure := svc.Command("serve", "--log-format", "json", "--rate-limit=-1").Run(t)
	for line := range strings.Lines(svc.Stderr() + failure.Stderr) {
		var entry struct {
			Msg, Method, Path, User string
			Status                  int
		}
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Errorf("%q is not JSON", line)
		}
		logged += fmt.Sprintln(entry)
	}
	mentions(t, logged, `{request PUT /v1/likes/post/a%2Fb a "b" 200}`, "{request GET /nothing%0A  404}", "--rate-limit is at least 0")
	hides(t, svc.Stderr(), token, APIKey)
}

func TestProbesAnswerHEADAndRequestsAreNotLogged(t *testing.T) {
	t.Parallel()
	svc := Start(t, Options{})
	for _, path := range []string{"/healthz", "/readyz"} {
		if reply := svc.Visitor().Do("HEAD", path, nil); reply.Status != 200 {
			t.Errorf("HEAD %s gave %d", path, reply.Status)
		}
	}
	svc.Stop()
	hides(t, svc.Stderr(), "/healthz")
}

func TestNoWatchersTurnsLiveConnectionsOff(t *testing.T) {
	t.Parallel()
	Start(t, Options{Flags: []string{"--max-watchers", "0"}}).Visitor().Do("GET", Live(Post("1")), nil).Refused(503, "unavailable")
}

// longestEntities has 100 ids of 255 bytes, each of which a URL must escape.
func longestEntities() (entities []Entity) {
	for i := range 100 {
		entities = append(entities, Post(strings.Repeat("語", 84)+string(rune('一'+i))))
	}
	return entities
}

func TestTheLimitOnHeadersLeavesRoomForTheLongestWatch(t *testing.T) {
	t.Parallel()
	visitor := Start(t, Options{}).Visitor()
	if stream := visitor.Watch(longestEntities()...); len(stream.Counts().ID) != 255 {
		t.Error("the stream does not begin with one of the ids")
	}
	for i := range 100 {
		visitor = visitor.With(fmt.Sprint("X-", i), "")
	}
	visitor.Do("GET", "/", nil).Refused(431, "too_large")
}

func TestOriginsWithWildcardsAndSlashes(t *testing.T) {
	t.Parallel()
	svc := Start(t, Options{Flags: []string{"--cors-origins",
		`https://*.example.com,https://App.example.org/,http://localhost:*,/https://pr-.*\.example\.net$/,https://*example.edu`}})
	for origin, allowed := range map[string]bool{
		"https://a.example.com": true, "https://a.b.example.com": true, "https://app.example.org": true,
		"http://localhost:5173": true, "http://localhost": true, "https://pr-1.example.net": true,
		"https://example.com": false, "https://badexample.com": false, "http://a.example.com": false, "https://a.example.com:8443": false,
		"https://a.example.com.bad.example": false, "http://localhost.bad.example": false, "https://badexample.edu": false,
	} {
		reply := svc.Visitor().With("Origin", origin).With("Access-Control-Request-Method", "PUT").Do("OPTIONS", "/v1/likes/post/1", nil)
		if got := reply.Header.Get("Access-Control-Allow-Origin"); (got == origin) != allowed {
			t.Errorf("%s got %d and %q", origin, reply.Status, got)
		}
		if allowed {
			mentions(t, strings.ToLower(reply.Header.Get("Access-Control-Allow-Headers")), "traceparent", "sentry-trace", "baggage", "*")
		}
	}
	svc.Stop()
	if log := svc.Stderr(); strings.Count(log, "matches no page") != 1 || !strings.Contains(log, "example.edu") {
		t.Errorf("want one warning, about the last entry, in %q", log)
	}
}
