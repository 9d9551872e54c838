package store

import (
	"time"

	"socialsvc/internal/social"
)

// Some sorted sets are scored by when each member is due, so members leave them from the bottom. A server that
// ScansForRanks passes over every member that has left, until it compacts its files. So reads of such a set start
// from a floor, a little below the first member that the last look found.

const (
	// floorSlack allows for members that another instance adds, by a clock that is behind.
	floorSlack = time.Minute
	// floorLife is how often a look starts from the very bottom, for a member that was added below the floor all the same.
	floorLife = 10 * time.Minute
)

type floor struct {
	score      social.Stamp
	verifiedAt time.Time
}

// Floor returns the lowest score that a read of such a set needs to ask for.
func (p *Partition) Floor(key Key) string {
	if f, known := p.floors.Load(key); known && time.Since(f.(floor).verifiedAt) < floorLife {
		return Number(f.(floor).score)
	}
	return "-inf"
}

// First is the first member of such a set, with its score.
type First struct {
	Rows
	fromBottom bool
}

// First queues the read of a set's First.
func (r *Reads) First(p *Partition, key Key) First {
	from := p.Floor(key)
	return First{r.Rows(p, 1, "zrangebyscore", p.Key(key), from, "+inf", "withscores", "limit", 0, 1), from == "-inf"}
}

// NoteFirst moves a set's floor, given a First that was read without an error. Of two calls at once, either may count.
func (p *Partition) NoteFirst(key Key, first First) {
	if !p.ScansForRanks {
		return
	}
	f := floor{social.StampOf(time.Now()), time.Now()}
	if first.Len() > 0 {
		f.score = min(f.score, first.At(0).Time)
	}
	if before, known := p.floors.Load(key); known && !first.fromBottom {
		f.verifiedAt = before.(floor).verifiedAt
	}
	f.score = f.score.Add(-floorSlack)
	p.floors.Store(key, f)
}
