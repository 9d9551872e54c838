package board

import (
	"cmp"
	"context"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// unloggedWalk is how far CountUnlogged has got in one partition's store.Uncounted.
type unloggedWalk struct {
	partition *store.Partition
	from      social.Stamp
	until     social.Stamp // the partition's clock at the first page
	page      store.Rows
}

// CountUnlogged counts the entities of some partitions that had changed with no event when it began. An import
// calls it itself, since no service need be running.
func (s *Service) CountUnlogged(ctx context.Context, partitions ...*store.Partition) error {
	walks := make([]*unloggedWalk, len(partitions))
	for i, p := range partitions {
		walks[i] = &unloggedWalk{partition: p}
	}
	for len(walks) > 0 {
		var reads store.Reads
		for _, w := range walks {
			w.page = reads.Rows(w.partition, store.MaxMembers, "zrangebyscore", w.partition.Key(store.Uncounted),
				store.Number(w.from), "+inf", "withscores", "limit", 0, store.MaxMembers)
		}
		_ = s.store.Read(ctx, &reads) // Each page keeps its own error.

		work := map[*store.Partition][]subject{}
		scored := map[*store.Partition][]social.Entity{}
		var removals []*store.Call
		var unfinished []*unloggedWalk
		for _, w := range walks {
			if err := store.UnlessWrongType(w.page.Err()); err != nil {
				return err
			}
			if w.page.Len() == 0 {
				continue
			}
			p := w.partition
			for _, row := range w.page.Val() {
				if changed := parseSubject(string(row.ID)); changed.kind == graph.ScoreChange {
					scored[p] = append(scored[p], changed.entity)
				} else {
					work[p] = append(work[p], changed)
				}
			}
			u := store.Update{Partition: p}
			u.Write("ZREMRANGEBYSCORE", p.Key(store.Uncounted), store.Number(w.from), store.Number(w.end()))
			removals = append(removals, u.Call())
			w.from = w.end()
			w.until = cmp.Or(w.until, reads.Status(p).Clock)
			if w.page.Len() == store.MaxMembers && w.from < w.until {
				unfinished = append(unfinished, w)
			}
		}
		for _, err := range s.recountAll(ctx, work) {
			return err
		}
		for _, err := range s.rescoreAll(ctx, scored) {
			return err
		}
		if err := s.store.Write(ctx, removals...); err != nil {
			return err
		}
		walks = unfinished
	}
	return nil
}

// end returns the stamp up to which the page has every subject. One that changes again gets a later stamp, and so
// stays. Only a migrated queue has ties.
func (w *unloggedWalk) end() social.Stamp {
	last := w.page.At(w.page.Len() - 1).Time
	if w.page.Len() == store.MaxMembers && last > w.page.First().Time {
		return last - 1
	}
	return last
}
