package auth

import (
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

// Sign makes an HS256 token for a user, which an Authenticator with the same settings accepts. It
// uses the first secret, issuer and audience.
func Sign(c Config, user social.ID, lifetime time.Duration) (string, error) {
	secrets, err := c.secrets()
	if err != nil {
		return "", err
	}
	if len(secrets) == 0 {
		return "", errors.New("signing a token needs --jwt-secret or --jwt-secret-base64; a public key or a JWKS can only verify one")
	}
	now := time.Now()
	payload := jwt.MapClaims{"iat": now.Unix(), "exp": now.Add(lifetime).Unix(), c.userClaim(): user}
	if len(c.Issuers) > 0 {
		payload["iss"] = c.Issuers[0]
	}
	if len(c.Audiences) > 0 {
		payload[c.audienceClaim()] = c.Audiences[0]
	}
	return jwt.NewWithClaims(jwt.SigningMethodHS256, payload).SignedString(secrets[0])
}
