package auth

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

type callerCase struct {
	header http.Header
	want   Caller
	code   social.Code
}

func (c callerCase) check(t *testing.T, got Caller, err error) {
	t.Helper()
	got.Expires = time.Time{}
	if got != c.want || social.CodeOf(err) != c.code {
		t.Errorf("got %+v, %q (%v); want %+v, %q", got, social.CodeOf(err), err, c.want, c.code)
	}
	if err != nil && strings.Contains(err.Error(), testAPIKey) {
		t.Errorf("the error repeats the key: %v", err)
	}
}

func TestCallers(t *testing.T) {
	const nextKey = "the-key-that-replaces-it"
	a := start(t, Config{Secrets: []string{testSecret}, APIKeys: []string{testAPIKey, nextKey}})
	good, expired := mintHS256(nil), mintHS256(jwt.MapClaims{"exp": 1})
	alice, backend := Caller{User: "alice"}, Caller{HasKey: true}
	actAs := func(id string) http.Header { return headers("X-API-Key", testAPIKey, "X-Act-As", id) }

	for name, c := range map[string]callerCase{
		"visitor":               {header: headers()},
		"bearer":                {header: bearer(good), want: alice},
		"bearer in any case":    {header: headers("Authorization", "bEARER   "+good), want: alice},
		"no scheme":             {header: headers("Authorization", good), want: alice},
		"two tokens":            {header: headers("Authorization", good, "Authorization", good), code: social.TokenInvalid},
		"key":                   {header: headers("X-API-Key", testAPIKey), want: backend},
		"second key":            {header: headers("X-API-Key", nextKey), want: backend},
		"wrong key":             {header: headers("X-API-Key", testAPIKey+"x"), code: social.APIKeyInvalid},
		"empty key":             {header: headers("X-API-Key", ""), code: social.APIKeyInvalid},
		"two keys":              {header: headers("X-API-Key", testAPIKey, "X-API-Key", nextKey), code: social.APIKeyInvalid},
		"key and token":         {header: headers("X-API-Key", testAPIKey, "Authorization", good), want: backend},
		"key and expired token": {header: headers("X-API-Key", testAPIKey, "Authorization", expired), code: social.TokenExpired},
		"wrong key and token":   {header: headers("X-API-Key", "wrong", "Authorization", good), code: social.APIKeyInvalid},
		"acting":                {header: actAs("bob"), want: Caller{User: "bob", HasKey: true}},
		"acting, decoded once":  {header: actAs("%C3%A9+a%2Fb%2541"), want: Caller{User: "é+a/b%41", HasKey: true}},
		"acting as nobody":      {header: actAs(""), code: social.InvalidID},
		"acting, bad escape":    {header: actAs("100%"), code: social.InvalidID},
		"acting, bad id":        {header: actAs("a%09b"), code: social.InvalidID},
		"acting twice":          {header: headers("X-API-Key", testAPIKey, "X-Act-As", "a", "X-Act-As", "b"), code: social.InvalidRequest},
		"visitor acting":        {header: headers("X-Act-As", "bob"), code: social.Forbidden},
		"user acting":           {header: headers("Authorization", good, "X-Act-As", "bob"), code: social.Forbidden},
		"expired user acting":   {header: headers("Authorization", expired, "X-Act-As", "bob"), code: social.TokenExpired},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := a.Authenticate(t.Context(), c.header)
			c.check(t, got, err)
			got, err = a.AuthenticateScraper(t.Context(), c.header)
			c.check(t, got, err)
		})
	}
}

func TestOnlyAScraperMaySendTheKeyAsABearerToken(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}, APIKeys: []string{testAPIKey}})
	wantRefusal(t, a, testAPIKey, social.TokenInvalid, "well-formed JWT")

	for name, c := range map[string]callerCase{
		"key":                {header: bearer(testAPIKey), want: Caller{HasKey: true}},
		"wrong key":          {header: bearer(testAPIKey + "x"), code: social.APIKeyInvalid},
		"beside a wrong key": {header: headers("Authorization", testAPIKey, "X-API-Key", "wrong"), code: social.APIKeyInvalid},
		"acting":             {header: headers("Authorization", testAPIKey, "X-Act-As", "bob"), want: Caller{User: "bob", HasKey: true}},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := a.AuthenticateScraper(t.Context(), c.header)
			c.check(t, got, err)
		})
	}
}

func TestWithoutKeysNoCredentialIsGood(t *testing.T) {
	a := start(t, Config{})
	got, err := a.Authenticate(t.Context(), headers("X-API-Key", ""))
	callerCase{code: social.APIKeyInvalid}.check(t, got, err)
	wantRefusal(t, a, mint("HS256", []byte{}, "", nil), social.TokenInvalid, "no key")
}

func TestActingAsAUserGivesUpTheBackendsRights(t *testing.T) {
	for caller, want := range map[Caller]bool{
		{}:                          false,
		{User: "bob"}:               false,
		{HasKey: true}:              true,
		{User: "bob", HasKey: true}: false,
	} {
		if caller.IsBackend() != want {
			t.Errorf("%+v: IsBackend is %t", caller, !want)
		}
	}
}
