package auth

import (
	"regexp"
	"strings"
)

// purposeClaims are the claims in which issuers say what a token is for.
var purposeClaims = []string{"token_type", "type", "typ", "token_use", "purpose"}

// otherPurposes names each kind of token that must not sign anyone in, with the words that mark it.
// Words for a state, such as "verified" and "invited", are left out: apps also use type for a user's role.
var otherPurposes = []struct {
	name  string
	words *regexp.Regexp
}{
	{"a refresh token", anyWord(`refresh|rt\+jwt`)},
	{"a reset token", anyWord(`reset|forgot|recover|recovery`)},
	{"a verification token", anyWord(`verify|verification|validate|validation|activate|activation`)},
	{"a confirmation token", anyWord(`confirm|confirmation`)},
	{"an invitation token", anyWord(`invite|invitation`)},
	{"an unsubscribe token", anyWord(`unsub|un ?subscribe|unsubscription`)},
}

// anyWord matches one of the words, or its plural, in lower-case text. The word must stand alone or be
// joined to a usual noun, so "reset" is found in "password_reset" and "resetpassword", but not in "preset".
func anyWord(words string) *regexp.Regexp {
	const edge = `[^a-z]|password|passwd|pass|pwd|pw|e?mail|phone|account|user|token|jwt|link|code`
	return regexp.MustCompile(`(^|` + edge + `)(` + words + `)s?($|` + edge + `)`)
}

var camelHump = regexp.MustCompile(`([a-z])([A-Z])`)

// otherPurpose names the kind of token that a label such as "resetPassword" marks. It returns "" for
// a label that may be an access token's.
func otherPurpose(label string) string {
	switch label {
	case "", "JWT", "at+jwt", "Bearer", "access", "id": // nearly every token, spared the search
		return ""
	}
	text := strings.ToLower(camelHump.ReplaceAllString(label, "$1 $2"))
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
		label, _ := t.claims.MapClaims[name].(string)
		if purpose := otherPurpose(label); purpose != "" {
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
