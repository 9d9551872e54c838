package runner

import (
	"strconv"

	"socialsvc/internal/social"
)

// Flag is a boolean as a script's argument: "1" or "".
func Flag(on bool) string {
	if on {
		return "1"
	}
	return ""
}

// Number is an integer as a script's argument.
func Number[N ~int | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// Reply is the list that a script returned for one call. A nil value reads as zero, but an index past
// the end panics.
type Reply []any

// Text returns a string.
func (r Reply) Text(i int) string {
	text, _ := r[i].(string)
	return text
}

// Int returns an integer, or a number that came as text, such as a score.
func (r Reply) Int(i int) int64 {
	if n, ok := r[i].(int64); ok {
		return n
	}
	n, _ := strconv.ParseFloat(r.Text(i), 64) // Some servers print a score as 1.79e+15.
	return int64(n)
}

// Bool reports whether a value is there and is not the integer 0.
func (r Reply) Bool(i int) bool { return r[i] != nil && r[i] != int64(0) }

// List returns a nested list.
func (r Reply) List(i int) Reply {
	list, _ := r[i].([]any)
	return list
}

// Texts returns a list of strings.
func (r Reply) Texts() []string {
	texts := make([]string, len(r))
	for i := range r {
		texts[i] = r.Text(i)
	}
	return texts
}

// Rows reads the members and scores that ZRANGE gives WITHSCORES.
func (r Reply) Rows() []social.Row {
	rows := make([]social.Row, len(r)/2)
	for i := range rows {
		rows[i] = social.Row{ID: social.ID(r.Text(2 * i)), Time: social.Stamp(r.Int(2*i + 1))}
	}
	return rows
}
