package notify

import (
	"slices"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// inboxWrite is the rows with news that one update writes to one inbox.
type inboxWrite struct {
	oldest  store.Value // the rows that would be too many, if all those were new
	rows    int         // that the update may write
	written []string    // the keys of those that it does
	added   int         // how many of those are new
}

// read adds the read of the inbox's oldest rows.
func (w *inboxWrite) read(reads *store.Reads, p *store.Partition, user social.ID) {
	w.oldest = reads.Command(p, "ZRANGE", p.Inbox(user), "0", store.Number(w.rows-maxRows-1))
}

// write stores a row that has news, and moves it to the top of its inbox.
func (w *inboxWrite) write(u *store.Update, id rowID, row storedRow, isNew bool) {
	p, stamp := u.Partition, u.NewStamp()
	if w.written = append(w.written, id.key); isNew {
		w.added++
		u.Write("ZADD", p.Key(store.NotificationExpiries), store.Number(social.StampOf(time.Now()).Add(lifetime)), id.field())
	}
	u.Write("HSET", p.Key(store.Notifications), id.field(), row.encode(stamp))
	u.Write("ZADD", p.Inbox(id.user), stamp, id.key)
	u.Write("ZADD", p.Key(store.ChangedInboxes), stamp, string(id.user))
}

// trim drops the oldest rows that have no news, as many as are too many.
func (w *inboxWrite) trim(u *store.Update, user social.ID) {
	if w.added == 0 {
		return
	}
	u.IfUnchanged(w.oldest)
	oldest := w.oldest.Reply().Texts()
	excess := len(oldest) - w.rows + w.added
	for _, key := range oldest {
		if excess > 0 && !slices.Contains(w.written, key) {
			dropRow(u, rowID{user, key})
			excess--
		}
	}
}

func dropRow(u *store.Update, id rowID) {
	u.Write("ZREM", u.Partition.Inbox(id.user), id.key)
	u.Write("HDEL", u.Partition.Key(store.Notifications), id.field())
	u.Write("ZREM", u.Partition.Key(store.NotificationExpiries), id.field())
}
