package events

import (
	"context"
	_ "embed"
	"log/slog"
	"slices"
	"time"

	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed trim.lua
var trimLua string

var trimScript = store.WriteScript("trim.lua", trimLua)

// trimToRetention removes the events that are past the retention. It keeps one more, to mark the position of a
// consumer who has read it. A log that is far too long, as after the retention was lowered, takes several rounds.
func (f *Follower) trimToRetention(ctx context.Context, segments []*Segment) error {
	var calls []*store.Call
	for _, s := range segments {
		newest := max(s.Newest().Number(), s.end(s.Newest()).Number())
		if last := newest - int64(f.retention) - 1; f.retention > 0 && last >= 0 {
			calls = append(calls, &store.Call{Partition: s.Partition, Script: trimScript, Args: []string{store.Number(last)}, Rows: store.MaxMembers})
		}
	}
	trimmed := slices.Clone(calls)
	for step := 0; len(calls) > 0 && step < 4*maxPerRound/store.MaxMembers; step++ {
		if err := f.store.Write(ctx, calls...); err != nil {
			return err
		}
		calls = slices.DeleteFunc(calls, func(call *store.Call) bool {
			hasMore := call.Fields()
			return !hasMore.Bool()
		})
	}
	for _, call := range trimmed {
		if err := dropOldTexts(ctx, f.store, call.Partition); err != nil {
			return err
		}
	}
	return nil
}

// NoteRetention stores how many events this instance keeps, and warns if the last one kept another
// number, since the lowest among running instances trims everyone's log.
func (f *Follower) NoteRetention(ctx context.Context) {
	var reads store.Reads
	first := f.store.Partitions[0]
	before := reads.Field(first, store.Meta, "retention")
	err := f.store.Read(ctx, &reads)
	differs := before.Int() != int64(f.retention)
	if err == nil && differs {
		u := store.Update{Partition: first}
		u.Write("HSET", first.Key(store.Meta), "retention", store.Number(f.retention))
		err = f.store.Write(ctx, u.Call())
	}
	if err != nil {
		slog.Warn("cannot compare --event-retention with the store's last", "error", err)
	} else if before.Exists() && differs {
		slog.Warn("--event-retention differs from the store's last; the lowest among running instances trims the log",
			"now", f.retention, "last", before.Int())
	}
}

// OldEvents removes events as they pass an age. It leaves a partition alone until its oldest event is due, and
// for at least a hundredth of that age, from a second to a minute. The last event to go is kept as the log's
// floor, so that a consumer who has read it keeps their place.
func OldEvents(s *store.Store, age time.Duration) *jobs.Expiry {
	pause := min(max(age/100, time.Second), time.Minute)
	dueAt := map[*store.Partition]social.Stamp{}
	return &jobs.Expiry{Name: "events", Step: func(ctx context.Context, p *store.Partition, now social.Stamp) (bool, error) {
		if now < dueAt[p] {
			return false, nil
		}
		dueAt[p] = now.Add(pause)
		var reads store.Reads
		backlog := ReadBacklog(&reads, p)
		oldest := ReadEntries(&reads, p, Position{}, store.MaxMembers)
		if err := s.Read(ctx, &reads); err != nil {
			return false, err
		}
		entries := EntriesOf(oldest)
		followed := backlog.Followed()
		firstKept := slices.IndexFunc(entries, func(e Entry) bool { return e.Stamp.Add(age) > now || followed.Before(e.Position) })
		more := firstKept < 0 && len(entries) == store.MaxMembers
		switch {
		case firstKept >= 0:
			dueAt[p] = max(dueAt[p], min(entries[firstKept].Stamp, now).Add(age))
			entries = entries[:firstKept]
		case more:
			dueAt[p] = 0
		default:
			dueAt[p] = max(dueAt[p], now.Add(age))
		}
		// The entry that marks the start goes only with the first event.
		if len(entries) == 0 || entries[len(entries)-1].Type == "" {
			return false, dropOldTexts(ctx, s, p) // An instance may have stopped after it removed their events.
		}
		last := entries[len(entries)-1]
		call := &store.Call{Partition: p, Script: trimScript, Args: []string{store.Number(last.Number()), last.String()}, Rows: len(entries)}
		if err := s.Write(ctx, call); err != nil {
			return false, err
		}
		return more, dropOldTexts(ctx, s, p)
	}}
}
