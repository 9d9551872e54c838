package notify

import (
	"context"
	"encoding/json"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// push is a notification.created that an update is to log.
type push struct {
	update *store.Update
	row    rowID
	ref    string    // of the row's entity, if it has one
	parent string    // of that entity, if it has one
	actor  social.ID // if it has one
	data   json.RawMessage
}

// logPushes adds the events to their updates, each with its actor's name. A name that cannot be read in time is left out.
// Each update must depend on its partition's record of the actor, so that no name is stored after their erasure.
func (s *Service) logPushes(ctx context.Context, pushes []push) {
	var reads store.Reads
	names := make([]store.Field, len(pushes))
	for i, p := range pushes {
		if home := s.store.PartitionOfUser(p.actor); p.actor != "" && !s.stalled.has(home) {
			names[i] = reads.Field(home, store.Names, string(p.actor))
		}
	}
	_ = s.readWithin(ctx, actorPatience, &reads)
	for i, p := range pushes {
		events.LogNotification(p.update, events.Notification{
			User: p.row.user, Actor: p.actor, Ref: p.ref, Parent: p.parent, RowType: p.row.rowType(), RowID: p.row.publicID(),
			Text: events.Text{ActorName: names[i].Val(), Data: p.data},
		})
	}
}
