package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/board"
	"socialsvc/internal/social"
)

type standingRow struct {
	EntityType    string    `json:"entityType"`
	EntityID      social.ID `json:"entityId"`
	LikeCount     int64     `json:"likeCount,omitempty"`
	FollowerCount int64     `json:"followerCount,omitempty"`
	RecentCount   int64     `json:"recentCount,omitempty"`
}

func (s *server) getLeaderboard(c *gin.Context) (any, error) {
	t, err := s.Types.Find(param(c, "type"))
	if err != nil {
		return nil, err
	}
	q := queryOf(c)
	limit := q.number("limit", usualShortList, 1, maxShortList)
	b := board.Board{Kind: social.Like, Type: t, Window: board.Window(q.Get("window"))}
	if q.is("by", "followers", "likes") {
		b.Kind = social.Follow
	}
	if q.err != nil {
		return nil, q.err
	}
	standings, err := s.Boards.Read(c.Request.Context(), viewerOf(c), b, limit)
	rows := make([]standingRow, len(standings))
	for i, standing := range standings {
		rows[i] = standingRow{EntityType: t.Name, EntityID: standing.ID}
		if b.Kind == social.Like {
			rows[i].LikeCount = standing.Total
		} else {
			rows[i].FollowerCount = standing.Total
		}
		if b.Window != board.AllTime {
			rows[i].RecentCount = standing.Count
		}
	}
	return gin.H{"items": rows}, err
}
