package auth

import (
	"fmt"
	"regexp"
	"strings"
)

// purposeClaims are the claims in which issuers say what a token is for.
var purposeClaims = []string{"token_type", "tokenType", "type", "typ", "token_use", "purpose"}

// otherPurposes names each kind of token that must not sign anyone in, with the words that mark it.
var otherPurposes = []struct {
	name  string
	words *regexp.Regexp
}{
	{"a refresh token", regexp.MustCompile(`refresh|\brt\+jwt`)},
	{"a reset token", regexp.MustCompile(`reset|forgot|recover`)},
	{"a verification token", regexp.MustCompile(`verify|verification|validate|validation|activate|activation`)},
	{"a confirmation token", regexp.MustCompile(`confirm`)},
	{"an invitation token", regexp.MustCompile(`invite|invitation`)},
	{"an unsubscribe token", regexp.MustCompile(`un ?sub`)},
}

// harmless matches the words that only contain one of those. Most name a state, since apps also use type for a user's role.
var harmless = regexp.MustCompile(`(\bpreset|refreshment|(confirm|invit|validat|activat|recover|unsubscrib)e[dre])s?($|[^a-z]|user)`)

var camelHump = regexp.MustCompile(`([a-z])([A-Z])`)

// otherPurpose names the kind of token that a label such as "resetPassword" marks. It returns "" for
// a label that may be an access token's.
func otherPurpose(label string) string {
	switch label {
	case "", "JWT", "at+jwt", "Bearer", "access", "id": // nearly every token, spared the search
		return ""
	}
	text := strings.ToLower(camelHump.ReplaceAllString(label, "$1 $2"))
	text = harmless.ReplaceAllString(text, " ")
	for _, purpose := range otherPurposes {
		if purpose.words.MatchString(text) {
			return purpose.name
		}
	}
	return ""
}

// checkPurpose refuses a token that was made for something other than signing in. Many apps sign
// their refresh tokens and emailed links with the same key as their access tokens.
func (t *token) checkPurpose() error {
	const refusal = "the token's %s says that it is %s; send the access token"
	if purpose := otherPurpose(t.kind); purpose != "" {
		return invalidToken(refusal, "header (typ)", purpose)
	}
	for _, name := range purposeClaims {
		claim, isGiven := t.claims.MapClaims[name]
		if !isGiven {
			continue
		}
		if purpose := otherPurpose(fmt.Sprint(claim)); purpose != "" { // It may be a list.
			return invalidToken(refusal, "claim "+name, purpose)
		}
	}
	// Offline is Keycloak's refresh token that outlives its session.
	if label, _ := t.claims.MapClaims["typ"].(string); strings.EqualFold(label, "Offline") {
		return invalidToken(refusal, "claim typ", "a refresh token")
	}
	// RFC 8417. OpenID Connect's logout tokens are among these.
	if _, ok := t.claims.MapClaims["events"]; ok {
		return invalidToken(refusal, "claim events", "a security event token")
	}
	return nil
}
