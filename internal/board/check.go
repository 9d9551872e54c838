package board

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// clockSlack is how far apart the clocks of Redis and of this machine may be before check finds a window wrong.
const clockSlack = time.Minute

// rankCheck is what check reads of one entity's place on an all-time board.
type rankCheck struct {
	record store.Record
	length *redis.IntCmd
	score  store.Score
}

// RankFaults compares some entities' places on an all-time board with their lists.
func (s *Service) RankFaults(ctx context.Context, kind social.Kind, entities []social.Entity) (faults []store.Fault, _ error) {
	var reads store.Reads
	checks := make([]rankCheck, len(entities))
	for i, e := range entities {
		p := s.store.PartitionOf(e)
		checks[i] = rankCheck{
			record: reads.Record(p, e),
			length: reads.Length(p, p.Fans(kind, e)),
			score:  reads.Score(p, p.Board(kind, e.Type), string(e.ID)),
		}
	}
	if err := s.store.Read(ctx, &reads); err != nil {
		return nil, err
	}
	for i, e := range entities {
		c := checks[i]
		count := c.length.Val()
		if c.record.Val().IsDeleted() {
			count = 0
		}
		if c.score.Exists() == (count > 0) && c.score.Int() == -count {
			continue
		}
		u := &store.Update{Partition: s.store.PartitionOf(e)}
		u.IfUnchanged(c.record, c.length, c.score)
		setScore(u, u.Partition.Board(kind, e.Type), string(e.ID), -count)
		text := fmt.Sprintf("wrong count: the leaderboard gives %s %d %ss, and it has %d", e, -c.score.Int(), kind, count)
		faults = append(faults, store.Fault{Text: text, Repair: u})
	}
	return faults, nil
}

// Keys returns a partition's sorted sets of one kind and type: the all-time board, and those of the windows.
func Keys(p *store.Partition, kind social.Kind, t social.Type) []string {
	longest := Board{Kind: kind, Type: t, Window: windows[len(windows)-1]}
	return append(longest.keysIn(p), p.Board(kind, t))
}

// windowCheck is what check reads of one subject.
type windowCheck struct {
	subject
	partition      *store.Partition
	backlog        events.Backlog
	due, uncounted store.Score
	size           size
	scores         [len(lengths)]store.Score
	least, most    [len(lengths)]*redis.IntCmd // most is nil where there is no score
}

// WindowFaults compares some entities' places in the windows with their lists. It passes over an entity with a
// change that has yet to be counted.
func (s *Service) WindowFaults(ctx context.Context, kind social.Kind, entities []social.Entity) (faults []store.Fault, _ error) {
	now := social.StampOf(s.now())
	checks, err := s.readPlaces(ctx, kind, entities)
	if err != nil {
		return nil, err
	}
	if err := s.readCounts(ctx, checks, now); err != nil {
		return nil, err
	}
	for _, c := range checks {
		text := c.fault(now)
		isTimed := c.size.isLarge() && c.due.Exists() && c.due.Stamp() <= now.Add(largePause+clockSlack)
		if text == "" || isTimed || c.uncounted.Exists() {
			continue
		}
		changed, err := s.changedSince(ctx, c.partition, c.backlog.Followed(), c.subject)
		if err != nil {
			return nil, err
		}
		if changed {
			continue
		}
		u := &store.Update{Partition: c.partition}
		u.IfUnchanged(c.due)
		for _, score := range c.scores {
			u.IfUnchanged(score)
		}
		recount := func(ctx context.Context) error { return s.recount(ctx, c.partition, c.subject) }
		faults = append(faults, store.Fault{Text: text, Repair: u, Then: recount})
	}
	return faults, nil
}

// readPlaces begins a check of each entity with what the windows say of it.
func (s *Service) readPlaces(ctx context.Context, kind social.Kind, entities []social.Entity) ([]*windowCheck, error) {
	var reads store.Reads
	backlogs := map[*store.Partition]events.Backlog{}
	checks := make([]*windowCheck, len(entities))
	for i, e := range entities {
		p := s.store.PartitionOf(e)
		if _, isQueued := backlogs[p]; !isQueued {
			backlogs[p] = events.ReadBacklog(&reads, p)
		}
		c := &windowCheck{subject: subject{kind, e}, partition: p, backlog: backlogs[p]}
		c.due = reads.Score(p, p.Key(store.Aging), c.String())
		c.size = s.readSize(&reads, p, c.subject)
		for w, name := range windows {
			c.scores[w] = reads.Score(p, p.Window(kind, e.Type, string(name)), string(e.ID))
		}
		checks[i] = c
	}
	return checks, s.store.Read(ctx, &reads)
}

// readCounts adds to each check the counts that its places must lie between.
func (s *Service) readCounts(ctx context.Context, checks []*windowCheck, now social.Stamp) error {
	var reads store.Reads
	for _, c := range checks {
		fans := c.partition.Fans(c.kind, c.entity)
		for w := range windows {
			c.least[w] = reads.Count(c.partition, fans, store.Number(now.Add(clockSlack-lengths[w])), "+inf")
			if c.scores[w].Exists() {
				c.most[w] = reads.Count(c.partition, fans, store.Number(c.due.Stamp().Add(-stay(w)-clockSlack)), "+inf")
			}
		}
	}
	for _, c := range checks { // These come after every count, so that they show any change that was counted.
		c.uncounted = reads.Score(c.partition, c.partition.Key(store.Uncounted), c.String())
	}
	return s.store.Read(ctx, &reads)
}

func (c *windowCheck) fault(now social.Stamp) string {
	var count int64
	for w, name := range windows {
		score := c.scores[w]
		count = max(count, -score.Int())
		// One that is already due may count edges that have left the window.
		tooHigh := score.Exists() && (score.Int() >= 0 || c.due.Stamp() > now && count > c.most[w].Val())
		if tooHigh || count < c.least[w].Val() {
			return fmt.Sprintf("wrong count: the leaderboard of the %s gives %s %d %ss, and it has %d", name, c.entity, count, c.kind, c.least[w].Val())
		}
		if score.Exists() && !c.due.Exists() {
			return fmt.Sprintf("the %ss of %s would never leave the leaderboard of the %s", c.kind, c.entity, name)
		}
	}
	return ""
}

// changedSince reports whether the log has an event of a subject after a position, or can no longer tell.
func (s *Service) changedSince(ctx context.Context, p *store.Partition, after events.Position, of subject) (bool, error) {
	var found bool
	isExpired, err := eachEventAfter(ctx, s.store, p, after, func(e events.Entry) bool {
		found = e.Kind() == of.kind && e.Entity == of.entity.Ref()
		return !found
	})
	return found || isExpired, err
}

// eachEventAfter visits a log's events after a position while visit returns true, or reports that some have been trimmed.
func eachEventAfter(ctx context.Context, s *store.Store, p *store.Partition, after events.Position, visit func(events.Entry) bool) (isExpired bool, _ error) {
	for {
		read := events.LogRead{Partition: p, After: after, Limit: store.MaxMembers}
		if err := events.ReadLogs(ctx, s, &read); err != nil || read.Expired {
			return read.Expired, err
		}
		for _, e := range read.Entries {
			if !visit(e) {
				return false, nil
			}
		}
		if len(read.Entries) < read.Limit {
			return false, nil
		}
		after = read.Entries[len(read.Entries)-1].Position
	}
}
