package social

import "cmp"

// Status is what the store knows of an entity.
type Status uint8

// The statuses.
const (
	StatusUnknown Status = iota
	StatusRegistered
	StatusDeleted
)

// Record is what the backend has said of a user or an entity. It is stored in that entity's partition.
// Every other partition has a user's Copy, so that it can refuse their writes.
type Record struct {
	Owner       ID
	Audience    Audience
	Parent      string // as TYPE:ID; a tombstone keeps it and the Audience
	Topics      Refs
	PublishedAt Stamp // its time in the timelines of its Places
	// ArrivedAt is the stamp of the write that first gave it a place. It is 0 while it has none.
	ArrivedAt Stamp

	SuspendedUntil Stamp
	// DeletedAt is the tombstone: the stamp of its deletion, which tells that from a later one.
	DeletedAt Stamp
	// RestoredAt is when it was last restored. What others stored about it before then no longer counts.
	RestoredAt Stamp

	Status Status
	// A deleted user keeps these two, so that what they owned stays hidden.
	Private, Deactivated bool
	// These tell a deletion's job to delete what the entity owns too, to delete its descendants, and to log no events.
	DeletesOwned, DeletesChildren, DeletesQuietly bool
}

// Pending stands in a Record for the stamp of the write that stores it. See EncodeAt.
const Pending Stamp = -1

// IsDeleted reports whether the record has a tombstone.
func (r Record) IsDeleted() bool { return r.Status == StatusDeleted }

// IsSuspended reports whether a suspension has yet to end.
func (r Record) IsSuspended() bool { return r.SuspendedUntil != 0 && r.SuspendedUntil.Age() < 0 }

// AudienceWithout returns the audience that an entity is left with when it loses this user as its owner.
// What the user's own settings hid stays hidden.
func (r Record) AudienceWithout(entity Record) Audience {
	if r.Deactivated || r.Private && entity.Audience == "" && entity.Parent == "" {
		return OwnerOnly
	}
	return entity.Audience
}

// Copy returns what every other partition must know of a user: their tombstone, suspension and deactivation.
// If there is nothing to know, it is the zero Record.
func (r Record) Copy() Record {
	if r.DeletedAt == 0 && r.SuspendedUntil == 0 && !r.Deactivated {
		return Record{}
	}
	return Record{Status: r.Status, DeletedAt: r.DeletedAt, SuspendedUntil: r.SuspendedUntil, Deactivated: r.Deactivated}
}

// ParseRecord reads what Encode wrote, or "" for no record.
func ParseRecord(stored string) (r Record) {
	if stored == "" {
		return r
	}
	r.Status = StatusRegistered
	for name, value := range Fields(stored).Named() {
		switch name {
		case "owner":
			r.Owner = ID(value)
		case "audience":
			r.Audience = Audience(value)
		case "parent":
			r.Parent = value
		case "topics":
			r.Topics = Refs(value)
		case "arrived":
			r.ArrivedAt = StampOfDigits(value)
		case "published":
			r.PublishedAt = StampOfDigits(value)
		case "suspended":
			r.SuspendedUntil = StampOfDigits(value)
		case "restored":
			r.RestoredAt = StampOfDigits(value)
		case "deleted":
			r.DeletedAt = StampOfDigits(value)
			r.Status = StatusDeleted
		case "private":
			r.Private = true
		case "deactivated":
			r.Deactivated = true
		case "deletesOwned":
			r.DeletesOwned = true
		case "deletesChildren":
			r.DeletesChildren = true
		case "deletesQuietly":
			r.DeletesQuietly = true
		}
	}
	return r
}

// Encode gives the fields that are set, by name, or "registered" if none is. The zero Record gives "".
func (r Record) Encode() string { return r.EncodeAt("") }

// EncodeAt is Encode with some text, which a script replaces by its stamp, in the place of Pending.
func (r Record) EncodeAt(pending string) string {
	if r.Status == StatusUnknown {
		return ""
	}
	var stored Fields
	text := func(name, value string) {
		if value != "" {
			stored = stored.With(name, value)
		}
	}
	stamp := func(name string, value Stamp) {
		if value == Pending {
			text(name, pending)
		} else {
			text(name, value.Digits())
		}
	}
	flag := func(name string, isSet bool) {
		if isSet {
			stored = stored.With(name, "")
		}
	}
	stamp("deleted", r.DeletedAt)
	text("owner", string(r.Owner))
	text("audience", string(r.Audience))
	text("parent", r.Parent)
	text("topics", string(r.Topics))
	stamp("published", r.PublishedAt)
	stamp("arrived", r.ArrivedAt)
	stamp("suspended", r.SuspendedUntil)
	stamp("restored", r.RestoredAt)
	flag("private", r.Private)
	flag("deactivated", r.Deactivated)
	flag("deletesOwned", r.DeletesOwned)
	flag("deletesChildren", r.DeletesChildren)
	flag("deletesQuietly", r.DeletesQuietly)
	return cmp.Or(string(stored), "registered")
}
