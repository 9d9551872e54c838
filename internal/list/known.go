package list

import (
	"context"
	"slices"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// known is a page of a list of users that keeps only those whom the viewer follows. It walks the shorter
// of the two lists and looks its members up in the other, in costly steps.
func (r *Reader) known(ctx context.Context, viewer social.Viewer, l List, request social.PageRequest) (Part, error) {
	whole, err := r.readAdmitted(viewer, l, social.PageRequest{})
	if err != nil || viewer.User == "" || whole.Total == 0 {
		return Part{}, err
	}
	following := r.Targets(social.Follow, viewer.User, l.Members)
	followed, err := ReadPart(r.store.Do, social.PageRequest{}, following)
	if err != nil {
		return Part{}, err
	}
	walked, other := following, l
	if whole.Total < followed.Total {
		walked, other = l, following
	}

	var known []social.Row
	do, seen := r.store.Costly(ctx), map[social.ID]bool{} // An undo and a new edge can put a user in the walk twice.
	for step, more := (social.PageRequest{Limit: store.CostlyStep, OldestFirst: true}), true; more; {
		part, err := ReadPart(do, step, walked)
		if err != nil {
			return Part{}, err
		}
		var reads store.Reads
		times := make([]store.Value, len(part.Rows))
		for i, row := range part.Rows {
			times[i] = other.Score(&reads, row.ID)
		}
		if err := do(reads.Calls...); err != nil {
			return Part{}, err
		}
		for i, row := range part.Rows {
			if step.After = row; other == l {
				row.Time = times[i].Stamp()
			}
			if times[i].Exists() && !seen[row.ID] {
				seen[row.ID], known = true, append(known, row)
			}
		}
		more = part.More
	}
	whole.Page = pageOf(known, request)
	return whole, nil
}

func pageOf(rows []social.Row, request social.PageRequest) social.Page {
	order := social.Row.Compare
	if !request.OldestFirst {
		order = func(a, b social.Row) int { return b.Compare(a) }
	}
	total := int64(len(rows))
	if request.After.ID != "" {
		rows = slices.DeleteFunc(rows, func(row social.Row) bool { return order(row, request.After) <= 0 })
	}
	slices.SortFunc(rows, order)
	return social.Page{Rows: rows[:min(len(rows), request.Limit)], Total: total, More: len(rows) > request.Limit}
}
