package auth

import (
	"errors"
	"strings"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

const maxTokenBytes = 32 << 10

var parser = jwt.NewParser(jwt.WithStrictDecoding())

// Ed25519 is RFC 9864's name for the signature that EdDSA makes with an Ed25519 key. Tokens and keys
// may use either name, and the rest of the package sees only EdDSA.
func init() {
	jwt.RegisterSigningMethod("Ed25519", func() jwt.SigningMethod { return jwt.SigningMethodEdDSA })
}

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
	parsed, _, err := parser.ParseUnverified(text, &t.claims)
	if errors.Is(err, jwt.ErrTokenUnverifiable) {
		return nil, invalidToken("the token's algorithm (alg) is missing or unknown")
	}
	if err != nil {
		return nil, malformed(text)
	}
	if _, ok := parsed.Header["crit"]; ok {
		return nil, invalidToken("the token demands an extension (crit) that this service does not have")
	}
	t.method = parsed.Method
	t.signature = parsed.Signature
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

// signer returns the one among keys that made the token's signature.
func (t *token) signer(keys []*key) (*key, error) {
	algorithm := t.method.Alg()
	tried := false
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
