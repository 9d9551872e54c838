package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"socialsvc/internal/auth"
	"socialsvc/internal/social"
)

// The files in the data folder that hold generated credentials.
const (
	secretFile = "jwt-secret"
	apiKeyFile = "api-key"
)

// authConfig gives the JWT settings. With none, the embedded store gets a generated secret.
func (j jwtSettings) authConfig(s storeSettings) (config auth.Config, generated bool, err error) {
	config = auth.Config{
		Secrets: j.JWTSecret, SecretBase64: j.JWTSecretBase64, PublicKeyFile: j.JWTPublicKey, JWKSURL: j.JWKSURL,
		Issuers: j.JWTIssuer, Audiences: j.JWTAudience, UserClaim: j.JWTUserClaim, AudienceClaim: j.JWTAudienceClaim,
	}
	switch {
	case config.HasJWTKey():
		return config, false, nil
	case !s.embedded():
		return config, false, errors.New("with --redis-url, set one of --jwt-secret, --jwt-secret-base64, " +
			"--jwt-public-key and --jwks-url; instances that share a Redis cannot each generate a secret")
	}
	secret, err := auth.LoadOrCreateSecret(filepath.Join(s.DataDir, secretFile))
	config.Secrets = []string{secret}
	return config, true, err
}

type tokenCommand struct {
	User     string        `arg:"" help:"The user's id."`
	Lifetime time.Duration `default:"24h" help:"How long the token lasts, such as 30m or 168h."`

	JWT   jwtSettings   `embed:"" group:"Tokens"`
	Store storeSettings `embed:"" group:"Store"`
}

func (c *tokenCommand) Run() error {
	user, err := social.ParseID(c.User)
	if err != nil {
		return err
	}
	path := filepath.Join(c.Store.DataDir, secretFile)
	_, missing := os.Stat(path)
	config, generated, err := c.JWT.authConfig(c.Store)
	if err != nil {
		return err
	}
	if generated && missing != nil {
		slog.Warn("made a new secret; a service that is already running needs its own --data-dir or --jwt-secret here", "file", path)
	}
	token, err := auth.Sign(config, user, c.Lifetime)
	if err != nil {
		return err
	}
	_, err = fmt.Println(token)
	return err
}
