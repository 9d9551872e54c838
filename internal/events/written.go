package events

import (
	"context"
	"slices"

	"socialsvc/internal/store"
)

// A write through the API logs an event, and an import, a repair or a loss logs only counts.reload. So a partition has
// taken such a write if it has counted more events than reloads. These fields of its meta hash outlast the log's trimming.
const (
	eventsField  = "events" // write.lua counts them
	reloadsField = "reloads"
	// writtenField is set by a write that logs no event, and by the migration of a partition that may have taken one.
	writtenField = "written"
)

// logReload adds a counts.reload to an update.
func logReload(u *store.Update, reason string) {
	u.Log(reloadEvent(reason))
	u.Write("HINCRBY", u.Partition.Key(store.Meta), reloadsField, "1")
}

// NoteUnloggedWrite makes an update count for HasTakenWrites. It is for a write through the API that changes what an
// export has, and logs no event.
func NoteUnloggedWrite(u *store.Update) {
	u.Write("HSET", u.Partition.Key(store.Meta), writtenField, "1")
}

// HasTakenWrites reports whether a write through the API has ever changed what an export has.
func HasTakenWrites(ctx context.Context, s *store.Store) (bool, error) {
	type marks struct{ events, reloads, written store.Field }
	var reads store.Reads
	all := make([]marks, len(s.Partitions))
	for i, p := range s.Partitions {
		all[i] = marks{
			events:  reads.Field(p, store.Meta, eventsField),
			reloads: reads.Field(p, store.Meta, reloadsField),
			written: reads.Field(p, store.Meta, writtenField),
		}
	}
	if err := s.Read(ctx, &reads); err != nil {
		return false, err
	}
	return slices.ContainsFunc(all, func(m marks) bool { return m.written.Exists() || m.events.Int() > m.reloads.Int() }), nil
}
