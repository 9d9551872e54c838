package notify

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// rowsStep is how many rows one update writes, which bounds how long it holds Redis.
	rowsStep = 100
	// maxConflicts bounds how often in a row a step starts over. Then its news waits for the next round.
	maxConflicts = 10
	// actorPatience is how long a step waits to learn whether a repeating actor has been restored. Then it assumes not.
	actorPatience = time.Second
)

// delivery is one row's news on its way into the row.
type delivery struct {
	*news
	rowType string
	entity  social.Entity

	// The first reads.
	stored, userRecord, entityRecord store.Value
	actorRecords                     []store.Value
	row                              storedRow

	// The second, each only if it is needed.
	silenced     map[social.ID]func() bool
	restored     map[social.ID]store.Value
	readPosition store.Value
	edgeTimes    map[social.ID]store.Value
}

// step is some rows of one partition, to be written by one update.
type step struct {
	partition   *store.Partition
	deliveries  []*delivery
	inboxes     map[social.ID]*inboxWrite
	anySilenced store.Value
	details     []*store.Call // the second reads
	conflicts   int
}

// deliver writes news into its rows, a step at a time in each partition. It passes over the partitions that have
// a failure, adds its own failures to those, and returns the news that is left.
func (s *Service) deliver(all []*news, failures map[*store.Partition]error) (undelivered map[*news]bool) {
	queues := s.plan(all)
	for {
		var steps []*step
		for p, queue := range queues {
			if len(queue) > 0 && failures[p] == nil {
				steps = append(steps, queue[0])
			}
		}
		if steps == nil {
			break
		}
		for st, err := range s.take(steps) {
			switch p := st.partition; {
			case err == nil:
				queues[p] = queues[p][1:]
			case errors.Is(err, store.ErrConflict) && st.conflicts < maxConflicts:
				st.conflicts++
			default:
				failures[p] = err
			}
		}
	}
	undelivered = map[*news]bool{}
	for _, queue := range queues {
		for _, st := range queue {
			for _, d := range st.deliveries {
				undelivered[d.news] = true
			}
		}
	}
	return undelivered
}

// plan puts the rows of each partition in steps, and keeps their order.
func (s *Service) plan(all []*news) map[*store.Partition][]*step {
	queues := map[*store.Partition][]*step{}
	for _, n := range all {
		p := s.store.PartitionOfUser(n.user)
		if queue := queues[p]; queue == nil || len(queue[len(queue)-1].deliveries) == rowsStep {
			queues[p] = append(queue, &step{partition: p})
		}
		last := queues[p][len(queues[p])-1]
		last.deliveries = append(last.deliveries, &delivery{news: n, rowType: n.acts[0].rowType, entity: social.EntityOfRef(n.acts[0].subject)})
	}
	return queues
}

// take reads what some steps need, works out their rows and writes them. It returns the outcome of each.
func (s *Service) take(steps []*step) map[*step]error {
	outcomes := make(map[*step]error, len(steps))
	var first, second, actors store.Reads
	for _, st := range steps {
		s.readRows(&first, st)
	}
	_ = s.store.Do(first.Calls...) // Each step finds its own errors.
	for _, st := range steps {
		var details store.Reads
		for _, d := range st.deliveries {
			s.readDetails(&details, &actors, st, d)
		}
		st.details, second.Calls = details.Calls, append(second.Calls, details.Calls...)
	}
	_ = s.store.Within(actorPatience)(actors.Calls...)
	_ = s.store.Do(second.Calls...)

	var calls []*store.Call
	var written []*step
	for _, st := range steps {
		u := &store.Update{Partition: st.partition}
		outcomes[st] = st.anySilenced.Err()
		for _, d := range st.deliveries {
			outcomes[st] = cmp.Or(outcomes[st], d.stored.Err(), d.userRecord.Err(), d.entityRecord.Err())
		}
		for _, call := range st.details {
			outcomes[st] = cmp.Or(outcomes[st], call.Err)
		}
		if outcomes[st] != nil {
			continue
		}
		for _, d := range st.deliveries {
			s.write(u, st.inboxes[d.user], d)
		}
		for user, inbox := range st.inboxes {
			inbox.trim(u, user)
		}
		if !u.IsEmpty() {
			calls, written = append(calls, u.Call()), append(written, st)
		}
	}
	_ = s.store.Do(calls...)
	for i, st := range written {
		outcomes[st] = calls[i].Err
	}
	return outcomes
}

