package store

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

// Number is an integer as an argument.
func Number[N ~int | ~int64](n N) string { return strconv.FormatInt(int64(n), 10) }

// Reply is what Redis answered: nil, an integer, a string or a list of replies. Nil reads as zero or empty.
type Reply struct{ value any }

// Exists reports whether the reply is not nil.
func (r Reply) Exists() bool { return r.value != nil }

// Text returns a string, or an integer's digits.
func (r Reply) Text() string {
	if n, ok := r.value.(int64); ok {
		return Number(n)
	}
	text, _ := r.value.(string)
	return text
}

// Int returns an integer, or a number that came as text, such as a score.
func (r Reply) Int() int64 {
	switch value := r.value.(type) {
	case int64:
		return value
	case string:
		n, _ := strconv.ParseFloat(value, 64) // Some servers print a score as 1.79e+15.
		return int64(n)
	}
	return 0
}

// Stamp is Int for a time.
func (r Reply) Stamp() social.Stamp { return social.Stamp(r.Int()) }

// Bool reports whether the reply is a number other than zero.
func (r Reply) Bool() bool { return r.Int() != 0 }

// Len returns the length of a list.
func (r Reply) Len() int {
	list, _ := r.value.([]any)
	return len(list)
}

// At returns an item of a list, or nil past its end.
func (r Reply) At(i int) Reply {
	if list, _ := r.value.([]any); i < len(list) {
		return Reply{list[i]}
	}
	return Reply{}
}

// Texts returns a list of strings.
func (r Reply) Texts() []string { return listOf[string](r) }

// IDs returns a list of ids.
func (r Reply) IDs() []social.ID { return listOf[social.ID](r) }

func listOf[T ~string](r Reply) []T {
	items := make([]T, r.Len())
	for i := range items {
		items[i] = T(r.At(i).Text())
	}
	return items
}

// Rows returns the members and scores that a range gives WITHSCORES.
func (r Reply) Rows() []social.Row {
	rows := make([]social.Row, r.Len()/2)
	for i := range rows {
		rows[i] = social.Row{ID: social.ID(r.At(2 * i).Text()), Time: r.At(2*i + 1).Stamp()}
	}
	return rows
}

// Err returns the error that stands in a list in place of an item, or nil.
func (r Reply) Err() error {
	err, _ := r.value.(error)
	return err
}
