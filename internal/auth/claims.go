package auth

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"socialsvc/internal/social"
)

// leeway allows for the difference between the issuer's clock and ours.
const leeway = 30 * time.Second

// claims also keeps each claim as it was written. Decoding would round a 64-bit user id, or repair a
// broken string, into another user's id.
type claims struct {
	jwt.MapClaims
	raw map[string]json.RawMessage
}

func (c *claims) UnmarshalJSON(payload []byte) error {
	return errors.Join(json.Unmarshal(payload, &c.MapClaims), json.Unmarshal(payload, &c.raw))
}

// checkTimes returns the moment, with the leeway, at which a token that is valid now stops being so.
func (c claims) checkTimes(now time.Time) (time.Time, error) {
	expires, err := c.GetExpirationTime()
	if err != nil || expires == nil {
		return time.Time{}, invalidToken("the token needs an expiry (exp), as a number of seconds")
	}
	starts, err := c.GetNotBefore()
	if err != nil {
		return time.Time{}, invalidToken("the token's start (nbf) is not a number of seconds")
	}
	if starts != nil && now.Add(leeway).Before(starts.Time) {
		return time.Time{}, invalidToken("the token is not valid before %s", starts.UTC().Format(time.RFC3339))
	}
	until := expires.Add(leeway)
	if !now.Before(until) {
		return time.Time{}, social.Errorf(social.TokenExpired, "the token expired at %s", expires.UTC().Format(time.RFC3339))
	}
	return until, nil
}

// checkIssuer checks who issued the token, if the settings name any issuer.
func (c claims) checkIssuer(accepted []string) error {
	issuer, _ := c.MapClaims["iss"].(string)
	if len(accepted) > 0 && !slices.Contains(accepted, issuer) {
		return invalidToken("the token's issuer (iss) is not %s", anyOf(accepted))
	}
	return nil
}

// checkAudience checks whom the named claim says that the token is for. A token that has an audience
// needs a match even if the settings name none, as RFC 7519 requires.
func (c claims) checkAudience(name string, accepted []string) error {
	for _, audience := range accepted {
		if c.includes(name, audience) {
			return nil
		}
	}
	empty := c.isEmpty(name)
	if empty && len(accepted) == 0 {
		return nil
	}
	if empty {
		return invalidToken("the token's audience (%s) is missing, and --jwt-audience is %s", name, anyOf(accepted))
	}
	setting := cmp.Or(anyOf(accepted), "not set")
	value, _ := json.Marshal(c.MapClaims[name]) // it was decoded from JSON
	return invalidToken("the token's audience (%s) is %.300s, and --jwt-audience is %s", name, value, setting)
}

// isEmpty reports whether a claim is missing, null, "" or []. Some issuers, such as devise-jwt,
// write an audience even when they have none.
func (c claims) isEmpty(name string) bool {
	value := c.MapClaims[name]
	if list, ok := value.([]any); ok {
		return len(list) == 0
	}
	return value == nil || value == ""
}

func anyOf(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return strings.Join(quoted, " or ")
}

// includes reports whether a claim is the wanted string, or a list that has it.
func (c claims) includes(name, want string) bool {
	if list, ok := c.MapClaims[name].([]any); ok {
		return slices.Contains(list, any(want))
	}
	return c.MapClaims[name] == want
}

// user reads a claim as an id: a string, or an integer's exact digits.
func (c claims) user(name string) (social.ID, error) {
	raw, ok := findClaim(c.raw, name)
	if !ok {
		return "", invalidToken("the token has no user claim (%s)", name)
	}
	text, ok := social.JSONText(raw)
	if !ok {
		return "", invalidToken("the token's user claim (%s) is not an integer or a string of valid Unicode", name)
	}
	user, err := social.ParseID(text)
	if err != nil {
		return "", invalidToken("the token's user claim (%s) is not an id: %v", name, err)
	}
	return user, nil
}

// findClaim returns the claim of that very name, or else reads the name as a path with dots. The
// names along the path may have dots too, as those that are URLs do.
func findClaim(object map[string]json.RawMessage, name string) (json.RawMessage, bool) {
	if raw, ok := object[name]; ok {
		return raw, true
	}
	for i, letter := range name {
		var inner map[string]json.RawMessage
		if letter == '.' && json.Unmarshal(object[name[:i]], &inner) == nil {
			if raw, ok := findClaim(inner, name[i+1:]); ok {
				return raw, true
			}
		}
	}
	return nil, false
}
