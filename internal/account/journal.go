package account

import (
	"context"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Every write of a record is an entry in the journal, with each field that it gave. So a lost one can be made again,
// field by field, without undoing what a later write has given. Names and pictures are left out, since they must not
// outlast a deletion.

// The names of an entry's values.
const (
	// DeletedValue is "" after a restore. After a deletion it is one of the ways below.
	DeletedValue = "deleted"
	// ErasedValue is in no entry. Redo takes it for the way of a lost deletion that a lost restore has followed.
	ErasedValue = "erased"

	registeredValue  = "registered"
	privateValue     = "private"
	deactivatedValue = "deactivated"
	suspendedValue   = "suspended"
	ownerValue       = "owner"
	audienceValue    = "audience"
	parentValue      = "parent"
	topicsValue      = "topics"
	publishedValue   = "published"
)

// The ways to be deleted.
const (
	deletedAlone        = "alone"
	deletedWithOwned    = "owned"
	deletedWithChildren = "children"
	deletedQuietly      = "quietly"
)

func withGiven[T any](values social.Fields, name string, given *T, text func(T) string) social.Fields {
	if given == nil {
		return values
	}
	return values.With(name, text(*given))
}

func asText[T ~string](value T) string { return string(value) }

// values returns what the update gives. One that has restored the user gives every field.
func (u UserUpdate) values(restored bool) social.Fields {
	if restored {
		u.Private, u.Deactivated = new(updated(false, u.Private)), new(updated(false, u.Deactivated))
		u.SuspendedUntil = new(updated(0, u.SuspendedUntil))
	}
	values := withGiven(restoring(u.Restore), privateValue, u.Private, store.Flag)
	values = withGiven(values, deactivatedValue, u.Deactivated, store.Flag)
	return withGiven(values, suspendedValue, u.SuspendedUntil, social.Stamp.Digits)
}

func (u EntityUpdate) values(restored bool) social.Fields {
	if restored {
		u.Owner, u.Audience = new(updated("", u.Owner)), new(updated("", u.Audience))
		u.Parent, u.Topics = new(updated("", u.Parent)), new(updated("", u.Topics))
		u.PublishedAt = new(updated(0, u.PublishedAt))
	}
	values := withGiven(restoring(u.Restore), ownerValue, u.Owner, asText)
	values = withGiven(values, audienceValue, u.Audience, asText)
	values = withGiven(values, parentValue, u.Parent, asText)
	values = withGiven(values, topicsValue, u.Topics, asText)
	return withGiven(values, publishedValue, u.PublishedAt, social.Stamp.Digits)
}

func restoring(restore bool) social.Fields {
	if restore {
		return DeletedValue
	}
	return ""
}

// entryOf returns the journal's entry for a write of a record, or nil if it needs none. A write that changes nothing
// has one if it gives any field, since that must outrank a lost write. An import's repeat does not.
func entryOf(e social.Entity, before, after social.Record, values social.Fields, quiet bool) *store.Entry {
	if before == after && (values == "" || quiet) {
		return nil
	}
	return &store.Entry{Subject: store.RecordOf(e), Effect: effectOf(e, before, after), Values: values.With(registeredValue, "")}
}

func effectOf(e social.Entity, before, after social.Record) store.Effect {
	userNarrows := after.Private && !before.Private || after.Deactivated && !before.Deactivated || after.SuspendedUntil > before.SuspendedUntil
	entityNarrows := after.Owner != before.Owner || after.Audience != before.Audience || after.Parent != before.Parent ||
		after.PublishedAt == 0 && before.PublishedAt != 0
	switch {
	case before == after:
		return store.Minor
	case e.Type.IsUser() && userNarrows: // Even an unregistered user may own entities.
		return store.Narrows
	case before.Status == social.StatusUnknown:
		return store.Registers
	case entityNarrows:
		return store.Narrows
	}
	return store.Changes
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

// Redo makes a lost write of a record again, given the values of its entries in the journal. They are either those of a
// deletion, or any others.
func (s *Service) Redo(ctx context.Context, e social.Entity, values map[string]string) (err error) {
	way, restores := values[DeletedValue]
	if restores && way == "" && values[ErasedValue] != "" {
		if err := s.eraseAgain(ctx, e, values[ErasedValue]); err != nil {
			return err
		}
		ctx = store.Healing(ctx) // The deletion is the write that a later one could have overtaken.
	}
	switch {
	case way != "":
		_, _, err = s.begin(ctx, e, way, social.Record{})
	case e.Type.IsUser():
		_, err = s.PutUser(ctx, e.ID, UserUpdate{
			Private: given(values, privateValue, isSet), Deactivated: given(values, deactivatedValue, isSet),
			SuspendedUntil: given(values, suspendedValue, social.StampOfDigits), Restore: restores,
		})
	default:
		_, err = s.putEntity(ctx, e, EntityUpdate{
			Owner: given(values, ownerValue, fromText[social.ID]), Audience: given(values, audienceValue, fromText[social.Audience]),
			Parent: given(values, parentValue, fromText[string]), Topics: given(values, topicsValue, fromText[social.Refs]),
			PublishedAt: given(values, publishedValue, social.StampOfDigits), Restore: restores, Unchecked: true, KeepsAudience: true,
		})
	}
	return err
}

// eraseAgain makes a deletion to its end, so that a restore starts afresh. Descendants have entries of their own.
func (s *Service) eraseAgain(ctx context.Context, e social.Entity, way string) error {
	if way == deletedWithChildren {
		way = deletedAlone
	}
	if _, _, err := s.begin(ctx, e, way, social.Record{}); err != nil {
		return err
	}
	return s.finish(store.Healing(ctx), e)
}
