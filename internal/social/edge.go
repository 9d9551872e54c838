package social

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Entity is anything that can be followed or liked, users included.
type Entity struct {
	Type Type
	ID   ID
}

// Ref is the entity as the store writes it: CODE:ID.
func (e Entity) Ref() string { return e.Type.Code + ":" + string(e.ID) }

// EntityOfRef is the opposite of Ref, for naming keys. Its type has only a code, so it works for a type that
// another instance has added.
func EntityOfRef(ref string) Entity {
	code, id, _ := strings.Cut(ref, ":")
	return Entity{Type{Code: code}, ID(id)}
}

// String is the entity as a message names it.
func (e Entity) String() string { return fmt.Sprintf("%s %q", e.Type.Name, e.ID) }

// NamedRef returns TYPE:ID with the name of the type, as callers see it.
func (e Entity) NamedRef() string { return e.Type.Name + ":" + string(e.ID) }

// Kind says what an edge means.
type Kind string

// Edge joins a user to an entity.
type Edge struct {
	Kind   Kind
	User   ID
	Entity Entity
}

// String is the edge as a message names it.
func (e Edge) String() string { return fmt.Sprintf("%s of %s by %q", e.Kind, e.Entity, e.User) }

// Stamp is a time in Unix microseconds. The stamps that a partition gives out are unique and
// rising, so they also serve as versions.
type Stamp int64

// MaxStamp is the latest time that a sorted set's score holds exactly. It is in the year 2255.
const MaxStamp Stamp = 1<<53 - 1

// StampOf returns a time as a Stamp.
func StampOf(t time.Time) Stamp { return Stamp(t.UnixMicro()) }

// Add returns the stamp that is d later.
func (s Stamp) Add(d time.Duration) Stamp { return s + Stamp(d.Microseconds()) }

// Digits gives the stamp as it is stored, or "" for the zero Stamp.
func (s Stamp) Digits() string {
	if s == 0 {
		return ""
	}
	return strconv.FormatInt(int64(s), 10)
}

// Age returns how long ago the stamp is, by this machine's clock.
func (s Stamp) Age() time.Duration { return time.Since(time.UnixMicro(int64(s))) }

// String gives RFC 3339 in UTC, with six fractional digits.
func (s Stamp) String() string {
	// The time package is several times faster with its own layout, and a page can have a hundred times.
	t := time.UnixMicro(int64(s)).UTC()
	text := t.AppendFormat(make([]byte, 0, 32), time.RFC3339)
	point := len(text) - len("Z")
	text = strconv.AppendInt(text[:point], int64(1e6+t.Nanosecond()/1e3), 10)
	text[point] = '.'
	return string(append(text, 'Z'))
}

// ParseStamp reads the named field's time in RFC 3339. One before 1970 reads as that year's first moment
// but one, since the zero Stamp means none.
func ParseStamp(field, text string) (Stamp, error) {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil || t.UTC().Year() > 9999 {
		return 0, Errorf(InvalidRequest, "%s is a time in RFC 3339, such as 2030-01-31T12:00:00Z, not %.60q", field, text)
	}
	return Stamp(max(1, t.UnixMicro())), nil
}

// ParsePublishedAt is ParseStamp for a time that is stored, and so must be given back as it came.
func ParsePublishedAt(text string) (Stamp, error) {
	stamp, err := ParseStamp("publishedAt", text)
	if stamp == 1 {
		return 0, Errorf(InvalidRequest, "publishedAt must be after the start of 1970, not %.60q", text)
	}
	return stamp, err
}
