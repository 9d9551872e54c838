package transfer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"

	"socialsvc/internal/notify"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

// exportFormat names the latest layout of an export. Every later program must read this one. A format that
// adds a setting has a new number, so that a program that would lose the setting refuses the file.
const exportFormat = 4

// blocksFirstFormat is the first in which blocks come before the other edges.
const blocksFirstFormat = 3

// The first and last lines of an export. The last shows that it was not cut short.
const (
	headerKind social.Kind = "header"
	endKind    social.Kind = "end"
)

// line is one line of an export. Its kind says which fields it has.
type line struct {
	Kind        social.Kind `json:"kind"`
	Format      int         `json:"format,omitempty"`
	EntityTypes string      `json:"entityTypes,omitempty"`
	UserID      social.ID   `json:"userId,omitempty"`
	EntityType  word        `json:"entityType,omitempty"`
	EntityID    social.ID   `json:"entityId,omitempty"`
	CreatedAt   word        `json:"createdAt,omitempty"`
	Name        string      `json:"name,omitempty"`
	AvatarURL   string      `json:"avatarUrl,omitempty"`
	OwnerID     social.ID   `json:"ownerId,omitempty"`

	Reaction       string          `json:"reaction,omitempty"`
	IsPrivate      bool            `json:"isPrivate,omitempty"`
	IsDeactivated  bool            `json:"isDeactivated,omitempty"`
	SuspendedUntil string          `json:"suspendedUntil,omitempty"`
	Audience       social.Audience `json:"audience,omitempty"`
	Parent         string          `json:"parent,omitempty"`
	Topics         []string        `json:"topics,omitempty"`
	PublishedAt    word            `json:"publishedAt,omitempty"`
	Types          notify.Settings `json:"types,omitempty"`
}

// word is a JSON string, or the digits of an integer.
type word string

func (w *word) UnmarshalJSON(raw []byte) error {
	text, ok := social.JSONText(raw)
	if ok {
		*w = word(text)
	} else if string(raw) != "null" {
		return fmt.Errorf("%.80s is neither a string nor an integer", raw)
	}
	return nil
}

func lineOf(item Item, types social.Types) line {
	r := item.Record
	switch item.Kind {
	case settingsKind:
		return line{Kind: settingsKind, UserID: item.Entity.ID, Types: item.Settings}
	case userKind:
		return line{
			Kind: userKind, UserID: item.Entity.ID, Name: item.Card.Name, AvatarURL: item.Card.AvatarURL,
			IsPrivate: r.Private, IsDeactivated: r.Deactivated, SuspendedUntil: timeIfSet(r.SuspendedUntil),
		}
	}
	l := line{
		Kind: item.Kind, UserID: item.User, EntityType: word(item.Entity.Type.Name), EntityID: item.Entity.ID, Reaction: item.Value,
		OwnerID: r.Owner, Audience: r.Audience, PublishedAt: word(timeIfSet(r.PublishedAt)), Parent: withTypeName(r.Parent, types),
	}
	for _, topic := range r.Topics.All() {
		l.Topics = append(l.Topics, withTypeName(topic, types))
	}
	if item.isEdge() {
		l.CreatedAt = word(item.Time.String())
	}
	return l
}

// withTypeName leaves the code of a type that was added during the export, so that its import refuses the line.
func withTypeName(ref string, types social.Types) string {
	if e, err := types.ParseRef(ref); err == nil {
		return e.Type.Name + ":" + string(e.ID)
	}
	return ref
}

func timeIfSet(at social.Stamp) string {
	if at == 0 {
		return ""
	}
	return at.String()
}

// jsonNames say what Go's kinds of value are in JSON.
var jsonNames = map[reflect.Kind]string{
	reflect.Bool: "true or false, without quotes", reflect.String: "text in quotes", reflect.Int: "a number", reflect.Slice: "a list in brackets",
}

