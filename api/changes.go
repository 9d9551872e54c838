package api

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/edge"
	"socialsvc/internal/feed"
	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/social"
)

// changeItem is one change of a batch. Its fields are checked later, so that one's fault is not another's.
type changeItem struct {
	Kind       json.RawMessage `json:"kind"`
	EntityType json.RawMessage `json:"entityType"`
	EntityID   json.RawMessage `json:"entityId"`
	On         json.RawMessage `json:"on"`
	Reaction   json.RawMessage `json:"reaction"`
}

func (s *server) applyChanges(c *gin.Context) (any, error) {
	var body struct {
		Changes []changeItem `json:"changes"`
	}
	if err := readBody(c, &body); err != nil {
		return nil, err
	}
	if body.Changes == nil || len(body.Changes) > feed.MaxChanges {
		return nil, social.Errorf(social.InvalidRequest,
			`changes must be a list of at most %d, each such as {"kind":"like","entityType":"post","entityId":"42","on":true}`, feed.MaxChanges)
	}
	key, err := idempotencyKey(c)
	if err != nil {
		return nil, err
	}
	changes, allowed := make([]*edge.Change, len(body.Changes)), s.limiter.take(c, len(body.Changes))
	for i, item := range body.Changes {
		changes[i] = &edge.Change{Edge: social.Edge{User: callerOf(c).User}}
		if changes[i].Err = s.parseChange(item, changes[i]); i >= allowed {
			changes[i].Err = s.limiter.refusal
		}
		if key != "" {
			changes[i].IdempotencyKey = key + "\t" + strconv.Itoa(i)
		}
	}

	atOnce := feed.MaxChanges
	if s.Follows.CanPassLimit(callerOf(c).User, changes) {
		atOnce = 1
	}
	for part := range slices.Chunk(changes, atOnce) {
		s.Feeds.Apply(part)
	}
	items := make([]any, len(changes))
	for i, change := range changes {
		items[i] = renderChange(c, change)
	}
	return gin.H{"items": items}, nil
}

func (s *server) parseChange(item changeItem, change *edge.Change) (err error) {
	var name entityName
	if item.EntityType == nil || item.EntityID == nil {
		return social.Errorf(social.InvalidRequest, "a change needs an entityType and an entityId")
	} else if err := cmp.Or(name.EntityType.UnmarshalJSON(item.EntityType), name.EntityID.UnmarshalJSON(item.EntityID)); err != nil {
		return err
	}
	if change.Entity, err = s.Types.Entity(string(name.EntityType), string(name.EntityID)); err != nil {
		return err
	}
	kind, _ := social.JSONText(item.Kind) // Feeds.Apply refuses any that it does not know.
	switch change.Kind = social.Kind(strings.ToLower(kind)); string(item.On) {
	case "true":
		change.Action = edge.Add
		change.Value, err = reactionOf(item.Reaction)
	case "false":
		change.Action = edge.Remove
	default:
		err = social.Errorf(social.InvalidRequest, "on is true or false")
	}
	return err
}

func renderChange(c *gin.Context, change *edge.Change) any {
	switch {
	case change.Err != nil:
		p := problemOf(change.Err)
		if p.Status >= http.StatusInternalServerError {
			_ = c.Error(change.Err) // observe logs it.
		}
		return gin.H{"status": p.Status, "code": p.Code, "detail": p.Detail}
	case change.Kind == follow.Follow:
		return struct {
			Status int `json:"status"`
			followReply
		}{http.StatusOK, renderFollow(change.Entity, change.Result.View, &change.Result.Changed)}
	}
	return struct {
		Status int `json:"status"`
		likeReply
	}{http.StatusOK, renderLike(change.Entity, like.ResultOf(change).View, &change.Result.Changed)}
}
