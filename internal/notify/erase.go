package notify

import (
	"context"
	"strings"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// erase removes rows, or one actor from each, which it first looks for with read. It skips the partitions that are in
// failures, and adds those that it could not finish. A row that has had news since the erasure was queued stays.
func (s *Service) erase(ctx context.Context, read func(context.Context, *store.Reads) error, items []newsItem, failures map[*store.Partition]error) {
	var reads store.Reads
	stored := make([]store.Field, len(items))
	for i, item := range items {
		if p := s.store.PartitionOfUser(item.user); failures[p] == nil {
			stored[i] = reads.Field(p, store.Notifications, item.row().field())
		}
	}
	_ = read(ctx, &reads) // Most find no row, and need no more than this.

	for i, item := range items {
		p := s.store.PartitionOfUser(item.user)
		err := stored[i].Err()
		if stored[i].Exists() && failures[p] == nil {
			err = s.store.Retry(string(item.user), func() error { return s.eraseOne(ctx, p, item) })
		}
		if err != nil {
			failures[p] = err
		}
	}
}

// eraseNow is erase for a deletion, which fails if any partition does.
func (s *Service) eraseNow(ctx context.Context, items ...newsItem) error {
	failures := map[*store.Partition]error{}
	s.erase(ctx, s.store.Read, items, failures)
	for _, err := range failures {
		return err
	}
	return nil
}

func (s *Service) eraseOne(ctx context.Context, p *store.Partition, item newsItem) error {
	var reads store.Reads
	stored := reads.Field(p, store.Notifications, item.row().field())
	if err := s.store.Read(ctx, &reads); err != nil {
		return err
	}
	u := store.Update{Partition: p}
	row := parseRow(stored.Val())
	_, hasActor := row.lineOf(item.actor)
	switch {
	case item.actor != "" && hasActor:
		row.remove(item.actor)
		u.Write("HSET", p.Key(store.Notifications), item.row().field(), row.encode(""))
	case item.actor == "" && row.lastEdge < item.stamp:
		dropRow(&u, item.row(), stored)
	default:
		return nil
	}
	u.IfUnchanged(stored)
	return s.store.WriteAround(ctx, &u)
}

// EraseEdges is for the deletion of a list's subject, before it removes some of that list's edges. It takes a
// deleted user out of the rows that those edges lead to, and removes the acceptances that they gave.
func (s *Service) EraseEdges(ctx context.Context, l graph.List, rows []social.Row) error {
	var items []newsItem
	add := func(id rowID, actor social.ID) {
		items = append(items, newsItem{stamp: social.MaxStamp, rowType: typeErase, user: id.user, subject: id.key, actor: actor})
	}
	switch {
	case l.IsHome && l.Kind == social.Follow && (l.Subject.Type.IsUser() || l.Partition.Uses().Has(store.Joining)):
		for _, row := range rows {
			add(rowFor(row.ID, typeAccepted, l.Subject.Ref(), l.Subject.Type.IsUser(), 0), "")
		}
	case l.IsHome || !ringsOwner(l.Kind, l.Members.IsUser()):
	case l.Members.IsUser():
		for _, row := range rows {
			add(rowOfEdge(row.ID, l.Kind, l.Edge(row.ID).Entity, row.Time), l.Subject.ID)
		}
	default:
		entities := make([]social.Entity, len(rows))
		for i, row := range rows {
			entities[i] = l.Edge(row.ID).Entity
		}
		records, err := s.store.Records(ctx, entities...)
		if err != nil {
			return err
		}
		for i, record := range records {
			if record.Owner != "" {
				add(rowOfEdge(record.Owner, l.Kind, entities[i], 0), l.Subject.ID)
			}
		}
	}
	return s.eraseNow(ctx, items...)
}

// EraseRows removes the rows of a deleted entity's edges from its owner's inbox.
func (s *Service) EraseRows(ctx context.Context, owner social.ID, e social.Entity) error {
	var items []newsItem
	for _, id := range ownersRows(owner, e) {
		items = append(items, newsItem{stamp: social.MaxStamp, rowType: typeErase, user: owner, subject: id.key})
	}
	return s.eraseNow(ctx, items...)
}

// EraseInbox removes all that a deleted user's inbox holds, as part of an update of their partition, which must be
// made with WriteAround.
func (s *Service) EraseInbox(ctx context.Context, u *store.Update, user social.ID) error {
	keys, err := s.rowKeys(ctx, u.Partition, user) // It gets no news once its user is deleted.
	if err != nil {
		return err
	}
	var reads store.Reads
	stored := make([]store.Field, len(keys))
	for i, key := range keys {
		stored[i] = reads.Field(u.Partition, store.Notifications, rowID{user, key}.field())
	}
	if err := store.UnlessWrongType(s.store.Read(ctx, &reads)); err != nil {
		return err
	}
	for i, key := range keys {
		dropRow(u, rowID{user, key}, stored[i])
	}
	dropInboxState(u, user)
	return nil
}

// rowKeys returns the keys of a user's rows. If their inbox's key is mistyped, it searches the whole partition's.
func (s *Service) rowKeys(ctx context.Context, p *store.Partition, user social.ID) (keys []string, _ error) {
	var reads store.Reads
	listed := reads.Texts(p, maxRows, "zrange", p.Inbox(user), 0, -1)
	err := s.store.Read(ctx, &reads)
	if !store.IsWrongType(err) {
		return listed.Val(), err
	}
	prefix := rowID{user: user}.field()
	err = s.store.ScanHash(ctx, p.Key(store.Notifications), func(field, _ string) error {
		if key, isTheirs := strings.CutPrefix(field, prefix); isTheirs {
			keys = append(keys, key)
		}
		return nil
	})
	return keys, err
}

// dropInboxState removes all that is stored of a user's inbox apart from its rows.
func dropInboxState(u *store.Update, user social.ID) {
	u.Write("HDEL", u.Partition.Key(store.ReadPositions), string(user))
	u.Write("HDEL", u.Partition.Key(store.NotificationSettings), string(user))
	u.Write("ZREM", u.Partition.Key(store.ChangedInboxes), string(user))
}
