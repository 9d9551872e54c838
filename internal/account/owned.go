package account

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// ownedStep is how many of a deleted user's entities are dealt with together. Each has its own calls, so the store's
// batches bound how long they hold Redis.
const ownedStep = 200

// Owned returns up to limit of the entities that a user owns, in the order of their refs, from the one after
// the given ref. The types must include those that other instances have added.
func Owned(ctx context.Context, s *store.Store, types social.Types, user social.ID, after string, limit int) ([]social.Entity, error) {
	var reads store.Reads
	fields := ReadOwned(&reads, s.PartitionOfUser(user), user, after, limit)
	err := s.Read(ctx, &reads)
	owned := make([]social.Entity, len(fields.Val()))
	for i := 0; err == nil && i < len(owned); i++ {
		owned[i], err = types.ParseRef(fields.Val()[i][len(user)+1:])
	}
	return owned, err
}

// EachOwned visits every registered entity that a user owns, with its record.
func EachOwned(ctx context.Context, s *store.Store, types social.Types, user social.ID, visit func(social.Entity, social.Record)) error {
	for after := ""; ctx.Err() == nil; {
		owned, err := Owned(ctx, s, types, user, after, store.MaxMembers)
		if err != nil || len(owned) == 0 {
			return err
		}
		records, err := s.Records(ctx, owned...)
		if err != nil {
			return err
		}
		for i, e := range owned {
			if records[i].Status == social.StatusRegistered && records[i].Owner == user {
				visit(e, records[i])
			}
		}
		after = owned[len(owned)-1].Ref()
	}
	return ctx.Err()
}

// ReadOwned queues the read of up to limit of a user's members of store.Owned, from the one after a TYPE:ID or "".
func ReadOwned(reads *store.Reads, p *store.Partition, user social.ID, after string, limit int) *redis.StringSliceCmd {
	return reads.Texts(p, limit, "zrangebylex", p.Key(store.Owned), "("+string(user)+"\t"+after, "("+string(user)+"\n", "limit", 0, limit)
}

// releaseOwned ends all of a deleted user's ownerships, and deletes those entities too if the deletion says so.
func (s *Service) releaseOwned(ctx context.Context, user Deletion, types social.Types) error {
	var before []social.Entity
	for ctx.Err() == nil {
		owned, err := Owned(ctx, s.Store, types, user.Entity.ID, "", ownedStep)
		switch {
		case err != nil || len(owned) == 0:
			return err
		case slices.Equal(owned, before):
			return fmt.Errorf("%s is still listed as a deleted user's after its release; run check --repair", owned[0])
		case user.DeletesOwned:
			err = s.deleteOwned(ctx, user, owned, types)
		default:
			err = cmp.Or(s.Disown(ctx, user, user.Entity.ID, owned...), s.Relay.Drain(ctx))
		}
		if err != nil {
			return err
		}
		before = owned
	}
	return ctx.Err()
}

// Disown takes entities from an owner, when a deletion deletes them or the owner. What the owner's own
// settings hid stays hidden. A deleted entity also leaves its other places. It fails with store.ErrConflict if one of them changes meanwhile.
func (s *Service) Disown(ctx context.Context, d Deletion, owner social.ID, entities ...social.Entity) error {
	var reads store.Reads
	writes := make([]entityWrite, len(entities))
	records, tombstones := make([]store.Record, len(entities)), make([]store.Record, len(entities))
	for i, e := range entities {
		p := s.Store.PartitionOf(e)
		writes[i] = entityWrite{entity: e, basis: p.NewBasis(), former: owner}
		records[i], tombstones[i] = reads.Record(p, e), reads.Record(p, d.Entity)
	}
	if err := s.Store.Read(ctx, &reads); err != nil {
		return err
	}

	calls := make([]*store.Call, len(entities))
	for i, w := range writes {
		if tombstones[i].Val().DeletedAt != d.DeletedAt {
			return screen.ErrRestored
		}
		w.stored, w.before = records[i].Stored.Val(), records[i].Val()
		w.after = w.before
		w.basis.Add(store.RecordOf(d.Entity))
		if w.before.Owner == owner {
			w.after.Owner, w.after.Audience = "", d.AudienceWithout(w.before)
		}
		if w.entity == d.Entity {
			w.after.PublishedAt = 0
			w.after.Topics = ""
		}
		if w.after != w.before {
			w.entry = entryOfDisowning(w.entity, w.after)
		}
		if w.after != w.before && !w.after.IsDeleted() && !d.DeletesQuietly {
			w.event = events.OfRecord(events.Updated, w.entity, w.after.Owner, events.ReasonDeletion)
		}
		calls[i] = s.entityCall(w)
	}
	return s.Store.Write(ctx, calls...)
}

// deleteOwned is sweep for some of a deleted user's entities, which share its waits.
func (s *Service) deleteOwned(ctx context.Context, user Deletion, owned []social.Entity, types social.Types) error {
	deletions := make([]Deletion, len(owned))
	err := together(len(owned), func(i int) (err error) {
		deletions[i], err = s.beginOwned(ctx, user, owned[i])
		return err
	})
	if err != nil {
		return err
	}
	if err := s.awaitEarlierWrites(ctx, user); err != nil {
		return err
	}
	deletions = slices.DeleteFunc(deletions, func(d Deletion) bool { return !d.Running })
	for _, d := range deletions {
		if err := s.deleteDescendants(ctx, d, types); err != nil { // The backend may have asked for that meanwhile.
			return err
		}
	}
	return s.sweepTogether(ctx, deletions, types)
}

// beginOwned returns the running deletion of one of a deleted user's entities, which it makes if it must. If the entity
// is no longer theirs, or its deletion is done, it only clears what their partition has of it.
func (s *Service) beginOwned(ctx context.Context, user Deletion, e social.Entity) (Deletion, error) {
	var reads store.Reads
	owner := reads.Record(s.Store.PartitionOf(e), user.Entity) // Every partition has the tombstone.
	d, err := s.readDeletion(ctx, e)
	switch err = cmp.Or(err, s.Store.Read(ctx, &reads)); {
	case err != nil:
		return Deletion{}, err
	case owner.Val().DeletedAt != user.DeletedAt: // What a restored user owns now must stay.
		return Deletion{}, screen.ErrRestored
	case d.Owner != user.Entity.ID || d.IsDeleted() && !d.Running:
		return Deletion{}, s.Disown(ctx, user, user.Entity.ID, e)
	case d.IsDeleted():
		return d, nil
	}
	d.update.IfUnchanged(owner)
	s.writeTombstone(&d, DeletedAlone, store.Sweeps, events.ReasonDeletion)
	if err := s.Store.Write(ctx, d.update.Call()); err != nil {
		return Deletion{}, err
	}
	return s.readDeletion(ctx, e)
}
