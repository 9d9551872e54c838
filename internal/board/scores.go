package board

import (
	"context"
	"slices"
	"sync"

	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// The orders top and hot of a timeline go by each entity's score. Like a window's count, that is read from the
// entity's lists when they have changed, and never added up.

// scoreStep is how many entities one update gives their scores. Each may have eleven places.
const scoreStep = 50

// changesScore reports whether an event may have left its entity listed with a wrong score. An update of the entity
// lists it with the score that was read before it.
func changesScore(e events.Entry) bool {
	return e.Kind() == social.Like || e.Kind() == social.Dislike || e.Type == "entity."+string(events.Updated)
}

// toRescore returns the entities whose scores a segment's events may have changed, once each.
func toRescore(segment *events.Segment) (entities []social.Entity) {
	if !segment.Partition.Uses().Has(store.Listed) {
		return nil
	}
	seen := map[string]bool{}
	for _, e := range segment.Entries {
		if changesScore(e) && !seen[e.Entity] {
			seen[e.Entity] = true
			entities = append(entities, social.EntityOfRef(e.Entity))
		}
	}
	return entities
}

// rescoreAll gives some entities of each partition their present scores, wherever they are listed. It returns the
// failure of each partition that it could not finish.
func (s *Service) rescoreAll(ctx context.Context, work map[*store.Partition][]social.Entity) map[*store.Partition]error {
	failures := map[*store.Partition]error{}
	var mu sync.Mutex
	var partitions sync.WaitGroup // They share their round trips.
	for p, entities := range work {
		partitions.Go(func() {
			if err := s.rescore(ctx, p, entities); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failures[p] = err
			}
		})
	}
	partitions.Wait()
	return failures
}

func (s *Service) rescore(ctx context.Context, p *store.Partition, entities []social.Entity) error {
	var messages []store.Message
	defer func() { s.relay.Send(ctx, messages) }() // Once, so that a stalled destination costs only one wait.
	for some := range slices.Chunk(entities, scoreStep) {
		err := s.store.Retry(p.Key(recountsField), func() error {
			u, err := s.planScores(ctx, p, some)
			if err != nil || u.IsEmpty() {
				return err
			}
			call := u.Call()
			err = s.store.Write(ctx, call)
			messages = append(messages, call.Messages...)
			if store.IsWrongType(err) { // That list cannot be read either, and the others go on. A sweeper sends the messages.
				return s.store.WriteAround(ctx, u)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// planScores returns the update that gives some entities of a partition their scores. A list of likes or dislikes
// whose key is mistyped counts as empty.
func (s *Service) planScores(ctx context.Context, p *store.Partition, entities []social.Entity) (*store.Update, error) {
	var reads store.Reads
	recounts := reads.Field(p, store.Meta, recountsField)
	records := make([]store.Record, len(entities))
	for i, e := range entities {
		records[i] = reads.Record(p, e)
	}
	if err := s.store.Read(ctx, &reads); err != nil {
		return nil, err
	}

	var counts store.Reads
	scores := map[int]graph.Score{}
	for i, e := range entities {
		if record := records[i].Val(); record.HasRankedPlace() && !record.IsDeleted() {
			scores[i] = graph.ReadScore(&counts, p, e)
		}
	}
	u := &store.Update{Partition: p}
	if err := store.UnlessWrongType(s.store.Read(ctx, &counts)); err != nil || len(scores) == 0 {
		return u, err
	}

	advance(u, recounts)
	for i, score := range scores {
		u.IfUnchanged(records[i])
		record := records[i].Val()
		for _, place := range record.Places(s.store.Types.UserType()) {
			s.writeScore(u, graph.Listing{Place: place, Member: entities[i].Ref(), Time: record.PublishedAt, Score: score.Val()})
		}
	}
	return u, nil
}

func (s *Service) writeScore(u *store.Update, l graph.Listing) {
	switch to := s.store.PartitionOf(l.Place); {
	case l.Place.Type.IsUser():
	case to == u.Partition:
		l.WriteRanks(u)
	default:
		message := relay.MessageOf(l)
		message.Topic = relay.Ranked
		u.Post(to, message.Body())
	}
}

// LaggingScores returns, by TYPE:ID, those of some entities whose scores have a change that has yet to be counted.
func LaggingScores(ctx context.Context, s *store.Store, entities []social.Entity) (map[string]bool, error) {
	var reads store.Reads
	backlogs := map[*store.Partition]events.Backlog{}
	unlogged := map[string]store.Score{}
	for _, e := range entities {
		p := s.PartitionOf(e)
		if _, isQueued := backlogs[p]; !isQueued {
			backlogs[p] = events.ReadBacklog(&reads, p)
		}
		unlogged[e.Ref()] = reads.Score(p, p.Key(store.Uncounted), subject{graph.ScoreChange, e}.String())
	}
	if err := s.Read(ctx, &reads); err != nil {
		return nil, err
	}

	lagging := map[string]bool{}
	for ref, queued := range unlogged {
		lagging[ref] = queued.Exists()
	}
	for p, backlog := range backlogs {
		isExpired, err := eachEventAfter(ctx, s, p, backlog.Followed(), func(e events.Entry) bool {
			if _, isAsked := unlogged[e.Entity]; isAsked && changesScore(e) {
				lagging[e.Entity] = true
			}
			return true
		})
		if err != nil {
			return nil, err
		}
		for _, e := range entities {
			if isExpired && s.PartitionOf(e) == p {
				lagging[e.Ref()] = true
			}
		}
	}
	return lagging, nil
}
