package api

import (
	"github.com/gin-gonic/gin"

	"socialsvc/internal/access"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

type accessRow struct {
	EntityType string        `json:"entityType"`
	EntityID   social.ID     `json:"entityId"`
	CanView    bool          `json:"canView"`
	Reason     access.Reason `json:"reason"`
	CanAct     bool          `json:"canAct,omitempty"`
	Ancestor   string        `json:"ancestor,omitempty"`
}

func (s *server) checkAccess(c *gin.Context) (any, error) {
	body := struct {
		UserID   social.ID             `json:"userId"`
		Entities listField[entityName] `json:"entities"`
	}{Entities: entitiesField(screen.MaxStates)}
	if err := s.readBody(c, &body); err != nil {
		return nil, err
	}
	entities, err := s.entitiesOf(body.Entities)
	if err != nil {
		return nil, err
	}
	fetched, isActive, err := s.Screens.Facts(c.Request.Context(), social.Viewer{User: body.UserID}, entities)
	if err != nil {
		return nil, err
	}
	rows := make([]accessRow, len(fetched))
	for i, e := range fetched {
		reason, by := e.DecideStrictly()
		rows[i] = accessRow{EntityType: e.Entity.Type.Name, EntityID: e.Entity.ID, CanView: reason.CanView(), Reason: reason}
		rows[i].CanAct = isActive && e.OpensChildren()
		if by == &e.Facts {
			continue
		}
		if rows[i].Ancestor, err = s.renderRef(c, by.Entity.Ref()); err != nil {
			return nil, err
		}
	}
	return gin.H{"items": rows}, nil
}
