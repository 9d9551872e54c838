package loss

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// closedValue names the meta field of a closed partition, and the value in the journal's entries that close and open it.
// Their subject is the zero Subject, so a closing that is lost heals like any other write.
const closedValue = "closed"

// Flag is the read of a partition's repair flag. If it is raised, the partition has lost data, and check --repair has not
// run since. The zero Flag is not raised.
type Flag struct {
	Partition            *store.Partition
	stamp, cause, closed store.Field // of the last loss
}

// ReadFlag queues the read of a Flag.
func ReadFlag(reads *store.Reads, p *store.Partition) Flag {
	field := func(name string) store.Field { return reads.Field(p, store.Meta, name) }
	return Flag{Partition: p, stamp: field("repair"), cause: field("cause"), closed: field(closedValue)}
}

// IsRaised is false if the read failed.
func (f Flag) IsRaised() bool { return f.stamp.Exists() }

// IsClosed reports whether only the backend is served there, until the loss is accepted.
func (f Flag) IsClosed() bool { return f.closed.Exists() }

// IsNewSince reports whether the flag is raised for a loss that none of some earlier reads showed.
func (f Flag) IsNewSince(before ...Flag) bool {
	return f.IsRaised() && !slices.ContainsFunc(before, func(old Flag) bool { return old.Partition == f.Partition && old.stamp.Val() == f.stamp.Val() })
}

// Flags reads those that are raised. With an error, it still gives those of the partitions that answered.
func Flags(ctx context.Context, s *store.Store) (flags []Flag, _ error) {
	var reads store.Reads
	for _, p := range s.Partitions {
		flags = append(flags, ReadFlag(&reads, p))
	}
	err := s.Read(ctx, &reads)
	return slices.DeleteFunc(flags, func(f Flag) bool { return !f.IsRaised() }), err
}

// Accept opens each flag's partition, unless it has lost more since the flag was read.
func Accept(ctx context.Context, s *store.Store, flags []Flag) error {
	return open(ctx, s, flags, false)
}

// Clear is Accept that also lowers the flags.
func Clear(ctx context.Context, s *store.Store, flags []Flag) error { return open(ctx, s, flags, true) }

func open(ctx context.Context, s *store.Store, flags []Flag, lower bool) error {
	for _, flag := range flags {
		u := closing(s, flag.Partition, false)
		u.IfUnchanged(flag.stamp)
		if lower {
			u.Write("HDEL", flag.Partition.Key(store.Meta), "repair", "cause")
		}
		if err := s.Write(ctx, u.Call()); err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
	return nil
}

// closing returns the update that closes a partition, or opens it.
func closing(s *store.Store, p *store.Partition, closed bool) *store.Update {
	u := &store.Update{Partition: p}
	entry := store.Entry{Effect: store.Changes, Values: social.Fields("").With(closedValue, store.Flag(closed))}
	if closed {
		entry.Effect = store.Narrows
		u.Write("HSET", p.Key(store.Meta), closedValue, "1")
		u.Write("ZADD", p.Key(store.MetaCopy), "0", closedValue)
	} else {
		u.Write("HDEL", p.Key(store.Meta), closedValue)
		u.Write("ZREM", p.Key(store.MetaCopy), closedValue)
	}
	u.Write("HSET", p.Key(store.Meta), "unlogged", u.NewStamp()) // Live connections read everything again.
	u.Journal(s, entry)
	return u
}

// ByCause gives the indexes of the partitions that have each cause.
func ByCause(flags []Flag) map[string][]int {
	partitions := map[string][]int{}
	for _, flag := range flags {
		partitions[flag.cause.Val()] = append(partitions[flag.cause.Val()], flag.Partition.Index)
	}
	return partitions
}

// Log writes an error for each cause.
func Log(flags []Flag) {
	for cause, partitions := range ByCause(flags) {
		slog.Error("the store has lost data; "+Remedy(flags), "partitions", partitions, "cause", cause)
	}
}

// Remedy tells the operator how to repair a store. A repair also accepts a loss, so it must not always come first.
func Remedy(flags []Flag) string {
	if slices.ContainsFunc(flags, Flag.IsClosed) {
		return "privacy settings, blocks or deletions were lost, so users' requests get 503. " +
			"Send those again first, then run socialsvc check --accept-loss, and then check --repair"
	}
	return "run socialsvc check --repair"
}

// NoneSince fails if the store has lost data since some flags were read, or if it cannot tell.
func NoneSince(ctx context.Context, s *store.Store, before []Flag) error {
	flags, err := Flags(ctx, s)
	if err != nil {
		return err
	}
	if cause := NewCause(before, flags); cause != nil {
		return fmt.Errorf("the store lost data meanwhile: %w", cause)
	}
	return nil
}

// NewCause gives the cause of a flag that was raised between two reads, or nil.
func NewCause(before, after []Flag) error {
	for _, flag := range after {
		if flag.IsNewSince(before...) {
			return fmt.Errorf("partition %d: %s", flag.Partition.Index, flag.cause.Val())
		}
	}
	return nil
}
