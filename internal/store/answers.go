package store

import (
	"strconv"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// Most reads are answered in go-redis's own typed commands. The types here are for those that share a command, or that
// need parsing. The zero value of each is a read that was not made, and reads as absent.

// lookup is an HMGET or a ZMSCORE, which gathers its names until it is sent.
type lookup struct {
	command string
	key     string
	names   []string
	place   int // among its part's commands
	cmd     *redis.StringSliceCmd
}

// item is one name of a lookup.
type item struct {
	lookup *lookup
	index  int
}

func (i item) text() string {
	if i.lookup == nil || i.lookup.cmd == nil {
		return ""
	}
	if answers := i.lookup.cmd.Val(); i.index < len(answers) {
		return answers[i.index]
	}
	return ""
}

// Exists reports whether the member is there, or the field is there and not empty.
func (i item) Exists() bool { return i.text() != "" }

// Err returns the failure of the read.
func (i item) Err() error {
	if i.lookup == nil || i.lookup.cmd == nil {
		return nil
	}
	return i.lookup.cmd.Err()
}

// Int returns the answer as a whole number, or 0 if it is absent.
func (i item) Int() int64 { return int64(ParseScore(i.text())) }

// Stamp is Int for a time.
func (i item) Stamp() social.Stamp { return ParseScore(i.text()) }

// Field is a field of a hash.
type Field struct{ item }

// Val returns the field, or "" if it is absent.
func (f Field) Val() string { return f.text() }

// Score is the score of a member of a sorted set.
type Score struct{ item }

// Text returns the score as the server printed it, which a script can compare with its own read; or "".
func (s Score) Text() string { return s.text() }

// Digits returns the score as a whole number, or "" if the member is absent.
func (s Score) Digits() string {
	if !s.Exists() {
		return ""
	}
	return Number(s.Int())
}

// Record is a field of Records.
type Record struct{ Stored Field }

// Val returns the record, whose Status says whether there is one.
func (r Record) Val() social.Record { return social.ParseRecord(r.Stored.Val()) }

// Err returns the failure of the read.
func (r Record) Err() error { return r.Stored.Err() }

// Time is a server's time.
type Time struct{ cmd *redis.StringSliceCmd }

// Val returns the time, or 0 if it could not be read.
func (t Time) Val() social.Stamp {
	parts := t.cmd.Val()
	if len(parts) < 2 {
		return 0
	}
	return social.StampOfDigits(parts[0])*1e6 + social.StampOfDigits(parts[1])
}

// Rows is a range with its scores.
type Rows struct{ cmd *redis.StringSliceCmd }

// AsRows reads the answer of a script as members and their scores.
func AsRows(cmd *redis.StringSliceCmd) Rows { return Rows{cmd} }

// Len returns how many rows were read.
func (r Rows) Len() int {
	if r.cmd == nil {
		return 0
	}
	return len(r.cmd.Val()) / 2
}

// At returns one row.
func (r Rows) At(i int) social.Row {
	words := r.cmd.Val()
	return social.Row{ID: social.ID(words[2*i]), Time: ParseScore(words[2*i+1])}
}

// First returns the first row, or the zero Row if there is none.
func (r Rows) First() social.Row {
	if r.Len() == 0 {
		return social.Row{}
	}
	return r.At(0)
}

// Val returns all the rows.
func (r Rows) Val() []social.Row {
	rows := make([]social.Row, r.Len())
	for i := range rows {
		rows[i] = r.At(i)
	}
	return rows
}

// Err returns the failure of the read.
func (r Rows) Err() error {
	if r.cmd == nil {
		return nil
	}
	return r.cmd.Err()
}

// ParseScore reads a whole score, or "" as 0.
func ParseScore(text string) social.Stamp {
	if text == "" {
		return 0
	}
	n, _ := strconv.ParseFloat(text, 64) // Some servers print a score as 1.79e+15.
	return social.Stamp(n)
}

// IDs returns the members of a range as ids.
func IDs(cmd *redis.StringSliceCmd) []social.ID {
	ids := make([]social.ID, len(cmd.Val()))
	for i, member := range cmd.Val() {
		ids[i] = social.ID(member)
	}
	return ids
}
