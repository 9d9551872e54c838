package notify

import (
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// inboxWrite is the rows with news that one update writes to one inbox.
type inboxWrite struct {
	size    *redis.IntCmd // of the inbox, read only if a row may be new or a key may be mistyped
	written []writtenRow
	added   int // how many of those are new
}

// writtenRow is what trim needs of a row that the update itself writes.
type writtenRow struct {
	key       string
	onlyActor social.ID
}

// read queues the read of the inbox's size.
func (w *inboxWrite) read(reads *store.Reads, p *store.Partition, user social.ID) {
	w.size = reads.Length(p, p.Inbox(user))
}

// write stores a row that has news, and moves it to the top of its inbox.
func (w *inboxWrite) write(u *store.Update, id rowID, row storedRow, isNew bool) {
	p := u.Partition
	stamp := u.NewStamp()
	row.removed = false
	w.written = append(w.written, writtenRow{id.key, row.onlyActor()})
	if isNew {
		w.added++
		u.Write("ZADD", p.Key(store.NotificationExpiries), store.Number(social.StampOf(time.Now()).Add(lifetime)), id.field())
	}
	u.Write("HSET", p.Key(store.Notifications), id.field(), row.encode(stamp))
	u.Write("ZADD", p.Inbox(id.user), stamp, id.key)
	u.Write("ZADD", p.Key(store.ChangedInboxes), stamp, string(id.user))
}

// dropRow removes a row, given what is stored of it.
func dropRow(u *store.Update, id rowID, stored store.Field) {
	if strings.Contains(stored.Val(), "\t{") { // Only then can it have data, and a crowd is costly to parse.
		changeAuthor(u, id, parseRow(stored.Val()).author(), "")
	}
	u.Write("ZREM", u.Partition.Inbox(id.user), id.key)
	u.Write("HDEL", u.Partition.Key(store.Notifications), id.field())
	u.Write("ZREM", u.Partition.Key(store.NotificationExpiries), id.field())
}
