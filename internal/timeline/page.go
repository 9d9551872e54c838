package timeline

import (
	"slices"

	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// maxLeftOut is the most entities that one call examines and must leave out.
	maxLeftOut = 1000
	// commandCost is what opening a timeline costs, in rows.
	commandCost = 4
)

// walk takes entries until it has one more to show than a limit, which proves that there is a next page. It returns
// those within the limit, and the position that the next page starts after, if there is one.
func (r *reading) walk(limit int, wantsCounts bool) (shown []candidate, next social.Row, _ error) {
	for leftOut := 0; len(shown) <= limit; {
		// The more that have been left out, the more are examined at a time.
		n := min(max(limit+1-len(shown), min(leftOut, store.CostlyStep/2)), maxLeftOut-leftOut)
		if leftOut > MaxPage {
			r.screen.BeCostly()
		}
		entries, err := r.take(n)
		if err != nil {
			return nil, next, err
		}
		// The first entries are nearly always shown, so their counts are fetched at once.
		counted := 0
		if leftOut == 0 && wantsCounts {
			counted = limit
		}
		visible, err := r.judge(entries, counted)
		if err != nil {
			return nil, next, err
		}

		earlier := len(shown)
		shown = appendDistinct(shown, visible)
		leftOut += len(entries) - (len(shown) - earlier)
		if len(entries) < n {
			break
		}
		if leftOut == maxLeftOut {
			next = entries[n-1].Row
			break
		}
	}
	if len(shown) > limit {
		return shown[:limit], shown[limit-1].entry.Row, nil
	}
	return shown, next, nil
}

// appendDistinct leaves out an entity that has moved while the page was read, and so has come again.
func appendDistinct(shown, more []candidate) []candidate {
	if shown == nil {
		return more
	}
	for _, c := range more {
		if !slices.ContainsFunc(shown, func(earlier candidate) bool { return earlier.Entity.Entity == c.Entity.Entity }) {
			shown = append(shown, c)
		}
	}
	return shown
}

// take reads timelines until the next n entries are known, and returns them.
func (r *reading) take(n int) ([]entry, error) {
	if r.single != nil {
		return r.takeSingle(n)
	}
	for {
		due, from := r.merge.due(n)
		if len(due) == 0 {
			return r.merge.take(n), nil
		}
		// Each gets three times an even share of the entries, and at least two, since the second mostly shows that no
		// more are needed.
		rows := max(2, min(n, 3*n/len(due)))
		size := max(1, store.CostlyStep/(rows+commandCost))
		if len(due) > 2*size {
			r.screen.BeCostly()
		}
		for step := range slices.Chunk(due, size) {
			if err := r.readOn(step, rows, from); err != nil {
				return nil, err
			}
		}
	}
}

// readOn gives the merge up to so many more rows of each of some timelines, back to a time.
func (r *reading) readOn(sources []*source, rows int, from social.Stamp) error {
	reads := r.screen.Reads
	ranges, pages := make([]store.Rows, len(sources)), make([]graph.PageRead, len(sources))
	for i, s := range sources {
		p := r.store.PartitionOf(s.place)
		if s.isTied {
			pages[i] = graph.List{Partition: p, Key: p.Timeline(s.place)}.Page(reads, social.PageRequest{Limit: rows, After: s.last})
		} else {
			ranges[i] = reads.Rows(p, rows, "zrevrangebyscore", p.Timeline(s.place), int64(s.bound), int64(from), "withscores", "limit", 0, rows)
		}
	}
	if err := r.screen.Fetch(); err != nil {
		return err
	}
	for i, s := range sources {
		if s.isTied {
			page := pages[i].Val()
			r.merge.add(s, page.Rows, page.More, 1)
		} else {
			r.merge.add(s, ranges[i].Val(), ranges[i].Len() == rows, from)
		}
	}
	return nil
}

// pageOf fetches the counts that are still lacking, and the likers. It leaves out what has been hidden since it was judged.
func (r *reading) pageOf(shown []candidate, next social.Row) (page Page, _ error) {
	var lacking []social.Entity
	for _, c := range shown {
		if !c.hasCounts {
			lacking = append(lacking, c.Entity.Entity)
		}
	}
	fetched := r.screen.Entities(lacking, screen.Counts|screen.Author)
	if err := r.screen.Fetch(); err != nil {
		return Page{}, err
	}

	page.Rows = make([]Row, 0, len(shown))
	entities := make([]*screen.Entity, 0, len(shown))
	for _, c := range shown {
		if !c.hasCounts {
			c.Entity, fetched = fetched[0], fetched[1:]
		}
		if c.hasCounts || r.isShown(c) {
			page.Rows = append(page.Rows, c.Row)
			entities = append(entities, c.Entity)
		}
	}
	if next.ID != "" {
		page.NextCursor = r.seal(next)
	}
	return page, r.screen.AddLikers(entities, r.Likers)
}
