package events

import (
	"encoding/json"
	"strings"

	"socialsvc/internal/social"
)

// An entry is stored as social.Fields. All start with the type, the user, the entity, the owner and the count. What
// follows depends on the type, and empty fields at the end may be left out:
//
//	like.*, dislike.*     the reason, the reaction
//	follow.*              the reason, WentPublic or nothing
//	notification.created  the notification's type, the actor, its details as JSON
//	any other             the reason

const notificationCreated = "notification.created"

// WentPublic is how a follow.created stores Entry.WentPublic.
const WentPublic = "public"

// Entry is one change in a log.
type Entry struct {
	Position
	Type   string // such as like.created; "" for the entry that marks the start
	User   social.ID
	Entity string // TYPE:ID
	Owner  social.ID
	Count  int64
	Reason string

	Reaction   string // of a like, as it is stored
	WentPublic bool   // whether a follow's request was accepted because the followed user is public

	// These are of a notification.created.
	NotificationType string
	Actor            social.ID
	Details          string // as JSON
}

// Kind returns the first part of the entry's type, which is a kind of edge unless it is "user", "entity",
// "notification" or "counts".
func (e Entry) Kind() social.Kind {
	name, _, _ := strings.Cut(e.Type, ".")
	return social.Kind(name)
}

func parseEntry(at Position, stored social.Fields) Entry {
	e := Entry{Position: at}
	e.Type = stored.Text()
	e.User = social.ID(stored.Text())
	e.Entity = stored.Text()
	e.Owner = social.ID(stored.Text())
	e.Count = stored.Int()
	if e.Type == notificationCreated {
		e.NotificationType = stored.Text()
		e.Actor = social.ID(stored.Text())
		e.Details = stored.Text()
		return e
	}
	e.Reason = stored.Text()
	switch e.Kind() {
	case social.Like, social.Dislike:
		e.Reaction = stored.Text()
	case social.Follow:
		e.WentPublic = stored.Text() == WentPublic
	}
	return e
}

// details is the last field of a notification.created.
type details struct {
	NotificationID string `json:"notificationId"`
	Parent         string `json:"parent,omitempty"` // as TYPE:ID
}

// notificationEvent returns a notification.created as it is stored, which is without its Text.
func notificationEvent(n Notification) string {
	stored, _ := json.Marshal(details{n.RowID, n.Parent}) // Strings always encode.
	return strings.Join([]string{notificationCreated, string(n.User), n.Ref, "", "0", n.RowType, string(n.Actor), string(stored)}, "\t")
}

// Change is what has happened to a user or an entity itself.
type Change string

// The changes.
const (
	Updated Change = "updated"
	Deleted Change = "deleted"
)

// ReasonDeletion is the reason of a change that another's deletion has caused.
const ReasonDeletion = "deletion"

// ReasonDropped is the reason of the end of a request to join that needs no answer any more. follow.lua also spells it.
const ReasonDropped = "dropped"

// OfRecord returns a user.updated, user.deleted, entity.updated or entity.deleted as it is stored. The reason may be "".
func OfRecord(change Change, e social.Entity, owner social.ID, reason string) string {
	if e.Type.IsUser() {
		return strings.Join([]string{"user." + string(change), string(e.ID), "", "", "0", reason}, "\t")
	}
	return strings.Join([]string{"entity." + string(change), "", e.Ref(), string(owner), "0", reason}, "\t")
}

// reloadEvent returns a counts.reload as it is stored, with only a type and a reason.
func reloadEvent(reason string) string { return countsReload + "\t\t\t\t0\t" + reason }
