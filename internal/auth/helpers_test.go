package auth

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

const (
	testSecret = "a-secret-for-tests-of-32-bytes-!"
	testAPIKey = "key-of-16-bytes!"
	testIssuer = "https://issuer.example/"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(t testing.TB, c Config) *Authenticator {
	t.Helper()
	a, err := New(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func rsaKey(bits int) crypto.Signer { return must(rsa.GenerateKey(rand.Reader, bits)) }

func ecKey(curve elliptic.Curve) crypto.Signer { return must(ecdsa.GenerateKey(curve, rand.Reader)) }

func edKey() crypto.Signer {
	return ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
}

func publicPEM(k crypto.Signer) *pem.Block {
	return &pem.Block{Type: "PUBLIC KEY", Bytes: must(x509.MarshalPKIXPublicKey(k.Public()))}
}

func writePEM(t *testing.T, blocks ...*pem.Block) string {
	t.Helper()
	text := []byte("Text around the blocks is ignored.\n")
	for _, block := range blocks {
		text = append(text, pem.EncodeToMemory(block)...)
	}
	path := filepath.Join(t.TempDir(), "keys.pem")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// mint signs a token for alice that lasts an hour. Changes replace its claims, and nil removes one.
func mint(algorithm string, signingKey any, keyID string, changes jwt.MapClaims) string {
	payload := jwt.MapClaims{"sub": "alice", "iss": testIssuer, "exp": time.Now().Add(time.Hour).Unix()}
	maps.Copy(payload, changes)
	maps.DeleteFunc(payload, func(_ string, value any) bool { return value == nil })
	unsigned := jwt.NewWithClaims(jwt.GetSigningMethod(algorithm), payload)
	unsigned.Header["alg"] = algorithm // the library would write Ed25519 as EdDSA
	if keyID != "" {
		unsigned.Header["kid"] = keyID
	}
	return must(unsigned.SignedString(signingKey))
}

func mintHS256(changes jwt.MapClaims) string { return mint("HS256", []byte(testSecret), "", changes) }

func headers(namesAndValues ...string) http.Header {
	header := http.Header{}
	for i := 0; i < len(namesAndValues); i += 2 {
		header.Add(namesAndValues[i], namesAndValues[i+1])
	}
	return header
}

func bearer(text string) http.Header { return headers("Authorization", "Bearer "+text) }

func wantUser(t *testing.T, a *Authenticator, text string, want social.ID) {
	t.Helper()
	if got, err := a.Authenticate(t.Context(), bearer(text)); err != nil || got.User != want || got.HasKey {
		t.Errorf("got %+v, %v; want the user %q", got, err, want)
	}
}

// wantRefusal checks that a token is refused with a detail that names the cause and not the token.
func wantRefusal(t *testing.T, a *Authenticator, text string, code social.Code, cause string) {
	t.Helper()
	got, err := a.Authenticate(t.Context(), bearer(text))
	if got != (Caller{}) || social.CodeOf(err) != code || !strings.Contains(err.Error(), cause) {
		t.Fatalf("got %+v, %s %v; want %s naming %q", got, social.CodeOf(err), err, code, cause)
	}
	for part := range strings.SplitSeq(text, ".") {
		if len(part) > 8 && strings.Contains(err.Error(), part) {
			t.Errorf("the error repeats the token: %v", err)
		}
	}
}
