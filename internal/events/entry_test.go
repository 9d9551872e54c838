package events

import (
	"testing"

	"socialsvc/internal/social"
)

func TestEachStoredFieldIsReadByItsEventsType(t *testing.T) {
	for stored, want := range map[social.Fields]Entry{
		"":                                       {},
		"like.created\tbob\t1:42\tann\t7":        {Type: "like.created", User: "bob", Entity: "1:42", Owner: "ann", Count: 7},
		"like.updated\tbob\t1:42\t\t7\t\tpublic": {Type: "like.updated", User: "bob", Entity: "1:42", Count: 7, Reaction: "public"},
		"like.deleted\tbob\t1:42\t\t0\tremoved\tlove": {
			Type: "like.deleted", User: "bob", Entity: "1:42", Reason: "removed", Reaction: "love",
		},
		"follow.created\tbob\t3:ann\tann\t1\taccepted\t": {
			Type: "follow.created", User: "bob", Entity: "3:ann", Owner: "ann", Count: 1, Reason: "accepted",
		},
		"follow.created\tbob\t3:ann\tann\t1\taccepted\tpublic": {
			Type: "follow.created", User: "bob", Entity: "3:ann", Owner: "ann", Count: 1, Reason: "accepted", WentPublic: true,
		},
		"notification.created\tann\t1:42\t\t0\tlike\tbob": {
			Type: notificationCreated, User: "ann", Entity: "1:42", NotificationType: "like", Actor: "bob",
		},
		social.Fields(notificationEvent(Notification{User: "ann", Actor: "bob", RowType: "reply", RowID: "r", Text: Text{ActorName: "Bob"}})): {
			Type: notificationCreated, User: "ann", NotificationType: "reply", Actor: "bob", Details: `{"notificationId":"r"}`,
		},
		social.Fields(reloadEvent(ReasonImport)): {Type: countsReload, Reason: ReasonImport},
	} {
		if got := parseEntry(Position{}, stored); got != want {
			t.Errorf("%q:\n got %#v\nwant %#v", stored, got, want)
		}
	}
}
