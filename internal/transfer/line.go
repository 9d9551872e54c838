package transfer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"socialsvc/internal/notify"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

// exportFormat names the latest layout of an export. Every later program must read this one. A format that
// adds a setting has a new number, so that a program that would lose the setting refuses the file.
const exportFormat = 3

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
	PublishedAt    word            `json:"publishedAt,omitempty"`
	Types          notify.Settings `json:"types,omitempty"`
}

// word is a JSON string, or the digits of an integer.
type word string

func (w *word) UnmarshalJSON(raw []byte) error {
	text, ok := social.JSONText(raw)
	if !ok && string(raw) != "null" {
		return fmt.Errorf("%.80s is neither a string nor an integer", raw)
	}
	if ok {
		*w = word(text)
	}
	return nil
}

func lineOf(item Item) line {
	l := line{Kind: item.Kind, EntityType: word(item.Entity.Type.Name), EntityID: item.Entity.ID, OwnerID: item.Owner, Audience: item.Audience}
	switch {
	case item.isEdge():
		l.UserID, l.CreatedAt, l.Reaction = item.User, word(item.Time.String()), item.Value
	case item.Kind == settingsKind:
		l = line{Kind: settingsKind, UserID: item.Entity.ID, Types: item.Settings}
	case item.PublishedAt != 0:
		l.PublishedAt = word(item.PublishedAt.String())
	case item.Kind == userKind:
		l = line{Kind: userKind, UserID: item.Entity.ID, Name: item.Card.Name, AvatarURL: item.Card.AvatarURL, IsPrivate: item.Private, IsDeactivated: item.Deactivated}
		if item.SuspendedUntil != 0 {
			l.SuspendedUntil = item.SuspendedUntil.String()
		}
	}
	return l
}

// parseLine refuses a field that it does not know, since a misspelt createdAt would lose the time.
func parseLine(text []byte) (l line, err error) {
	if !utf8.Valid(text) {
		return l, fmt.Errorf("%.80q is not valid text; save the file as UTF-8", text)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&l); err == nil && decoder.InputOffset() < int64(len(text)) {
		err = errors.New("more follows the object before the next line feed")
	}
	if err != nil {
		return l, fmt.Errorf("%.80q cannot be read: %.200s", text, strings.TrimPrefix(err.Error(), "json: "))
	}
	return l, nil
}

// item checks a line that is neither the header nor the end.
func (l line) item(options edgelist.Options) (item Item, err error) {
	item.Kind = social.Kind(strings.ToLower(string(cmp.Or(l.Kind, options.Kind))))
	// A setting on the wrong line would be dropped, and what it hides would be open.
	if (item.Kind != userKind && (l.IsPrivate || l.IsDeactivated || l.SuspendedUntil != "")) || (item.Kind != entityKind && (l.Audience != "" || l.PublishedAt != "")) {
		return item, errors.New(`isPrivate, isDeactivated and suspendedUntil belong to a line of kind "user", and audience and publishedAt to one of kind "entity"`)
	}
	if item.Kind != settingsKind && l.Types != nil {
		return item, fmt.Errorf("types belongs to a line of kind %q", settingsKind)
	}
	switch item.Kind {
	case settingsKind:
		item.Settings = l.Types
		item.Entity, err = options.Types.Entity("user", string(l.UserID))
		return item, cmp.Or(err, l.Types.Check())
	case userKind:
		item.Card = screen.Card{Name: l.Name, AvatarURL: l.AvatarURL}
		item.Private, item.Deactivated = l.IsPrivate, l.IsDeactivated
		if item.Entity, err = options.Types.Entity("user", string(l.UserID)); err == nil && l.SuspendedUntil != "" {
			item.SuspendedUntil, err = social.ParseStamp("suspendedUntil", l.SuspendedUntil)
		}
		return item, err
	case entityKind, deletionKind:
		item.Owner, item.Audience = l.OwnerID, l.Audience
		item.Entity, err = options.Types.Entity(string(l.EntityType), string(l.EntityID))
		if err == nil && l.PublishedAt != "" {
			if item.PublishedAt, err = edgelist.ParseTime(string(l.PublishedAt)); err == nil && item.PublishedAt <= 1 {
				err = fmt.Errorf("publishedAt must be after the start of 1970, not %.60q", l.PublishedAt)
			}
		}
		return item, cmp.Or(err, item.entityUpdate().Check(item.Entity, options.Types))
	}

	kind, err := options.Kinds.Find(string(item.Kind))
	if err != nil {
		return item, err
	}
	if item.Kind, item.User, item.Value = kind.Name, cmp.Or(l.UserID, options.User), l.Reaction; item.User == "" || l.EntityID == "" {
		return item, errors.New("an edge needs a userId and an entityId")
	}
	usualType := options.Type.Name
	if kind.UsersOnly {
		usualType = "user"
	}
	item.Entity, err = options.Types.Entity(cmp.Or(string(l.EntityType), usualType), string(l.EntityID))
	if item.Timed = l.CreatedAt != ""; item.Timed && err == nil {
		item.Time, err = edgelist.ParseTime(string(l.CreatedAt))
	}
	return item, err
}
