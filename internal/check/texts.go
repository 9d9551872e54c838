package check

import (
	"context"

	"socialsvc/internal/graph"
	"socialsvc/internal/notify"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// authors checks the index by which a deletion finds a user's data in inboxes.
func (c *checker) authors(ctx context.Context) error {
	return c.indexed(ctx, store.Notifications, notify.Authored, []store.Key{store.Authors}, c.Inboxes.AuthorFaults)
}

// eventTexts checks the names and data that are kept beside the log.
func (c *checker) eventTexts(ctx context.Context) error {
	itself := func(field, _ string) string { return field }
	return c.indexed(ctx, store.EventTexts, itself, []store.Key{store.TextsByStamp, store.TextsByActor}, c.Inboxes.TextFaults)
}

// indexed examines each member of some indexes, and each that they must have for a field of a hash. memberOf gives
// that, or "" for none.
func (c *checker) indexed(ctx context.Context, hash store.Key, memberOf func(field, value string) string, indexes []store.Key,
	faults func(context.Context, []notify.Sighting) ([]store.Fault, error),
) error {
	return inBatches(ctx, c, func(add func(notify.Sighting) error) error {
		var lists []graph.List
		for _, p := range c.Store.Partitions {
			err := c.Store.ScanHash(ctx, p.Key(hash), func(field, value string) error {
				if member := memberOf(field, value); member != "" {
					return add(notify.Sighting{Partition: p, Field: member})
				}
				return nil
			})
			if err != nil {
				return err
			}
			for _, key := range indexes {
				lists = append(lists, graph.Of(p, key))
			}
		}
		return c.eachMember(ctx, lists, func(l graph.List, member social.ID) error {
			return add(notify.Sighting{Partition: l.Partition, Field: string(member)})
		})
	}, confirming(c, faults))
}
