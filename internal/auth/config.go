package auth

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"strings"
)

const minSecretBytes = 32

// Config holds the authentication settings. The four sources of JWT keys may be combined.
type Config struct {
	Secrets       []string // --jwt-secret
	SecretBase64  string   // --jwt-secret-base64
	PublicKeyFile string   // --jwt-public-key
	JWKSURL       string   // --jwks-url
	Issuers       []string // --jwt-issuer; checked when set
	Audiences     []string // --jwt-audience; when empty, tokens must have no audience
	UserClaim     string   // --jwt-user-claim; sub when empty
	AudienceClaim string   // --jwt-audience-claim; aud when empty
	APIKeys       []string // --api-key
	MetricsKeys   []string // --metrics-key
}

// HasJWTKey reports whether any source of JWT keys is set.
func (c Config) HasJWTKey() bool {
	return len(c.Secrets) > 0 || c.SecretBase64 != "" || c.PublicKeyFile != "" || c.JWKSURL != ""
}

func (c Config) userClaim() string { return cmp.Or(c.UserClaim, "sub") }

func (c Config) audienceClaim() string { return cmp.Or(c.AudienceClaim, "aud") }

// secrets returns the HMAC secrets that are set, the raw ones first.
func (c Config) secrets() ([][]byte, error) {
	var secrets [][]byte
	for i, text := range c.Secrets {
		secret := []byte(text)
		if err := checkSecret(secret); err != nil {
			return nil, fmt.Errorf("%s %w", c.secretName(i), err)
		}
		secrets = append(secrets, secret)
	}
	if c.SecretBase64 != "" {
		secret, err := decodeBase64(c.SecretBase64)
		if err != nil {
			return nil, fmt.Errorf("--jwt-secret-base64: %w", err)
		}
		if err := checkSecret(secret); err != nil {
			return nil, fmt.Errorf("--jwt-secret-base64, once decoded, %w", err)
		}
		secrets = append(secrets, secret)
	}
	return secrets, nil
}

// secretName tells one --jwt-secret from the others, without showing it.
func (c Config) secretName(i int) string {
	if len(c.Secrets) == 1 {
		return "--jwt-secret"
	}
	return fmt.Sprintf("--jwt-secret number %d", i+1)
}

// warn logs each setting that works, but probably not as it was meant to.
func (c Config) warn() {
	for i, secret := range c.Secrets {
		if strings.HasSuffix(secret, "\n") || strings.HasSuffix(secret, "\r") {
			slog.Warn(c.secretName(i) + " ends in a newline, which counts as part of it; remove that unless your app signs with it too")
		}
	}
}

func checkSecret(secret []byte) error {
	if len(secret) < minSecretBytes {
		return fmt.Errorf("needs at least %d bytes, and has %d", minSecretBytes, len(secret))
	}
	// With a public key as the secret, anyone could sign tokens.
	if bytes.Contains(secret, []byte("-----BEGIN ")) {
		return errors.New("holds a PEM block; give a public key's file to --jwt-public-key")
	}
	return nil
}

// decodeBase64 takes either alphabet, with or without padding.
func decodeBase64(text string) ([]byte, error) {
	standard := strings.NewReplacer("-", "+", "_", "/").Replace(strings.TrimSpace(text))
	return base64.RawStdEncoding.DecodeString(strings.TrimRight(standard, "="))
}