func (s *Service) readRows(reads *store.Reads, st *step) {
	p, users := st.partition, s.store.Types.UserType()
	var silencers []string
	st.inboxes = map[social.ID]*inboxWrite{}
	for _, d := range st.deliveries {
		if st.inboxes[d.user] == nil {
			st.inboxes[d.user] = &inboxWrite{}
			silencers = append(silencers, p.Targets(social.Mute, d.user, users), p.Targets(social.Block, d.user, users))
		}
		st.inboxes[d.user].rows++

		source := s.store.PartitionOf(d.entity)
		d.stored, d.userRecord = reads.Field(p, store.Notifications, d.field()), reads.Field(p, store.Records, s.store.Types.User(d.user).Ref())
		d.entityRecord, d.actorRecords = reads.Field(source, store.Records, d.entity.Ref()), nil
		for _, a := range d.latest { // Every partition has a deleted user's tombstone.
			d.actorRecords = append(d.actorRecords, reads.Field(source, store.Records, s.store.Types.User(a.actor).Ref()))
		}
	}
	st.anySilenced = reads.Exists(p, silencers...)
}

func (s *Service) readDetails(reads, actors *store.Reads, st *step, d *delivery) {
	p := st.partition
	d.row, d.silenced, d.restored, d.edgeTimes = parseRow(d.stored.Text()), nil, nil, nil
	if d.rowType == typeAccepted { // Each acceptance is of another follow, so none is a repeat.
		d.row.lines = nil
	}
	if d.stored.Err() != nil || d.entityRecord.Err() != nil {
		return
	} else if inbox := st.inboxes[d.user]; !d.stored.Exists() && inbox.oldest == (store.Value{}) {
		inbox.read(reads, p, d.user)
	}

	var people []social.ID
	for _, a := range d.latest {
		if _, remembered := d.row.lineOf(a.actor); remembered {
			if d.restored == nil {
				d.restored = map[social.ID]store.Value{}
			}
			d.restored[a.actor] = s.store.ReadRecord(actors, s.store.Types.User(a.actor))
		}
		people = append(people, a.actor)
	}
	if s.options.Events {
		for _, l := range d.row.lines {
			people = append(people, l.actor)
		}
		d.readPosition, d.edgeTimes = reads.Field(p, store.ReadPositions, string(d.user)), map[social.ID]store.Value{}
		for _, actor := range people {
			if d.rowType == typeAccepted {
				d.edgeTimes[actor] = s.lists.Fans(social.Follow, d.entity).Score(reads, d.user)
			} else {
				d.edgeTimes[actor] = s.lists.Fans(social.Kind(d.rowType), d.entity).Score(reads, actor)
			}
		}
	}
	if st.anySilenced.Int() > 0 {
		d.silenced = map[social.ID]func() bool{}
		for _, actor := range people {
			d.silenced[actor] = s.readSilenced(reads, d.user, actor)
		}
	}
}

func (d *delivery) isSilenced(actor social.ID) bool { return d.silenced != nil && d.silenced[actor]() }

// write adds the row to an update, if any of its acts is news.
func (s *Service) write(u *store.Update, inbox *inboxWrite, d *delivery) {
	user, entity, last := d.userRecord.Record(), d.entityRecord.Record(), d.acts[len(d.acts)-1].stamp
	changedOwner := d.entity.Type.Code != s.store.Types.UserType().Code && entity.Owner != d.user
	if user.IsDeleted() || user.RestoredAt > last || entity.IsDeleted() || changedOwner {
		return
	}
	var actors []social.ID
	for i, a := range d.latest {
		restoredAt := d.restored[a.actor].Record().RestoredAt
		// A push cannot be taken back, so with events an act that has been undone is dropped here.
		undone := s.options.Events && !d.edgeTimes[a.actor].Exists()
		if !undone && !d.actorRecords[i].Record().IsDeleted() && !d.isSilenced(a.actor) && d.row.isNews(a.actor, a.stamp, restoredAt) {
			actors, u.After = append(actors, a.actor), max(u.After, restoredAt)
		}
	}
	if actors == nil {
		return
	}

	u.IfUnchanged(d.stored, d.userRecord)
	if s.options.Events {
		if u.IfUnchanged(d.readPosition); !d.wasUnread(actors) {
			u.Log(events.NotificationCreated(d.user, d.entity.Ref(), d.rowType, actors[len(actors)-1]))
		}
	}
	d.row.add(actors, last, d.more)
	inbox.write(u, d.rowID, d.row, !d.stored.Exists())
}

// wasUnread reports whether the row was unread before some new actors: someone who made unread news had an edge then.
func (d *delivery) wasUnread(actors []social.ID) bool {
	began := d.edgeTimes[actors[0]].Stamp()
	return slices.ContainsFunc(d.row.lines, func(l line) bool {
		edge := d.edgeTimes[l.actor]
		return l.stamp > d.readPosition.Stamp() && edge.Exists() && edge.Stamp() < began && !d.isSilenced(l.actor) && !slices.Contains(actors, l.actor)
	})
}
