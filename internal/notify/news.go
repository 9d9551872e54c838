package notify

import (
	"cmp"
	"log/slog"
	"slices"
	"strings"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// typeErase marks an act that removes a row, or one actor from it. Its subject is the row's key.
	typeErase = "erase"
	// waitingStep is how many waiting acts one round takes for each route.
	waitingStep = 500
)

// act is one change that is owed to an inbox: mostly, that someone has made an edge. It comes from the log, or
// from store.WaitingNews, where it has these fields joined by tabs.
type act struct {
	stamp   social.Stamp
	rowType string
	user    social.ID // whose inbox it is for
	subject string    // TYPE:ID
	actor   social.ID

	source  *events.Segment
	waiting bool // whether it came from store.WaitingNews
}

func (a act) String() string {
	return strings.Join([]string{store.Number(a.stamp), a.rowType, string(a.user), a.subject, string(a.actor)}, "\t")
}

func (a act) row() rowID {
	if a.rowType == typeErase {
		return rowID{a.user, a.subject}
	}
	return rowFor(a.user, a.rowType, a.subject, a.stamp)
}

// LikeRowErasure returns the member of store.WaitingNews that removes an entity's row from its former owner's inbox.
func LikeRowErasure(owner social.ID, e social.Entity, stamp string) string {
	return strings.Join([]string{stamp, typeErase, string(owner), rowFor(owner, typeLike, e.Ref(), 0).key, ""}, "\t")
}

// actOf returns the news that an event makes, if it makes any.
func actOf(e events.Entry, users social.Type) (act, bool) {
	isOfUser := strings.HasPrefix(e.Entity, users.Code+":")
	switch {
	case e.Owner == "" || e.Owner == e.User:
	case e.Type == "follow.created" && e.Reason == "accepted":
		return act{stamp: e.Stamp, rowType: typeAccepted, user: e.User, subject: e.Entity, actor: e.Owner}, true
	case e.Type == "like.created", isOfUser && (e.Type == "follow.created" || e.Type == "request.created"):
		return act{stamp: e.Stamp, rowType: string(e.Kind()), user: e.Owner, subject: e.Entity, actor: e.User}, true
	}
	return act{}, false
}

// news is what one round has for one row.
type news struct {
	rowID
	acts []act // oldest first
	// latest has the last act of each of the newest 50 actors, in the order of their first acts.
	latest []act
	more   bool // whether there were earlier actors
}

// group gathers acts by row. The row whose last actor came latest is last.
func group(acts []act) (all []*news) {
	type actor struct {
		*news
		id social.ID
	}
	rows, places, order := map[rowID]*news{}, map[actor]int{}, map[*news]social.Stamp{}
	for _, a := range acts {
		id := a.row()
		n := rows[id]
		if n == nil {
			n = &news{rowID: id}
			rows[id], all = n, append(all, n)
		}
		n.acts = append(n.acts, a)
		if i, acted := places[actor{n, a.actor}]; acted {
			n.latest[i] = a
		} else {
			places[actor{n, a.actor}], n.latest, order[n] = len(n.latest), append(n.latest, a), a.stamp
		}
	}
	for _, n := range all {
		excess := max(0, len(n.latest)-rememberedActors)
		n.latest, n.more = n.latest[excess:], excess > 0
	}
	slices.SortStableFunc(all, func(a, b *news) int { return cmp.Compare(order[a], order[b]) })
	return all
}

// HandleEvents is an events.Handler. It writes each row once, however many of a round's events are for it.
//
// Acts for an inbox whose partition does not answer are put in store.WaitingNews, in the step that moves the
// follower past their events, and later rounds try them again. So a dead shard holds up only its own inboxes.
func (s *Service) HandleEvents(segments []*events.Segment) {
	var acts []act
	var erasures []act
	for _, segment := range segments {
		waiting, backlogged := s.readWaiting(segment)
		for _, a := range waiting {
			if a.rowType == typeErase {
				erasures = append(erasures, a)
			} else {
				acts = append(acts, a)
			}
		}
		if !s.options.On || segment.Failure != nil {
			continue
		}
		for _, e := range segment.Entries {
			a, isNews := actOf(e, s.store.Types.UserType())
			if a.source = segment; isNews && backlogged[s.store.PartitionOfUser(a.user)] {
				s.settle(a, false) // It must not overtake those that still wait.
			} else if isNews {
				acts = append(acts, a)
			}
		}
	}

	failures, erasedAt := s.erase(erasures), map[rowID]social.Stamp{}
	for _, a := range erasures {
		if s.settle(a, failures[s.store.PartitionOfUser(a.user)] == nil); a.actor == "" {
			erasedAt[a.row()] = max(erasedAt[a.row()], a.stamp)
		}
	}
	if len(erasedAt) > 0 {
		acts = slices.DeleteFunc(acts, func(a act) (outdated bool) {
			if outdated = a.stamp < erasedAt[a.row()]; outdated {
				s.settle(a, true)
			}
			return outdated
		})
	}
	all := group(acts)
	undelivered := s.deliver(all, failures)
	for _, n := range all {
		for _, a := range n.acts {
			s.settle(a, !undelivered[n])
		}
	}
	for p, err := range failures {
		s.failures.Do(func() {
			slog.Warn("news for some inboxes waits until their partition answers", "partition", p.Index, "error", err)
		})
	}
}

// settle takes an act that is done out of store.WaitingNews, or puts in one that is not.
func (s *Service) settle(a act, done bool) {
	switch u := a.source.Update; {
	case done && a.waiting:
		u.Write("ZREM", u.Partition.Key(store.WaitingNews), a.String())
		s.store.Written.Add(u.Partition) // There may be more.
	case !done && !a.waiting:
		u.Write("ZADD", u.Partition.Key(store.WaitingNews), store.Number(s.store.PartitionOfUser(a.user).Index), a.String())
	}
}

// readWaiting returns the first waiting acts of a partition for each destination, and the destinations that have more.
func (s *Service) readWaiting(segment *events.Segment) (acts []act, backlogged map[*store.Partition]bool) {
	if !segment.HasWaitingNews() {
		return nil, nil
	}
	var reads store.Reads
	p := segment.Partition
	for _, to := range s.store.Partitions {
		index := store.Number(to.Index)
		reads.Command(p, "ZRANGEBYSCORE", p.Key(store.WaitingNews), index, index, "LIMIT", "0", store.Number(waitingStep))
	}
	if err := s.store.Do(reads.Calls...); err != nil {
		segment.Failure = err
		return nil, nil
	}
	backlogged = map[*store.Partition]bool{}
	for i, read := range reads.Calls {
		backlogged[s.store.Partitions[i]] = read.Reply.Len() == waitingStep
		for _, text := range read.Reply.Texts() {
			if f := strings.Split(text, "\t"); len(f) == 5 && store.Number(stampOf(f[0])) == f[0] {
				acts = append(acts, act{stampOf(f[0]), f[1], social.ID(f[2]), f[3], social.ID(f[4]), segment, true})
			} else {
				slog.Error("the waiting news has a damaged entry, which is dropped", "entry", text)
				segment.Update.Write("ZREM", p.Key(store.WaitingNews), text)
			}
		}
	}
	return acts, backlogged
}
