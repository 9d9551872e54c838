package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/edge"
	"socialsvc/internal/pages"
	"socialsvc/internal/social"
)

type followReply struct {
	EntityType    string       `json:"entityType"`
	EntityID      social.ID    `json:"entityId"`
	HasFollowed   bool         `json:"hasFollowed"`
	HasRequested  bool         `json:"hasRequested,omitempty"`
	FollowerCount int64        `json:"followerCount"`
	IsHidden      bool         `json:"isHidden,omitempty"`
	Version       social.Stamp `json:"version"`
	Changed       *bool        `json:"changed,omitempty"`
}

func renderFollow(e social.Entity, view edge.View, changed *bool) followReply {
	return followReply{e.Type.Name, e.ID, view.Has, view.Partner.Has, view.Count, view.Hidden, view.Version, changed}
}

func (s *server) changeFollow(action edge.Action) handler {
	return func(c *gin.Context) (any, error) {
		change, err := s.changeOf(c, action)
		if err != nil {
			return nil, err
		}
		result, err := s.Follows.Follow(change)
		return renderFollow(change.Entity, result.View, &result.Changed), err
	}
}

func (s *server) getFollow(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	view, err := s.Follows.View(viewerOf(c), entity)
	return renderFollow(entity, view, nil), err
}

func (s *server) listFollowers(c *gin.Context, _ *query, page pages.Query) (pages.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return pages.Page{}, err
	}
	return s.Follows.Followers(c.Request.Context(), viewerOf(c), entity, page)
}

func (s *server) listFollowing(c *gin.Context, _ *query, page pages.Query) (pages.Page, error) {
	user, t, err := s.pathUserAndType(c)
	if err != nil {
		return pages.Page{}, err
	}
	return s.Follows.Following(c.Request.Context(), viewerOf(c), user, t, page)
}

func (s *server) listRequests(c *gin.Context, q *query, page pages.Query) (pages.Page, error) {
	sent := q.is("sent", "true", "false")
	if q.err != nil {
		return pages.Page{}, q.err
	}
	return s.Follows.Requests(c.Request.Context(), callerOf(c).User, sent, page)
}

// answerFollower accepts a request, or else rejects it or removes a follower.
func (s *server) answerFollower(accept bool) handler {
	return func(c *gin.Context) (any, error) {
		other, err := s.pathUser(c)
		if err != nil {
			return nil, err
		}
		result, err := s.Follows.Answer(callerOf(c).User, other.ID, accept)
		return struct {
			Changed       bool         `json:"changed"`
			FollowerCount int64        `json:"followerCount"`
			Version       social.Stamp `json:"version"`
		}{result.Changed, result.Count, result.Version}, err
	}
}
