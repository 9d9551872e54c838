package auth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/MicahParks/jwkset"
	"github.com/golang-jwt/jwt/v5"
)

const (
	maxJWKSBytes = 1 << 20
	maxRedirects = 5
)

// fetchKeys downloads a JWKS and returns the keys that can verify tokens. An entry that cannot is
// skipped, so that it does not take the others with it.
func fetchKeys(ctx context.Context, address string) ([]*key, error) {
	entries, err := fetchEntries(ctx, address)
	if err != nil {
		return nil, err
	}
	var keys []*key
	for i, entry := range entries {
		parsed, err := parseJWK(entry)
		if err != nil {
			slog.Debug("skipped a key of --jwks-url", "position", i+1, "reason", err)
			continue
		}
		keys = append(keys, parsed)
	}
	return keys, nil
}

func fetchEntries(ctx context.Context, address string) ([]json.RawMessage, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	client := http.Client{Timeout: fetchTimeout, CheckRedirect: checkRedirect}
	reply, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // the address may hold a credential
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the reply's status is %d", reply.StatusCode)
	}
	var set struct {
		Keys []json.RawMessage `json:"keys"`
	}
	if err := json.NewDecoder(io.LimitReader(reply.Body, maxJWKSBytes)).Decode(&set); err != nil {
		return nil, fmt.Errorf("the reply is not a JWKS of at most 1 MiB: %w", err)
	}
	if set.Keys == nil {
		return nil, errors.New(`the reply is not a JWKS: it has no "keys"`)
	}
	return set.Keys, nil
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) > maxRedirects {
		return errors.New("too many redirects")
	}
	if earlier[0].URL.Scheme == "https" && next.URL.Scheme != "https" {
		return errors.New("refused a redirect from https to http")
	}
	return nil
}

func parseJWK(entry json.RawMessage) (*key, error) {
	var fields jwkset.JWKMarshal
	if err := json.Unmarshal(entry, &fields); err != nil {
		return nil, err
	}
	if fields.USE != "" && fields.USE != jwkset.UseSig {
		return nil, fmt.Errorf("its use is %q", fields.USE)
	}
	if fields.KTY == jwkset.KtyOct || fields.D != "" {
		return nil, errors.New("it is a published secret, with which anyone could sign")
	}
	// Only the key's numbers matter. Providers differ in how they spell certificates and thumbprints.
	numbers := jwkset.JWKMarshal{KTY: fields.KTY, CRV: fields.CRV, X: fields.X, Y: fields.Y, N: fields.N, E: fields.E}
	jwk, err := jwkset.NewJWKFromMarshal(numbers, jwkset.JWKMarshalOptions{}, jwkset.JWKValidateOptions{SkipAll: true})
	if err != nil {
		return nil, err
	}
	parsed, err := newPublicKey(jwk.Key())
	if err != nil {
		return nil, err
	}
	parsed.id = fields.KID
	if algorithm := fields.ALG.String(); algorithm != "" {
		method := jwt.GetSigningMethod(algorithm)
		if method == nil || !parsed.allows(method.Alg()) {
			return nil, fmt.Errorf("its algorithm %q is not a signature of its kind of key", algorithm)
		}
		parsed.algorithms = []string{method.Alg()}
	}
	return parsed, nil
}
