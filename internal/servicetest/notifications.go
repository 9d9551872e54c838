package servicetest

import (
	"encoding/json"
	"net/http"
	"net/url"
)

// Notification is a row of an inbox.
type Notification struct {
	Entity
	RowID      string          `json:"id"`
	What       string          `json:"type"`
	Parent     string          `json:"parent"`
	Actors     []Row           `json:"actors"`
	ActorCount int             `json:"actorCount"`
	IsUnread   bool            `json:"isUnread"`
	UpdatedAt  string          `json:"updatedAt"`
	Data       json.RawMessage `json:"data"`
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

// Posted is the reply to one of the app's own notifications.
type Posted struct {
	Changed bool   `json:"changed"`
	ID      string `json:"id"`
}

// PostNotification is Notify with any body, as for Do.
func (c Client) PostNotification(body any) Reply[Posted] {
	c.t.Helper()
	return call[Posted](c, http.MethodPost, "/v1/notifications", body)
}

// MarkRowRead marks one of the caller's notifications as read.
func (c Client) MarkRowRead(id string) Reply[Inbox] {
	c.t.Helper()
	return call[Inbox](c, http.MethodPut, "/v1/me/notifications/"+url.PathEscape(id)+"/read", nil)
}

// RemoveRow removes one of the caller's notifications.
func (c Client) RemoveRow(id string) Reply[Inbox] {
	c.t.Helper()
	return call[Inbox](c, http.MethodDelete, "/v1/me/notifications/"+url.PathEscape(id), nil)
}

// NotificationSettings has a mode for each type.
type NotificationSettings struct {
	Types map[string]string `json:"types"`
}

// NotificationSettings reads the caller's settings.
func (c Client) NotificationSettings() Reply[NotificationSettings] {
	c.t.Helper()
	return call[NotificationSettings](c, http.MethodGet, "/v1/me/notifications/settings", nil)
}

// SetNotifications changes the caller's settings.
func (c Client) SetNotifications(types map[string]string) Reply[NotificationSettings] {
	c.t.Helper()
	return call[NotificationSettings](c, http.MethodPut, "/v1/me/notifications/settings", NotificationSettings{types})
}

// Retract undoes Notify.
func (c Client) Retract(user, what, actor string, e Entity) Reply[State] {
	c.t.Helper()
	query := url.Values{"userId": {user}, "type": {what}, "actorId": {actor}, "entityType": {e.Type}, "entityId": {e.ID}}
	return call[State](c, http.MethodDelete, "/v1/notifications?"+query.Encode(), nil)
}
