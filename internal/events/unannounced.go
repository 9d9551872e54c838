package events

import (
	"cmp"
	"context"
	"errors"

	"socialsvc/internal/store"
)

// These fields of a partition's meta hash keep a counts.reload from being lost to a crash.
const (
	// unannouncedField has the stamp of the last change that had no event, until a counts.reload has followed it.
	// Scripts set it when they change an edge.
	unannouncedField = "unannounced"
	// reasonField has the reason for that change, if Go set the stamp.
	reasonField = "unannouncedReason"
	// announcedLossField has the stamp of the last repair flag that a counts.reload has followed.
	announcedLossField = "announcedLoss"
)

// unannounced is what one partition needs a counts.reload for.
type unannounced struct {
	partition           *store.Partition
	change, reason      store.Field
	loss, announcedLoss store.Field
}

func readUnannounced(reads *store.Reads, p *store.Partition) unannounced {
	return unannounced{
		partition:     p,
		change:        reads.Field(p, store.Meta, unannouncedField),
		reason:        reads.Field(p, store.Meta, reasonField),
		loss:          reads.Field(p, store.Meta, "repair"),
		announcedLoss: reads.Field(p, store.Meta, announcedLossField),
	}
}

// readAllUnannounced reads every partition. One that fails seems to have nothing.
func readAllUnannounced(ctx context.Context, s *store.Store) ([]unannounced, error) {
	var reads store.Reads
	all := make([]unannounced, len(s.Partitions))
	for i, p := range s.Partitions {
		all[i] = readUnannounced(&reads, p)
	}
	return all, s.Read(ctx, &reads)
}

func (u unannounced) hasChange() bool { return u.change.Exists() }

func (u unannounced) hasLoss() bool {
	return u.loss.Exists() && u.loss.Val() != u.announcedLoss.Val()
}

// announceChanges logs one event if any partition has a change. It clears the fields afterwards, so a crash can
// repeat the event but cannot lose it. A field that has been set again since it was read stays.
func announceChanges(ctx context.Context, s *store.Store, all []unannounced, reason string) error {
	var clears []*store.Call
	for _, it := range all {
		if it.hasChange() {
			u := store.Update{Partition: it.partition}
			u.IfUnchanged(it.change)
			u.Write("HDEL", it.partition.Key(store.Meta), unannouncedField, reasonField)
			clears = append(clears, u.Call())
		}
	}
	if clears == nil {
		return nil
	}
	u := store.Update{Partition: clears[0].Partition}
	logReload(&u, reason)
	if err := s.Write(ctx, u.Call()); err != nil {
		return err
	}
	return writeIgnoringConflicts(ctx, s, clears)
}

// AnnounceLosses logs one event for all the repair flags that have had none. Call it before lowering a flag,
// since no instance need have been running while that was raised.
func AnnounceLosses(ctx context.Context, s *store.Store) error {
	all, err := readAllUnannounced(ctx, s)
	return cmp.Or(announceLosses(ctx, s, all), err)
}

func announceLosses(ctx context.Context, s *store.Store, all []unannounced) error {
	var calls []*store.Call
	for _, it := range all {
		if it.hasLoss() {
			u := store.Update{Partition: it.partition}
			u.IfUnchanged(it.announcedLoss)
			u.Write("HSET", it.partition.Key(store.Meta), announcedLossField, it.loss.Val())
			if calls == nil {
				logReload(&u, reasonLoss)
			}
			calls = append(calls, u.Call())
		}
	}
	if calls == nil {
		return nil
	}
	err := s.Write(ctx, calls[0])
	if errors.Is(err, store.ErrConflict) {
		return nil // Another instance has just logged it.
	}
	if err != nil {
		return err
	}
	return writeIgnoringConflicts(ctx, s, calls[1:])
}

// writeIgnoringConflicts runs some updates, and returns the first failure that is not store.ErrConflict.
func writeIgnoringConflicts(ctx context.Context, s *store.Store, calls []*store.Call) error {
	_ = s.Write(ctx, calls...) // Each call keeps its own error.
	for _, call := range calls {
		if call.Err != nil && !errors.Is(call.Err, store.ErrConflict) {
			return call.Err
		}
	}
	return nil
}
