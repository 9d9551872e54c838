package notify

import (
	"context"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// A full inbox drops a row for each new one. To read all its rows for that would cost many times what a like does, so
// each drop looks at a sample: the nth drop of an update at the nth row, and at every sampleEvery-th row after it.

const (
	sampleEvery = 25
	// maxSampledOfOneActor is how many rows of a sample someone can be the only actor of, before theirs are the first
	// to go. So an unbroken run of one actor's news pushes out at most this many times sampleEvery rows of others.
	maxSampledOfOneActor = 3
)

// fullInbox is the reads of an inbox that has to drop rows.
type fullInbox struct {
	*inboxWrite
	index  *redis.StringSliceCmd
	keys   []string // in the order that the update gives them, oldest first
	excess int
	stored map[string]store.Field // of the sampled rows
}

// trim makes room for an update's new rows, in two round trips if any inbox is full. It must come after the update's
// other writes.
func (s *Service) trim(ctx context.Context, u *store.Update, inboxes map[social.ID]*inboxWrite) error {
	var indexes, samples store.Reads
	p := u.Partition
	full := map[social.ID]*fullInbox{}
	for user, w := range inboxes {
		if w.added == 0 {
			continue
		}
		u.IfUnchanged(w.size)
		if int(w.size.Val())+w.added > maxRows {
			full[user] = &fullInbox{inboxWrite: w, index: indexes.Texts(p, maxRows, "zrange", p.Inbox(user), 0, -1)}
		}
	}
	if err := s.store.Read(ctx, &indexes); err != nil {
		return err
	}
	for user, inbox := range full {
		inbox.readSamples(&samples, p, user)
	}
	if err := s.store.Read(ctx, &samples); err != nil {
		return err
	}
	for user, inbox := range full {
		for _, key := range rowsToDrop(inbox.keys, inbox.excess, inbox.onlyActorOf) {
			u.IfUnchanged(inbox.stored[key]) // It may have had news since.
			dropRow(u, rowID{user, key}, inbox.stored[key])
		}
	}
	return nil
}

func (f *fullInbox) readSamples(reads *store.Reads, p *store.Partition, user social.ID) {
	f.keys = f.index.Val()
	for _, row := range f.written {
		f.keys = slices.DeleteFunc(f.keys, func(key string) bool { return key == row.key })
		f.keys = append(f.keys, row.key)
	}
	f.excess = len(f.keys) - maxRows
	f.stored = make(map[string]store.Field, 1+maxRows/sampleEvery)
	for i, key := range f.keys {
		if i%sampleEvery < f.excess {
			f.stored[key] = reads.Field(p, store.Notifications, rowID{user, key}.field())
		}
	}
}

// onlyActorOf returns the one actor that a sampled row stores, or "" if it has several or none.
func (f *fullInbox) onlyActorOf(key string) social.ID {
	for _, row := range f.written {
		if row.key == key {
			return row.onlyActor
		}
	}
	stored := f.stored[key].Val()
	if !strings.HasPrefix(stored, "1 ") { // The header starts with the number of lines, and a crowd is costly to parse.
		return ""
	}
	return parseRow(stored).onlyActor()
}

// rowsToDrop chooses so many of an inbox's rows, which are oldest first. Each is the first in its sample of anyone who
// is the only actor of too many there, or else the oldest.
func rowsToDrop(keys []string, count int, onlyActorOf func(key string) social.ID) (dropped []string) {
	isDropped := make([]bool, len(keys))
	for n := range count {
		rowsOf := map[social.ID][]int{}
		chosen := slices.Index(isDropped, false)
		for i := n % sampleEvery; i < len(keys); i += sampleEvery {
			actor := onlyActorOf(keys[i])
			if actor == "" || isDropped[i] {
				continue
			}
			rowsOf[actor] = append(rowsOf[actor], i)
			if len(rowsOf[actor]) > maxSampledOfOneActor {
				chosen = rowsOf[actor][0]
				break
			}
		}
		isDropped[chosen] = true
		dropped = append(dropped, keys[chosen])
	}
	return dropped
}
