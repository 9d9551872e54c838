package api

import (
	"cmp"
	"encoding/json"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/notify"
	"socialsvc/internal/social"
)

type notificationRow struct {
	ID         string          `json:"id"`
	Type       string          `json:"type"`
	EntityType string          `json:"entityType,omitempty"`
	EntityID   social.ID       `json:"entityId,omitempty"`
	Parent     string          `json:"parent,omitempty"`
	Data       json.RawMessage `json:"data,omitempty"`
	Actors     []userRow       `json:"actors"`
	ActorCount int64           `json:"actorCount"`
	IsUnread   bool            `json:"isUnread"`
	UpdatedAt  string          `json:"updatedAt"`
}

type unreadReply struct {
	UnreadCount int `json:"unreadCount"`
}

// requireNotifications comes before any other refusal: with them off, the routes are not there.
func (s *server) requireNotifications(c *gin.Context) {
	if s.Notifications == nil {
		fail(c, social.Errorf(social.NotFound, "notifications are off"))
	}
}

func (s *server) listNotifications(c *gin.Context) (any, error) {
	q := queryOf(c)
	limit, wanted := q.number("limit", usualPage, 1, notify.MaxPage), queryFilter(q)
	if q.err != nil {
		return nil, q.err
	}
	page, err := s.Notifications.Page(c.Request.Context(), callerOf(c).User, wanted, limit, q.Get("cursor"))
	if err != nil {
		return nil, err
	}
	items := make([]notificationRow, len(page.Rows))
	for i, row := range page.Rows {
		if items[i], err = s.renderNotification(c, row); err != nil {
			return nil, err
		}
	}
	return struct {
		Items       []notificationRow `json:"items"`
		UnreadCount int               `json:"unreadCount"`
		Marker      string            `json:"marker"`
		NextCursor  string            `json:"nextCursor,omitempty"`
	}{items, page.Unread, page.Marker, page.NextCursor}, nil
}

func (s *server) renderNotification(c *gin.Context, row notify.Row) (item notificationRow, err error) {
	item = notificationRow{
		ID: row.ID, Type: row.Type, EntityType: row.Entity.Type.Name, EntityID: row.Entity.ID, Data: row.Data,
		Actors: make([]userRow, len(row.Actors)), ActorCount: row.ActorCount, IsUnread: row.Unread, UpdatedAt: row.UpdatedAt.String(),
	}
	for i, actor := range row.Actors {
		item.Actors[i] = renderUserRow(actor)
	}
	if row.Parent != "" {
		item.Parent, err = s.renderRef(c, row.Parent)
	}
	return item, err
}

func (s *server) getUnread(c *gin.Context) (any, error) {
	q := queryOf(c)
	wanted := queryFilter(q)
	if q.err != nil {
		return nil, q.err
	}
	unread, err := s.Notifications.UnreadAmong(c.Request.Context(), callerOf(c).User, wanted)
	return unreadReply{unread}, err
}

func queryFilter(q *query) notify.Filter {
	wanted, err := notify.NewFilter(q.list("types"))
	q.keep(err)
	return wanted
}

func (s *server) markRowRead(c *gin.Context) (any, error) {
	unread, err := s.Notifications.MarkRowRead(c.Request.Context(), callerOf(c).User, param(c, "id"))
	return unreadReply{unread}, err
}

func (s *server) removeRow(c *gin.Context) (any, error) {
	unread, err := s.Notifications.RemoveRow(c.Request.Context(), callerOf(c).User, param(c, "id"))
	return unreadReply{unread}, err
}

func (s *server) getNotificationSettings(c *gin.Context) (any, error) {
	settings, err := s.Notifications.Settings(c.Request.Context(), callerOf(c).User)
	if settings == nil {
		settings = notify.Settings{}
	}
	return gin.H{"types": settings}, err
}

func (s *server) putNotificationSettings(c *gin.Context) (any, error) {
	var body struct {
		Types notify.Settings `json:"types"`
	}
	if err := s.readBody(c, &body); err != nil {
		return nil, err
	}
	settings, _, err := s.Notifications.ChangeSettings(c.Request.Context(), callerOf(c).User, body.Types)
	return gin.H{"types": settings}, err
}

func (s *server) markRead(c *gin.Context) (any, error) {
	var body struct {
		Marker *string `json:"marker"`
	}
	if err := s.readBody(c, &body); err != nil {
		return nil, err
	}
	unread, err := s.Notifications.MarkRead(c.Request.Context(), callerOf(c).User, body.Marker)
	return unreadReply{unread}, err
}

func (s *server) postNotification(c *gin.Context) (any, error) {
	var body struct {
		UserID       social.ID       `json:"userId"`
		Type         string          `json:"type"`
		ActorID      social.ID       `json:"actorId"`
		EntityType   typeName        `json:"entityType"`
		EntityID     social.ID       `json:"entityId"`
		Data         json.RawMessage `json:"data"`
		IsInvitation bool            `json:"isInvitation"`
	}
	key, err := idempotencyKey(c)
	if err = cmp.Or(err, s.readBody(c, &body)); err != nil {
		return nil, err
	}
	post, err := s.parsePost(string(body.UserID), body.Type, string(body.ActorID), string(body.EntityType), string(body.EntityID))
	if err != nil {
		return nil, err
	}
	post.Data = body.Data
	post.IsInvitation = body.IsInvitation
	posted, err := s.Notifications.Post(c.Request.Context(), post, key)
	return struct {
		Changed bool   `json:"changed"`
		ID      string `json:"id,omitempty"`
	}{posted.Changed, posted.RowID}, err
}

func (s *server) retractNotification(c *gin.Context) (any, error) {
	q := queryOf(c)
	post, err := s.parsePost(q.Get("userId"), q.Get("type"), q.Get("actorId"), q.Get("entityType"), q.Get("entityId"))
	if err = cmp.Or(q.err, err); err != nil {
		return nil, err
	} else if post.Entity.ID == "" {
		return nil, social.Errorf(social.InvalidRequest, "taking back needs entityType and entityId; remove a notice that has none with DELETE /v1/me/notifications/{id} and X-Act-As")
	}
	changed, err := s.Notifications.Retract(c.Request.Context(), post)
	return gin.H{"changed": changed}, err
}

func (s *server) parsePost(userID, what, actorID, entityType, entityID string) (post notify.Post, err error) {
	if userID == "" || what == "" || (entityType == "") != (entityID == "") {
		return post, social.Errorf(social.InvalidRequest, "a notification needs userId and type, and either both of entityType and entityId or neither")
	}
	post.Type = what
	post.User, err = social.ParseID(userID)
	if err == nil && actorID != "" {
		post.Actor, err = social.ParseID(actorID)
	}
	if err == nil && entityID != "" {
		post.Entity, err = s.Types.Entity(entityType, entityID)
	}
	return post, err
}
