package account

import (
	"cmp"
	"context"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Deletion is one deletion of one entity. It gives the entity a tombstone at once, which refuses new edges.
// A job then removes the rest in bounded steps, and any instance can resume that.
type Deletion struct {
	social.Record
	Entity  social.Entity
	Running bool

	update *store.Update // depends on the record that was read
	until  social.Stamp  // see social.Deletion.Until
}

// Step returns what each of the deletion's writes must carry, so that one which has fallen behind cannot harm
// what has been restored.
func (d Deletion) Step() social.Deletion {
	return social.Deletion{Entity: d.Entity, At: d.DeletedAt, Until: d.until}
}

// Delete begins an entity's deletion, and reports whether that is still running. Deleting again does nothing more.
func (s *Service) Delete(ctx context.Context, e social.Entity) (running bool, err error) {
	d, _, err := s.begin(ctx, e, DeletedAlone, social.Record{})
	return d.Running, err
}

// DeleteWithEntities is Delete for a user and every entity that they own. Those are hidden at once. It is refused for a
// user who was deleted without them, since nothing then says which were theirs.
func (s *Service) DeleteWithEntities(ctx context.Context, user social.Entity) (running bool, err error) {
	d, _, err := s.begin(ctx, user, deletedWithOwned, social.Record{})
	switch {
	case err != nil || d.DeletesOwned:
		return d.Running, err
	case d.Running:
		return true, social.Errorf(social.DeletionRunning, "%s is already being deleted without their entities, which are losing their owner", user)
	}
	return false, social.Errorf(social.Deleted, "%s was deleted without their entities, which now have no owner; delete each of them", user)
}

// DeleteWithChildren is Delete for an entity and all its descendants. If it was deleted without them, its deletion
// runs again.
func (s *Service) DeleteWithChildren(ctx context.Context, e social.Entity) (running bool, err error) {
	if e.Type.IsUser() { // A user cannot be a parent.
		return s.Delete(ctx, e)
	}
	d, _, err := s.begin(ctx, e, deletedWithChildren, social.Record{})
	return d.Running, err
}

// FindDeletion returns an entity's deletion, or social.NotFound.
func (s *Service) FindDeletion(ctx context.Context, e social.Entity) (Deletion, error) {
	d, err := s.readDeletion(ctx, e)
	if err == nil && !d.IsDeleted() {
		err = social.Errorf(social.NotFound, "%s has not been deleted", e)
	}
	return d, err
}

func (s *Service) readDeletion(ctx context.Context, e social.Entity) (Deletion, error) {
	reads := store.Reads{Snapshot: true}
	p := s.Store.PartitionOf(e)
	record, job := reads.Record(p, e), reads.Score(p, p.Key(store.Deletions), e.Ref())
	err := s.Store.Read(ctx, &reads)
	d := Deletion{Record: record.Val(), Entity: e, Running: job.Exists(), update: &store.Update{Partition: p}}
	d.update.IfUnchanged(record)
	return d, err
}

// begin makes an entity's deletion in one of the ways of journal.go, unless it has one, and reports whether it did.
// An import gives the parent and the audience that the entity had, and others the zero Record.
func (s *Service) begin(ctx context.Context, e social.Entity, way string, had social.Record) (d Deletion, begun bool, err error) {
	if way == deletedWithOwned {
		if err := s.Store.EnablePrivacy(ctx, s.Store.PartitionOf(e)); err != nil {
			return Deletion{}, false, err
		}
	}
	err = s.Store.Retry(e.Ref(), func() (err error) {
		if d, err = s.readDeletion(ctx, e); err != nil {
			return err
		}
		begun = !d.IsDeleted()
		switch {
		case begun:
			d.Parent, d.Audience = cmp.Or(d.Parent, had.Parent), cmp.Or(d.Audience, had.Audience)
			s.writeTombstone(&d, way, store.Narrows, "")
		case way == deletedWithChildren && !d.DeletesChildren:
			s.extendToChildren(&d, store.Changes)
		case way != deletedQuietly:
			d.update.Journal(s.Store, d.entry(store.Minor))
		}
		return s.Relay.Write(ctx, d.update.Call())
	})
	if err != nil {
		return Deletion{}, false, err
	}
	if d.Running && way != deletedQuietly {
		s.Deleting.Wake(d.update.Partition)
	}
	return d, begun, nil
}

// entry returns the deletion's entry for the journal.
func (d Deletion) entry(effect store.Effect) store.Entry {
	way := DeletedAlone
	switch {
	case d.DeletesOwned:
		way = deletedWithOwned
	case d.DeletesChildren:
		way = deletedWithChildren
	case d.DeletesQuietly:
		way = deletedQuietly
	}
	return store.Entry{Subject: store.RecordOf(d.Entity), Effect: effect, Values: social.Fields("").With(DeletedValue, way)}
}

// extendToChildren adds to the update of a deletion without children what makes it one with them, and its job.
func (s *Service) extendToChildren(d *Deletion, effect store.Effect) {
	u := d.update
	d.Running = true
	d.DeletesChildren = true
	u.Write("HSET", u.Partition.Key(store.Records), d.Entity.Ref(), d.Encode())
	u.Write("ZADD", u.Partition.Key(store.Deletions), u.NewStamp(), d.Entity.Ref())
	u.Journal(s.Store, d.entry(effect))
}

// writeTombstone adds the tombstone, the job and an event with a reason to a deletion's update. The record keeps its owner for now, so that the
// owner's likes received fall as the edges go. A user's record keeps their privacy and deactivation, so that what they
// owned stays hidden.
func (s *Service) writeTombstone(d *Deletion, way string, effect store.Effect, reason string) {
	u, e := d.update, d.Entity
	p, stamp := u.Partition, u.NewStamp()
	d.Running = true
	d.Status, d.DeletedAt = social.StatusDeleted, social.Pending
	d.DeletesOwned, d.DeletesQuietly = way == deletedWithOwned, way == deletedQuietly
	d.DeletesChildren = way == deletedWithChildren
	d.SuspendedUntil = 0
	d.Deactivated = d.Deactivated || d.DeletesOwned

	u.Write("HSET", p.Key(store.Records), e.Ref(), d.EncodeAt(stamp))
	u.Write("ZADD", p.Key(store.Deletions), stamp, e.Ref())
	u.Journal(s.Store, d.entry(effect))
	if !d.DeletesQuietly {
		u.Log(events.OfRecord(events.Deleted, e, d.Owner, reason))
	}
	for _, kind := range social.RankedKinds {
		u.Write("ZREM", p.Board(kind, e.Type), string(e.ID))
	}
	if e.Type.IsUser() {
		u.Write("HDEL", p.Key(store.Names), string(e.ID))
		u.Write("HDEL", p.Key(store.Avatars), string(e.ID))
		s.postCopy(u, e, d.Record, stamp, s.Relay.From(p)...)
	}
}
