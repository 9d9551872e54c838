package pages

import (
	"context"
	"slices"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// known is a page of a list of users that keeps only those whom the viewer follows. It walks the shorter
// of the two lists and looks its members up in the other, in steps of the costly lane.
func (r *Reader) known(ctx context.Context, viewer social.Viewer, list edge.List, request social.PageRequest) (edge.Page, error) {
	page, err := r.gate.Page(viewer, list, social.PageRequest{})
	if err != nil || viewer.User == "" || page.Total == 0 {
		return edge.Page{}, err
	}
	following := r.edges.MirrorOf("follow", viewer.User, list.Members)
	followed, err := r.edges.Page(following, social.PageRequest{})
	if err != nil {
		return edge.Page{}, err
	}
	walked, other := following, list
	if page.Total < followed.Total {
		walked, other = list, following
	}

	var known []social.Row
	seen := map[social.ID]bool{} // An undo and a new edge can put a user in the walk twice.
	for step, more := (social.PageRequest{Limit: runner.CostlyStep, OldestFirst: true}), true; more; {
		read := edge.PageCall(walked, step)
		if err := r.edges.DoCostly(ctx, read); err != nil {
			return edge.Page{}, err
		}
		part := edge.PageOf(read.Reply, step.Limit)
		if len(part.Rows) == 0 {
			break
		}
		lookup := edge.Lookup(other, social.IDs(part.Rows)...)
		if err := r.edges.DoCostly(ctx, lookup); err != nil {
			return edge.Page{}, err
		}
		for i, row := range part.Rows {
			if step.After = row; other == list {
				row.Time = social.Stamp(lookup.Reply.Int(i))
			}
			if lookup.Reply.Bool(i) && !seen[row.ID] {
				seen[row.ID], known = true, append(known, row)
			}
		}
		more = part.More
	}
	page.Page = pageOf(known, request)
	return page, nil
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
