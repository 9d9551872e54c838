// Package events reads the log of changes. It gives it to the rest of an app, as a feed and as webhooks, and
// has the background loop that follows it for notifications and trending.
package events

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// maxReading is how many consumers read the logs at a time. The rest wait, so they cannot crowd out other reads.
const maxReading = 8

var errExpired = social.Errorf(social.CursorExpired,
	"the events after this cursor are no longer kept; take after=latest and read /v1/state again")

// Event is one change, as the feed and webhooks give it.
type Event struct {
	ID               string    `json:"id"`
	Type             string    `json:"type"`
	UserID           social.ID `json:"userId,omitempty"`
	EntityType       string    `json:"entityType,omitempty"`
	EntityID         social.ID `json:"entityId,omitempty"`
	Parent           string    `json:"parent,omitempty"`
	OwnerID          social.ID `json:"ownerId,omitempty"`
	Count            *int64    `json:"count,omitempty"`
	Reaction         string    `json:"reaction,omitempty"`
	Reason           string    `json:"reason,omitempty"`
	ActorID          social.ID `json:"actorId,omitempty"`
	NotificationType string    `json:"notificationType,omitempty"`
	NotificationID   string    `json:"notificationId,omitempty"`
	Text
	Version   social.Stamp `json:"version"`
	CreatedAt string       `json:"createdAt"`
}

// Feed reads the partitions' logs as one, in the order of their stamps.
type Feed struct {
	store     *store.Store
	reactions social.Reactions
	heads     headReader
	reading   chan struct{}
}

// NewFeed returns a Feed.
func NewFeed(s *store.Store, reactions social.Reactions) *Feed {
	return &Feed{
		store: s, reactions: reactions,
		heads:   headReader{store: s, hurry: make(chan struct{}, 1)},
		reading: make(chan struct{}, maxReading),
	}
}

// Latest returns the cursor after the newest event. It shares its read with every other consumer.
func (f *Feed) Latest() (Cursor, error) {
	h := f.heads.now()
	return h.newest, h.failure
}

// Poll returns up to limit events after a cursor, and the cursor after them. A nil cursor means the
// oldest event kept. If there are none it waits, until wait has passed or ctx ends. It never passes
// over an event: a cursor that the log has left behind gives social.CursorExpired.
func (f *Feed) Poll(ctx context.Context, after Cursor, limit int, wait time.Duration) ([]Event, Cursor, error) {
	waiting, cancel := context.WithTimeout(ctx, wait) // It bounds only the waits, not the reads.
	defer cancel()
	for h := f.heads.now(); h != nil; h = f.await(waiting, h) {
		b, err := f.read(ctx, span{after: after, upTo: h, limit: limit})
		if err != nil {
			return nil, nil, err
		}
		if after != nil && len(b.gone) > 0 {
			return nil, nil, errExpired
		}
		after = b.cursorAfter(len(b.entries))
		if len(b.entries) > 0 {
			events, err := f.describe(ctx, b.entries)
			return events, after, err
		}
	}
	return []Event{}, after, nil
}

// await returns the first look that differs from an earlier one or fails, or nil if ctx ends first.
func (f *Feed) await(ctx context.Context, earlier *heads) *heads {
	for ctx.Err() == nil {
		h := f.heads.soon()
		select {
		case <-ctx.Done():
		case <-h.done:
			if h.failure != nil || earlier.failure != nil || !slices.Equal(h.newest, earlier.newest) {
				return h
			}
		}
	}
	return nil
}

func (f *Feed) describe(ctx context.Context, entries []entry) ([]Event, error) {
	types := f.store.Types
	events := make([]Event, len(entries))
	for i, e := range entries {
		entity, err := types.ParseRef(e.Entity)
		if err != nil && e.Entity != "" { // A newer instance may have added the type.
			if types, err = f.store.LoadTypes(ctx); err != nil {
				return nil, err
			}
			if entity, err = types.ParseRef(e.Entity); err != nil {
				return nil, fmt.Errorf("the log's entry %s is damaged: %s", e.Position, err.Error())
			}
		}
		events[i] = f.eventOf(e, entity)
		if ref := events[i].Parent; ref != "" {
			parent, err := f.store.Named(ctx, ref)
			if err != nil {
				return nil, err
			}
			events[i].Parent = parent.NamedRef()
		}
	}
	return events, f.addTexts(ctx, entries, events)
}

func (f *Feed) eventOf(e entry, entity social.Entity) Event {
	event := Event{
		ID: fmt.Sprintf("%d-%s", e.partition, e.Position), Type: e.Type,
		UserID: e.User, EntityType: entity.Type.Name, EntityID: entity.ID, OwnerID: e.Owner,
		Reaction: f.reactions.Spell(e.Reaction), Reason: e.Reason,
		ActorID: e.Actor, NotificationType: e.NotificationType,
		Version: e.Stamp, CreatedAt: e.Stamp.String(),
	}
	if e.Kind().Info().Counted {
		event.Count = new(e.Count)
	}
	if e.Details != "" { // A notification that format 2 logged has none.
		var stored details
		_ = json.Unmarshal([]byte(e.Details), &stored) // notificationEvent wrote it.
		event.NotificationID = stored.NotificationID
		event.Parent = stored.Parent // describe gives it the name of its type.
	}
	return event
}
