package api

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/social"
)

// maxChanges is the most changes that one request may make.
const maxChanges = 100

// changeItem is one change of a batch. Its fields are checked later, so that one's fault is not another's.
type changeItem struct {
	Kind       json.RawMessage `json:"kind"`
	EntityType json.RawMessage `json:"entityType"`
	EntityID   json.RawMessage `json:"entityId"`
	On         json.RawMessage `json:"on"`
	Reaction   json.RawMessage `json:"reaction"`
	Source     json.RawMessage `json:"source"`
	Sequence   json.RawMessage `json:"sequence"`
}

func (s *server) applyChanges(c *gin.Context) (any, error) {
	body := struct {
		Changes listField[changeItem] `json:"changes"`
	}{newListField[changeItem]("changes", maxChanges, `{"kind":"like","entityType":"post","entityId":"42","on":true}`)}
	if err := s.readBody(c, &body); err != nil {
		return nil, err
	}
	asked, err := body.Changes.required()
	if err != nil {
		return nil, err
	}
	key, err := idempotencyKey(c)
	if err != nil {
		return nil, err
	}
	changes := make([]*social.Tap, len(asked))
	var limited error // Once one change is past the rate limit, so are all after it.
	for i, item := range asked {
		changes[i] = &social.Tap{Edge: social.Edge{User: callerOf(c).User}}
		if limited == nil {
			limited = s.takeWrite(c)
		}
		changes[i].Err = cmp.Or(limited, s.parseChange(item, changes[i]))
		if key != "" && changes[i].Order == nil { // A sequence already makes a change safe to repeat.
			changes[i].IdempotencyKey = key + "\t" + strconv.Itoa(i)
		}
	}

	s.apply(c, changes...)
	items := make([]any, len(changes))
	for i, change := range changes {
		items[i] = renderChange(c, change)
	}
	return gin.H{"items": items}, nil
}

func (s *server) parseChange(item changeItem, change *social.Tap) (err error) {
	var name entityName
	if item.EntityType == nil || item.EntityID == nil {
		return social.Errorf(social.InvalidRequest, "a change needs an entityType and an entityId")
	} else if err := cmp.Or(name.EntityType.UnmarshalJSON(item.EntityType), name.EntityID.UnmarshalJSON(item.EntityID)); err != nil {
		return err
	}
	if change.Entity, err = s.Types.Entity(string(name.EntityType), string(name.EntityID)); err != nil {
		return err
	}
	if change.Order, err = orderOf(item); err != nil {
		return err
	}
	switch string(item.On) {
	case "true":
		change.Action = social.Add
		change.Reaction, err = reactionOf(item.Reaction)
	case "false":
		change.Action = social.Remove
	default:
		err = social.Errorf(social.InvalidRequest, "on is true or false")
	}
	kind, _ := social.JSONText(item.Kind) // What is no text is no kind either.
	change.Kind = social.Kind(strings.ToLower(kind))
	if err == nil && changeRows[change.Kind] == nil {
		err = social.Errorf(social.InvalidRequest, "kind is one of %s, not %.40q", slices.Sorted(maps.Keys(changeRows)), change.Kind)
	}
	return err
}

// orderOf returns nil for an item whose source and sequence are both left out or null.
func orderOf(item changeItem) (*social.Order, error) {
	isSet := func(raw json.RawMessage) bool { return raw != nil && string(raw) != "null" }
	if isSet(item.Source) != isSet(item.Sequence) {
		return nil, social.Errorf(social.InvalidRequest, "a change has both a source and a sequence, or neither")
	} else if !isSet(item.Source) {
		return nil, nil
	}
	var order social.Order
	if json.Unmarshal(item.Source, &order.Source) != nil || len(order.Source) > social.MaxSourceBytes {
		return nil, social.Errorf(social.InvalidRequest, "source is a string of up to %d bytes", social.MaxSourceBytes)
	}
	if json.Unmarshal(item.Sequence, &order.Sequence) != nil || order.Sequence < 0 || order.Sequence > social.MaxSequence {
		return nil, social.Errorf(social.InvalidRequest, "sequence is an integer from 0 to 2^53")
	}
	return &order, nil
}

func renderChange(c *gin.Context, change *social.Tap) any {
	if change.Err == nil {
		return changeRows[change.Kind](change.Result, http.StatusOK)
	}
	p := problemOf(change.Err)
	noteLimit(c, change.Err)
	if p.Status >= http.StatusInternalServerError {
		_ = c.Error(change.Err) // observe logs it.
	}
	return gin.H{"status": p.Status, "code": p.Code, "detail": p.Detail}
}
