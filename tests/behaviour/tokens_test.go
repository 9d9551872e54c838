package behaviour

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	. "socialsvc/internal/servicetest"
)

func TestOnlyATokenMadeForSigningInSignsIn(t *testing.T) {
	const issuer = "https://issuer.example/"
	public, private, err := ed25519.GenerateKey(nil)
	must(t, err)
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		const keys = `{"keys": [{"kty": "OKP", "crv": "Ed25519", "alg": "Ed25519", "x": %q}]}`
		_, _ = fmt.Fprintf(w, keys, base64.RawURLEncoding.EncodeToString(public))
	}))
	t.Cleanup(provider.Close)

	ann := func(more jwt.MapClaims) jwt.MapClaims {
		claims := jwt.MapClaims{"sub": "ann", "iss": issuer, "exp": time.Now().Add(time.Hour).Unix()}
		maps.Copy(claims, more)
		return claims
	}
	unsigned := jwt.NewWithClaims(jwt.SigningMethodEdDSA, ann(nil))
	unsigned.Header["alg"] = "Ed25519"
	fromProvider, err := unsigned.SignedString(private)
	must(t, err)

	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.PutEntity(post, `{"ownerId": "ann", "audience": "owner"}`).OK()
		for cause, claims := range map[string]jwt.MapClaims{
			`"fastapi-users:verify", and --jwt-audience`: {"aud": "fastapi-users:verify"},
			"a reset token":          {"type": "resetPassword"},
			"a verification token":   {"type": "verifyEmail"},
			"a confirmation token":   {"token_type": "email_confirmation"},
			"an invitation token":    {"token_use": "invite"},
			"an unsubscribe token":   {"purpose": "unsubscribe"},
			"a security event token": {"events": map[string]any{"urn:example:logout": map[string]any{}}},
		} {
			token := Sign(t, JWTSecret, ann(claims))
			_, err := s.visitor.With("Authorization", "Bearer "+token).Do("GET", "/v1/users/ann/export", nil).Try()
			problem, ok := errors.AsType[*Problem](err)
			if !ok || problem.Status != 401 || problem.Code != "token_invalid" || !strings.Contains(problem.Detail, cause) {
				t.Errorf("an export with %v: got %v; want 401 token_invalid naming %s", claims, err, cause)
			}

			socket := s.visitor.Socket()
			socket.SignIn(token)
			expectError(t, socket, "token_invalid")
			socket.Watch(post)
			expectOn(t, socket, "state", State{Entity: post, IsHidden: true})
		}

		for _, token := range []string{fromProvider, Sign(t, JWTSecret, ann(jwt.MapClaims{"type": "access", "aud": nil}))} {
			same(t, "the user", s.visitor.With("Authorization", "Bearer "+token).Me().OK().UserID, "ann")
			socket := s.visitor.Socket()
			socket.SignIn(token)
			same(t, "the socket's user", socket.Expect("ready").UserID, "ann")
		}
	}, "--jwks-url", provider.URL, "--jwt-issuer", issuer)
}
