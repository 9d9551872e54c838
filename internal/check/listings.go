package check

import (
	"context"
	"fmt"
	"strings"

	"socialsvc/internal/board"
	"socialsvc/internal/graph"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// entry is a member that the timeline of a place has, or should have.
type entry struct {
	place, entity social.Entity
	member        string
	isRepost      bool
}

// listings checks that every timeline has what the records and the reposts' homes say, and nothing else.
func (c *checker) listings(ctx context.Context) error {
	return inBatches(ctx, c, func(add func(entry) error) error {
		err := c.Store.ScanRecords(ctx, func(_ *store.Partition, e social.Entity, record social.Record) error {
			for _, place := range record.Places(c.Store.Types.UserType()) {
				named, err := c.Store.Types.ParseRef(place.Ref())
				if err != nil {
					return fmt.Errorf("the record of %s is not one of socialsvc's: %w", e, err)
				}
				if err := add(entry{place: named, entity: e, member: e.Ref()}); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		err = graph.ScanFans(ctx, c.Store, social.Repost, func(l graph.List) error {
			return graph.Each(ctx, c.Store, l, func(row social.Row) error {
				return add(entry{place: c.Store.Types.User(row.ID), entity: l.Subject, member: graph.RepostEntry(l.Subject.Ref()), isRepost: true})
			})
		})
		if err != nil {
			return err
		}
		return c.scanEntries(ctx, add)
	}, c.compareListings)
}

// scanEntries gives every member of every timeline.
func (c *checker) scanEntries(ctx context.Context, add func(entry) error) error {
	return graph.ScanTimelines(ctx, c.Store, func(place social.Entity) error {
		return graph.Each(ctx, c.Store, graph.TimelineOf(c.Store, place), func(row social.Row) error {
			ref, isRepost := graph.ParseEntry(row.ID)
			e, err := c.Store.Types.ParseRef(ref)
			if err != nil {
				return fmt.Errorf("the timeline of %s is not one of socialsvc's: %w", place, err)
			}
			return add(entry{place: place, entity: e, member: string(row.ID), isRepost: isRepost})
		})
	})
}

// comparison is what is read of one entry.
type comparison struct {
	entry
	// These are in the entity's partition. The score is read only for a place that is not a user.
	record      store.Record
	job, repost store.Score
	score       graph.Score
	// These are in the place's.
	time, top, hot store.Score
}

// expected returns the entry as it should be.
func (it *comparison) expected() graph.Listing {
	l := graph.Listing{Place: it.place, Member: it.member}
	record := it.record.Val()
	switch {
	case it.isRepost && it.place.Type.IsUser():
		l.Time = it.repost.Stamp()
	case it.member == it.entity.Ref() && (!record.IsDeleted() || it.job.Exists()):
		l.Time = record.TimeUnder(it.place)
	}
	if !it.place.Type.IsUser() {
		l.Score = it.score.Val()
	}
	return l
}

// found returns the entry as it is, in the form of graph.Listing's Value.
func (it *comparison) found() string {
	if !it.time.Exists() || it.place.Type.IsUser() {
		return it.time.Digits()
	}
	return it.time.Digits() + "," + it.top.Digits() + "," + it.hot.Digits()
}

// differOnlyInScore reports whether two values of a listing have one time, and both have their scores.
func differOnlyInScore(a, b string) bool {
	isWhole := func(fields []string) bool { return len(fields) == 3 && fields[1] != "" && fields[2] != "" }
	first, second := strings.Split(a, ","), strings.Split(b, ",")
	return isWhole(first) && isWhole(second) && first[0] == second[0]
}

func (c *checker) readEntries(ctx context.Context, batch []entry) ([]*comparison, error) {
	var reads store.Reads
	all := make([]*comparison, len(batch))
	for i, e := range batch {
		home := c.Store.PartitionOf(e.entity)
		it := &comparison{entry: e, record: reads.Record(home, e.entity)}
		it.job = reads.Score(home, home.Key(store.Deletions), e.entity.Ref())
		if e.isRepost {
			it.repost = graph.Home(c.Store, &reads, social.Edge{Kind: social.Repost, User: e.place.ID, Entity: e.entity})
		}
		if !e.place.Type.IsUser() {
			it.score = graph.ReadScore(&reads, home, e.entity)
		}
		it.time = graph.TimelineOf(c.Store, e.place).Score(&reads, social.ID(e.member))
		all[i] = it
	}
	if err := c.Store.Read(ctx, &reads); err != nil {
		return nil, err
	}

	var ranks store.Reads
	for _, it := range all {
		if p := c.Store.PartitionOf(it.place); it.time.Exists() && !it.place.Type.IsUser() {
			member := graph.Listing{Member: it.member, Time: it.time.Stamp()}.Ranked()
			it.top = ranks.Score(p, p.Top(it.place), member)
			it.hot = ranks.Score(p, p.Hot(it.place), member)
		}
	}
	return all, c.Store.Read(ctx, &ranks)
}

func (c *checker) compareListings(ctx context.Context, batch []entry) error {
	all, err := c.readEntries(ctx, batch)
	if err != nil {
		return err
	}
	var differing []*comparison
	var scored []social.Entity
	for _, it := range all {
		if it.found() == it.expected().Value() {
			continue
		}
		differing = append(differing, it)
		if !it.place.Type.IsUser() {
			scored = append(scored, it.entity)
		}
	}
	lagging, err := board.LaggingScores(ctx, c.Store, scored)
	if err != nil {
		return err
	}

	var suspects copyFaults
	for _, it := range differing {
		c.suspectListing(&suspects, it, lagging[it.entity.Ref()] || it.job.Exists())
	}
	return c.confirmBoth(ctx, suspects)
}

// suspectListing adds the fault of an entry that is not as expected, unless that is only a score which may lag.
func (c *checker) suspectListing(suspects *copyFaults, it *comparison, mayLag bool) {
	expected := it.expected()
	excuses := func(found string) bool { return mayLag && differOnlyInScore(found, expected.Value()) }
	if excuses(it.found()) {
		return
	}
	text := fmt.Sprintf("the timeline of %s is wrong about %s", it.place, it.entity)
	u := &store.Update{Partition: c.Store.PartitionOf(it.entity)}
	u.IfUnchanged(it.record, it.job)
	if it.isRepost {
		text = fmt.Sprintf("the timeline of %s is wrong about their repost of %s", it.place, it.entity)
		u.IfUnchanged(it.repost)
	}
	isRanked := !it.place.Type.IsUser()
	if isRanked && !mayLag {
		u.IfUnchanged(it.score.Likes, it.score.Dislikes)
	}

	timeline := graph.TimelineOf(c.Store, it.place)
	if timeline.Partition != u.Partition {
		suspects.elsewhere = append(suspects.elsewhere, probe{
			source: u, to: timeline.Partition, message: relay.MessageOf(expected), excuses: excuses, describe: func(string) string { return text },
		})
		return
	}
	u.IfUnchanged(it.time)
	if isRanked && it.time.Exists() {
		u.IfUnchanged(it.top, it.hot)
	}
	if before := (graph.Listing{Member: it.member, Time: it.time.Stamp()}); isRanked && before.Time != expected.Time {
		u.Write("ZREM", u.Partition.Top(it.place), before.Ranked())
		u.Write("ZREM", u.Partition.Hot(it.place), before.Ranked())
	}
	setScore(u, timeline.Key, it.member, expected.Time.Digits())
	if isRanked && expected.Time != 0 {
		expected.WriteRanks(u)
		u.NoteUse(store.Timelines)
	}
	suspects.here = append(suspects.here, store.Fault{Text: text, Repair: u})
}
