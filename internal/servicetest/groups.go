package servicetest

import (
	"net/http"
	"net/url"
)

// RequestsTo is the path of those who have asked to join a group, or to follow a user.
func RequestsTo(e Entity) string { return "/v1/follows/" + e.Path() + "/requests" }

// AcceptMember accepts a user's request to join a group.
func (c Client) AcceptMember(group Entity, user string) Reply[State] {
	c.t.Helper()
	return call[State](c, http.MethodPut, Followers(group)+"/"+url.PathEscape(user), nil)
}

// RemoveMember removes a member of a group, or rejects their request.
func (c Client) RemoveMember(group Entity, user string) Reply[State] {
	c.t.Helper()
	return call[State](c, http.MethodDelete, Followers(group)+"/"+url.PathEscape(user), nil)
}
