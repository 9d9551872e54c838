package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/like"
	"socialsvc/internal/social"
)

type standingRow struct {
	EntityType string    `json:"entityType"`
	EntityID   social.ID `json:"entityId"`
	LikeCount  int64     `json:"likeCount"`
}

func (s *server) getLeaderboard(c *gin.Context) (any, error) {
	t, err := s.Types.Find(param(c, "type"))
	if err != nil {
		return nil, err
	}
	q := queryOf(c)
	limit := q.number("limit", usualShortList, 1, maxShortList)
	if q.err != nil {
		return nil, q.err
	}
	standings, err := s.Boards.Top(viewerOf(c), like.Like, t, limit)
	rows := make([]standingRow, len(standings))
	for i, standing := range standings {
		rows[i] = standingRow{t.Name, standing.ID, standing.Count}
	}
	return gin.H{"items": rows}, err
}
