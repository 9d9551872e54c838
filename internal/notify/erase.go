package notify

import (
	"socialsvc/internal/list"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// erase removes rows, or one actor from each, and returns the failure of each partition that it could not finish.
// A row that has had news since the act stays.
func (s *Service) erase(acts []act) map[*store.Partition]error {
	var reads store.Reads
	stored := make([]store.Value, len(acts))
	for i, a := range acts {
		stored[i] = reads.Field(s.store.PartitionOfUser(a.user), store.Notifications, a.row().field())
	}
	_ = s.store.Do(reads.Calls...) // Most find no row, and need no more than this.

	failures := map[*store.Partition]error{}
	for i, a := range acts {
		p := s.store.PartitionOfUser(a.user)
		if err := stored[i].Err(); err != nil {
			failures[p] = err
		} else if stored[i].Exists() && failures[p] == nil {
			if err := s.store.Retry(string(a.user), func() error { return s.eraseOne(p, a) }); err != nil {
				failures[p] = err
			}
		}
	}
	return failures
}

func (s *Service) eraseOne(p *store.Partition, a act) error {
	var reads store.Reads
	stored := reads.Field(p, store.Notifications, a.row().field())
	if err := s.store.Do(reads.Calls...); err != nil {
		return err
	}
	row, u := parseRow(stored.Text()), store.Update{Partition: p}
	if _, has := row.lineOf(a.actor); has {
		row.remove(a.actor)
		u.Write("HSET", p.Key(store.Notifications), a.row().field(), row.encode(""))
	} else if a.actor == "" && row.lastEdge < a.stamp {
		dropRow(&u, a.row())
	} else {
		return nil
	}
	u.IfUnchanged(stored)
	return s.store.Do(u.Call())
}

// EraseEdges is for the deletion of a list's subject, before it removes some of that list's edges. It takes a
// deleted user out of the rows that those edges lead to, and removes the acceptances that they gave.
func (s *Service) EraseEdges(l list.List, rows []social.Row) error {
	var acts []act
	add := func(id rowID, actor social.ID) {
		acts = append(acts, act{stamp: social.MaxStamp, rowType: typeErase, user: id.user, subject: id.key, actor: actor})
	}
	switch {
	case l.IsHome && l.Kind == social.Follow && l.Subject.Type.IsUser():
		for _, row := range rows {
			add(rowFor(row.ID, typeAccepted, l.Subject.Ref(), 0), "")
		}
	case l.IsHome:
	case l.Members.IsUser() && (l.Kind == social.Like || l.Kind == social.Follow || l.Kind == social.Request):
		for _, row := range rows {
			add(rowFor(row.ID, string(l.Kind), l.Edge(row.ID).Entity.Ref(), row.Time), l.Subject.ID)
		}
	case l.Kind == social.Like:
		liked := make([]social.Entity, len(rows))
		for i, row := range rows {
			liked[i] = l.Edge(row.ID).Entity
		}
		records, err := s.store.Records(liked...)
		if err != nil {
			return err
		}
		for i, record := range records {
			if record.Owner != "" {
				add(rowFor(record.Owner, typeLike, liked[i].Ref(), 0), l.Subject.ID)
			}
		}
	}
	for _, err := range s.erase(acts) {
		return err
	}
	return nil
}

// EraseLikeRow removes the row of a deleted entity from its owner's inbox.
func (s *Service) EraseLikeRow(owner social.ID, e social.Entity) error {
	erasure := act{stamp: social.MaxStamp, rowType: typeErase, user: owner, subject: rowFor(owner, typeLike, e.Ref(), 0).key}
	return s.erase([]act{erasure})[s.store.PartitionOfUser(owner)]
}

// EraseInbox removes all that a deleted user's inbox holds, as part of an update of their partition.
func (s *Service) EraseInbox(u *store.Update, user social.ID) error {
	p := u.Partition
	keys, err := s.store.Read(p, "ZRANGE", p.Inbox(user), "0", "-1") // It gets no news once its user is deleted.
	for _, key := range keys.Texts() {
		dropRow(u, rowID{user, key})
	}
	u.Write("HDEL", p.Key(store.ReadPositions), string(user))
	u.Write("ZREM", p.Key(store.ChangedInboxes), string(user))
	return err
}
