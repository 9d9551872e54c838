package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

type repostReply struct {
	EntityType  string       `json:"entityType"`
	EntityID    social.ID    `json:"entityId"`
	HasReposted bool         `json:"hasReposted"`
	RepostCount int64        `json:"repostCount"`
	IsHidden    bool         `json:"isHidden,omitempty"`
	Version     social.Stamp `json:"version"`
	Changed     bool         `json:"changed"`
}

func renderRepost(r social.Result) repostReply {
	return repostReply{
		EntityType: r.Entity.Type.Name, EntityID: r.Entity.ID, Version: r.Version, IsHidden: r.Hidden, Changed: r.Changed,
		HasReposted: r.HasReposted, RepostCount: r.RepostCount,
	}
}

func renderRepostChange(r social.Result, status int) any {
	return struct {
		Status int `json:"status"`
		repostReply
	}{status, renderRepost(r)}
}

func (s *server) changeRepost(action social.Action) handler {
	return func(c *gin.Context) (any, error) {
		tap, err := s.tapEntity(c, social.Repost, action, nil)
		if err != nil {
			return nil, err
		}
		return renderRepost(tap.Result), nil
	}
}

func (s *server) listReposters(c *gin.Context, _ *query, page screen.Query) (screen.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return screen.Page{}, err
	}
	reposters := graph.Fans(s.Screens.Store, social.Repost, entity)
	return s.Screens.Page(c.Request.Context(), viewerOf(c), reposters, s.Screens.LikerReaders(entity.Type), page)
}
