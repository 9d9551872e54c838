// How a row is read. A stored row says only who made news and when. Its names and count come from the edges
// as they are now. For the row of a post's likes:
//
//  1. Read the post's like count, its newest few likers, and how far the log follower has got.
//  2. If the follower has not processed some of those likes yet, read again without them.
//  3. Leave out the owner's own like.
//  4. Read whether each liker is deleted or silenced.
//  5. rowView.judge, in view.go, picks the names to show and decides whether the row is unread.
//
// If the few likers are not enough to decide, inboxReader.judge repeats this with the newest 50: a full read.
// Other edges are read in the same way. The app's own rows have no edges, so their stored actors are used,
// while the user may be told of the entity.

package notify

import (
	"cmp"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// actorReads is what is read of one row in its entity's partition.
type actorReads struct {
	entity    *access.Facts
	count     *redis.IntCmd
	newest    store.Rows
	ownEdge   store.Score
	lineTimes []store.Score // in a full read, the time of each stored actor's present edge
}

// loadActors reads each row's count and its newest actors, up to depth of them, and adds those to r.people.
func (r *inboxReader) loadActors(views []*rowView, depth int) error {
	for pending := views; len(pending) > 0; {
		r.screen.WantLists(screen.Mutes, screen.Blocks, screen.Blockers)
		found := make([]actorReads, len(pending))
		for i, v := range pending {
			found[i] = r.readActors(v, depth)
		}
		backlogs := map[*store.Partition]events.Backlog{}
		for _, v := range pending { // The log's position is read after the edges, so its newest event is no older than they are.
			p := r.store.PartitionOf(v.Entity)
			if _, read := backlogs[p]; !read && v.hasEdges() {
				backlogs[p] = events.ReadBacklog(r.screen.Reads, p)
			}
		}
		if err := r.fetch(); err != nil {
			return err
		}

		var again []*rowView
		for i, v := range pending {
			v.forgetActors()
			newest := found[i].newest.Val()
			switch {
			case v.hasEdges() && v.excludeUnprocessed(newest, backlogs[r.store.PartitionOf(v.Entity)]):
				again = append(again, v)
			case v.hasEdges():
				r.setActorsFromEdges(v, found[i], newest, depth)
			case v.isPosted():
				v.setActorsFromPosts(depth)
			case found[i].ownEdge.Stamp() != v.lastEdge: // The follow that was accepted has gone, though a later one may be there.
			case v.isAdmission():
				v.setActorFromGroup()
			default:
				v.ActorCount = 1
				v.newest = []social.Row{{ID: v.Entity.ID, Time: v.lastEdge}}
			}
		}
		pending = again
	}
	return r.loadPeople(views, r.wantsCards && depth == sampleSize)
}

// readActors queues the reads for one row.
func (r *inboxReader) readActors(v *rowView, depth int) actorReads {
	reads := r.screen.Reads
	if v.Type == typeAccepted {
		return actorReads{ownEdge: graph.Fans(r.store, social.Follow, v.Entity).Score(reads, r.user)}
	}
	if v.isPosted() {
		return actorReads{}
	}
	found := actorReads{entity: &r.screen.RecordOnly(v.Entity).Facts}

	edges := graph.Fans(r.store, v.edgeKind(), v.Entity)
	from, to := "-inf", "+inf"
	if v.Type == typeFollow {
		from, to = store.Number(v.from), store.Number(v.to)
	}
	if v.unprocessedFrom > 0 {
		to = store.Number(v.unprocessedFrom - 1)
	}
	if to == "+inf" {
		found.count = edges.Length(reads)
	} else {
		found.count = reads.Count(edges.Partition, edges.Key, from, to)
	}
	// One more is read, since the user's own edge may be among them.
	found.newest = reads.Rows(edges.Partition, depth, "zrevrangebyscore", edges.Key, to, from, "withscores", "limit", 0, depth+1)
	if v.edgeKind().Info().Notifies {
		found.ownEdge = edges.Score(reads, r.user)
	}
	if depth > sampleSize {
		for _, l := range v.lines {
			found.lineTimes = append(found.lineTimes, edges.Score(reads, l.actor))
		}
	}
	return found
}

// forgetActors clears what an earlier read of the row has found.
func (v *rowView) forgetActors() {
	v.ActorCount = 0
	v.newest = nil
	v.olderUnread = nil
	v.hasMoreActors = false
	v.needsFullCount = false
}

// excludeUnprocessed looks among the newest edges for one that the log follower has not processed yet. If there is
// one, it sets unprocessedFrom and reports true, and the row must be read again. That happens at most once.
func (v *rowView) excludeUnprocessed(newest []social.Row, log events.Backlog) bool {
	from := max(log.Followed().Stamp, v.lastEdge) + 1
	// An edge that is later than the log's newest event, such as an imported one, has no event to process.
	isUnprocessed := func(edge social.Row) bool { return from <= edge.Time && edge.Time <= log.Newest().Stamp }
	if v.unprocessedFrom > 0 || !slices.ContainsFunc(newest, isUnprocessed) {
		return false
	}
	v.unprocessedFrom = from
	return true
}

// setActorsFromEdges sets a row's count and actors from its list of edges, which only the entity's owner may read.
// It reuses listed, which is found.newest.
func (r *inboxReader) setActorsFromEdges(v *rowView, found actorReads, listed []social.Row, depth int) {
	if found.entity.Record.IsDeleted() || !found.entity.IsOwner() {
		return
	}
	v.Parent = found.entity.Record.Parent
	v.ActorCount = found.count.Val()
	if own := found.ownEdge; own.Exists() && (v.unprocessedFrom == 0 || own.Stamp() < v.unprocessedFrom) {
		v.ActorCount-- // The count included the user's own edge.
	}
	v.hasMoreActors = v.ActorCount > int64(depth)
	v.needsFullCount = v.unprocessedFrom > 0
	listed = slices.DeleteFunc(listed, func(actor social.Row) bool { return actor.ID == r.user })
	listed = listed[:min(len(listed), depth)]
	v.newest = listed
	// A full read also looks up the stored actors, since the newest edges may not include them.
	for i, edge := range slices.Backward(found.lineTimes) {
		actor := social.Row{ID: v.lines[i].actor, Time: edge.Stamp()}
		switch {
		case !edge.Exists() || v.to > 0 && (actor.Time < v.from || actor.Time > v.to):
			// They have undone it, or their follow belongs to another day's row.
		case v.unprocessedFrom > 0 && actor.Time >= v.unprocessedFrom:
			// They undid it and did it again, and the new edge was left out as unprocessed. A repeat will not
			// make the row unread, so it is safe to show now.
			v.ActorCount++
			v.newest = append(v.newest, actor)
		case v.lines[i].stamp > r.readPosition && !slices.Contains(listed, actor):
			v.olderUnread = append(v.olderUnread, actor)
		}
	}
	slices.SortStableFunc(v.newest, func(a, b social.Row) int { return cmp.Compare(b.Time, a.Time) })
	v.newest = v.newest[:min(len(v.newest), depth)]
}

// setActorFromGroup gives an admission the group's owner as its actor. With no other owner than the user, it has none.
func (v *rowView) setActorFromGroup() {
	if len(v.lines) == 0 || !v.subject.admits(false) {
		return
	}
	owner := v.subject.record().Owner
	if owner == "" || owner == v.user {
		v.notice = line{stamp: v.lines[0].stamp, posted: v.lastEdge}
		return
	}
	v.lines[0].actor = owner
	v.ActorCount = 1
	v.newest = []social.Row{{ID: owner, Time: v.lastEdge}}
}

// setActorsFromPosts sets the actors of one of the app's rows from its lines: a sample of them, or else all.
func (v *rowView) setActorsFromPosts(depth int) {
	v.entityRestored = v.subject.record().RestoredAt
	for _, l := range slices.Backward(v.lines) {
		if !v.subject.admits(l.isInvitation) {
			continue
		}
		if l.actor == "" && l.posted > v.entityRestored {
			v.notice = l
		}
		if l.posted == 0 || l.actor == "" {
			continue
		}
		v.ActorCount++
		if depth == sampleSize && len(v.newest) == sampleSize {
			v.hasMoreActors = true
			v.needsFullCount = true // Deleted actors among the rest do not count.
		} else {
			v.newest = append(v.newest, social.Row{ID: l.actor, Time: l.posted})
		}
	}
}

// loadPeople reads the record of each actor who is not in r.people yet, and whether they are silenced. withCards
// reads all that a page shows of them too, which spares it a round trip.
func (r *inboxReader) loadPeople(views []*rowView, withCards bool) error {
	type personReads struct {
		record   *social.Record
		silenced screen.Silenced
	}
	pending := map[social.ID]personReads{}
	for _, v := range views {
		for _, actor := range slices.Concat(v.newest, v.olderUnread) {
			if _, known := r.people[actor.ID]; known || pending[actor.ID].record != nil {
				continue
			}
			read := personReads{silenced: r.screen.Silenced(actor.ID)}
			if withCards {
				read.record = &r.screen.User(actor.ID).Record
			} else {
				read.record = &r.screen.RecordOnly(r.types.User(actor.ID)).Record
			}
			pending[actor.ID] = read
		}
	}
	if err := r.fetch(); err != nil {
		return err
	}
	for id, read := range pending {
		r.people[id] = person{
			deleted:    read.record.IsDeleted(),
			silenced:   read.silenced.Val() || access.IsAbsent(*read.record),
			restoredAt: read.record.RestoredAt,
		}
	}
	return nil
}
