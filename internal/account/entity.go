package account

import (
	"cmp"
	"context"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// maxAhead is how far in the future a time of publication may be, to allow for the app's clock.
const maxAhead = time.Minute

// EntityUpdate changes an entity. A nil field is kept, and an empty one cleared.
type EntityUpdate struct {
	Owner       *social.ID
	Audience    *social.Audience
	Parent      *string // as TYPE:ID
	Topics      *social.Refs
	PublishedAt *social.Stamp
	Restore     bool // start afresh if it has been deleted
	Quiet       bool // whether it is an import's
	// Unchecked takes any Parent, for a write that repeats what was once allowed. The rule of access hides a child whose
	// parent is unknown, deleted or too deep.
	Unchecked bool

	// keepsAudience is for a write that is made again. If losing its owner changed the audience then, it gives that.
	keepsAudience bool
	erasedAt      social.Stamp // the ErasedValue of a restore that is made again
}

// Check refuses an update that is wrong whatever the store holds.
func (u EntityUpdate) Check(e social.Entity, types social.Types) error {
	audience, publishedAt := updated("", u.Audience), updated(0, u.PublishedAt)
	switch isUser := e.Type.IsUser(); {
	case isUser && u.Owner != nil && *u.Owner != e.ID:
		return social.Errorf(social.InvalidRequest, "a user owns itself, so the ownerId of %s cannot change", e)
	case isUser && audience != "":
		return social.Errorf(social.InvalidRequest, "a user takes no audience; set isPrivate with PUT /v1/users/{id}")
	case isUser && publishedAt != 0:
		return social.Errorf(social.InvalidRequest, "a user takes no publishedAt")
	case publishedAt > social.StampOf(time.Now().Add(maxAhead)):
		return social.Errorf(social.InvalidRequest, "publishedAt is %s, more than a minute ahead; send it when the time has come", publishedAt)
	}
	return cmp.Or(audience.Check(), u.checkPlaces(e, types))
}

// applyTo returns an entity's record after the update, given that of its owner until now. What that owner's own
// settings hid stays hidden when the entity is left with no owner, unless the update gives it an audience.
func (u EntityUpdate) applyTo(record, formerOwner social.Record) social.Record {
	hadOwner := record.Owner != ""
	record.Owner = updated(record.Owner, u.Owner)
	record.Audience = updated(record.Audience, u.Audience)
	record.Parent = updated(record.Parent, u.Parent)
	record.Topics = updated(record.Topics, u.Topics)
	record.PublishedAt = updated(record.PublishedAt, u.PublishedAt)
	record.RestoredAt = cmp.Or(u.erasedAt, record.RestoredAt)
	if record.Parent != "" && record.PublishedAt == 0 {
		record.PublishedAt = social.StampOf(time.Now())
	}
	// A deleted owner has lost it already, though the deletion's job may not have come this far.
	isOrphaned := record.Owner == "" || formerOwner.IsDeleted() && u.Audience == nil
	if hadOwner && isOrphaned && updated("", u.Audience) == "" && !u.keepsAudience {
		record.Audience = formerOwner.AudienceWithout(record)
	}
	return record
}

// Registration is an entity's record after an update.
type Registration struct {
	social.Record
	Changed bool
}

// PutEntity registers an entity. Its likes count towards a new owner's likes received.
func (s *Service) PutEntity(ctx context.Context, e social.Entity, update EntityUpdate) (Registration, error) {
	if err := update.Check(e, s.Store.Types); err != nil {
		return Registration{}, err
	}
	if e.Type.IsUser() {
		changed, err := s.PutUser(ctx, e.ID, UserUpdate{Restore: update.Restore, Quiet: update.Quiet})
		return Registration{social.Record{Owner: e.ID}, changed}, err
	}
	if owner := s.Store.Types.User(updated("", update.Owner)); owner.ID != "" && s.Screens.RegisteredOnly {
		records, err := s.Store.Records(ctx, owner)
		if err != nil {
			return Registration{}, err
		}
		if err := s.Screens.Require(owner, records[0].Status); err != nil {
			return Registration{}, err
		}
	}
	result, err := s.putEntity(ctx, e, update)
	if err != nil || result.Parent == "" || update.Unchecked {
		return result, err
	}
	isDoomed, err := s.DeleteIfDoomed(ctx, e, social.EntityOfRef(result.Parent))
	if isDoomed {
		return Registration{}, social.Errorf(social.Deleted, "%s has been deleted with its parent", e)
	}
	return result, store.AfterWrite(err)
}

func (s *Service) putEntity(ctx context.Context, e social.Entity, update EntityUpdate) (result Registration, err error) {
	if updated("", update.Audience) != "" || updated("", update.Parent) != "" {
		if err := s.Store.EnablePrivacy(ctx, s.Store.PartitionOf(e)); err != nil {
			return Registration{}, err
		}
	}
	err = s.Store.Retry(e.Ref(), func() error {
		w, err := s.planEntity(ctx, e, update)
		if err != nil {
			return err
		}
		// Requests from when it was last a group must not come back, however soon it is one again.
		if access.TakesRequests(w.after) && w.before.Status == social.StatusRegistered && !access.TakesRequests(w.before) {
			if err := s.Follows.SettleAll(ctx, e); err != nil {
				return err
			}
		}
		result = Registration{w.after, w.after != w.before}
		err = s.Relay.Write(ctx, s.entityCall(w))
		if w.dropsRequests() {
			s.Follows.Accepting.Wake(s.Store.PartitionOf(e))
		}
		return err
	})
	return result, err
}

// planEntity reads an entity, and works out the write of an update.
func (s *Service) planEntity(ctx context.Context, e social.Entity, update EntityUpdate) (entityWrite, error) {
	var reads store.Reads
	p, newOwner := s.Store.PartitionOf(e), s.Store.Types.User(updated("", update.Owner))
	w := entityWrite{entity: e, basis: p.NewBasis()}
	stored, deleting := reads.Record(p, e), reads.Score(p, p.Key(store.Deletions), e.Ref())
	ownersCopy := reads.Record(p, newOwner) // Every partition has a deleted user's tombstone.
	if err := s.Store.Read(ctx, &reads); err != nil {
		return w, err
	}
	w.stored, w.before = stored.Stored.Val(), stored.Val()
	live, err := revive(e, w.before, update.Restore, deleting.Exists())
	if err != nil {
		return w, err
	}
	if ownersCopy.Val().IsDeleted() {
		return w, s.Screens.Require(newOwner, social.StatusDeleted)
	}
	if update, err = s.keepThreadHidden(ctx, w, update); err != nil {
		return w, err
	}
	formerOwner, err := s.readOwner(ctx, live)
	if err != nil {
		return w, err
	}

	w.after = update.applyTo(live, formerOwner)
	if err := s.planPlaces(ctx, &w, update); err != nil {
		return w, err
	}
	if w.after.Audience != live.Audience { // The journal gets what the update has led to, as well as what it gave.
		update.Audience = &w.after.Audience
	}
	if w.after.PublishedAt != live.PublishedAt {
		update.PublishedAt = &w.after.PublishedAt
	}
	w.entry = entryOf(e, w.before, w.after, update.values(w.before.IsDeleted()), update.Quiet)
	if w.after != w.before && !update.Quiet {
		w.event = events.OfRecord(events.Updated, e, w.after.Owner, "")
	}
	w.basis.Add(store.RecordOf(e), store.RecordOf(newOwner))
	if w.after.Owner != live.Owner {
		w.former, w.erasesRow = live.Owner, true
	}
	return w, nil
}

// readOwner returns the record of an entity's owner, if that could hide it.
func (s *Service) readOwner(ctx context.Context, entity social.Record) (social.Record, error) {
	if entity.Owner == "" || !s.Store.PrivacyEnabled() {
		return social.Record{}, nil
	}
	records, err := s.Store.Records(ctx, s.Store.Types.User(entity.Owner))
	if err != nil {
		return social.Record{}, err
	}
	return records[0], nil
}

// FindEntity returns what the backend has said of an entity, or social.NotFound if it has never registered it.
func (s *Service) FindEntity(ctx context.Context, e social.Entity) (social.Record, error) {
	records, err := s.Store.Records(ctx, e)
	if err != nil {
		return social.Record{}, err
	}
	record := records[0]
	if e.Type.IsUser() {
		record.Owner = e.ID
	}
	if record.Status == social.StatusUnknown {
		err = social.Errorf(social.NotFound, "%s is not registered", e)
	}
	return record, cmp.Or(err, s.Screens.Require(e, record.Status))
}
