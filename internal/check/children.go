package check

import (
	"context"
	"fmt"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// child is an entity with its parent.
type child struct {
	entity, parent social.Entity
	record         social.Record
}

// children checks that a deletion with children has left none, and that a later one would find each deleted child.
func (c *checker) children(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(child) error) error {
		return c.Store.ScanRecords(ctx, func(_ *store.Partition, e social.Entity, record social.Record) error {
			if record.Parent == "" || record.DeletesChildren {
				return nil
			}
			parent, err := c.Store.Types.ParseRef(record.Parent)
			if err != nil {
				return fmt.Errorf("the record of %s is not one of socialsvc's: %w", e, err)
			}
			return add(child{entity: e, parent: parent, record: record})
		})
	}, c.examineChildren)
}

func (c *checker) examineChildren(ctx context.Context, batch []child) error {
	var reads store.Reads
	parents, noted := make([]store.Record, len(batch)), make([]store.Score, len(batch))
	for i, it := range batch {
		parents[i] = c.Store.ReadRecord(&reads, it.parent)
		if it.record.IsDeleted() {
			noted[i] = account.DeletedChildren(c.Store, it.parent).Score(&reads, social.ID(it.entity.Ref()))
		}
	}
	err := c.Store.Read(ctx, &reads)
	for i := 0; err == nil && i < len(batch); i++ {
		if parents[i].Val().DeletesChildren {
			err = c.leftChild(ctx, batch[i])
		} else if batch[i].record.IsDeleted() && !noted[i].Exists() {
			err = c.unnotedChild(ctx, batch[i], noted[i])
		}
	}
	return err
}

func (c *checker) leftChild(ctx context.Context, it child) error {
	exists := func() (bool, error) {
		now, err := c.Store.Records(ctx, it.entity, it.parent)
		return err == nil && now[0].Parent == it.record.Parent && !now[0].DeletesChildren && now[1].DeletesChildren, err
	}
	remove := func(account.Deletion) error {
		_, err := c.DeleteIfDoomed(ctx, it.entity, it.parent)
		return err
	}
	return c.outlived(ctx, it.parent, "the child "+it.entity.String(), exists, remove)
}

func (c *checker) unnotedChild(ctx context.Context, it child, noted store.Score) error {
	d, done, err := c.doneDeletion(ctx, it.entity)
	if err != nil || !done || d.Record != it.record {
		return err
	}
	list := account.DeletedChildren(c.Store, it.parent)
	u := &store.Update{Partition: list.Partition}
	u.IfUnchanged(noted)
	u.Write("ZADD", list.Key, d.DeletedAt.Digits(), it.entity.Ref())
	return c.confirm(ctx, []store.Fault{{Text: fmt.Sprintf("%s is missing from the deleted children of %s", it.entity, it.parent), Repair: u}})
}
