package notify

import (
	"cmp"
	"context"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// A row's author is the actor whose data it holds. No edge leads from them to the row, so store.Authors does, for
// their deletion. Every write that changes a row's author keeps that index exact.

// eraseStep is how many rows, and how many texts of events, one update of an erasure takes.
const eraseStep = 100

// author returns the actor whose data the row holds, or "".
func (r storedRow) author() social.ID {
	for _, l := range r.lines {
		if l.data != "" {
			return l.actor
		}
	}
	return ""
}

// byAuthor is the row's member of store.Authors.
func (id rowID) byAuthor(author social.ID) string { return string(author) + "\t" + id.field() }

func parseAuthored(member string) (social.ID, rowID) {
	author, field, _ := strings.Cut(member, "\t")
	return social.ID(author), parseField(field)
}

// changeAuthor updates store.Authors for a write of a row.
func changeAuthor(u *store.Update, id rowID, before, after social.ID) {
	if before != "" && before != after {
		u.Write("ZREM", u.Partition.Key(store.Authors), id.byAuthor(before))
	}
	if after != "" && before != after {
		u.Write("ZADD", u.Partition.Key(store.Authors), "0", id.byAuthor(after))
	}
}

// eraseAuthor takes an actor out of a row if it holds their data, and the row out of their part of the index.
func eraseAuthor(u *store.Update, id rowID, stored store.Field, actor social.ID) {
	u.IfUnchanged(stored)
	changeAuthor(u, id, actor, "")
	if row := parseRow(stored.Val()); row.author() == actor {
		row.remove(actor)
		u.Write("HSET", u.Partition.Key(store.Notifications), id.field(), row.encode(""))
	}
}

// authored is the first of what one partition holds of a deleted user's name and data.
type authored struct {
	partition   *store.Partition
	record      store.Record // the user's own, or its copy
	rows, texts *redis.StringSliceCmd
}

// EraseActor removes a deleted user's data from every inbox, and their name and data from every event. Each partition
// must have their tombstone, which stops more from being stored. It fails with screen.ErrRestored if one has not.
func (s *Service) EraseActor(ctx context.Context, deletion social.Deletion) error {
	from := "[" + string(deletion.Entity.ID) + "\t"
	to := "(" + string(deletion.Entity.ID) + "\n"
	for pending := s.store.Partitions; len(pending) > 0; {
		var reads store.Reads
		found := make([]authored, len(pending))
		for i, p := range pending {
			found[i] = authored{
				partition: p,
				record:    reads.Record(p, deletion.Entity),
				rows:      reads.Texts(p, eraseStep, "zrangebylex", p.Key(store.Authors), from, to, "limit", 0, eraseStep),
				texts:     reads.Texts(p, eraseStep, "zrangebylex", p.Key(store.TextsByActor), from, to, "limit", 0, eraseStep),
			}
		}
		_ = s.store.Read(ctx, &reads) // Each read keeps its own error.
		pending = nil
		for _, it := range found {
			if err := cmp.Or(it.record.Err(), store.UnlessWrongType(it.rows.Err()), store.UnlessWrongType(it.texts.Err())); err != nil {
				return err
			}
			if len(it.rows.Val())+len(it.texts.Val()) == 0 {
				continue
			}
			if err := s.eraseAuthored(ctx, deletion, it); err != nil {
				return err
			}
			pending = append(pending, it.partition)
		}
	}
	return nil
}

func (s *Service) eraseAuthored(ctx context.Context, deletion social.Deletion, it authored) error {
	if it.record.Val().DeletedAt != deletion.At {
		return screen.ErrRestored
	}
	var reads store.Reads
	ids := make([]rowID, len(it.rows.Val()))
	stored := make([]store.Field, len(ids))
	for i, member := range it.rows.Val() {
		_, ids[i] = parseAuthored(member)
		stored[i] = reads.Field(it.partition, store.Notifications, ids[i].field())
	}
	if err := s.store.Read(ctx, &reads); err != nil {
		return err
	}
	u := store.Update{Partition: it.partition}
	u.IfUnchanged(it.record)
	for i, id := range ids {
		eraseAuthor(&u, id, stored[i], deletion.Entity.ID)
	}
	events.DropTexts(&u, it.texts.Val()...)
	return s.store.WriteAround(ctx, &u)
}
