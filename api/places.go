package api

import (
	"encoding/json"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/social"
)

// places is where an entity belongs, as a reply names it.
type places struct {
	Parent string   `json:"parent,omitempty"`
	Topics []string `json:"topics,omitempty"`
}

func (s *server) renderPlaces(c *gin.Context, record social.Record) (p places, err error) {
	if record.Parent != "" {
		p.Parent, err = s.renderRef(c, record.Parent)
	}
	p.Topics = record.Topics.All()
	for i := 0; err == nil && i < len(p.Topics); i++ {
		p.Topics[i], err = s.renderRef(c, p.Topics[i])
	}
	return p, err
}

// renderRef gives a stored TYPE:ID with the name of its type.
func (s *server) renderRef(c *gin.Context, ref string) (string, error) {
	e, err := s.Screens.Store.Named(c.Request.Context(), ref)
	return e.NamedRef(), err
}

// parseParent gives nil for a field that was left out, and "" for null.
func (s *server) parseParent(given field[string]) (*string, error) {
	if given.value == nil || given.null {
		return given.value, nil
	}
	parent, err := s.Types.ParseRef(*given.value)
	if err != nil {
		return nil, social.Errorf(social.CodeOf(err), "parent: %v", err)
	}
	return new(parent.Ref()), nil
}

// parseTopics gives nil for a field that was left out, and "" for null or an empty list.
func (s *server) parseTopics(raw json.RawMessage) (*social.Refs, error) {
	if raw == nil {
		return nil, nil
	}
	given := newListField[string]("topics", social.MaxTopics, `"topic:cooking"`)
	if err := given.UnmarshalJSON(raw); err != nil {
		return nil, err
	}
	topics := make([]social.Entity, len(given.items))
	for i, name := range given.items {
		var err error
		if topics[i], err = s.Types.ParseRef(name); err != nil {
			return nil, social.Errorf(social.CodeOf(err), "topics[%d]: %v", i, err)
		}
	}
	return new(social.RefsOf(topics...)), nil
}
