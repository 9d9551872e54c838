package notify

import (
	"cmp"
	"context"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/list"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// actorReads is what is read of one row in its entity's partition.
type actorReads struct {
	record                 store.Value
	count, newest, ownEdge store.Value
	lineTimes              []store.Value // of the edge of each of the row's lines
}

// loadActors finds up to so many of each row's present actors, and who they are.
func (r *reading) loadActors(ctx context.Context, views []*view, depth int) error {
	for pending := views; len(pending) > 0; {
		var reads store.Reads
		found, progress := make([]actorReads, len(pending)), map[*store.Partition]events.Progress{}
		for i, v := range pending {
			found[i] = r.readActors(&reads, v, depth)
		}
		for _, v := range pending { // This comes after the edges, so it knows of all their events.
			p := r.store.PartitionOf(v.Entity)
			if _, read := progress[p]; !read && v.hasEdges() {
				progress[p] = events.ReadProgress(&reads, p)
			}
		}
		if err := r.step(ctx)(reads.Calls...); err != nil {
			return err
		}

		var again []*view
		for i, v := range pending {
			v.ActorCount, v.newest, v.deeper, v.partial, v.uncounted = 0, nil, nil, false, false
			switch {
			case v.hasEdges() && v.findWaiting(found[i].newest.Reply().Rows(), progress[r.store.PartitionOf(v.Entity)]):
				again = append(again, v)
			case v.hasEdges():
				r.takeEdges(v, found[i], depth)
			case v.isPosted():
				v.takePosts(found[i].record.Record(), depth)
			case found[i].ownEdge.Stamp() == v.lastEdge: // It is the follow that was accepted, not a later one.
				v.ActorCount, v.newest = 1, []list.Row{{Row: social.Row{ID: v.Entity.ID, Time: v.lastEdge}}}
			}
		}
		pending = again
	}
	return r.loadPeople(ctx, views)
}

func (r *reading) readActors(reads *store.Reads, v *view, depth int) (found actorReads) {
	if v.Type == typeAccepted {
		return actorReads{ownEdge: r.lists.Fans(social.Follow, v.Entity).Score(reads, r.user)}
	}
	if found.record = r.store.ReadRecord(reads, v.Entity); v.isPosted() {
		return found
	}
	edges, from, to := r.lists.Fans(social.Kind(v.Type), v.Entity), "-inf", "+inf"
	if v.Type == typeFollow {
		from, to = store.Number(v.from), store.Number(v.to)
	}
	if v.waitingFrom > 0 {
		to = store.Number(v.waitingFrom - 1)
	}
	if p := edges.Partition; to == "+inf" {
		found.count = edges.Length(reads)
	} else {
		found.count = reads.Command(p, "ZCOUNT", edges.Key, from, to)
	}
	// One more is read, since the user's own like may be among them.
	found.newest = reads.Range(edges.Partition, depth, "ZREVRANGEBYSCORE", edges.Key, to, from, "WITHSCORES", "LIMIT", "0", store.Number(depth+1))
	if v.Type == typeLike {
		found.ownEdge = edges.Score(reads, r.user)
	}
	for i := 0; depth > sampleSize && i < len(v.lines); i++ {
		found.lineTimes = append(found.lineTimes, edges.Score(reads, v.lines[i].actor))
	}
	return found
}

// findWaiting sets waitingFrom, and reports true, if it finds that one of the row's newest edges is ahead of its news.
func (v *view) findWaiting(newest []social.Row, log events.Progress) bool {
	from := max(log.Followed().Stamp, v.lastEdge) + 1
	if v.waitingFrom > 0 || !slices.ContainsFunc(newest, func(edge social.Row) bool { return from <= edge.Time && edge.Time <= log.Newest().Stamp }) {
		return false
	}
	v.waitingFrom = from
	return true
}

// takeEdges takes a row's actors from its list of edges, which only the entity's owner may read.
func (r *reading) takeEdges(v *view, found actorReads, depth int) {
	subject := access.Subject{Entity: v.Entity, Record: found.record.Record(), Partition: found.record.Status()}
	if subject.Record.IsDeleted() || !subject.IsOwner(social.Viewer{User: r.user}) {
		return
	}
	listed := found.newest.Reply().Rows()
	v.ActorCount, r.hasReactions = found.count.Int(), r.hasReactions || subject.Partition.HasReactions
	if own := found.ownEdge; own.Exists() && (v.waitingFrom == 0 || own.Stamp() < v.waitingFrom) {
		v.ActorCount--
	}
	listed = slices.DeleteFunc(listed, func(actor social.Row) bool { return actor.ID == r.user })
	listed = listed[:min(len(listed), depth)]
	v.partial, v.uncounted = v.ActorCount > int64(depth), v.waitingFrom > 0
	for _, actor := range listed {
		v.newest = append(v.newest, list.Row{Row: actor})
	}
	for i, edge := range slices.Backward(found.lineTimes) {
		actor := social.Row{ID: v.lines[i].actor, Time: edge.Stamp()}
		switch {
		case !edge.Exists() || v.to > 0 && (actor.Time < v.from || actor.Time > v.to):
		case v.waitingFrom > 0 && actor.Time >= v.waitingFrom: // They have acted again, which is no news to wait for.
			v.ActorCount++
			v.newest = append(v.newest, list.Row{Row: actor})
		case v.lines[i].stamp > r.readPosition && !slices.Contains(listed, actor):
			v.deeper = append(v.deeper, list.Row{Row: actor})
		}
	}
	slices.SortStableFunc(v.newest, func(a, b list.Row) int { return cmp.Compare(b.Time, a.Time) })
	v.newest = v.newest[:min(len(v.newest), depth)]
}

// takePosts takes the actors of one of the app's rows from its lines: a sample of them, or else all.
func (v *view) takePosts(entity social.Record, depth int) {
	if entity.IsDeleted() {
		return
	}
	v.entityRestored = entity.RestoredAt
	for _, l := range slices.Backward(v.lines) {
		if l.posted == 0 {
			continue
		}
		if v.ActorCount++; depth == sampleSize && len(v.newest) == sampleSize {
			v.partial, v.uncounted = true, true // Deleted actors among the rest do not count.
		} else {
			v.newest = append(v.newest, list.Row{Row: social.Row{ID: l.actor, Time: l.posted}})
		}
	}
}

// loadPeople reads the record of each actor who is new to this reading, and whether the user has silenced them.
func (r *reading) loadPeople(ctx context.Context, views []*view) error {
	var reads store.Reads
	pending := map[social.ID]func() person{}
	for _, v := range views {
		for _, actor := range slices.Concat(v.newest, v.deeper) {
			if _, known := r.people[actor.ID]; !known && pending[actor.ID] == nil {
				record, isSilenced := r.store.ReadRecord(&reads, r.types.User(actor.ID)), r.readSilenced(&reads, r.user, actor.ID)
				pending[actor.ID] = func() person { return person{record.Record().IsDeleted(), isSilenced(), record.Record().RestoredAt} }
			}
		}
	}
	if err := r.step(ctx)(reads.Calls...); err != nil {
		return err
	}
	for id, read := range pending {
		r.people[id] = read()
	}
	return nil
}
