package account

import (
	"strings"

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
	// ErasedValue is the stamp of a restore whose deletion was lost, so that what came before it has yet to be erased.
	ErasedValue = "erased"
	// wholeValue is an entity's record after a change, in case its registration is lost and has been forgotten.
	wholeValue = "whole"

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
	DeletedAlone        = "alone"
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
	values := withGiven(restoring(u.Restore, u.erasedAt), privateValue, u.Private, store.Flag)
	values = withGiven(values, deactivatedValue, u.Deactivated, store.Flag)
	return withGiven(values, suspendedValue, u.SuspendedUntil, social.Stamp.Digits)
}

func (u EntityUpdate) values(restored bool) social.Fields {
	if restored {
		u.Owner, u.Audience = new(updated("", u.Owner)), new(updated("", u.Audience))
		u.Parent, u.Topics = new(updated("", u.Parent)), new(updated("", u.Topics))
		u.PublishedAt = new(updated(0, u.PublishedAt))
	}
	values := withGiven(restoring(u.Restore, u.erasedAt), ownerValue, u.Owner, asText)
	values = withGiven(values, audienceValue, u.Audience, asText)
	values = withGiven(values, parentValue, u.Parent, asText)
	values = withGiven(values, topicsValue, u.Topics, asText)
	return withGiven(values, publishedValue, u.PublishedAt, social.Stamp.Digits)
}

func restoring(restore bool, erasedAt social.Stamp) (values social.Fields) {
	if restore {
		values = values.With(DeletedValue, "")
	}
	if erasedAt != 0 {
		values = values.With(ErasedValue, erasedAt.Digits())
	}
	return values
}

// entryOf returns the journal's entry for a write of a record, or nil if it needs none. A write that changes nothing
// has one if it gives any field, since that must outrank a lost write. An import's repeat does not.
func entryOf(e social.Entity, before, after social.Record, values social.Fields, quiet bool) *store.Entry {
	if before == after && (values == "" || quiet) {
		return nil
	}
	if before != after && before.Status == social.StatusRegistered && !e.Type.IsUser() {
		values = withWhole(values, after)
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

// entryOfDisowning returns the entry for an entity that a deletion's job has left with no owner.
func entryOfDisowning(e social.Entity, after social.Record) *store.Entry {
	if after.IsDeleted() { // Its own deletion's entry makes this again.
		return &store.Entry{Subject: store.RecordOf(e), Effect: store.Minor}
	}
	values := EntityUpdate{Owner: &after.Owner, Audience: &after.Audience}.values(false)
	return &store.Entry{Subject: store.RecordOf(e), Effect: store.Sweeps, Values: withWhole(values, after)}
}

func withWhole(values social.Fields, record social.Record) social.Fields {
	return values.With(wholeValue, strings.ReplaceAll(record.Encode(), "\t", "\r"))
}

func wholeOf(value string) social.Record {
	return social.ParseRecord(strings.ReplaceAll(value, "\r", "\t"))
}
