package api

import (
	"context"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/screen"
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

func renderFollow(s social.State, changed *bool) followReply {
	return followReply{
		EntityType: s.Entity.Type.Name, EntityID: s.Entity.ID, Version: s.Version, IsHidden: s.Hidden, Changed: changed,
		HasFollowed: s.HasFollowed, HasRequested: s.HasRequested, FollowerCount: s.FollowerCount,
	}
}

func renderFollowChange(r social.Result, status int) any {
	return struct {
		Status int `json:"status"`
		followReply
	}{status, renderFollow(r.State, &r.Changed)}
}

func (s *server) changeFollow(action social.Action) handler {
	return func(c *gin.Context) (any, error) {
		tap, err := s.tapEntity(c, social.Follow, action, nil)
		if err != nil {
			return nil, err
		}
		return renderFollow(tap.Result.State, &tap.Result.Changed), nil
	}
}

func (s *server) getFollow(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	state, err := s.Follows.State(c.Request.Context(), viewerOf(c), entity)
	return renderFollow(state, nil), err
}

func (s *server) listFollowers(c *gin.Context, _ *query, page screen.Query) (screen.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return screen.Page{}, err
	}
	return s.Follows.Followers(c.Request.Context(), viewerOf(c), entity, page)
}

func (s *server) listFollowing(c *gin.Context, _ *query, page screen.Query) (screen.Page, error) {
	user, t, err := s.pathUserAndType(c)
	if err != nil {
		return screen.Page{}, err
	}
	return s.Follows.Following(c.Request.Context(), viewerOf(c), user, t, page)
}

func (s *server) listRequests(c *gin.Context, q *query, page screen.Query) (screen.Page, error) {
	sent := q.is("sent", "true", "false")
	if q.err != nil {
		return screen.Page{}, q.err
	} else if sent {
		return s.Follows.Own(c.Request.Context(), social.Request, callerOf(c).User, page)
	}
	return s.Follows.Requests(c.Request.Context(), callerOf(c).User, page)
}

// answerFollower serves the acceptance or rejection of a request, and the removal of a follower.
func (s *server) answerFollower(answer func(ctx context.Context, user, other social.ID) (social.Result, error)) handler {
	return func(c *gin.Context) (any, error) {
		other, err := s.pathUser(c)
		if err != nil {
			return nil, err
		}
		result, err := answer(c.Request.Context(), callerOf(c).User, other.ID)
		return struct {
			Changed       bool         `json:"changed"`
			FollowerCount int64        `json:"followerCount"`
			Version       social.Stamp `json:"version"`
		}{result.Changed, result.FollowerCount, result.Version}, err
	}
}
