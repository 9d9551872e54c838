package social

import (
	"strconv"
	"strings"
)

// Status is what the store knows of an entity.
type Status int

// The statuses.
const (
	StatusUnknown Status = iota
	StatusRegistered
	StatusDeleted
)

// Record is what the backend has said of a user or an entity. It is stored in that entity's partition.
// Every other partition has a copy of a user's tombstone or suspension, so that it can refuse their writes.
type Record struct {
	Status Status
	// Tombstone is set on what has been deleted. It is the deletion's stamp, which tells it from a later one.
	Tombstone string

	Owner          ID
	OwnerPartition int
	Audience       Audience

	Private        bool // a deleted user keeps it, so that what they owned stays hidden
	SuspendedUntil Stamp
	// RestoredAt is when it was last restored. What others stored about it before then no longer counts.
	RestoredAt Stamp
}

// IsDeleted reports whether the record has a tombstone.
func (r Record) IsDeleted() bool { return r.Status == StatusDeleted }

// ParseRecord reads what Encode wrote, or "" for no record.
func ParseRecord(stored string) Record {
	if stored == "" {
		return Record{}
	}
	next := func() (field string) {
		field, stored, _ = strings.Cut(stored, "\t")
		return field
	}
	r := Record{Status: StatusRegistered, Tombstone: next(), OwnerPartition: int(number(next())), Owner: ID(next())}
	if access := next(); access == "private" {
		r.Private = true
	} else {
		r.Audience = Audience(access)
	}
	r.SuspendedUntil, r.RestoredAt = Stamp(number(next())), Stamp(number(next()))
	if r.Tombstone != "" {
		r.Status = StatusDeleted
	}
	return r
}

// Encode joins with tabs the tombstone, the owner's partition and the owner; and then, if any of them is
// set, the audience or "private", the end of a suspension and the time of the last restore.
func (r Record) Encode() string { return r.EncodeRestoredAt(digits(r.RestoredAt)) }

// EncodeRestoredAt is Encode with some text, such as a stamp that is yet to be filled in, for RestoredAt.
func (r Record) EncodeRestoredAt(stamp string) string {
	fields := []string{r.Tombstone, "", string(r.Owner), string(r.Audience), digits(r.SuspendedUntil), stamp}
	if r.Owner != "" {
		fields[1] = strconv.Itoa(r.OwnerPartition)
	}
	if r.Private {
		fields[3] = "private"
	}
	if fields[3]+fields[4]+fields[5] == "" {
		fields = fields[:3]
	}
	return strings.Join(fields, "\t")
}

func number(text string) int64 {
	if text == "" {
		return 0
	}
	n, _ := strconv.ParseInt(text, 10, 64) // Encode wrote it.
	return n
}

func digits(s Stamp) string {
	if s == 0 {
		return ""
	}
	return strconv.FormatInt(int64(s), 10)
}
