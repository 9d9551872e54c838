package account

import (
	"cmp"
	"context"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/suggest"
)

// Redo makes a lost write of a record again, given the values of its entries in the journal. They are either those of a
// deletion, or any others.
func (s *Service) Redo(ctx context.Context, e social.Entity, values map[string]string) error {
	if way := values[DeletedValue]; way != "" {
		_, _, err := s.begin(ctx, e, way, social.Record{})
		return err
	}
	_, restores := values[DeletedValue]
	if restores { // The deletion may have survived, but not the end of its job.
		if err := s.finish(store.Healing(ctx), e); err != nil {
			return err
		}
	}
	erasedAt, err := s.eraseAgain(store.Healing(ctx), e, social.StampOfDigits(values[ErasedValue]))
	if err != nil {
		return err
	}
	if !e.Type.IsUser() {
		return s.redoEntity(ctx, e, values, EntityUpdate{Restore: restores, Unchecked: true, keepsAudience: true, erasedAt: erasedAt})
	}

	update := UserUpdate{
		Private: given(values, privateValue, isSet), Deactivated: given(values, deactivatedValue, isSet),
		SuspendedUntil: given(values, suspendedValue, social.StampOfDigits), Restore: restores, erasedAt: erasedAt,
	}
	if erasedAt != 0 {
		update.Name, update.AvatarURL = new(""), new("")
	}
	_, err = s.PutUser(ctx, e.ID, update)
	return err
}

// redoEntity adds the lost values to an update, and makes it.
func (s *Service) redoEntity(ctx context.Context, e social.Entity, values map[string]string, u EntityUpdate) error {
	u.Owner = given(values, ownerValue, fromText[social.ID])
	u.Audience = given(values, audienceValue, fromText[social.Audience])
	u.Parent = given(values, parentValue, fromText[string])
	u.Topics = given(values, topicsValue, fromText[social.Refs])
	u.PublishedAt = given(values, publishedValue, social.StampOfDigits)

	var isRegistered bool
	if values[wholeValue] != "" { // It is a change, and not only a registration.
		records, err := s.Store.Records(ctx, e)
		if err != nil {
			return err
		}
		isRegistered = records[0].Status != social.StatusUnknown
		if whole := wholeOf(values[wholeValue]); !isRegistered {
			u.Owner, u.Audience = cmp.Or(u.Owner, &whole.Owner), cmp.Or(u.Audience, &whole.Audience)
			u.Parent, u.Topics = cmp.Or(u.Parent, &whole.Parent), cmp.Or(u.Topics, &whole.Topics)
			u.PublishedAt = cmp.Or(u.PublishedAt, &whole.PublishedAt)
		}
	}
	_, err := s.putEntity(ctx, e, u)
	if social.CodeOf(err) == social.Deleted && isRegistered && u.Owner != nil { // The owner may have been deleted since. The other values still hold.
		u.Owner = nil
		_, err = s.putEntity(ctx, e, u)
	}
	return err
}

// eraseAgain removes what an entity had before a restore at some stamp, and returns that stamp. It returns 0 if there is no
// such restore, or another instance has already made it again.
func (s *Service) eraseAgain(ctx context.Context, e social.Entity, restoredAt social.Stamp) (social.Stamp, error) {
	if restoredAt == 0 {
		return 0, nil
	}
	records, err := s.Store.Records(ctx, e)
	if err != nil || records[0].RestoredAt >= restoredAt {
		return 0, err
	}
	return restoredAt, s.eraseOlder(ctx, Deletion{Entity: e, until: restoredAt})
}

// eraseOlder is a sweep with no tombstone, so newer edges stay, and any number of instances can make it at once. What the
// entity owned and its descendants have entries of their own.
func (s *Service) eraseOlder(ctx context.Context, d Deletion) error {
	types, err := s.Store.LoadTypes(ctx)
	if err = cmp.Or(err, s.Relay.Drain(ctx)); err != nil {
		return err
	}
	if err := s.emptyLists(ctx, d, types); err != nil {
		return err
	}
	if err := s.Relay.Drain(ctx); err != nil || !d.Entity.Type.IsUser() {
		return err
	}
	u := &store.Update{Partition: s.Store.PartitionOf(d.Entity)}
	suggest.EraseDismissals(u, d.Entity.ID)
	if err := cmp.Or(s.eraseText(ctx, d), s.Inboxes.EraseInbox(ctx, u, d.Entity.ID)); err != nil {
		return err
	}
	return s.Store.WriteAround(ctx, u)
}

func given[T any](values map[string]string, name string, parse func(string) T) *T {
	text, isGiven := values[name]
	if !isGiven {
		return nil
	}
	return new(parse(text))
}

func isSet(text string) bool { return text != "" }

func fromText[T ~string](text string) T { return T(text) }
