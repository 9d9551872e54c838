package notify

import (
	"cmp"
	"context"
	"slices"

	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// expireStep is how many rows one update ages.
const expireStep = 50

// rowReads are the three places in which a row is kept.
type rowReads struct {
	rowID
	listed, due store.Score
	stored      store.Field
}

func readRow(reads *store.Reads, p *store.Partition, id rowID) rowReads {
	return rowReads{
		rowID:  id,
		listed: reads.Score(p, p.Inbox(id.user), id.key),
		stored: reads.Field(p, store.Notifications, id.field()),
		due:    reads.Score(p, p.Key(store.NotificationExpiries), id.field()),
	}
}

// OldRows is the expiry of rows. Each is due when its oldest actor is 90 days old, so an actor is erased in time
// even from a row that keeps getting news. It runs with notifications off too, for what was stored while they were on.
func (s *Service) OldRows() *jobs.Expiry {
	return &jobs.Expiry{Name: "notifications", Key: store.NotificationExpiries, Step: s.ageRows}
}

func (s *Service) ageRows(ctx context.Context, p *store.Partition, now social.Stamp) (more bool, _ error) {
	fields, err := jobs.Due(ctx, s.store, p, store.NotificationExpiries, now, expireStep)
	if err != nil {
		return false, err
	}
	var reads store.Reads
	rows := make([]rowReads, len(fields))
	for i, field := range fields {
		rows[i] = readRow(&reads, p, parseField(field))
	}
	_ = s.store.Read(ctx, &reads) // Each read keeps its own error.
	u := &store.Update{Partition: p}
	for _, row := range rows {
		if err := cmp.Or(row.stored.Err(), store.UnlessWrongType(row.listed.Err())); err != nil {
			return false, err
		}
		row.age(u, now)
	}
	return len(fields) == expireStep, s.store.WriteAround(ctx, u)
}

// age removes what is too old from a row, and says when to look at it again.
func (r rowReads) age(u *store.Update, now social.Stamp) {
	u.IfUnchanged(r.listed, r.stored)
	oldest := r.listed.Stamp()
	limit := now.Add(-lifetime)
	if oldest <= limit || !r.stored.Exists() {
		dropRow(u, r.rowID, r.stored)
		return
	}
	row := parseRow(r.stored.Val())
	author := row.author()
	row.lines = slices.DeleteFunc(row.lines, func(l line) bool { return l.storedAt() <= limit })
	changeAuthor(u, r.rowID, author, row.author())
	for _, l := range row.lines {
		oldest = min(oldest, l.storedAt())
	}
	u.Write("HSET", u.Partition.Key(store.Notifications), r.field(), row.encode(""))
	u.Write("ZADD", u.Partition.Key(store.NotificationExpiries), store.Number(oldest.Add(lifetime)), r.field())
}
