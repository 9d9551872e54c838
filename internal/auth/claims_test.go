package auth

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

func TestTheUserClaimIsKeptExact(t *testing.T) {
	const name = "https://app.example/uid"
	a := start(t, Config{Secrets: []string{testSecret}, UserClaim: name})
	with := func(raw string) string { return mintHS256(jwt.MapClaims{name: json.RawMessage(raw)}) }

	for raw, want := range map[string]social.ID{
		`0`:                    "0",
		`-7`:                   "-7",
		`9007199254740993`:     "9007199254740993",
		`18446744073709551615`: "18446744073709551615",
		`"007"`:                "007",
		`" Zo\u00eb\ufffd"`:    " Zoë\ufffd",
	} {
		wantUser(t, a, with(raw), want)
	}
	long := `"` + strings.Repeat("x", social.MaxIDBytes+1) + `"`
	for _, raw := range []string{`1.5`, `1e3`, `true`, `null`, `["a"]`, `{}`, `""`, `".."`, `"a\tb"`, `"\ud800"`, long} {
		wantRefusal(t, a, with(raw), social.TokenInvalid, "user claim ("+name+")")
	}
	wantRefusal(t, a, mintHS256(nil), social.TokenInvalid, "no user claim")
}

func TestTimesHaveThirtySecondsOfLeeway(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}})
	now := time.Now().Unix()
	a.tokens.now = func() time.Time { return time.Unix(now, 0) }

	for _, changes := range []jwt.MapClaims{{"exp": now - 29}, {"exp": float64(now) + 0.5}, {"exp": 1e15}, {"nbf": now + 30}, {"iat": now + 600}} {
		wantUser(t, a, mintHS256(changes), "alice")
	}
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"exp": now - 30}), social.TokenExpired, "expired at")
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"exp": nil}), social.TokenInvalid, "(exp)")
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"exp": "tomorrow"}), social.TokenInvalid, "(exp)")
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"nbf": now + 31}), social.TokenInvalid, "not valid before")
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"nbf": "today"}), social.TokenInvalid, "(nbf)")
}

func TestIssuerAndAudienceAreCheckedWhenSet(t *testing.T) {
	wantUser(t, start(t, Config{Secrets: []string{testSecret}}), mintHS256(jwt.MapClaims{"iss": 7}), "alice")

	a := start(t, Config{Secrets: []string{testSecret}, Issuers: []string{testIssuer}, Audiences: []string{"app"}})
	for _, audience := range []any{"app", []any{[]any{}, "other", "app"}} {
		wantUser(t, a, mintHS256(jwt.MapClaims{"aud": audience}), "alice")
	}
	for _, audience := range []any{nil, "App", "app other", []any{}, []any{"other"}, map[string]any{"app": true}} {
		wantRefusal(t, a, mintHS256(jwt.MapClaims{"aud": audience}), social.TokenInvalid, "audience (aud)")
	}
	for _, issuer := range []any{nil, strings.TrimSuffix(testIssuer, "/"), []any{testIssuer}} {
		wantRefusal(t, a, mintHS256(jwt.MapClaims{"aud": "app", "iss": issuer}), social.TokenInvalid, "issuer (iss)")
	}
}

func TestAnAudienceNeedsAMatchEvenWhenNoneIsSet(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}})
	with := func(raw string) string { return mintHS256(jwt.MapClaims{"aud": json.RawMessage(raw)}) }
	for _, raw := range []string{`"fastapi-users:verify"`, `["web","ios"]`, `"a\nb"`, `7`, `false`, `{"app":true}`} {
		wantRefusal(t, a, with(raw), social.TokenInvalid, "audience (aud) is "+raw+", and --jwt-audience is not set")
	}
	wantRefusal(t, a, with(`"`+strings.Repeat("x", 5000)+`"`), social.TokenInvalid, `"`+strings.Repeat("x", 299)+", and")
	for _, raw := range []string{`null`, `""`, `[]`} {
		wantUser(t, a, with(raw), "alice")
	}
}

func TestARefusedAudienceIsNamedWithTheFlag(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}, Audiences: []string{"web", "ios"}})
	wantRefusal(t, a, mintHS256(jwt.MapClaims{"aud": "mail"}), social.TokenInvalid, `is "mail", and --jwt-audience is "web" or "ios"`)
	wantRefusal(t, a, mintHS256(nil), social.TokenInvalid, `(aud) is missing, and --jwt-audience is "web" or "ios"`)
}

func TestTheAudienceClaimTakesThePlaceOfAud(t *testing.T) {
	c := Config{Secrets: []string{testSecret}, AudienceClaim: "azp"}
	web := mintHS256(jwt.MapClaims{"aud": "account", "azp": "web"})
	unset := start(t, c)
	wantRefusal(t, unset, web, social.TokenInvalid, `audience (azp) is "web", and --jwt-audience is not set`)
	wantUser(t, unset, mintHS256(jwt.MapClaims{"aud": "account"}), "alice")

	c.Audiences = []string{"web"}
	set := start(t, c)
	wantUser(t, set, web, "alice")
	wantRefusal(t, set, mintHS256(jwt.MapClaims{"aud": "web"}), social.TokenInvalid, "(azp) is missing")
}
