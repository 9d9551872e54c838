package api

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"socialsvc/internal/social"
)

const (
	maxBodyBytes           = 256 << 10
	maxIdempotencyKeyBytes = 128
)

var errTooLarge = social.Errorf(social.TooLarge, "a request's body is at most %d KiB", maxBodyBytes>>10)

var byteOrderMark = []byte("\ufeff")

// param decodes a part of the path. net/http has already refused a malformed escape.
func param(c *gin.Context, name string) string {
	text, _ := url.PathUnescape(c.Param(name))
	return text
}

func (s *server) pathEntity(c *gin.Context) (social.Entity, error) {
	return s.Types.Entity(param(c, "type"), param(c, "id"))
}

func (s *server) pathUser(c *gin.Context) (social.Entity, error) {
	id, err := social.ParseID(param(c, "id"))
	return s.Types.User(id), err
}

func (s *server) pathUserAndType(c *gin.Context) (social.ID, social.Type, error) {
	user, userErr := s.pathUser(c)
	t, err := s.Types.Find(param(c, "type"))
	return user.ID, t, cmp.Or(userErr, err)
}

// edgeChange is a method that changes a user's edge to an entity, such as like.Service.Toggle.
type edgeChange func(user social.ID, e social.Entity, idempotencyKey string) (social.Result, error)

// applyChange makes a change for the caller, to the entity in the path.
func (s *server) applyChange(c *gin.Context, change edgeChange) (social.Result, error) {
	entity, err := s.pathEntity(c)
	key, keyErr := idempotencyKey(c)
	if err = cmp.Or(keyErr, err); err != nil {
		return social.Result{}, err
	}
	return change(callerOf(c).User, entity, key)
}

func idempotencyKey(c *gin.Context) (string, error) {
	key := c.GetHeader("Idempotency-Key")
	if len(key) > maxIdempotencyKeyBytes {
		return "", social.Errorf(social.InvalidRequest, "Idempotency-Key is at most %d bytes, and this one has %d", maxIdempotencyKeyBytes, len(key))
	}
	return key, nil
}

// query reads a request's parameters, and keeps the first fault among them. An empty one is absent.
type query struct {
	url.Values
	err error
}

func queryOf(c *gin.Context) *query {
	values, err := url.ParseQuery(c.Request.URL.RawQuery)
	q := &query{Values: values}
	if err != nil {
		q.fault("the query string is malformed: %v", err)
	}
	return q
}

func (q *query) fault(format string, args ...any) {
	if q.err == nil {
		q.err = social.Errorf(social.InvalidRequest, format, args...)
	}
}

// only refuses every other parameter, and any that is repeated.
func (q *query) only(names ...string) {
	for name, values := range q.Values {
		if !slices.Contains(names, name) {
			q.fault("the parameters here are %s, not %.40q", strings.Join(names, " and "), name)
		} else if len(values) > 1 {
			q.fault("%s is given %d times, and takes one value", name, len(values))
		}
	}
}

func (q *query) number(name string, usual, least, most int) int {
	text := q.Get(name)
	if text == "" {
		return usual
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < least || n > most {
		q.fault("%s is a whole number from %d to %d, not %.40q", name, least, most, text)
	}
	return n
}

// is reads a parameter with two values, and reports whether it has the one that is not the default.
func (q *query) is(name, other, usual string) bool {
	text := q.Get(name)
	if text != "" && text != other && text != usual {
		q.fault("%s is %s or %s, not %.40q", name, usual, other, text)
	}
	return text == other
}

func refuseLargeBody(c *gin.Context) {
	if c.Request.ContentLength > maxBodyBytes {
		fail(c, errTooLarge)
	}
}

// readBody decodes a JSON object into a struct. No body at all is an empty object.
func readBody(c *gin.Context, into any) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, maxBodyBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return errTooLarge
	}
	if err != nil || !utf8.Valid(body) {
		return social.Errorf(social.InvalidRequest, "the body is incomplete, or is not UTF-8")
	}
	return decodeObject(body, into)
}

func decodeObject(body []byte, into any) error {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, byteOrderMark))
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	mismatch, wrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case len(body) == 0:
		return nil
	case body[0] != '{' || (err == nil && decoder.InputOffset() < int64(len(body))):
		return social.Errorf(social.InvalidRequest, "the body must be one JSON object")
	case wrongType:
		return social.Errorf(social.InvalidRequest, "%s cannot be a JSON %s", mismatch.Field, mismatch.Value)
	case social.CodeOf(err) == social.Internal:
		return social.Errorf(social.InvalidRequest, "the body is not the JSON that this route takes: %.200s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return err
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
