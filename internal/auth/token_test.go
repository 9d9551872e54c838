package auth

import (
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

func TestTheKindOfKeyDecidesTheAlgorithms(t *testing.T) {
	r, p256, p384, p521, ed := rsaKey(2048), ecKey(elliptic.P256()), ecKey(elliptic.P384()), ecKey(elliptic.P521()), edKey()
	secret := []byte(testSecret)
	signers := map[string]any{
		"HS256": secret, "HS384": secret, "HS512": secret,
		"RS256": r, "RS384": r, "RS512": r, "PS256": r, "PS384": r, "PS512": r,
		"ES256": p256, "ES384": p384, "ES512": p521, "EdDSA": ed,
		"none": jwt.UnsafeAllowNoneSignatureType,
	}
	certificate := must(x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, p256.Public(), p256))
	pkcs1 := x509.MarshalPKCS1PublicKey(r.Public().(*rsa.PublicKey))
	file := func(blocks ...*pem.Block) Config { return Config{PublicKeyFile: writePEM(t, blocks...)} }
	combined := newProvider(t, jwk("", p521)).config()
	combined.Secrets, combined.PublicKeyFile = []string{testSecret}, writePEM(t, publicPEM(ed))
	const hmacs, rsas = "HS256 HS384 HS512 ", "RS256 RS384 RS512 PS256 PS384 PS512 "

	for name, c := range map[string]struct {
		config  Config
		allowed string
	}{
		"secret":           {Config{Secrets: []string{testSecret}}, hmacs},
		"RSA":              {file(publicPEM(r)), rsas},
		"RSA in PKCS 1":    {file(&pem.Block{Type: "RSA PUBLIC KEY", Bytes: pkcs1}), rsas},
		"certificate":      {file(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), "ES256"},
		"several blocks":   {file(publicPEM(edKey()), publicPEM(p384), publicPEM(p521), publicPEM(ed)), "ES384 ES512 EdDSA"},
		"JWKS":             {newProvider(t, jwk("", r), jwk("", p256), jwk("", p384), jwk("", ed)).config(), rsas + "ES256 ES384 EdDSA"},
		"JWKS with an alg": {newProvider(t, jwk("", r, "alg", "PS384")).config(), "PS384"},
		"all combined":     {combined, hmacs + "EdDSA ES512"},
	} {
		t.Run(name, func(t *testing.T) {
			a := start(t, c.config)
			for algorithm, signer := range signers {
				if text := mint(algorithm, signer, "", nil); strings.Contains(c.allowed, algorithm) {
					wantUser(t, a, text, "alice")
				} else {
					wantRefusal(t, a, text, social.TokenInvalid, "no key for the token's algorithm, "+algorithm)
				}
			}
		})
	}
}

func TestEd25519AndEdDSANameTheSameSignature(t *testing.T) {
	private := edKey()
	unnamed := jwk("1", private)
	delete(unnamed, "alg")
	for name, c := range map[string]Config{
		"PEM":               {PublicKeyFile: writePEM(t, publicPEM(private))},
		"JWKS with no alg":  newProvider(t, unnamed).config(),
		"JWKS with EdDSA":   newProvider(t, jwk("1", private, "alg", "EdDSA")).config(),
		"JWKS with Ed25519": newProvider(t, jwk("1", private, "alg", "Ed25519")).config(),
	} {
		t.Run(name, func(t *testing.T) {
			a := start(t, c)
			for _, algorithm := range []string{"Ed25519", "EdDSA"} {
				wantUser(t, a, mint(algorithm, private, "1", nil), "alice")
				wantRefusal(t, a, mint(algorithm, edKey(), "1", nil), social.TokenInvalid, "signature")
			}
		})
	}

	p256 := ecKey(elliptic.P256())
	a := start(t, newProvider(t, jwk("plain", p256), jwk("mislabelled", p256, "alg", "Ed25519"), jwk("448", private, "alg", "Ed448")).config())
	wantRefusal(t, a, mint("Ed25519", private, "plain", nil), social.TokenInvalid, "no key")
	wantRefusal(t, a, mint("ES256", p256, "mislabelled", nil), social.TokenInvalid, "(kid)")
	wantRefusal(t, a, mint("Ed25519", private, "448", nil), social.TokenInvalid, "(kid)")
}

func TestAPublicKeyIsNeverASecret(t *testing.T) {
	block := publicPEM(edKey())
	a := start(t, Config{Secrets: []string{testSecret}, PublicKeyFile: writePEM(t, block)})
	for _, secret := range [][]byte{pem.EncodeToMemory(block), block.Bytes, block.Bytes[len(block.Bytes)-32:]} {
		wantRefusal(t, a, mint("HS256", secret, "", nil), social.TokenInvalid, "signature")
	}
}

func TestDamagedTokens(t *testing.T) {
	a := start(t, Config{Secrets: []string{testSecret}})
	good := mintHS256(nil)
	wantUser(t, a, good, "alice") // a cached token must not admit its near copies
	parts := strings.Split(good, ".")
	encode := func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }
	signed := func(header, payload string) string {
		text := encode(header) + "." + encode(payload)
		return text + "." + encode(string(must(jwt.SigningMethodHS256.Sign(text, []byte(testSecret)))))
	}
	const header, payload = `{"alg":"HS256"}`, `{"sub":"bob","exp":9999999999}`
	wantUser(t, a, signed(header, payload), "bob")

	for name, c := range map[string]struct{ text, cause string }{
		"empty":                  {"", "well-formed"},
		"a missing variable":     {"undefined", "well-formed"},
		"two parts":              {parts[0] + "." + parts[1], "well-formed"},
		"four parts":             {good + ".", "well-formed"},
		"no signature":           {parts[0] + "." + parts[1] + ".", "signature"},
		"another payload":        {parts[0] + "." + encode(payload) + "." + parts[2], "signature"},
		"expired, wrong secret":  {mint("HS256", []byte("other"), "", jwt.MapClaims{"exp": 1}), "signature"},
		"a list as the payload":  {signed(header, `[]`), "well-formed"},
		"null as the payload":    {signed(header, `null`), "no user claim"},
		"no algorithm":           {signed(`{}`, payload), "(alg)"},
		"an unknown algorithm":   {signed(`{"alg":"nOnE"}`, payload), "(alg)"},
		"a critical extension":   {signed(`{"alg":"HS256","crit":["b64"]}`, payload), "(crit)"},
		"longer than any should": {mintHS256(jwt.MapClaims{"pad": strings.Repeat("x", maxTokenBytes)}), "at most"},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, a, c.text, social.TokenInvalid, c.cause) })
	}
}
