package timeline

import (
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
)

// Order is the order of one place's timeline.
type Order string

// The orders. A user's timeline has only the first two.
const (
	Newest Order = "newest"
	Oldest Order = "oldest"
	Top    Order = "top" // by likes less dislikes, and then newest first
	Hot    Order = "hot" // by that score and the time together
)

func (o Order) isByScore() bool { return o == Top || o == Hot }

func (q Query) checkOrder(place social.Entity) error {
	switch {
	case q.Order != "" && q.Order != Newest && q.Order != Oldest && !q.Order.isByScore():
		return social.Errorf(social.InvalidRequest, "order is newest, oldest, top or hot, not %.40q", q.Order)
	case q.Order.isByScore() && place.Type.IsUser():
		return social.Errorf(social.InvalidRequest, "a user's timeline is in the order newest or oldest, not %s", q.Order)
	case q.Order.isByScore() && q.Since != 0:
		return social.Errorf(social.InvalidRequest, "the order %s does not take since", q.Order)
	}
	return nil
}

// single reads the timeline of one place, which needs no merging.
type single struct {
	source source
	list   graph.List
	after  social.Row
}

func (r *reading) open(place social.Entity) *single {
	p := r.store.PartitionOf(place)
	s := &single{source: source{place: place}, list: graph.List{Partition: p, Key: p.Timeline(place)}, after: r.merge.after}
	switch {
	case r.Order == Top:
		s.list.Key = p.Top(place)
	case r.Order == Hot:
		s.list.Key = p.Hot(place)
	case r.Order == Oldest && r.Since != 0 && r.Cursor == "":
		s.after = social.Row{ID: "~", Time: r.Since} // No entry starts with a later character.
	}
	return s
}

// takeSingle returns the next n entries, or fewer at the end.
func (r *reading) takeSingle(n int) ([]entry, error) {
	s := r.single
	read := s.list.Page(r.screen.Reads, social.PageRequest{Limit: n, OldestFirst: r.Order == Oldest, After: s.after})
	if err := r.screen.Fetch(); err != nil {
		return nil, err
	}
	entries := make([]entry, 0, n)
	for _, row := range read.Val().Rows {
		if r.Order == Newest && row.Time <= r.Since {
			break
		}
		entries = append(entries, entry{row, &s.source})
		s.after = row
	}
	return entries, nil
}
