package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/list"
	"socialsvc/internal/social"
)

func (s *server) setBlock(on bool) handler {
	return func(c *gin.Context) (any, error) {
		blocked, err := s.pathUser(c)
		if err != nil {
			return nil, err
		}
		changed, err := s.Follows.SetBlock(callerOf(c).User, blocked.ID, on)
		return struct {
			UserID     social.ID `json:"userId"`
			HasBlocked bool      `json:"hasBlocked"`
			Changed    bool      `json:"changed"`
		}{blocked.ID, on, changed}, err
	}
}

func (s *server) listBlocks(c *gin.Context, _ *query, page list.Query) (list.Page, error) {
	return s.Follows.Own(c.Request.Context(), social.Block, callerOf(c).User, page)
}

func (s *server) setMute(on bool) handler {
	return func(c *gin.Context) (any, error) {
		muted, err := s.pathUser(c)
		if err != nil {
			return nil, err
		}
		changed, err := s.Follows.SetMute(callerOf(c).User, muted.ID, on)
		return struct {
			UserID   social.ID `json:"userId"`
			HasMuted bool      `json:"hasMuted"`
			Changed  bool      `json:"changed"`
		}{muted.ID, on, changed}, err
	}
}

func (s *server) listMutes(c *gin.Context, _ *query, page list.Query) (list.Page, error) {
	return s.Follows.Own(c.Request.Context(), social.Mute, callerOf(c).User, page)
}
