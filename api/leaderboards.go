package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/social"
)

type standingRow struct {
	EntityType    string    `json:"entityType"`
	EntityID      social.ID `json:"entityId"`
	LikeCount     int64     `json:"likeCount,omitempty"`
	FollowerCount int64     `json:"followerCount,omitempty"`
}

func (s *server) getLeaderboard(c *gin.Context) (any, error) {
	t, err := s.Types.Find(param(c, "type"))
	if err != nil {
		return nil, err
	}
	q := queryOf(c)
	limit := q.number("limit", usualShortList, 1, maxShortList)
	kind := like.Like
	if q.is("by", "followers", "likes") {
		kind = follow.Follow
	}
	if q.err != nil {
		return nil, q.err
	}
	standings, err := s.Boards.Top(viewerOf(c), kind, t, limit)
	rows := make([]standingRow, len(standings))
	for i, standing := range standings {
		rows[i] = standingRow{EntityType: t.Name, EntityID: standing.ID}
		if kind == like.Like {
			rows[i].LikeCount = standing.Count
		} else {
			rows[i].FollowerCount = standing.Count
		}
	}
	return gin.H{"items": rows}, err
}
