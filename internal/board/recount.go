package board

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// stepSize is how many subjects one update places, which bounds how long it holds Redis.
	stepSize = 200
	// recountsField counts a partition's updates of windows and scores. Each depends on it, so that an older
	// count cannot overwrite a newer one.
	recountsField = "recounts"
)

// advance makes an update depend on the recountsField that was read before its counts, and moves that on.
func advance(u *store.Update, recounts store.Field) {
	u.IfUnchanged(recounts)
	u.Write("HSET", u.Partition.Key(store.Meta), recountsField, store.Number(recounts.Int()+1))
}

// HandleEvents is an events.Handler. It counts each entity that a round's events have changed, once.
func (s *Service) HandleEvents(ctx context.Context, segments []*events.Segment) {
	work := map[*store.Partition][]subject{}
	scored := map[*store.Partition][]social.Entity{}
	for _, segment := range segments {
		if entities := toRescore(segment); entities != nil {
			scored[segment.Partition] = entities
		}
		seen := map[subject]bool{}
		for _, e := range segment.Entries {
			changed := subject{e.Kind(), social.EntityOfRef(e.Entity)}
			if isRanked(changed.kind) && !seen[changed] {
				seen[changed] = true
				work[segment.Partition] = append(work[segment.Partition], changed)
			}
		}
	}
	for _, subjects := range work { // Redis places neighbours in a sorted set much faster than it does strangers.
		slices.SortFunc(subjects, func(a, b subject) int { return cmp.Compare(a.entity.ID, b.entity.ID) })
	}
	failures := s.recountAll(ctx, work)
	maps.Copy(failures, s.rescoreAll(ctx, scored))
	for _, segment := range segments {
		segment.Failure = cmp.Or(segment.Failure, failures[segment.Partition])
		if segment.Failure == nil && segment.HasUncounted() {
			segment.Failure = s.CountUnlogged(ctx, segment.Partition)
		}
	}
}

// Aged is the expiry that counts an entity again when some of its edges have left a window.
func (s *Service) Aged() *jobs.Expiry {
	return &jobs.Expiry{Name: "edges from trending", Key: store.Aging, Step: s.recountDue}
}

func (s *Service) recountDue(ctx context.Context, p *store.Partition, now social.Stamp) (more bool, _ error) {
	due, err := jobs.Due(ctx, s.store, p, store.Aging, now, stepSize)
	if err != nil {
		return false, err
	}
	subjects := make([]subject, len(due))
	for i, text := range due {
		subjects[i] = parseSubject(text)
	}
	return len(due) == stepSize, s.recount(ctx, p, subjects...)
}

// Recount counts some entities' windows now. A deletion uses it to leave nothing behind.
func (s *Service) Recount(ctx context.Context, entities ...social.Entity) error {
	work := map[*store.Partition][]subject{}
	for _, e := range entities {
		p := s.store.PartitionOf(e)
		work[p] = append(work[p], subject{social.Like, e}, subject{social.Follow, e})
	}
	if err := s.CountUnlogged(ctx, slices.Collect(maps.Keys(work))...); err != nil {
		return err
	}
	for p, subjects := range work {
		if err := s.recount(ctx, p, subjects...); err != nil {
			return err
		}
	}
	return nil
}

// recount counts some subjects now. Of the large ones it counts only the first, and leaves the rest due.
func (s *Service) recount(ctx context.Context, p *store.Partition, subjects ...subject) error {
	st := newStep(p, subjects)
	s.findLarge(ctx, st)
	if i := slices.IndexFunc(st.sizes, size.isLarge); i >= 0 && st.err == nil {
		st.err = s.recountLarge(ctx, p, subjects[i])
		subjects = slices.Concat(subjects[:i], subjects[i+1:])
	}
	failures := s.recountAll(ctx, map[*store.Partition][]subject{p: subjects})
	return cmp.Or(st.err, failures[p])
}

