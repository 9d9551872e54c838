package edge

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	readRecords = RecordsModule.Reader("stored")
	readOwned   = RecordsModule.Reader("owned")
)

// Status is what the store knows of an entity.
type Status int

// The statuses, as records.lua numbers them.
const (
	Unknown Status = iota
	Registered
	Deleted
)

// Record is what the backend has said of an entity. It is stored in the entity's partition, as
// records.lua says. Every partition has a copy of a deleted or suspended user's marker.
type Record struct {
	Status Status
	Marker string // tells one deletion from another

	Owner    social.ID
	Audience social.Audience

	Private        bool // a deleted user's says what it was
	SuspendedUntil social.Stamp
	// RestoredAt is when it was last restored. What others stored about it before then is void.
	RestoredAt social.Stamp
}

// ParseRecord reads a stored record, or "" for none.
func ParseRecord(stored string) Record {
	if stored == "" {
		return Record{}
	}
	var fields [6]string
	copy(fields[:], strings.Split(stored, "\t"))
	until, _ := strconv.ParseInt(fields[4], 10, 64) // Most have none.
	restored, _ := strconv.ParseInt(fields[5], 10, 64)
	record := Record{Status: Registered, Marker: fields[0], Owner: social.ID(fields[2]), SuspendedUntil: social.Stamp(until), RestoredAt: social.Stamp(restored)}
	if record.Private = fields[3] == "private"; !record.Private {
		record.Audience = social.Audience(fields[3])
	}
	if record.Marker != "" {
		record.Status = Deleted
	}
	return record
}

// Records reads each entity's record from its own partition.
func (r *Repository) Records(entities ...social.Entity) ([]Record, error) {
	calls := make([]*runner.Call, len(entities))
	for i, e := range entities {
		calls[i] = &runner.Call{Partition: r.PartitionOf(e), Function: readRecords, Args: []string{e.Ref()}}
	}
	if err := r.Do(calls...); err != nil {
		return nil, err
	}
	records := make([]Record, len(calls))
	for i, call := range calls {
		records[i] = ParseRecord(call.Reply.Text(0))
	}
	return records, nil
}

// ScanRecords visits the records of every partition, copies of markers included, some perhaps twice.
func (r *Repository) ScanRecords(ctx context.Context, visit func(*store.Partition, social.Entity, Record) error) error {
	for _, p := range r.Partitions {
		err := r.ScanHash(ctx, store.RecordsKey.In(p), func(ref, stored string) error {
			if ref == "" {
				return nil
			}
			e, err := r.Types.ParseRef(ref)
			if err != nil {
				return fmt.Errorf("the record of %q is not one of socialsvc's: %w", ref, err)
			}
			return visit(p, e, ParseRecord(stored))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Owned returns up to limit of the entities that a user owns, in the order of their refs, from the
// one after the given ref. The types must include those that other instances have added.
func (r *Repository) Owned(types social.Types, user social.ID, after string, limit int) ([]social.Entity, error) {
	reply, err := r.Run(runner.Call{
		Partition: r.PartitionOfUser(user), Function: readOwned, Args: []string{string(user), after, runner.Number(limit)}, Cost: limit / RowsPerWrite,
	})
	owned := make([]social.Entity, len(reply))
	for i := 0; err == nil && i < len(owned); i++ {
		_, ref, _ := strings.Cut(reply.Text(i), "\t")
		owned[i], err = types.ParseRef(ref)
	}
	return owned, err
}
