package servicetest

import (
	"net/http"
	"net/url"
)

// Suggestion is a user whom the caller might follow.
type Suggestion struct {
	Row
	FollowedBy      []Row `json:"followedBy"`
	FollowedByCount int   `json:"followedByCount"`
}

// Dismissal is the reply to Dismiss.
type Dismissal struct {
	Changed bool `json:"changed"`
}

// Suggestions reads the caller's suggestions with a query such as "limit=3".
func (c Client) Suggestions(query string) Reply[Page[Suggestion]] {
	c.t.Helper()
	return call[Page[Suggestion]](c, http.MethodGet, "/v1/me/suggestions?"+query, nil)
}

// Dismiss keeps a user out of the caller's suggestions.
func (c Client) Dismiss(user string) Reply[Dismissal] {
	c.t.Helper()
	return call[Dismissal](c, http.MethodDelete, "/v1/me/suggestions/"+url.PathEscape(user), nil)
}
