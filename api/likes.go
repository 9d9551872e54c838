package api

import (
	"encoding/json"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/screen"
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
	return likeReply{
		EntityType: s.Entity.Type.Name, EntityID: s.Entity.ID, Version: s.Version, IsHidden: s.Hidden, Changed: changed,
		HasLiked: s.HasLiked, Reaction: s.Reaction, HasDisliked: s.HasDisliked,
		LikeCount: s.LikeCount, Reactions: s.Reactions, DislikeCount: s.DislikeCount,
	}
}

func renderLikeChange(r social.Result, status int) any {
	return struct {
		Status int `json:"status"`
		likeReply
	}{status, renderLike(r.State, &r.Changed)}
}

// changeLike serves a change to a like or a dislike. Only a new like has a body.
func (s *server) changeLike(kind social.Kind, action social.Action) handler {
	return func(c *gin.Context) (_ any, err error) {
		var reaction *string
		if kind == social.Like && action == social.Add {
			if reaction, err = s.bodyReaction(c); err != nil {
				return nil, err
			}
		}
		tap, err := s.tapEntity(c, kind, action, reaction)
		if err != nil {
			return nil, err
		}
		return renderLike(tap.Result.State, &tap.Result.Changed), nil
	}
}

// bodyReaction reads a like's body, which is empty or a JSON object. Unlike other bodies, it may have unknown fields.
func (s *server) bodyReaction(c *gin.Context) (*string, error) {
	body, err := s.bodyOf(c)
	if body = trimJSON(body); err != nil || len(body) == 0 {
		return nil, err
	}
	var fields struct {
		// encoding/json gives a name in another letter case to the first field that fits. This one keeps those from Reaction.
		OtherCase json.RawMessage `json:"REACTION"`
		Reaction  json.RawMessage `json:"reaction"`
	}
	if body[0] != '{' || json.Unmarshal(body, &fields) != nil {
		return nil, errNotAnObject
	}
	return reactionOf(fields.Reaction)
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
	state, err := s.Likes.State(c.Request.Context(), viewerOf(c), entity)
	return renderLike(state, nil), err
}

func (s *server) listEarliest(c *gin.Context) (any, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return nil, err
	}
	q := queryOf(c)
	request := screen.Query{Limit: q.number("limit", usualShortList, 1, maxShortList), OldestFirst: true}
	if q.err != nil {
		return nil, q.err
	}
	page, err := s.Likes.Likers(c.Request.Context(), viewerOf(c), entity, "", request)
	page.NextCursor = ""
	return renderPage(page), err
}

func (s *server) listLikers(c *gin.Context, q *query, page screen.Query) (screen.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return screen.Page{}, err
	}
	return s.Likes.Likers(c.Request.Context(), viewerOf(c), entity, q.Get("reaction"), page)
}

func (s *server) listDislikers(c *gin.Context, _ *query, page screen.Query) (screen.Page, error) {
	entity, err := s.pathEntity(c)
	if err != nil {
		return screen.Page{}, err
	}
	return s.Likes.Dislikers(c.Request.Context(), viewerOf(c), entity, page)
}

func (s *server) listLiked(c *gin.Context, _ *query, page screen.Query) (screen.Page, error) {
	user, t, err := s.pathUserAndType(c)
	if err != nil {
		return screen.Page{}, err
	}
	return s.Likes.Liked(c.Request.Context(), viewerOf(c), user, t, page)
}
