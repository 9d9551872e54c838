package api

import (
	"bytes"
	"encoding/json"
	"io"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/list"
	"socialsvc/internal/social"
)

// The limits of the two short lists: the earliest likers, and a leaderboard.
const (
	usualShortList = 10
	maxShortList   = 100
)

type likeReply struct {
	EntityType   string           `json:"entityType"`
	EntityID     social.ID        `json:"entityId"`
	HasLiked     bool             `json:"hasLiked"`
	Reaction     string           `json:"reaction,omitempty"`
	HasDisliked  bool             `json:"hasDisliked,omitempty"`
	LikeCount    int64            `json:"likeCount"`
	Reactions    map[string]int64 `json:"reactions,omitempty"`
	DislikeCount int64            `json:"dislikeCount,omitempty"`
	IsHidden     bool             `json:"isHidden,omitempty"`
	Version      social.Stamp     `json:"version"`
	Changed      *bool            `json:"changed,omitempty"`
}

func renderLike(s social.State, changed *bool) likeReply {
	return likeReply{s.Entity.Type.Name, s.Entity.ID, s.HasLiked, s.Reaction, s.HasDisliked, s.LikeCount, s.Reactions, s.DislikeCount, s.Hidden, s.Version, changed}
}

// changeLike serves a change to a like or a dislike.
func (s *server) changeLike(change edgeChange) handler {
	return func(c *gin.Context) (any, error) {
		result, err := s.applyChange(c, change)
		return renderLike(result.State, &result.Changed), err
	}
}

// putLike is the one change that has a body.
func (s *server) putLike(c *gin.Context) (any, error) {
	return s.changeLike(func(user social.ID, e social.Entity, key string) (social.Result, error) {
		reaction, err := bodyReaction(c)
		if err != nil {
			return social.Result{}, err
		}
		return s.Likes.Like(user, e, reaction, key)
	})(c)
}

// bodyReaction reads the reaction of a body that is a JSON object with that field. Clients have always
// been free to send any other body, so that is ignored.
func bodyReaction(c *gin.Context) (*string, error) {
	if c.Request.ContentLength == 0 {
		return nil, nil
	}
	body, err := io.ReadAll(io.LimitReader(c.Request.Body, maxBodyBytes))
	if err != nil {
		return nil, social.Errorf(social.InvalidRequest, "the body is incomplete")
	}
	var fields map[string]json.RawMessage
	if json.Unmarshal(bytes.TrimPrefix(body, byteOrderMark), &fields) != nil {
		return nil, nil
	}
	return reactionOf(fields["reaction"])
}

// reactionOf gives nil for a field that was left out, and "" for null.
func reactionOf(raw json.RawMessage) (*string, error) {
	if raw == nil {
		return nil, nil
	}
	var reaction string
	if json.Unmarshal(raw, &reaction) != nil || (reaction == "" && string(raw) != "null") {
		return nil, social.Errorf(social.UnknownReaction, "reaction is one of --reactions, or null to clear it, not %.80s", raw)
	}
	return &reaction, nil
}

func (s *server) getLike(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	state, err := s.Likes.State(viewerOf(c), entity)
	return renderLike(state, nil), err
}

func (s *server) listEarliest(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	q := queryOf(c)
	request := list.Query{Limit: q.number("limit", usualShortList, 1, maxShortList), OldestFirst: true}
	if q.err != nil {
		return nil, q.err
	}
	page, err := s.Likes.Likers(c.Request.Context(), viewerOf(c), entity, "", request)
	page.NextCursor = ""
	return renderPage(page), err
}

func (s *server) listLikers(c *gin.Context, q *query, page list.Query) (list.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return list.Page{}, err
	}
	return s.Likes.Likers(c.Request.Context(), viewerOf(c), entity, q.Get("reaction"), page)
}

func (s *server) listDislikers(c *gin.Context, _ *query, page list.Query) (list.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return list.Page{}, err
	}
	return s.Likes.Dislikers(c.Request.Context(), viewerOf(c), entity, page)
}

func (s *server) listLiked(c *gin.Context, _ *query, page list.Query) (list.Page, error) {
	user, t, err := s.pathUserAndType(c)
	if err != nil {
		return list.Page{}, err
	}
	return s.Likes.Liked(c.Request.Context(), viewerOf(c), user, t, page)
}
