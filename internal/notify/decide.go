package notify

import (
	"slices"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// pushAgainAfter is how long a row that stays unread logs no more events.
const pushAgainAfter = time.Hour

// write adds a row to its batch's update, if its items change it. Everything that it needs has been read.
func (s *Service) write(batch *writeBatch, w *rowWrite) {
	w.madeNews = false
	if !w.mayChange() {
		return
	}
	u := batch.update
	lastItem := w.items[len(w.items)-1].stamp
	user, entity := w.userRecord.Val(), w.entityRecord.Val()
	isOfUser := w.items[0].isOfUser
	changedOwner := !isOfUser && w.edgeKind() != "" && entity.Owner != w.user
	if user.IsDeleted() || user.RestoredAt > lastItem || entity.IsDeleted() || changedOwner {
		w.earlier = nil
		return
	}

	mode := ParseSettings(w.settings.Val()).modeOf(w.rowType())
	lastEdge := w.row.lastEdge
	var actors []social.ID
	for i, item := range w.latest {
		restoredAt := w.restored[i].Val().RestoredAt
		// A push cannot be taken back, so with events an edge that has been undone is dropped here.
		undone := s.options.Events && !w.edgeTimes[item.actor].Exists()
		mayRing := mode != Off && !undone && w.mayShow(item.actor, w.actorRecords[i].Val())
		if w.take(item, restoredAt, mayRing) {
			actors = append(actors, item.actor)
			u.After = max(u.After, restoredAt)
		}
	}
	if actors == nil {
		if w.row.lastEdge != lastEdge { // It has noted an answer to a request.
			u.IfUnchanged(w.stored)
			u.Write("HSET", u.Partition.Key(store.Notifications), w.field(), w.row.encode(""))
		}
		return
	}

	w.madeNews = true
	u.IfUnchanged(w.stored, w.userRecord)
	if s.options.Events && mode == On {
		u.IfUnchanged(w.readPosition)
		for _, actor := range w.toPush(actors) {
			u.IfUnchanged(w.localRecords[actor])
			batch.pushes = append(batch.pushes, push{update: u, row: w.rowID, ref: w.entity.Ref(), parent: entity.Parent, actor: actor})
			w.row.pushedAt = arriving
		}
	}
	if w.rowType() == typeAccepted && !isOfUser {
		actors = []social.ID{""} // It shows the group's owner of the moment, so no deletion has to find them here.
	}
	if w.rowType() != typeRequest {
		w.row.add(actors, lastItem, len(w.earlier) > 0)
	}
	batch.inboxes[w.user].write(u, w.rowID, w.row, !w.stored.Exists())
}

// take reports whether an item is news. The request row also applies it at once.
func (w *rowWrite) take(item newsItem, restoredAt social.Stamp, mayRing bool) (isNews bool) {
	if w.rowType() == typeRequest {
		return w.row.takeRequest(item, restoredAt, mayRing)
	}
	return mayRing && w.row.isNews(item.actor, item.stamp, restoredAt)
}

// mayShow reports whether an actor with this record can be shown to the row's user.
func (w *rowWrite) mayShow(actor social.ID, record social.Record) bool {
	return !record.IsDeleted() && !access.IsAbsent(record) && !w.silences[actor].exists()
}

// toPush returns those of some new actors who get an event. Every request does. For any other row the last actor does,
// if the row was not unread, or has logged nothing for an hour.
func (w *rowWrite) toPush(actors []social.ID) []social.ID {
	if w.rowType() == typeRequest {
		return actors
	}
	if !w.wasUnread(actors) || w.row.pushedAt.Age() >= pushAgainAfter {
		return actors[len(actors)-1:]
	}
	return nil
}

// wasUnread reports whether the row was unread before some new actors: someone who made unread news, and may be
// shown, had an edge then.
func (w *rowWrite) wasUnread(actors []social.ID) bool {
	began := w.edgeTimes[actors[0]].Stamp()
	readTo := max(w.readPosition.Stamp(), w.row.readTo)
	return slices.ContainsFunc(w.row.lines, func(l line) bool {
		edge := w.edgeTimes[l.actor]
		shows := w.mayShow(l.actor, w.localRecords[l.actor].Val())
		return shows && l.stamp > readTo && edge.Exists() && edge.Stamp() < began && !slices.Contains(actors, l.actor)
	})
}
