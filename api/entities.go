package api

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

func (s *server) putEntity(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	var body struct {
		OwnerID     field[social.ID]       `json:"ownerId"`
		Audience    field[social.Audience] `json:"audience"`
		Parent      field[string]          `json:"parent"`
		Topics      json.RawMessage        `json:"topics"`
		PublishedAt field[string]          `json:"publishedAt"`
		Restore     bool                   `json:"restore"`
	}
	if err := s.readBody(c, &body); err != nil {
		return nil, err
	}
	if body.Audience.isEmpty() {
		return nil, social.Errorf(social.InvalidRequest, "audience is public, followers, close_friends, members, owner or null, not empty")
	}
	update := account.EntityUpdate{Owner: body.OwnerID.value, Audience: body.Audience.value, Restore: body.Restore}
	if update.Parent, err = s.parseParent(body.Parent); err != nil {
		return nil, err
	}
	if update.Topics, err = s.parseTopics(body.Topics); err != nil {
		return nil, err
	}
	if update.PublishedAt, err = parseTime(body.PublishedAt, social.ParsePublishedAt); err != nil {
		return nil, err
	}
	stored, err := s.Accounts.PutEntity(c.Request.Context(), entity, update)
	if err != nil {
		return nil, err
	}
	reply, err := s.describeEntity(c, entity, stored.Record)
	return reply, store.AfterWrite(err)
}

func (s *server) getEntity(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	stored, err := s.Accounts.FindEntity(c.Request.Context(), entity)
	if err != nil {
		return nil, err
	}
	return s.describeEntity(c, entity, stored)
}

// describeEntity renders an entity's registration with its counts.
func (s *server) describeEntity(c *gin.Context, entity social.Entity, stored social.Record) (any, error) {
	states, err := s.Screens.States(c.Request.Context(), viewerOf(c), []social.Entity{entity}, 0)
	if err != nil {
		return nil, err
	}
	belongs, err := s.renderPlaces(c, stored)
	if err != nil {
		return nil, err
	}
	var publishedAt string
	if stored.PublishedAt != 0 {
		publishedAt = stored.PublishedAt.String()
	}
	return struct {
		stateRow
		places
		OwnerID     social.ID       `json:"ownerId,omitempty"`
		Audience    social.Audience `json:"audience,omitempty"`
		PublishedAt string          `json:"publishedAt,omitempty"`
	}{stateRow: renderState(states[0].State), places: belongs, OwnerID: stored.Owner, Audience: stored.Audience, PublishedAt: publishedAt}, nil
}

func (s *server) deleteEntity(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	q, begin := queryOf(c), s.Accounts.Delete
	if q.is("children", "true", "false") {
		begin = s.Accounts.DeleteWithChildren
	}
	if err = cmp.Or(err, q.err); err != nil {
		return nil, err
	}
	return beginDeletion(c, entity, begin)
}

func (s *server) deleteUser(c *gin.Context) (any, error) {
	user, err := s.pathUser(c)
	q, begin := queryOf(c), s.Accounts.Delete
	if q.is("entities", "true", "false") {
		begin = s.Accounts.DeleteWithEntities
	}
	if err = cmp.Or(err, q.err); err != nil {
		return nil, err
	}
	return beginDeletion(c, user, begin)
}

func beginDeletion(c *gin.Context, entity social.Entity, begin func(context.Context, social.Entity) (running bool, err error)) (any, error) {
	running, err := begin(c.Request.Context(), entity)
	if err != nil {
		return nil, err
	}
	c.Header("Location", fmt.Sprintf("/v1/deletions/%s/%s", entity.Type.Name, url.PathEscape(string(entity.ID))))
	c.Status(http.StatusAccepted)
	return renderDeletion(running), nil
}

func (s *server) getDeletion(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	found, err := s.Accounts.FindDeletion(c.Request.Context(), entity)
	return renderDeletion(found.Running), err
}

func renderDeletion(running bool) gin.H {
	if running {
		return gin.H{"status": "running"}
	}
	return gin.H{"status": "done"}
}
