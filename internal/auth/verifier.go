package auth

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// verifier turns a JWT into a user.
type verifier struct {
	config Config
	keys   []*key  // the secrets and the PEM file's keys
	jwks   *keySet // nil without --jwks-url
	cache  tokenCache
	now    func() time.Time
}

func newVerifier(ctx context.Context, c Config) (*verifier, error) {
	v := &verifier{config: c, cache: newTokenCache(), now: time.Now}
	secrets, err := c.secrets()
	if err != nil {
		return nil, err
	}
	for _, secret := range secrets {
		v.keys = append(v.keys, newSecretKey(secret))
	}
	if c.PublicKeyFile != "" {
		keys, err := readPEMKeys(c.PublicKeyFile)
		if err != nil {
			return nil, fmt.Errorf("--jwt-public-key: %w", err)
		}
		v.keys = append(v.keys, keys...)
	}
	if c.JWKSURL != "" {
		if len(c.Issuers) == 0 {
			return nil, errors.New("--jwks-url needs --jwt-issuer, because a provider may sign other customers' tokens with the same keys")
		}
		if v.jwks, err = newKeySet(ctx, c.JWKSURL, refreshEvery); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (v *verifier) caller(ctx context.Context, text string) (Caller, error) {
	p, cached := v.cache.find(text, v.now())
	if !cached {
		var err error
		if p, err = v.verify(ctx, text); err != nil {
			return Caller{}, err
		}
		v.cache.add(text, p)
	}
	return Caller{User: p.user, Expires: p.until}, nil
}

// verify checks the signature first and the times last, so that token_expired always means that a
// renewed token would do.
func (v *verifier) verify(ctx context.Context, text string) (proof, error) {
	t, err := parseToken(text)
	if err != nil {
		return proof{}, err
	}
	signer, err := t.signer(v.keys)
	if err != nil && v.jwks != nil && isPublicKeyAlgorithm(t.method.Alg()) {
		signer, err = v.jwks.signer(ctx, t)
	}
	if err != nil {
		return proof{}, err
	}
	if err := t.checkPurpose(); err != nil {
		return proof{}, err
	}
	if err := t.claims.checkIssuer(v.config.Issuers); err != nil {
		return proof{}, err
	}
	if err := t.claims.checkAudience(v.config.audienceClaim(), v.config.Audiences); err != nil {
		return proof{}, err
	}
	user, err := t.claims.user(v.config.userClaim())
	if err != nil {
		return proof{}, err
	}
	until, err := t.claims.checkTimes(v.now())
	if err != nil {
		return proof{}, err
	}
	return proof{user: user, until: until, signer: signer}, nil
}
