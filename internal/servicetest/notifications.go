package servicetest

import (
	"net/http"
	"net/url"
)

// Notification is a row of an inbox.
type Notification struct {
	Entity
	RowID      string `json:"id"`
	What       string `json:"type"`
	Actors     []Row  `json:"actors"`
	ActorCount int    `json:"actorCount"`
	IsUnread   bool   `json:"isUnread"`
	UpdatedAt  string `json:"updatedAt"`
}

// Inbox is a page of notifications, or only its count.
type Inbox struct {
	Items       []Notification `json:"items"`
	UnreadCount int            `json:"unreadCount"`
	Marker      string         `json:"marker"`
	NextCursor  string         `json:"nextCursor"`
}

// Notifications reads a page of the caller's inbox, with a query such as "limit=5".
func (c Client) Notifications(query string) Reply[Inbox] {
	c.t.Helper()
	return call[Inbox](c, http.MethodGet, "/v1/me/notifications?"+query, nil)
}

// Unread counts the caller's unread notifications.
func (c Client) Unread() Reply[Inbox] {
	c.t.Helper()
	return call[Inbox](c, http.MethodGet, "/v1/me/notifications/unread", nil)
}

// MarkRead marks the caller's news as read up to a marker, or all of it if that is empty.
func (c Client) MarkRead(marker string) Reply[Inbox] {
	c.t.Helper()
	var body any
	if marker != "" {
		body = map[string]any{"marker": marker}
	}
	return call[Inbox](c, http.MethodPut, "/v1/me/notifications/read", body)
}

// Notify posts one of the app's own notifications. Only the reply's Changed is set.
func (c Client) Notify(user, what, actor string, e Entity) Reply[State] {
	c.t.Helper()
	body := map[string]any{"userId": user, "type": what, "actorId": actor, "entityType": e.Type, "entityId": e.ID}
	return call[State](c, http.MethodPost, "/v1/notifications", body)
}

// Retract undoes Notify.
func (c Client) Retract(user, what, actor string, e Entity) Reply[State] {
	c.t.Helper()
	query := url.Values{"userId": {user}, "type": {what}, "actorId": {actor}, "entityType": {e.Type}, "entityId": {e.ID}}
	return call[State](c, http.MethodDelete, "/v1/notifications?"+query.Encode(), nil)
}
