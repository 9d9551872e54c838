package auth

import (
	"errors"
	"regexp"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

const maxTokenBytes = 32 << 10

// token is a JWT that has been taken apart. Nothing in it is trusted until signer finds its key.
type token struct {
	method    jwt.SigningMethod
	keyID     string
	kind      string // typ in its header
	signed    string
	signature []byte
	claims    claims
}

func parseToken(text string) (*token, error) {
	if len(text) > maxTokenBytes {
		return nil, invalidToken("a token is at most %d bytes, and this one has %d", maxTokenBytes, len(text))
	}
	var t token
	parsed, _, err := jwt.NewParser(jwt.WithStrictDecoding()).ParseUnverified(text, &t.claims)
	if errors.Is(err, jwt.ErrTokenUnverifiable) {
		return nil, invalidToken("the token's algorithm (alg) is missing or unknown")
	}
	if err != nil {
		return nil, malformed(text)
	}
	if _, ok := parsed.Header["crit"]; ok {
		return nil, invalidToken("the token demands an extension (crit) that this service does not have")
	}
	t.method, t.signature = parsed.Method, parsed.Signature
	t.keyID, _ = parsed.Header["kid"].(string)
	t.kind, _ = parsed.Header["typ"].(string)
	t.signed = text[:strings.LastIndexByte(text, '.')]
	return &t, nil
}

// malformed names the mistake behind a token that does not parse, if it is a common one.
func malformed(text string) error {
	switch {
	case trimBearer(text) != text:
		return invalidToken("Authorization has Bearer twice; the token that the app stored probably has it already")
	case strings.Count(text, ".") == 2 && (strings.Contains(text, "=.") || strings.HasSuffix(text, "=")):
		return invalidToken("the token has base64 padding (=), which a well-formed JWT leaves out")
	}
	return invalidToken("Authorization does not hold a well-formed JWT; send Bearer and the token")
}

// refreshKind matches what issuers call a refresh token.
var refreshKind = regexp.MustCompile(`(?i)^(refresh([ _-]?token)?|(application/)?(refresh|rt)\+jwt)$`)

// checkPurpose refuses a refresh token. Many apps sign those with the same key, and they last long.
func (t *token) checkPurpose() error {
	const refusal = "the token's %s says that it is a refresh token; send the access token"
	if refreshKind.MatchString(t.kind) {
		return invalidToken(refusal, "header (typ)")
	}
	for _, name := range []string{"token_type", "type", "typ", "token_use"} {
		kind, _ := t.claims.MapClaims[name].(string)
		// Offline is Keycloak's refresh token that outlives its session.
		if refreshKind.MatchString(kind) || name == "typ" && strings.EqualFold(kind, "Offline") {
			return invalidToken(refusal, "claim "+name)
		}
	}
	return nil
}

// signer returns the one among keys that made the token's signature.
func (t *token) signer(keys []*key) (*key, error) {
	algorithm, tried := t.method.Alg(), false
	for _, k := range keys {
		if !k.allows(algorithm) {
			continue
		}
		if t.method.Verify(t.signed, t.signature, k.material) == nil {
			return k, nil
		}
		tried = true
	}
	if !tried {
		return nil, invalidToken("this service has no key for the token's algorithm, %s", algorithm)
	}
	return nil, invalidToken("the token's signature is wrong: it was changed, or made with a secret or key that this service lacks")
}

func invalidToken(format string, args ...any) error {
	return social.Errorf(social.TokenInvalid, format, args...)
}