// step is the count of some subjects of one partition.
type step struct {
	partition *store.Partition
	subjects  []subject
	sizes     []size // of each subject; a large one is left for later
	tallies   []tally
	recounts  store.Field
	err       error
}

func newStep(p *store.Partition, subjects []subject) *step {
	return &step{partition: p, subjects: subjects, sizes: make([]size, len(subjects)), tallies: make([]tally, len(subjects))}
}

// recountAll counts subjects afresh, a step at a time in each partition, and returns the failure of each partition
// that it could not finish. For a large subject it only makes sure that a count is due soon. It empties work.
func (s *Service) recountAll(ctx context.Context, work map[*store.Partition][]subject) map[*store.Partition]error {
	failures := map[*store.Partition]error{}
	conflicts := map[*store.Partition]int{} // how often in a row its step has given way to other writers of windows
	for {
		var steps []*step
		for p, subjects := range work {
			if len(subjects) > 0 && failures[p] == nil {
				steps = append(steps, newStep(p, subjects[:min(len(subjects), stepSize)]))
			}
		}
		if steps == nil {
			return failures
		}
		s.findLarge(ctx, steps...)
		s.count(ctx, steps...)
		s.place(ctx, steps)
		for _, st := range steps {
			p := st.partition
			switch {
			case st.err == nil:
				work[p] = work[p][len(st.subjects):]
				conflicts[p] = 0
			case errors.Is(st.err, store.ErrConflict) && conflicts[p] < store.MaxConflicts:
				conflicts[p]++
			default:
				failures[p] = st.err
			}
		}
	}
}

// count fills in the tallies, the longest window first.
func (s *Service) count(ctx context.Context, steps ...*step) {
	type pending struct {
		tally  *tally
		count  *redis.IntCmd
		oldest store.Rows
	}
	now := social.StampOf(s.now())
	var all []pending
	for window := range slices.Backward(windows) {
		var reads store.Reads
		all = all[:0]
		start := store.Number(now.Add(-lengths[window]))
		for _, st := range steps {
			if st.err != nil {
				continue
			}
			p := st.partition
			if window == len(windows)-1 {
				st.recounts = reads.Field(p, store.Meta, recountsField)
			}
			for i, subject := range st.subjects {
				t := &st.tallies[i]
				if st.sizes[i].isLarge() || t.inherit(window, now) {
					continue
				}
				fans := p.Fans(subject.kind, subject.entity)
				all = append(all, pending{
					tally:  t,
					count:  reads.Count(p, fans, start, "+inf"),
					oldest: reads.Rows(p, 1, "zrangebyscore", fans, start, "+inf", "withscores", "limit", 0, 1),
				})
			}
		}
		s.readFor(ctx, &reads, steps)
		for _, read := range all {
			if read.oldest.Len() > 0 { // Its last edge can go between the two reads.
				read.tally[window].count = read.count.Val()
				read.tally[window].oldest = read.oldest.First().Time
			}
		}
	}
}

// place writes the tallies of each step that has not failed.
func (s *Service) place(ctx context.Context, steps []*step) {
	var calls []*store.Call
	var updates []*store.Update
	var placed []*step
	for _, st := range steps {
		if st.err != nil {
			continue
		}
		u := store.Update{Partition: st.partition}
		advance(&u, st.recounts)
		for i, subject := range st.subjects {
			if st.sizes[i].isLarge() {
				u.Lower(st.partition.Key(store.Aging), store.Number(social.StampOf(s.now()).Add(largePause)), subject.String())
			} else {
				st.tallies[i].write(&u, subject, st.tallies[i].due())
			}
		}
		calls = append(calls, u.Call())
		updates = append(updates, &u)
		placed = append(placed, st)
	}
	_ = s.store.Write(ctx, calls...) // Each step keeps its own error.
	for i, st := range placed {
		st.err = calls[i].Err
		if store.IsWrongType(st.err) { // That board cannot be read either, and the others go on.
			st.err = s.store.WriteAround(ctx, updates[i])
		}
	}
}