// parseLine refuses a field that it does not know, since a misspelt createdAt would lose the time.
func parseLine(text string) (l line, err error) {
	if !utf8.ValidString(text) {
		return l, fmt.Errorf("%.80q is not valid text; save the file as UTF-8", text)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&l); err == nil && decoder.InputOffset() < int64(len(text)) {
		err = errors.New("more follows the object before the next line feed")
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("%s must be %s", cmp.Or(wrong.Field, "the line"), cmp.Or(jsonNames[wrong.Type.Kind()], "an object"))
	}
	if err != nil {
		return l, fmt.Errorf("%.80q cannot be read: %.200s", text, strings.TrimPrefix(err.Error(), "json: "))
	}
	return l, nil
}

// item checks a line that is neither the header nor the end.
func (l line) item(options edgelist.Options) (item Item, err error) {
	item.Kind = social.Kind(strings.ToLower(string(cmp.Or(l.Kind, options.Kind))))
	kind, err := options.Kinds.Find(string(item.Kind))
	// A setting on the wrong line would be dropped, and what it hides would be open.
	switch {
	case item.isEdge() && err != nil:
		return item, fmt.Errorf("%w; a line can also be a user, entity, notification_settings or deletion", err)
	case item.Kind != userKind && (l.IsPrivate || l.IsDeactivated || l.SuspendedUntil != ""):
		return item, errors.New(`isPrivate, isDeactivated and suspendedUntil belong to a line of kind "user"`)
	case item.Kind != entityKind && (l.PublishedAt != "" || l.Topics != nil),
		item.Kind != entityKind && item.Kind != deletionKind && (l.Parent != "" || l.Audience != ""):
		return item, errors.New(`audience, parent, topics and publishedAt belong to a line of kind "entity"`)
	case item.Kind != settingsKind && l.Types != nil:
		return item, fmt.Errorf("types belongs to a line of kind %q", settingsKind)
	}
	switch item.Kind {
	case settingsKind:
		item.Settings = l.Types
		item.Entity, err = options.Types.Entity("user", string(l.UserID))
		return item, cmp.Or(err, l.Types.Check())
	case userKind:
		item.Card = screen.Card{Name: l.Name, AvatarURL: l.AvatarURL}
		item.Record = social.Record{Private: l.IsPrivate, Deactivated: l.IsDeactivated}
		item.Entity, err = options.Types.Entity("user", string(l.UserID))
		if err == nil && l.SuspendedUntil != "" {
			item.Record.SuspendedUntil, err = social.ParseStamp("suspendedUntil", l.SuspendedUntil)
		}
		return item, err
	case entityKind, deletionKind:
		item.Entity, err = options.Types.Entity(string(l.EntityType), string(l.EntityID))
		if err == nil {
			item.Record, err = l.entityRecord(options.Types)
		}
		return item, err
	}

	item.Edge = social.Edge{Kind: kind.Name, User: cmp.Or(l.UserID, options.User)}
	item.Value = l.Reaction
	if item.User == "" || l.EntityID == "" {
		return item, errors.New("an edge needs a userId and an entityId")
	}
	item.Entity, err = options.Types.Entity(cmp.Or(string(l.EntityType), options.TypeFor(kind).Name), string(l.EntityID))
	item.Timed = l.CreatedAt != ""
	if item.Timed && err == nil {
		item.Time, err = edgelist.ParseTime(string(l.CreatedAt))
	}
	return item, err
}

func (l line) entityRecord(types social.Types) (r social.Record, err error) {
	r = social.Record{Owner: l.OwnerID, Audience: l.Audience}
	topics := make([]social.Entity, len(l.Topics))
	for i, name := range l.Topics {
		if topics[i], err = types.ParseRef(name); err != nil {
			return r, fmt.Errorf("topics: %w", err)
		}
	}
	r.Topics = social.RefsOf(topics...)
	if l.Parent != "" {
		parent, err := types.ParseRef(l.Parent)
		if err != nil {
			return r, fmt.Errorf("parent: %w", err)
		}
		r.Parent = parent.Ref()
	}
	if l.PublishedAt != "" {
		r.PublishedAt, err = edgelist.ParseTime(string(l.PublishedAt))
		if err == nil && r.PublishedAt <= 1 {
			err = fmt.Errorf("publishedAt must be after the start of 1970, not %.60q", l.PublishedAt)
		}
	}
	return r, err
}
