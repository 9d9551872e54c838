package notify

import (
	"context"
	"fmt"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Sighting is something that check has found in a partition: a row as USER tab ROW, or a user's read position or settings as USER.
type Sighting struct {
	Partition *store.Partition
	Field     string
}

// Faults checks that each row is listed, stored and due to expire, that settings can be read, and that no deleted user has an
// inbox. A row that lacks only its expiry gets one, and any other that is wrong is removed.
func (s *Service) Faults(ctx context.Context, found []Sighting) (faults []store.Fault, _ error) {
	var reads store.Reads
	all := make([]sightingReads, len(found))
	for i, sighting := range found {
		all[i] = s.readSighting(&reads, sighting)
	}
	if err := s.store.Read(ctx, &reads); err != nil {
		return nil, err
	}
	for i, it := range all {
		u := &store.Update{Partition: found[i].Partition}
		u.IfUnchanged(it.record, it.deleting)
		check := it.checkRow
		if it.key == "" {
			check = it.checkInbox
		}
		if text := check(u); text != "" {
			faults = append(faults, store.Fault{Text: text, Repair: u})
		}
	}
	return faults, nil
}

// sightingReads is what is read to check a Sighting.
type sightingReads struct {
	rowReads // with only the user, unless it is of a row
	record   store.Record
	deleting store.Score

	// These are read unless it is of a row.
	position, settings store.Field
	changed            store.Score
}

func (s *Service) readSighting(reads *store.Reads, sighting Sighting) sightingReads {
	p := sighting.Partition
	id := parseField(sighting.Field)
	user := s.store.Types.User(id.user)
	it := sightingReads{record: reads.Record(p, user), deleting: reads.Score(p, p.Key(store.Deletions), user.Ref())}
	if id.key != "" {
		it.rowReads = readRow(reads, p, id)
		return it
	}
	it.rowID = id
	it.position = reads.Field(p, store.ReadPositions, string(id.user))
	it.changed = reads.Score(p, p.Key(store.ChangedInboxes), string(id.user))
	it.settings = reads.Field(p, store.NotificationSettings, string(id.user))
	return it
}

// isUserGone reports whether the user's deletion has finished.
func (it sightingReads) isUserGone() bool {
	return it.record.Val().IsDeleted() && !it.deleting.Exists()
}

// checkInbox says what is wrong with a user's read position or settings, if anything, and adds the repair to an update.
func (it sightingReads) checkInbox(u *store.Update) string {
	if it.isUserGone() && (it.position.Exists() || it.changed.Exists() || it.settings.Exists()) {
		u.IfUnchanged(it.position, it.changed, it.settings)
		dropInboxState(u, it.user)
		return fmt.Sprintf("the inbox of %q outlived the deletion of its user", it.user)
	}
	if settings := ParseSettings(it.settings.Val()); settings.Check() != nil {
		u.IfUnchanged(it.settings)
		settings.withoutDamage().write(u, it.user)
		return fmt.Sprintf("the notification settings of %q are damaged", it.user)
	}
	return ""
}

// checkRow is checkInbox for a row.
func (it sightingReads) checkRow(u *store.Update) string {
	u.IfUnchanged(it.listed, it.stored, it.due)
	var wrong string
	switch {
	case !it.listed.Exists() && !it.stored.Exists() && !it.due.Exists():
		return ""
	case it.isUserGone():
		wrong = "outlived the deletion of its user"
	case !it.listed.Exists():
		wrong = "is not in its inbox"
	case parseRow(it.stored.Val()).encode("") != it.stored.Val():
		wrong = "has lost its actors"
	case it.due.Exists():
		return ""
	}
	if wrong != "" {
		dropRow(u, it.rowID, it.stored)
	} else {
		wrong = "would never expire"
		it.age(u, social.StampOf(time.Now()))
	}
	return fmt.Sprintf("the notification %q of %q %s", it.key, it.user, wrong)
}
