package notify

import (
	"context"
	"slices"
	"time"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

const (
	// scanStep rows are read at a time. Each is first judged by its glance newest actors, which mostly settles it.
	scanStep, glance = 32, maxActors + 1
	// freeSteps of a reading run as ordinary calls, which is enough for a usual page. The rest are costly.
	freeSteps = 3
)

var readRows = inboxModule.Reader("rows")

// reading is one request's look at an inbox.
type reading struct {
	*Service
	user   social.ID
	types  social.Types
	people map[social.ID]person
	steps  int

	mark    social.Stamp // up to which the user has read
	latest  social.Stamp // of the latest row met
	reached social.Stamp // of the last row met
	ended   bool         // whether no row comes after that
}

func (s *Service) newReading(user social.ID) *reading {
	return &reading{Service: s, user: user, types: s.edges.Types, people: map[social.ID]person{}}
}

// do runs one step.
func (r *reading) do(ctx context.Context, calls ...*runner.Call) error {
	if len(calls) == 0 {
		return nil
	}
	if r.steps++; r.steps <= freeSteps {
		return r.edges.Do(calls...)
	}
	return r.edges.DoCostly(ctx, calls...)
}

// scan returns the rows that show, from before a stamp or with 0 from the top, until it has at least as
// many as are wanted. With counting it returns only unread rows, whose actors and counts may be short.
func (r *reading) scan(ctx context.Context, before social.Stamp, wanted int, counting bool) (found []*row, err error) {
	r.reached, r.ended = before, false
	for size := min(wanted, scanStep); len(found) < wanted && !r.ended; size = scanStep {
		rows, err := r.next(ctx, size, counting)
		if err == nil {
			err = r.settle(ctx, rows, counting)
		}
		if err != nil {
			return nil, err
		}
		found = append(found, slices.DeleteFunc(rows, func(row *row) bool { return row.Actors == nil || counting && !row.Unread })...)
	}
	return found, nil
}

// next reads the stored rows after the last one met.
func (r *reading) next(ctx context.Context, size int, unreadOnly bool) (rows []*row, err error) {
	before, expired := "+inf", time.Now().Add(-lifetime).UnixMicro()
	if r.reached > 0 {
		before = runner.Number(r.reached)
	}
	call := &runner.Call{
		Partition: r.edges.PartitionOfUser(r.user), Function: readRows, Cost: size / edge.RowsPerWrite,
		Args: []string{string(r.user), before, runner.Number(expired), runner.Flag(unreadOnly), runner.Number(size)},
	}
	if err := r.do(ctx, call); err != nil {
		return nil, err
	}
	if err := r.edges.Require(r.types.User(r.user), edge.Status(call.Reply.Int(0))); err != nil {
		return nil, edge.AsCaller(r.user, err)
	}
	listed := call.Reply.List(2).Rows()
	r.mark, r.ended = stampOf(call.Reply.Text(1)), len(listed) < size
	for i, member := range listed {
		r.latest, r.reached = max(r.latest, member.Time), member.Time
		stored := call.Reply.List(3).Text(i)
		row, err := parseRow(r.types, r.user, member, stored)
		if err != nil { // Another instance may have added its type.
			if r.types, err = r.edges.LoadTypes(ctx); err != nil {
				return nil, err
			}
			row, err = parseRow(r.types, r.user, member, stored)
		}
		if err == nil && stored != "" {
			rows = append(rows, row)
		}
	}
	return rows, nil
}

// settle judges rows: each at a glance, and then in full those that this leaves open.
func (r *reading) settle(ctx context.Context, rows []*row, counting bool) error {
	var open []*row
	if err := r.look(ctx, rows, glance); err != nil {
		return err
	}
	for _, row := range rows {
		if final := row.judge(r.people, r.mark); !final && (!counting || !row.Unread) {
			open = append(open, row)
		}
	}
	for some := range slices.Chunk(open, runner.CostlyStep/(2*remembered)) {
		if err := r.look(ctx, some, remembered); err != nil {
			return err
		}
		for _, row := range some {
			row.judge(r.people, r.mark)
		}
	}
	return nil
}
