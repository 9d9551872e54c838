package notify

import (
	"cmp"
	"context"
	"slices"

	"socialsvc/internal/edge"
	"socialsvc/internal/follow"
	"socialsvc/internal/mute"
	"socialsvc/internal/pages"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	readEdges   = inboxModule.Reader("edges")
	readRecords = edge.RecordsModule.Reader("stored")
)

// person is what decides whether an actor shows to the inbox's user.
type person struct {
	deleted    bool
	silenced   bool // muted or blocked by the user
	restoredAt social.Stamp
}

// look finds so many of each row's present actors, and who they are, in two steps.
func (r *reading) look(ctx context.Context, rows []*row, depth int) error {
	calls := make([]*runner.Call, len(rows))
	for i, row := range rows {
		calls[i] = r.callFor(row, depth)
	}
	if err := r.do(ctx, calls...); err != nil {
		return err
	}
	var strangers []social.ID
	for i, row := range rows {
		row.ActorCount, row.newest, row.deeper, row.partial, row.incomplete = 0, nil, nil, false, false
		switch reply := calls[i].Reply; {
		case row.hasEdges():
			r.takeEdges(row, reply, depth)
		case row.isPosted():
			row.takePosts(edge.ParseRecord(reply.Text(0)), depth)
		case social.Stamp(reply.Int(0)) == row.time: // It is the follow that was accepted, not a later one.
			row.ActorCount, row.newest = 1, []pages.Row{{Row: social.Row{ID: row.Entity.ID, Time: row.time}}}
		}
		for _, actor := range slices.Concat(row.newest, row.deeper) {
			if _, met := r.people[actor.ID]; !met {
				r.people[actor.ID], strangers = person{}, append(strangers, actor.ID)
			}
		}
	}
	return r.meet(ctx, strangers)
}

// callFor returns the call that asks the partition of a row's entity about it.
func (r *reading) callFor(row *row, depth int) *runner.Call {
	p := r.edges.PartitionOf(row.Entity)
	if row.Type == typeAccepted {
		return edge.Lookup(r.edges.HomeOf(follow.Follow, row.Entity), r.user)
	} else if row.isPosted() {
		return &runner.Call{Partition: p, Function: readRecords, Args: []string{row.Entity.Ref()}}
	}
	args := []string{string(r.user), row.Type, row.Entity.Ref(), "-inf", "+inf", runner.Number(row.time), runner.Number(depth)}
	if row.Type == typeFollow {
		args[3], args[4] = runner.Number(row.from), runner.Number(row.to)
	}
	for i := 0; depth > glance && i < len(row.lines); i++ {
		args = append(args, string(row.lines[i].actor))
	}
	return &runner.Call{Partition: p, Function: readEdges, Args: args, Cost: depth / edge.RowsPerWrite}
}

// takeEdges reads a reply of inbox.edges.
func (r *reading) takeEdges(row *row, reply runner.Reply, depth int) {
	if len(reply) == 0 {
		return
	}
	listed, times, values, waiting := reply.List(1).Rows(), reply.List(2), reply.List(3), social.Stamp(reply.Int(4))
	withValue := func(actor social.Row, i int) pages.Row {
		if len(values) == 0 {
			return pages.Row{Row: actor}
		}
		return pages.Row{Row: actor, Value: r.edges.Kind(social.Kind(row.Type)).Spelled(values.Text(i))}
	}
	row.ActorCount, row.partial, row.incomplete = reply.Int(0), reply.Int(0) > int64(depth), waiting > 0
	for i, actor := range listed {
		if actor.ID != r.user {
			row.newest = append(row.newest, withValue(actor, i))
		}
	}
	for i := range times {
		actor := social.Row{ID: row.lines[i].actor, Time: social.Stamp(times.Int(i))}
		switch {
		case !times.Bool(i) || row.to > 0 && (actor.Time < row.from || actor.Time > row.to):
		case waiting > 0 && actor.Time >= waiting: // It has acted again, which is no news to wait for.
			row.ActorCount++
			row.newest = append(row.newest, withValue(actor, len(listed)+i))
		case row.lines[i].stamp > r.mark && !slices.Contains(listed, actor):
			row.deeper = append(row.deeper, pages.Row{Row: actor})
		}
	}
	slices.SortStableFunc(row.newest, func(a, b pages.Row) int { return cmp.Compare(b.Time, a.Time) })
	row.newest = row.newest[:min(len(row.newest), depth)]
}

// takePosts takes the actors of one of the app's rows from its lines: a glance at them, or else all.
func (r *row) takePosts(entity edge.Record, depth int) {
	if entity.Status == edge.Deleted {
		return
	}
	r.since = entity.RestoredAt
	for _, l := range r.lines {
		if l.posted == 0 {
			continue
		}
		if r.ActorCount++; depth == glance && len(r.newest) == glance {
			r.partial, r.incomplete = true, true // Deleted actors among the rest do not count.
		} else {
			r.newest = append(r.newest, pages.Row{Row: social.Row{ID: l.actor, Time: l.posted}})
		}
	}
}

// meet reads each user's record from its own partition, and whether the inbox's user has silenced it.
func (r *reading) meet(ctx context.Context, ids []social.ID) error {
	if len(ids) == 0 {
		return nil
	}
	users := r.types.User(r.user).Type
	muted := edge.Lookup(r.edges.MirrorOf(mute.Mute, r.user, users), ids...)
	blocked := edge.Lookup(r.edges.MirrorOf(follow.Block, r.user, users), ids...)
	calls, byPartition := []*runner.Call{muted, blocked}, map[*store.Partition]*runner.Call{}
	records, places := make([]*runner.Call, len(ids)), make([]int, len(ids))
	for i, id := range ids {
		p := r.edges.PartitionOfUser(id)
		if byPartition[p] == nil {
			byPartition[p] = &runner.Call{Partition: p, Function: readRecords}
			calls = append(calls, byPartition[p])
		}
		call := byPartition[p]
		records[i], places[i] = call, len(call.Args)
		call.Args, call.Cost = append(call.Args, social.Entity{Type: users, ID: id}.Ref()), len(call.Args)/edge.RowsPerWrite
	}
	if err := r.do(ctx, calls...); err != nil {
		return err
	}
	for i, id := range ids {
		record := edge.ParseRecord(records[i].Reply.Text(places[i]))
		r.people[id] = person{record.Status == edge.Deleted, muted.Reply.Bool(i) || blocked.Reply.Bool(i), record.RestoredAt}
	}
	return nil
}
