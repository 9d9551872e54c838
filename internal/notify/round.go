package notify

import (
	"context"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// waitingPerRound is how many items one round takes from a partition's store.WaitingNews for each destination.
const waitingPerRound = 500

// HandleEvents is an events.Handler. It writes each row once, however many of a round's events are for it.
//
// Items for an inbox whose partition does not answer are put in the store.WaitingNews of their event's partition, by
// the write that moves the follower past their events. Later rounds try them again. So a master that is dead or
// stalled holds up only its own inboxes.
func (s *Service) HandleEvents(ctx context.Context, segments []*events.Segment) {
	items, erasures := s.gather(ctx, segments)
	began := time.Now()
	failures := s.skipStalled(ctx, segments)
	s.erase(ctx, s.firstRead, erasures, failures)
	for _, item := range erasures {
		s.updateWaitingNews(item, failures[s.store.PartitionOfUser(item.user)] == nil)
	}

	all := groupByRow(s.withoutErased(items, erasures))
	undelivered := s.deliver(ctx, all, failures)
	for _, n := range all {
		for _, item := range n.items {
			s.updateWaitingNews(item, !undelivered[n])
		}
	}
	if time.Since(began) >= patience { // A failure that comes at once delays nobody.
		s.markStalled(ctx, failures)
	}
	for p, err := range failures {
		s.failures.Do(func() {
			slog.Warn("news for some inboxes waits until their partition answers", "partition", p.Index, "error", err)
		})
	}
}

// gather returns a round's news and its erasures. In each segment, what has been waiting comes first.
func (s *Service) gather(ctx context.Context, segments []*events.Segment) (items, erasures []newsItem) {
	users := s.store.Types.UserType()
	for _, segment := range segments {
		waiting, backlogged := s.readWaiting(ctx, segment)
		for _, item := range waiting {
			if item.rowType == typeErase {
				erasures = append(erasures, item)
			} else {
				items = append(items, item)
			}
		}
		if !s.options.On || segment.Failure != nil {
			continue
		}
		for _, e := range segment.Entries {
			for _, item := range newsOf(e, users) {
				item.source = segment
				if backlogged[s.store.PartitionOfUser(item.user)] {
					s.updateWaitingNews(item, false) // It must not overtake those that still wait.
				} else {
					items = append(items, item)
				}
			}
		}
	}
	return items, erasures
}

// withoutErased takes as done, and leaves out, the items that are older than an erasure of their whole row.
func (s *Service) withoutErased(items, erasures []newsItem) []newsItem {
	erasedAt := map[rowID]social.Stamp{}
	for _, erasure := range erasures {
		if erasure.actor == "" {
			erasedAt[erasure.row()] = max(erasedAt[erasure.row()], erasure.stamp)
		}
	}
	if len(erasedAt) == 0 {
		return items
	}
	var kept []newsItem
	for _, item := range items {
		if item.stamp < erasedAt[item.row()] {
			s.updateWaitingNews(item, true)
		} else {
			kept = append(kept, item)
		}
	}
	return kept
}

// updateWaitingNews takes an item that is done out of store.WaitingNews, or puts in one that is not.
func (s *Service) updateWaitingNews(item newsItem, done bool) {
	switch u := item.source.Update; {
	case done && item.waiting:
		u.Write("ZREM", u.Partition.Key(store.WaitingNews), item.String())
		s.store.Written.Add(u.Partition) // There may be more.
	case !done && !item.waiting:
		u.Write("ZADD", u.Partition.Key(store.WaitingNews), store.Number(s.store.PartitionOfUser(item.user).Index), item.String())
	}
}

// readWaiting returns the first waiting items of a partition for each destination, and the destinations that have more.
func (s *Service) readWaiting(ctx context.Context, segment *events.Segment) (items []newsItem, backlogged map[*store.Partition]bool) {
	if !segment.HasWaitingNews() {
		return nil, nil
	}
	var reads store.Reads
	p := segment.Partition
	waiting := make([]*redis.StringSliceCmd, len(s.store.Partitions))
	for i, to := range s.store.Partitions {
		waiting[i] = reads.Texts(p, 0, "zrangebyscore", p.Key(store.WaitingNews), to.Index, to.Index, "limit", 0, waitingPerRound)
	}
	if err := s.store.Read(ctx, &reads); err != nil {
		segment.Failure = err
		return nil, nil
	}
	backlogged = map[*store.Partition]bool{}
	for i, to := range s.store.Partitions {
		backlogged[to] = len(waiting[i].Val()) == waitingPerRound
		for _, stored := range waiting[i].Val() {
			item, ok := parseNewsItem(stored, s.store.Types.UserType())
			if !ok {
				slog.Error("the waiting news has a damaged entry, which is dropped", "entry", stored)
				segment.Update.Write("ZREM", p.Key(store.WaitingNews), stored)
				continue
			}
			item.source = segment
			item.waiting = true
			items = append(items, item)
		}
	}
	return items, backlogged
}
