package auth

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

func TestCommonMistakesAreNamed(t *testing.T) {
	a, token := start(t, Config{Secrets: []string{testSecret}}), mintHS256(nil)
	wantRefusal(t, a, "bearer "+token, social.TokenInvalid, "Bearer twice")
	wantRefusal(t, a, token+"=", social.TokenInvalid, "padding")
	wantRefusal(t, a, strings.Replace(token, ".", "==.", 1), social.TokenInvalid, "padding")
}

func TestAUserClaimMayBeNested(t *testing.T) {
	nested := map[string]any{"id": int64(9007199254740993)}
	a := start(t, Config{Secrets: []string{testSecret}, UserClaim: "user.id"})
	wantUser(t, a, mintHS256(jwt.MapClaims{"user": nested}), "9007199254740993")
	wantUser(t, a, mintHS256(jwt.MapClaims{"user": nested, "user.id": "flat"}), "flat")
	for _, user := range []any{nil, "text", []any{nested}, map[string]any{"ID": 1}} {
		wantRefusal(t, a, mintHS256(jwt.MapClaims{"user": user}), social.TokenInvalid, "no user claim (user.id)")
	}
	a = start(t, Config{Secrets: []string{testSecret}, UserClaim: "https://app.example/claims.user.id"})
	wantUser(t, a, mintHS256(jwt.MapClaims{"https://app.example/claims": map[string]any{"user": nested}}), "9007199254740993")
}

func TestATokenGivesItsExpiry(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}, APIKeys: []string{testAPIKey}})
	expires := time.Now().Add(time.Hour).Truncate(time.Second)
	token := mintHS256(jwt.MapClaims{"exp": expires.Unix()})
	for _, caller := range []Caller{must(a.AuthenticateToken(t.Context(), token)), must(a.Authenticate(t.Context(), bearer(token)))} {
		if caller.User != "alice" || !caller.Expires.Equal(expires.Add(leeway)) {
			t.Errorf("got %+v; want alice until %v", caller, expires.Add(leeway))
		}
	}
	if caller := must(a.Authenticate(t.Context(), headers("Authorization", token, "X-API-Key", testAPIKey))); !caller.Expires.IsZero() {
		t.Errorf("the backend expires at %v", caller.Expires)
	}
	for _, text := range []string{"", testAPIKey} {
		if _, err := a.AuthenticateToken(t.Context(), text); social.CodeOf(err) != social.TokenInvalid {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestDoubtfulSettingsGetAWarning(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	warnings := func(c Config) string {
		var log strings.Builder
		slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
		start(t, c)
		return log.String()
	}
	c := newProvider(t, jwk("1", edKey())).config()
	c.Secrets = []string{testSecret, testSecret + "\n"}
	log := warnings(c)
	if !strings.Contains(log, "--jwt-secret number 2 ends in a newline") || strings.Contains(log, testSecret) {
		t.Errorf("the log has %q", log)
	}
	c.Secrets = c.Secrets[:1]
	if log := warnings(c); strings.Contains(log, "WARN") {
		t.Errorf("sound settings gave %q", log)
	}
}
