package auth

import (
	"bytes"
	"crypto/elliptic"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	"socialsvc/internal/social"
)

func TestBadSettingsAreRefusedByName(t *testing.T) {
	const hidden = "hunter2"
	pasted := string(pem.EncodeToMemory(&pem.Block{Type: hidden}))
	private := &pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(edKey()))}
	damaged := &pem.Block{Type: "CERTIFICATE", Bytes: []byte(hidden)}

	for want, c := range map[string]Config{
		"--jwt-secret needs at least 32 bytes, and has 31":     {Secrets: []string{hidden + testSecret[:24]}},
		"--jwt-secret holds a PEM block":                       {Secrets: []string{pasted}},
		"--jwt-secret-base64: illegal base64":                  {SecretBase64: hidden + "!"},
		"--jwt-secret-base64, once decoded, needs at least 32": {SecretBase64: strings.Repeat(hidden, 6)},
		"--api-key needs at least 16 bytes, and has 15":        {APIKeys: []string{testAPIKey, hidden + "12345678"}},
		"--api-key has a control character":                    {APIKeys: []string{hidden + testAPIKey + "\n"}},
		"--jwt-public-key: cannot read":                        {PublicKeyFile: pasted},
		"--jwt-public-key: the file has no PEM block":          {PublicKeyFile: writePEM(t)},
		`--jwt-public-key: block 1: "PRIVATE KEY" is not`:      {PublicKeyFile: writePEM(t, private)},
		"--jwt-public-key: block 1: x509":                      {PublicKeyFile: writePEM(t, damaged)},
		"--jwt-public-key: block 1: the key is not":            {PublicKeyFile: writePEM(t, publicPEM(ecKey(elliptic.P224())))},
		"--jwt-public-key: block 2: an RSA key needs":          {PublicKeyFile: writePEM(t, publicPEM(edKey()), publicPEM(rsaKey(1024)))},
		"--jwks-url needs --jwt-issuer":                        {JWKSURL: newProvider(t).URL},
		"--jwks-url is not an http or https address":           {JWKSURL: "keys.json?key=" + hidden, Issuers: []string{testIssuer}},
	} {
		_, err := New(t.Context(), c)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), hidden) {
			t.Errorf("got %v; want %q, without the setting's value", err, want)
		}
	}
}

func TestBase64SecretsComeInEverySpelling(t *testing.T) {
	secret := bytes.Repeat([]byte{0xfb, 0xff}, 16)
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawStdEncoding, base64.URLEncoding, base64.RawURLEncoding} {
		a := start(t, Config{Secrets: []string{testSecret}, SecretBase64: encoding.EncodeToString(secret) + "\n"})
		wantUser(t, a, mint("HS256", secret, "", nil), "alice")
		wantUser(t, a, mintHS256(nil), "alice")
	}
}

func TestHasJWTKey(t *testing.T) {
	for _, c := range []Config{{Secrets: []string{"x"}}, {SecretBase64: "x"}, {PublicKeyFile: "x"}, {JWKSURL: "x"}} {
		if !c.HasJWTKey() {
			t.Errorf("%+v has a key", c)
		}
	}
	if (Config{Issuers: []string{"x"}, Audiences: []string{"x"}, APIKeys: []string{"x"}}).HasJWTKey() {
		t.Error("an issuer, an audience and an API key are no JWT key")
	}
}

func TestSignedTokensSatisfyTheSameSettings(t *testing.T) {
	for _, c := range []Config{
		{Secrets: []string{testSecret}},
		{SecretBase64: base64.StdEncoding.EncodeToString([]byte(testSecret))},
		{Secrets: []string{testSecret}, Issuers: []string{testIssuer}, Audiences: []string{"app"}, UserClaim: "uid", AudienceClaim: "client_id"},
	} {
		a := start(t, c)
		wantUser(t, a, must(Sign(c, `é/"<7>`, time.Minute)), `é/"<7>`)
		wantRefusal(t, a, must(Sign(c, "bob", -time.Minute)), social.TokenExpired, "expired")
	}
}

func TestSigningNeedsAStrongSecret(t *testing.T) {
	for _, c := range []Config{{}, {PublicKeyFile: "keys.pem"}, {Secrets: []string{"short"}}} {
		if _, err := Sign(c, "bob", time.Hour); err == nil || !strings.Contains(err.Error(), "--jwt-secret") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
