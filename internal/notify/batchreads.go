package notify

import (
	"cmp"
	"context"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// rowDetails is the reads that only a row with news needs.
type rowDetails struct {
	settings, readPosition   store.Field
	userRecord, entityRecord store.Record
	actorRecords             []store.Record
	silences                 map[social.ID]silence
	edgeTimes                map[social.ID]store.Score
	localRecords             map[social.ID]store.Record // of the row's stored and new actors, in the inbox's partition
}

// readBatches reads the rows of some batches; then whether an actor who repeats an act has been restored; and then the
// details of the rows that may have news. Each batch finds its own failures, with readErr.
func (s *Service) readBatches(ctx context.Context, batches []*writeBatch) {
	var rows, actors, details store.Reads
	eachRow := func(read func(*writeBatch, *rowWrite)) {
		for _, batch := range batches {
			for _, w := range batch.rows {
				read(batch, w)
			}
		}
	}
	for _, batch := range batches {
		batch.inboxes = map[social.ID]*inboxWrite{}
	}
	eachRow(func(batch *writeBatch, w *rowWrite) {
		w.stored = rows.Field(batch.partition, store.Notifications, w.field())
	})
	_ = s.firstRead(ctx, &rows)
	eachRow(func(_ *writeBatch, w *rowWrite) { s.readRestored(&actors, w) })
	_ = s.readWithin(ctx, actorPatience, &actors)
	eachRow(func(batch *writeBatch, w *rowWrite) { s.readDetails(&details, batch, w) })
	_ = s.firstRead(ctx, &details)
}

// readErr returns the failure of any read that the batch cannot do without. A mistyped key of one user or entity
// does not fail it.
func (b *writeBatch) readErr() (err error) {
	for _, w := range b.rows {
		err = cmp.Or(err, w.stored.Err(), w.settings.Err(), w.userRecord.Err(), w.entityRecord.Err(), w.readPosition.Err())
		for _, edge := range w.edgeTimes {
			err = cmp.Or(err, store.UnlessWrongType(edge.Err()))
		}
		for _, record := range w.localRecords {
			err = cmp.Or(err, record.Err())
		}
		for _, silence := range w.silences {
			err = cmp.Or(err, store.UnlessWrongType(silence.err()))
		}
	}
	for _, inbox := range b.inboxes {
		if inbox.size != nil {
			err = cmp.Or(err, store.UnlessWrongType(inbox.size.Err()))
		}
	}
	return err
}

// isStopped reports whether a row's inbox can take no news, because its key is mistyped or one of its user's lists of
// mutes and blocks is. That news is dropped: nothing says when the key will go, and no deletion may wait for it.
func (b *writeBatch) isStopped(w *rowWrite) bool {
	for _, silence := range w.silences {
		if silence.err() != nil {
			return true
		}
	}
	inbox := b.inboxes[w.user]
	return inbox != nil && inbox.size != nil && inbox.size.Err() != nil
}

// readRestored parses a row, and queues the own record of each actor whom it has already.
func (s *Service) readRestored(reads *store.Reads, w *rowWrite) {
	w.row = parseRow(w.stored.Val())
	if w.rowType() == typeAccepted { // Each acceptance is of another follow, so none is a repeat.
		w.row.lines = nil
	}
	w.restored = make([]store.Record, len(w.latest))
	for i, item := range w.latest {
		if _, remembered := w.row.lineOf(item.actor); remembered && !s.stalled.has(s.store.PartitionOfUser(item.actor)) {
			w.restored[i] = s.store.ReadRecord(reads, s.store.Types.User(item.actor))
		}
	}
}

// mayChange reports whether any of a row's items is more than a repeat.
func (w *rowWrite) mayChange() bool {
	for i, item := range w.latest {
		if w.rowType() == typeRequest || w.row.isNews(item.actor, item.stamp, w.restored[i].Val().RestoredAt) {
			return true
		}
	}
	return false
}

func (s *Service) readDetails(reads *store.Reads, batch *writeBatch, w *rowWrite) {
	w.rowDetails = rowDetails{}
	if w.stored.Err() != nil || !w.mayChange() {
		return
	}
	p, source := batch.partition, s.store.PartitionOf(w.entity)
	if batch.inboxes[w.user] == nil {
		batch.inboxes[w.user] = &inboxWrite{}
	}
	if inbox := batch.inboxes[w.user]; inbox.size == nil && (!w.stored.Exists() || batch.checksTypes) {
		inbox.read(reads, p, w.user)
	}
	w.userRecord = reads.Record(p, s.store.Types.User(w.user))
	w.settings = reads.Field(p, store.NotificationSettings, string(w.user))
	w.entityRecord = reads.Record(source, w.entity)

	var people []social.ID
	for _, item := range w.latest { // Every partition has a user's tombstone, suspension and deactivation.
		w.actorRecords = append(w.actorRecords, reads.Record(source, s.store.Types.User(item.actor)))
		people = append(people, item.actor)
	}
	if s.options.Events {
		w.localRecords = map[social.ID]store.Record{}
		for _, l := range w.row.lines {
			people = append(people, l.actor)
		}
		w.readPosition = reads.Field(p, store.ReadPositions, string(w.user))
		w.edgeTimes = map[social.ID]store.Score{}
		for _, actor := range people {
			w.localRecords[actor] = reads.Record(p, s.store.Types.User(actor))
			w.edgeTimes[actor] = graph.Home(s.store, reads, w.edgeOf(actor))
		}
	}
	w.silences = map[social.ID]silence{}
	for _, actor := range people {
		w.silences[actor] = s.readSilence(reads, w.user, actor)
	}
}

// edgeOf returns the edge behind an actor's news.
func (w *rowWrite) edgeOf(actor social.ID) social.Edge {
	if w.rowType() == typeAccepted {
		return social.Edge{Kind: social.Follow, User: w.user, Entity: w.entity}
	}
	return social.Edge{Kind: w.edgeKind(), User: actor, Entity: w.entity}
}
