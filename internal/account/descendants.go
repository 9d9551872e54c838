package account

import (
	"cmp"
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// An entity's children are in its timeline until they are deleted. They then move to its list of deleted children, and
// their tombstones keep the parent, since what is under them still descends from it.

// childStep is how many descendants are deleted together.
const childStep = 1000

// DeletedChildren returns the list of an entity's deleted children. One that has been restored may still be in it.
func DeletedChildren(s *store.Store, parent social.Entity) graph.List {
	p := s.PartitionOf(parent)
	return graph.List{Partition: p, Key: p.DeletedChildren(parent)}
}

// noteDeletedChild must come before a deleted entity leaves its parent's timeline.
func (s *Service) noteDeletedChild(ctx context.Context, d Deletion) error {
	list := DeletedChildren(s.Store, social.EntityOfRef(d.Parent))
	u := store.Update{Partition: list.Partition}
	u.Write("ZADD", list.Key, d.DeletedAt.Digits(), d.Entity.Ref())
	return s.Store.Write(ctx, u.Call())
}

// keepThreadHidden makes the restore of an entity that lists others keep its parent and its audience, unless the update
// gives others. Starting afresh would show other people's comments to everyone.
func (s *Service) keepThreadHidden(ctx context.Context, w entityWrite, update EntityUpdate) (EntityUpdate, error) {
	if !w.before.IsDeleted() {
		return update, nil
	}
	var reads store.Reads
	children, deleted := graph.TimelineOf(s.Store, w.entity).Length(&reads), DeletedChildren(s.Store, w.entity).Length(&reads)
	err := s.Store.Read(ctx, &reads)
	if children.Val() > 0 || deleted.Val() > 0 {
		update.Parent = cmp.Or(update.Parent, &w.before.Parent)
		update.Audience = cmp.Or(update.Audience, &w.before.Audience)
	}
	return update, err
}

// DeleteIfDoomed begins the deletion of a child if its parent has been deleted with its children, and reports whether so.
// A child that is written while the parent's job passes would otherwise be left behind.
func (s *Service) DeleteIfDoomed(ctx context.Context, child, parent social.Entity) (bool, error) {
	records, err := s.Store.Records(ctx, parent)
	if err != nil || !records[0].DeletesChildren {
		return false, err
	}
	d, err := s.beginChild(ctx, social.Deletion{Entity: parent, At: records[0].DeletedAt}, child)
	if d.Running {
		s.Deleting.Wake(s.Store.PartitionOf(child))
	}
	return d.IsDeleted(), err
}

// beginChild makes sure that a deleted entity's child is deleted with its own children, and returns that deletion. It
// is the zero Deletion if the entity is not that parent's child, or the parent has been restored.
func (s *Service) beginChild(ctx context.Context, parent social.Deletion, e social.Entity) (d Deletion, err error) {
	err = s.Store.Retry(e.Ref(), func() (err error) {
		d, err = s.readDeletion(ctx, e)
		if err != nil || d.Parent != parent.Entity.Ref() || d.DeletesChildren {
			return err
		}
		// This is read after the child, so that what a restored parent has been given stays.
		records, err := s.Store.Records(ctx, parent.Entity)
		if err != nil || records[0].DeletedAt != parent.At {
			d = Deletion{}
			return err
		}
		if d.IsDeleted() {
			s.extendToChildren(&d, store.Sweeps)
		} else {
			s.writeTombstone(&d, deletedWithChildren, store.Sweeps, events.ReasonDeletion)
		}
		if err := s.Store.Write(ctx, d.update.Call()); err != nil {
			return err
		}
		d, err = s.readDeletion(ctx, e)
		return err
	})
	if err != nil || d.Parent != parent.Entity.Ref() || !d.DeletesChildren {
		return Deletion{}, err
	}
	return d, nil
}

// descent deletes the descendants of one entity, a batch of each generation at a time. A descendant's deletion ends
// only after those under it, so a job that starts again finds all that is left.
type descent struct {
	*Service
	root  social.Entity
	types social.Types
	// held has the batches that lead round a circle to the root. Each of those descends from all the others, so they
	// end last.
	held   []Deletion
	isHeld map[social.Entity]bool
}

// listedChild is a member of one of a parent's two lists. In a timeline it may have the parent only as a topic.
type listedChild struct {
	parent Deletion
	entity social.Entity
}

// deleteDescendants returns once the deletion of each of an entity's descendants is done, if its own asks for that.
func (s *Service) deleteDescendants(ctx context.Context, root Deletion, types social.Types) error {
	if !root.DeletesChildren {
		return nil
	}
	w := &descent{Service: s, root: root.Entity, types: types, isHeld: map[social.Entity]bool{}}
	if _, err := w.deleteUnder(ctx, []Deletion{root}); err != nil {
		return err
	}
	return s.sweepTogether(ctx, w.held, types)
}

// deleteUnder deletes the descendants of some deleted entities, and reports whether the root is among them. It goes over
// their lists until it finds nothing to do, since a child's place in a timeline can change.
func (w *descent) deleteUnder(ctx context.Context, parents []Deletion) (isCircular bool, _ error) {
	for {
		var deleted int
		err := w.eachBatch(ctx, parents, func(batch []listedChild) error {
			count, meetsRoot, err := w.deleteBatch(ctx, batch)
			deleted += count
			isCircular = isCircular || meetsRoot
			return err
		})
		if err != nil || deleted == 0 {
			return isCircular, err
		}
	}
}

// eachBatch visits what some parents list. Their timelines come first, since a child only moves to the other list.
func (w *descent) eachBatch(ctx context.Context, parents []Deletion, visit func([]listedChild) error) error {
	for _, listOf := range []func(*store.Store, social.Entity) graph.List{graph.TimelineOf, DeletedChildren} {
		var reads store.Reads
		lengths := make([]*redis.IntCmd, len(parents))
		for i, parent := range parents {
			lengths[i] = listOf(w.Store, parent.Entity).Length(&reads)
		}
		if err := w.Store.Read(ctx, &reads); err != nil {
			return err
		}

		var batch []listedChild
		for i, parent := range parents {
			if lengths[i].Val() == 0 {
				continue
			}
			err := graph.Each(ctx, w.Store, listOf(w.Store, parent.Entity), func(row social.Row) error {
				e, err := w.types.ParseRef(string(row.ID))
				batch = append(batch, listedChild{parent, e})
				if err = cmp.Or(err, ctx.Err()); err != nil || len(batch) < childStep {
					return err
				}
				defer func() { batch = nil }()
				return visit(batch)
			})
			if err != nil {
				return err
			}
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return nil
}

// deleteBatch deletes those of a batch that are children, with their descendants. It returns how many had yet to be
// done, and whether the root is among them or under them.
func (w *descent) deleteBatch(ctx context.Context, batch []listedChild) (count int, meetsRoot bool, _ error) {
	batch = slices.DeleteFunc(batch, func(c listedChild) bool { return w.isHeld[c.entity] })
	deletions := make([]Deletion, len(batch))
	err := together(len(batch), func(i int) (err error) {
		deletions[i], err = w.beginChild(ctx, batch[i].parent.Step(), batch[i].entity)
		return err
	})
	if err != nil {
		return 0, false, err
	}
	var running []Deletion
	var finished []listedChild
	for i, d := range deletions {
		switch {
		case d.Entity == w.root:
			meetsRoot = true
		case d.Running:
			running = append(running, d)
		default:
			finished = append(finished, batch[i])
		}
	}
	if err := w.forget(ctx, finished); err != nil || running == nil {
		return 0, meetsRoot, err
	}

	if err := w.awaitEarlierWrites(ctx, running...); err != nil {
		return 0, false, err
	}
	isCircular, err := w.deleteUnder(ctx, running)
	if err != nil {
		return 0, false, err
	}
	if !isCircular {
		return len(running), meetsRoot, w.sweepTogether(ctx, running, w.types)
	}
	for _, d := range running {
		w.held = append(w.held, d)
		w.isHeld[d.Entity] = true
	}
	return len(running), true, nil
}

// forget takes entities that lead to no descendant out of their parents' lists of deleted children.
func (w *descent) forget(ctx context.Context, finished []listedChild) error {
	var reads store.Reads
	tombstones := make([]store.Record, len(finished))
	for i, c := range finished {
		tombstones[i] = w.Store.ReadRecord(&reads, c.parent.Entity)
	}
	if err := w.Store.Read(ctx, &reads); err != nil {
		return err
	}
	var calls []*store.Call
	for i, c := range finished {
		if tombstones[i].Val().DeletedAt != c.parent.DeletedAt {
			continue
		}
		list := DeletedChildren(w.Store, c.parent.Entity)
		u := store.Update{Partition: list.Partition}
		u.IfUnchanged(tombstones[i])
		u.Write("ZREM", list.Key, c.entity.Ref())
		calls = append(calls, u.Call())
	}
	return w.Store.Write(ctx, calls...)
}
