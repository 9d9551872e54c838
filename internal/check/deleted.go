package check

import (
	"context"

	"socialsvc/internal/deletion"
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// markers checks that every partition has each deleted or suspended user's marker, and no other.
func (c *Checker) markers(ctx context.Context) error {
	return InBatches(ctx, c, func(add func(Probe) error) error {
		return c.Edges.ScanRecords(ctx, func(p *store.Partition, user social.Entity, record edge.Record) error {
			if !user.Type.IsUser() || (record.Status != edge.Deleted && record.SuspendedUntil == 0) {
				return nil
			}
			if p != c.Edges.PartitionOf(user) {
				return add(c.markerProbe(user, p))
			}
			for _, route := range c.relay.From(p) {
				if err := add(c.markerProbe(user, route.To)); err != nil {
					return err
				}
			}
			return nil
		})
	}, c.Ask)
}

func (c *Checker) markerProbe(user social.Entity, to *store.Partition) Probe {
	return Probe{To: to, Topic: edge.MarkerModule.Name, User: user.ID, Entity: user, Report: func(string, string) {
		c.Fault("partition %d has the wrong deletion or suspension marker for %s", to.Index, user)
	}}
}

// leftovers looks for edges that outlived the deletion of one of their ends.
func (c *Checker) leftovers(batch []Sighting) error {
	var ends []social.Entity
	for _, s := range batch {
		ends = append(ends, c.Edges.Types.User(s.User), s.Entity)
	}
	records, err := c.Edges.Records(ends...)
	for i := 0; err == nil && i < len(ends); i++ {
		if e := batch[i/2].Edge; records[i].Status == edge.Deleted {
			err = c.outlived(ends[i], "the "+e.String(), func() (bool, error) {
				lookup := edge.Lookup(c.Edges.HomeOf(e.Kind, e.Entity), e.User)
				err := c.Edges.Do(lookup)
				return err == nil && lookup.Reply.Bool(0), err
			}, func(d deletion.Deletion) *runner.Call { return c.deletions.Remove(d, e, true) })
		}
	}
	return err
}

// orphans looks for entities whose ownership outlived the deletion of their owner.
func (c *Checker) orphans(ctx context.Context) error {
	return InBatches(ctx, c, func(add func(ownership) error) error {
		return c.Edges.ScanRecords(ctx, func(_ *store.Partition, e social.Entity, record edge.Record) error {
			if record.Owner == "" {
				return nil
			}
			return add(ownership{record.Owner, e})
		})
	}, c.disownOrphans)
}

type ownership struct {
	owner  social.ID
	entity social.Entity
}

func (c *Checker) disownOrphans(batch []ownership) error {
	owners := make([]social.Entity, len(batch))
	for i, o := range batch {
		owners[i] = c.Edges.Types.User(o.owner)
	}
	records, err := c.Edges.Records(owners...)
	for i := 0; err == nil && i < len(batch); i++ {
		if o := batch[i]; records[i].Status == edge.Deleted {
			err = c.outlived(owners[i], "the ownership of "+o.entity.String(), func() (bool, error) {
				now, err := c.Edges.Records(o.entity)
				return err == nil && now[0].Owner == o.owner, err
			}, func(d deletion.Deletion) *runner.Call { return c.deletions.Disown(d, o.entity, o.owner) })
		}
	}
	return err
}

// outlived reports, and in a repair removes, something that exists although the deletion of subject
// is done. That one deletion must stand both before and after the thing is seen.
func (c *Checker) outlived(subject social.Entity, what string, exists func() (bool, error), remove func(deletion.Deletion) *runner.Call) error {
	before, done, err := c.doneDeletion(subject)
	if err != nil || !done {
		return err
	}
	if seen, err := exists(); err != nil || !seen {
		return err
	}
	if after, done, err := c.doneDeletion(subject); err != nil || !done || after.Marker != before.Marker {
		return err
	}
	c.Fault("%s outlived the deletion of %s", what, subject)
	if !c.Repair {
		return nil
	}
	return c.Edges.Do(remove(before))
}

func (c *Checker) doneDeletion(e social.Entity) (deletion.Deletion, bool, error) {
	d, err := c.deletions.Find(e)
	if social.CodeOf(err) == social.NotFound {
		return d, false, nil
	}
	return d, !d.Running, err
}
