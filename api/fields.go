package api

import (
	"encoding/json"
	"errors"

	"socialsvc/internal/social"
)

// listField is a JSON field that is a list. Every list in a body or a message must be one: a plain slice is decoded
// whole before its length can be checked, and 80,000 empty rows fit in one body. Make it with newListField.
type listField[T any] struct {
	name, example string
	most          int
	items         []T // nil if the field was left out
}

// newListField returns a field that takes at most so many rows. Its refusals have its name and the example of a row.
func newListField[T any](name string, most int, example string) listField[T] {
	return listField[T]{name: name, most: most, example: example}
}

// required returns the rows of a list that must be given, though it may be empty.
func (r listField[T]) required() ([]T, error) {
	if r.items == nil {
		return nil, r.refusal()
	}
	return r.items, nil
}

func (r listField[T]) refusal() error {
	return social.Errorf(social.InvalidRequest, "%s must be a list of at most %d, each such as %s", r.name, r.most, r.example)
}

// UnmarshalJSON stops at the first row that is wrong or past the limit.
func (r *listField[T]) UnmarshalJSON(raw []byte) error {
	if r.items != nil { // Repeating the field would multiply the limit.
		return social.Errorf(social.InvalidRequest, "%s is given twice", r.name)
	} else if string(raw) == "null" {
		return nil
	}
	decoder := strictDecoder(raw)
	if start, _ := decoder.Token(); start != json.Delim('[') {
		return r.refusal()
	}
	for r.items = []T{}; decoder.More(); {
		if len(r.items) == r.most {
			return r.refusal()
		}
		var item T
		err := decoder.Decode(&item)
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field == "" {
			return r.refusal()
		} else if err != nil {
			return err
		}
		r.items = append(r.items, item)
	}
	return nil
}

// field is a JSON field in which absence and null differ: its value is nil if it was left out, and
// points to the zero value if it was null.
type field[T comparable] struct {
	value *T
	null  bool
}

// isEmpty reports whether it was given as a zero value, which must not pass for null.
func (f field[T]) isEmpty() bool { return f.value != nil && !f.null && *f.value == *new(T) }

func (f *field[T]) UnmarshalJSON(raw []byte) error {
	f.value, f.null = new(T), string(raw) == "null"
	return json.Unmarshal(raw, f.value)
}

// parseTime gives nil for a field that was left out, and 0 for null.
func parseTime(given field[string], parse func(string) (social.Stamp, error)) (*social.Stamp, error) {
	if given.value == nil {
		return nil, nil
	}
	if given.null {
		return new(social.Stamp), nil
	}
	stamp, err := parse(*given.value)
	return &stamp, err
}

// typeName is an entity type in JSON: its name, or its code as a string or a number.
type typeName string

func (t *typeName) UnmarshalJSON(raw []byte) error {
	text, ok := social.JSONText(raw)
	if !ok {
		return social.Errorf(social.InvalidRequest, "entityType is a name or a code, not %.40s", raw)
	}
	*t = typeName(text)
	return nil
}
