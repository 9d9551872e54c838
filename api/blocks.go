package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/edge"
	"socialsvc/internal/pages"
	"socialsvc/internal/social"
)

func (s *server) changeBlock(action edge.Action) handler {
	return func(c *gin.Context) (any, error) {
		blocked, err := s.pathUser(c)
		if err != nil {
			return nil, err
		}
		result, err := s.Follows.Block(edge.Change{Edge: social.Edge{User: callerOf(c).User, Entity: blocked}, Action: action})
		return struct {
			UserID     social.ID `json:"userId"`
			HasBlocked bool      `json:"hasBlocked"`
			Changed    bool      `json:"changed"`
		}{blocked.ID, result.Has, result.Changed}, err
	}
}

func (s *server) listBlocks(c *gin.Context, _ *query, page pages.Query) (pages.Page, error) {
	return s.Follows.Blocks(c.Request.Context(), callerOf(c).User, page)
}

func (s *server) changeMute(action edge.Action) handler {
	return func(c *gin.Context) (any, error) {
		muted, err := s.pathUser(c)
		if err != nil {
			return nil, err
		}
		result, err := s.Mutes.Mute(edge.Change{Edge: social.Edge{User: callerOf(c).User, Entity: muted}, Action: action})
		return struct {
			UserID   social.ID `json:"userId"`
			HasMuted bool      `json:"hasMuted"`
			Changed  bool      `json:"changed"`
		}{muted.ID, result.Has, result.Changed}, err
	}
}

func (s *server) listMutes(c *gin.Context, _ *query, page pages.Query) (pages.Page, error) {
	return s.Mutes.Mutes(c.Request.Context(), callerOf(c).User, page)
}
