package api

import (
	"cmp"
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

func (s *server) listRequestsTo(c *gin.Context, _ *query, page screen.Query) (screen.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return screen.Page{}, err
	}
	return s.Follows.RequestsTo(c.Request.Context(), viewerOf(c), entity, page)
}

// followerAnswer is the acceptance of a request, or else its rejection or the removal of a follower.
type followerAnswer func(ctx context.Context, by social.Viewer, e social.Entity, user social.ID) (social.Result, error)

// answerOwnFollower serves an answer to someone who follows the caller, or has asked to.
func (s *server) answerOwnFollower(answer followerAnswer) handler {
	return func(c *gin.Context) (any, error) {
		follower, err := s.pathUser(c)
		if err != nil {
			return nil, err
		}
		return renderAnswer(answer(c.Request.Context(), viewerOf(c), s.Types.User(callerOf(c).User), follower.ID))
	}
}

// answerFollower is answerOwnFollower for the entity in the path.
func (s *server) answerFollower(answer followerAnswer) handler {
	return func(c *gin.Context) (any, error) {
		entity, entityErr := s.pathEntity(c)
		follower, err := social.ParseID(param(c, "userId"))
		if err = cmp.Or(entityErr, err); err != nil {
			return nil, err
		}
		return renderAnswer(answer(c.Request.Context(), viewerOf(c), entity, follower))
	}
}

func renderAnswer(result social.Result, err error) (any, error) {
	return struct {
		Changed       bool         `json:"changed"`
		FollowerCount int64        `json:"followerCount"`
		Version       social.Stamp `json:"version"`
	}{result.Changed, result.FollowerCount, result.Version}, err
}
