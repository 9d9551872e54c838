package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

// counts is social.Counts with its names in JSON.
type counts struct {
	LikeCount     int64 `json:"likeCount"`
	DislikeCount  int64 `json:"dislikeCount,omitempty"`
	FollowerCount int64 `json:"followerCount"`
	RepostCount   int64 `json:"repostCount,omitempty"`
	ChildCount    int64 `json:"childCount,omitempty"`
}

// ownEdges is social.OwnEdges with its names in JSON.
type ownEdges struct {
	HasLiked     bool   `json:"hasLiked"`
	HasDisliked  bool   `json:"hasDisliked,omitempty"`
	HasFollowed  bool   `json:"hasFollowed"`
	HasRequested bool   `json:"hasRequested,omitempty"`
	HasReposted  bool   `json:"hasReposted,omitempty"`
	Reaction     string `json:"reaction,omitempty"`
}

// countsRow is a state without the caller's own edges.
type countsRow struct {
	EntityType string    `json:"entityType"`
	EntityID   social.ID `json:"entityId"`
	counts
	Reactions map[string]int64 `json:"reactions,omitempty"`
	IsHidden  bool             `json:"isHidden,omitempty"`
	IsDeleted bool             `json:"isDeleted,omitempty"`
	Version   social.Stamp     `json:"version"`
}

// stateRow does not embed countsRow, since other rows embed this one, and go-json panics on structs nested that way.
type stateRow struct {
	EntityType string    `json:"entityType"`
	EntityID   social.ID `json:"entityId"`
	counts
	ownEdges
	Reactions map[string]int64 `json:"reactions,omitempty"`
	IsHidden  bool             `json:"isHidden,omitempty"`
	IsDeleted bool             `json:"isDeleted,omitempty"`
	Version   social.Stamp     `json:"version"`
	Likers    []userRow        `json:"likers,omitempty"`
}

func renderCounts(s social.State) countsRow {
	return countsRow{
		EntityType: s.Entity.Type.Name, EntityID: s.Entity.ID, Version: s.Version,
		counts: counts(s.Counts), Reactions: s.Reactions, IsHidden: s.Hidden, IsDeleted: s.Deleted,
	}
}

func renderState(s social.State) stateRow {
	return stateRow{
		EntityType: s.Entity.Type.Name, EntityID: s.Entity.ID, Version: s.Version, ownEdges: ownEdges(s.OwnEdges),
		counts: counts(s.Counts), Reactions: s.Reactions, IsHidden: s.Hidden, IsDeleted: s.Deleted,
	}
}

// entityName is an entity as a body names it.
type entityName struct {
	EntityType typeName  `json:"entityType"`
	EntityID   social.ID `json:"entityId"`
}

// entitiesField is the field "entities" of a body or a message.
func entitiesField(most int) listField[entityName] {
	return newListField[entityName]("entities", most, `{"entityType":"post","entityId":"42"}`)
}

// entitiesOf checks a body's list of entities.
func (s *server) entitiesOf(given listField[entityName]) ([]social.Entity, error) {
	names, err := given.required()
	if err != nil {
		return nil, err
	}
	entities := make([]social.Entity, len(names))
	for i, name := range names {
		if entities[i], err = s.Types.Entity(string(name.EntityType), string(name.EntityID)); err != nil {
			return nil, social.Errorf(social.CodeOf(err), "entities[%d]: %v", i, err)
		}
	}
	return entities, nil
}

func (s *server) getStates(c *gin.Context) (any, error) {
	body := struct {
		Entities listField[entityName] `json:"entities"`
		Likers   *int                  `json:"likers"`
	}{Entities: entitiesField(screen.MaxStates)}
	if err := s.readBody(c, &body); err != nil {
		return nil, err
	}
	entities, err := s.entitiesOf(body.Entities)
	if err != nil {
		return nil, err
	}
	var likers int
	if body.Likers != nil {
		if likers = *body.Likers; likers < 1 || likers > screen.MaxLikers {
			return nil, social.Errorf(social.InvalidRequest, "likers is a whole number from 1 to %d, not %d", screen.MaxLikers, likers)
		}
	}
	fetched, err := s.Screens.States(c.Request.Context(), viewerOf(c), entities, likers)
	rows := make([]stateRow, len(fetched))
	for i, e := range fetched {
		rows[i] = renderEntity(e)
	}
	return struct {
		Items []stateRow `json:"items"`
	}{rows}, err
}

// renderEntity is renderState with the entity's likers.
func renderEntity(e *screen.Entity) stateRow {
	row := renderState(e.State)
	if len(e.Likers) > 0 {
		row.Likers = make([]userRow, len(e.Likers))
	}
	for i, liker := range e.Likers {
		row.Likers[i] = renderUserRow(liker)
	}
	return row
}
