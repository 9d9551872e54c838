// Package events gives the change log to the rest of an app: as a feed, as webhooks, and as live
// counts.
package events

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
)

// pollEvery is how often a waiting consumer looks for new events.
const pollEvery = 100 * time.Millisecond

var errExpired = social.Errorf(social.CursorExpired,
	"the events after this cursor are no longer kept; take after=latest and read /v1/state again")

// Event is one change, as the feed and webhooks give it.
type Event struct {
	ID         string       `json:"id"`
	Type       string       `json:"type"`
	UserID     social.ID    `json:"userId"`
	EntityType string       `json:"entityType"`
	EntityID   social.ID    `json:"entityId"`
	OwnerID    social.ID    `json:"ownerId,omitempty"`
	Count      *int64       `json:"count,omitempty"`
	Reaction   string       `json:"reaction,omitempty"`
	Reason     string       `json:"reason,omitempty"`
	Version    social.Stamp `json:"version"`
	CreatedAt  string       `json:"createdAt"`
}

// Feed reads the partitions' logs as one, in the order of their stamps.
type Feed struct{ edges *edge.Repository }

// NewFeed returns a Feed.
func NewFeed(edges *edge.Repository) *Feed { return &Feed{edges: edges} }

// Latest returns the cursor after the newest event.
func (f *Feed) Latest() (Cursor, error) {
	reads := f.reads(f.start(), 0)
	if err := f.edges.ReadLogs(reads...); err != nil {
		return nil, err
	}
	cursor := f.start()
	for i, read := range reads {
		cursor[i] = read.Newest
	}
	return cursor, nil
}

// Poll returns up to limit events after a cursor, and the cursor after them. A nil cursor means the
// oldest event kept. If there are none it waits, until wait has passed or ctx ends. It never passes
// over an event: a cursor that the log has left behind gives social.CursorExpired.
func (f *Feed) Poll(ctx context.Context, after Cursor, limit int, wait time.Duration) ([]Event, Cursor, error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for {
		b, err := f.read(after, limit)
		if err == nil && after != nil && b.expired {
			err = errExpired
		}
		if err != nil {
			return nil, nil, err
		}
		if after = b.next; len(b.entries) > 0 || !jobs.Sleep(ctx, pollEvery) {
			events, err := f.describe(b.entries)
			return events, after, err
		}
	}
}

// entry is a log's entry with the partition that it came from.
type entry struct {
	edge.Entry
	partition int
}

type batch struct {
	entries []entry
	next    Cursor
	waiting int64 // events kept after the cursor that was read from, these included

	// A log that no longer holds the cursor's position is read on from the nearest entry that it has.
	expired bool
	nearest []entry
	lost    int64 // events between the cursor and those entries
}

// read merges the logs. A partition that does not answer keeps its position, and fails the read
// only if the others have nothing, or there is no position yet to keep.
func (f *Feed) read(after Cursor, limit int) (batch, error) {
	b := batch{next: f.start()}
	copy(b.next, after)
	reads := f.reads(b.next, min(limit, 1+4*limit/len(b.next)))
	failure := f.edges.ReadLogs(reads...)
	reads = slices.DeleteFunc(reads, func(read *edge.LogRead) bool { return read.Err != nil })
	for _, read := range reads {
		index := read.Partition.Index
		if read.Expired {
			b.expired, b.next[index] = true, read.Resume.Position
			b.lost += max(0, read.Resume.Number()-read.After.Number()-1)
			if read.Resume.Type != "" && read.Resume.Stamp > read.After.Stamp {
				b.nearest = append(b.nearest, entry{read.Resume, index})
			}
		}
		b.waiting += read.Newest.Number() - b.next[index].Number()
	}

	for len(b.entries) < limit {
		if reads = slices.DeleteFunc(reads, func(read *edge.LogRead) bool { return len(read.Entries) == 0 }); len(reads) == 0 {
			break
		}
		oldest := slices.MinFunc(reads, func(a, b *edge.LogRead) int { return cmp.Compare(a.Entries[0].Stamp, b.Entries[0].Stamp) })
		taken := entry{oldest.Entries[0], oldest.Partition.Index}
		b.entries, b.next[taken.partition], oldest.Entries = append(b.entries, taken), taken.Position, oldest.Entries[1:]
		if len(oldest.Entries) == 0 && taken.Position != oldest.Newest && len(b.entries) < limit {
			oldest.After, oldest.Limit = taken.Position, limit-len(b.entries)
			if f.edges.ReadLogs(oldest) != nil || oldest.Expired {
				break // The next read meets the same trouble, and reports it.
			}
		}
	}
	if failure != nil && (after == nil || len(b.entries) == 0) {
		return batch{}, failure
	}
	return b, nil
}

func (f *Feed) start() Cursor { return make(Cursor, len(f.edges.Partitions)) }

func (f *Feed) reads(after Cursor, limit int) []*edge.LogRead {
	reads := make([]*edge.LogRead, len(after))
	for i, p := range f.edges.Partitions {
		reads[i] = &edge.LogRead{Partition: p, After: after[i], Limit: limit}
	}
	return reads
}

func (f *Feed) describe(entries []entry) ([]Event, error) {
	types := f.edges.Types
	events := make([]Event, len(entries))
	for i, e := range entries {
		entity, err := types.ParseRef(e.Entity)
		if err != nil { // A newer instance may have added the type.
			if types, err = f.edges.LoadTypes(context.Background()); err != nil {
				return nil, err
			}
			if entity, err = types.ParseRef(e.Entity); err != nil {
				return nil, fmt.Errorf("the log's entry %s is damaged: %s", e.Position, err.Error())
			}
		}
		events[i] = Event{
			ID: fmt.Sprintf("%d-%s", e.partition, e.Position), Type: e.Type, UserID: e.User, EntityType: entity.Type.Name,
			EntityID: entity.ID, OwnerID: e.Owner, Reason: e.Reason, Version: e.Stamp, CreatedAt: e.Stamp.String(),
		}
		name, _, _ := strings.Cut(e.Type, ".")
		if kind := f.edges.Kind(social.Kind(name)); kind != nil {
			if events[i].Reaction = kind.Spelled(e.Value); kind.Counted {
				events[i].Count = &e.Count
			}
		}
	}
	return events, nil
}
