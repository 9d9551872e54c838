package auth

import (
	"crypto"
	"crypto/elliptic"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

// provider is an identity provider's JWKS on loopback.
type provider struct {
	*httptest.Server
	handler atomic.Pointer[http.HandlerFunc]
	fetches atomic.Int64
}

func newProvider(t testing.TB, keys ...map[string]any) *provider {
	p := &provider{}
	p.publish(keys...)
	p.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.fetches.Add(1)
		p.handler.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(p.Close)
	return p
}

func (p *provider) config() Config { return Config{JWKSURL: p.URL, Issuers: []string{testIssuer}} }

func (p *provider) handle(handler http.HandlerFunc) { p.handler.Store(&handler) }

func (p *provider) publish(keys ...map[string]any) { p.handle(answer(http.StatusOK, jwksOf(keys...))) }

func answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

func jwksOf(keys ...map[string]any) string {
	return string(must(json.Marshal(map[string]any{"keys": append([]map[string]any{}, keys...)})))
}

// jwk describes a key's public half, with further fields given as names and values.
func jwk(id string, k crypto.Signer, namesAndValues ...string) map[string]any {
	var fields map[string]any
	described := must(jwkset.NewJWKFromKey(k.Public(), jwkset.JWKOptions{})).Marshal()
	if err := json.Unmarshal(must(json.Marshal(described)), &fields); err != nil {
		panic(err)
	}
	fields["kid"] = id
	for i := 0; i < len(namesAndValues); i += 2 {
		fields[namesAndValues[i]] = namesAndValues[i+1]
	}
	return fields
}

// Each case is a recipe of docs/authentication.md, with tokens in the shape that the provider issues.
func TestProviderRecipes(t *testing.T) {
	const uuid = "5f0c8f4e-3b1a-4c57-9d42-7a6e1b2c3d4e"
	const pool = "https://cognito-idp.eu-west-1.amazonaws.com/eu-west-1_POOL"
	const updated = "https://issuer-cognito-idp.eu-west-1.amazonaws.com/eu-west-1_POOL"
	signers := map[string]crypto.Signer{"RS256": rsaKey(2048), "ES256": ecKey(elliptic.P256())}
	p := newProvider(t,
		jwk("encryption", rsaKey(2048), "use", "enc", "alg", "RSA-OAEP"), // Keycloak publishes one
		jwk("RS256", signers["RS256"], "use", "sig", "alg", "RS256", "x5t", "a thumbprint"),
		jwk("ES256", signers["ES256"], "use", "sig", "alg", "ES256"),
	)

	for name, c := range map[string]struct {
		config    Config
		algorithm string
		user      social.ID
		claims    string
		foreign   string // of a token that the same keys signed for another purpose
	}{
		"Auth0": {
			Config{Issuers: []string{"https://tenant.auth0.com/"}, Audiences: []string{"https://api.example"}}, "RS256", "google-oauth2|104729",
			`{"aud": ["https://api.example", "https://tenant.auth0.com/userinfo"], "azp": "client", "scope": "openid"}`,
			`{"aud": "client", "nonce": "n"}`,
		},
		"Firebase": {
			Config{Issuers: []string{"https://securetoken.google.com/project"}, Audiences: []string{"project"}}, "RS256", "Xk3v9QmZ7aTb2LwR8cYd5NfH1pGs",
			`{"aud": "project", "auth_time": 1700000000, "firebase": {"identities": {}, "sign_in_provider": "password"}}`,
			`{"aud": "other", "iss": "https://securetoken.google.com/other"}`,
		},
		"Supabase": {
			Config{Issuers: []string{"https://ref.supabase.co/auth/v1"}, Audiences: []string{"authenticated"}}, "ES256", uuid,
			`{"aud": "authenticated", "role": "authenticated", "aal": "aal1", "is_anonymous": false}`,
			`{"iss": "supabase", "ref": "ref", "role": "anon", "sub": null}`,
		},
		"Keycloak": {
			Config{Issuers: []string{"https://sso.example/realms/main"}, Audiences: []string{"web"}, AudienceClaim: "azp"}, "RS256", uuid,
			`{"aud": "account", "azp": "web", "typ": "Bearer", "nbf": 0, "realm_access": {"roles": ["offline_access"]}}`,
			`{"aud": "account", "azp": "admin-cli", "typ": "Bearer"}`,
		},
		"Keycloak with an audience mapper": {
			Config{Issuers: []string{"https://sso.example/realms/main"}, Audiences: []string{"socialsvc"}}, "RS256", uuid,
			`{"aud": ["socialsvc", "account"], "azp": "web", "typ": "Bearer"}`,
			`{"aud": "web", "azp": "web", "typ": "ID"}`,
		},
		"Cognito's updated issuer": {
			Config{Issuers: []string{pool, updated}, Audiences: []string{"client"}, AudienceClaim: "client_id"}, "RS256", uuid,
			`{"iss": "` + updated + `", "client_id": "client", "token_use": "access"}`,
			`{"iss": "` + updated + `2", "client_id": "client", "token_use": "access"}`,
		},
		"Cognito access token": {
			Config{Issuers: []string{pool}, Audiences: []string{"client"}, AudienceClaim: "client_id"}, "RS256", uuid,
			`{"client_id": "client", "token_use": "access", "username": "alice", "cognito:groups": ["members"]}`,
			`{"aud": "client", "token_use": "id"}`,
		},
		"Cognito ID token": {
			Config{Issuers: []string{pool}, Audiences: []string{"client"}}, "RS256", uuid,
			`{"aud": "client", "token_use": "id", "cognito:username": "alice"}`,
			`{"client_id": "client", "token_use": "access"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			issue := func(text string) string {
				payload := jwt.MapClaims{"iss": c.config.Issuers[0], "sub": c.user}
				if err := json.Unmarshal([]byte(text), &payload); err != nil {
					t.Fatal(err)
				}
				return mint(c.algorithm, signers[c.algorithm], c.algorithm, payload)
			}
			c.config.JWKSURL = p.URL
			a := start(t, c.config)
			wantUser(t, a, issue(c.claims), c.user)
			wantRefusal(t, a, issue(c.foreign), social.TokenInvalid, "the token's ")
		})
	}
}
