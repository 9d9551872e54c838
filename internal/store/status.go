package store

import (
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// Status is what a partition says of itself with every reply.
type Status struct {
	Clock          social.Stamp // its last stamp
	PrivacyEnabled bool         // whether the store has ever hidden anything
	Closed         bool         // whether it has lost writes of access that nobody can make again

	identity          string
	uses              string
	journal, narrowed social.Stamp // of the journal's last entry, and of its last narrowing one
}

// statusFields are the fields of the meta hash that make a Status. write.lua replies with the same.
var statusFields = []any{"clock", "store", "privacy", "closed", "uses", "journal", "narrowed"}

func parseStatus(fields []string) Status {
	if len(fields) != len(statusFields) {
		return Status{}
	}
	return Status{
		Clock: social.StampOfDigits(fields[0]), identity: fields[1], PrivacyEnabled: fields[2] != "", Closed: fields[3] != "",
		uses: fields[4], journal: social.StampOfDigits(fields[5]), narrowed: social.StampOfDigits(fields[6]),
	}
}

// clockIn returns the clock from a read of the first of statusFields, or of them all.
func clockIn(cmd *redis.StringSliceCmd) social.Stamp {
	if len(cmd.Val()) == 0 {
		return 0
	}
	return social.StampOfDigits(cmd.Val()[0])
}

// Use is a sort of list that many apps never have. A partition notes the first use of each, and until then nobody
// reads those lists there.
type Use string

// The uses. social.AllKinds has more, and scripts spell them too.
const (
	Reactions Use = "reactions"
	Dislikes  Use = "dislikes"
	Bookmarks Use = "bookmarks" // follows of anything but a user
	Joining   Use = "joining"   // requests to anything but a user
	Timelines Use = "timelines" // of anything but a user
	Listed    Use = "listed"    // entities of the partition that are in such a timeline
)

// everyUse stands for them all, in a partition that has lost its meta hash.
const everyUse = "*"

// Uses is the uses that a partition has noted, with a space after each.
type Uses string

// Has reports whether the partition may have lists of a sort.
func (u Uses) Has(use Use) bool { return u == everyUse || strings.Contains(string(u), string(use)) }

// Uses returns those that the partition had noted when it last answered.
func (p *Partition) Uses() Uses {
	if uses := p.uses.Load(); uses != nil {
		return *uses
	}
	return ""
}

// knowledge is what this process knew of a partition when it sent a batch. A reply that falls short of it shows a loss.
type knowledge struct {
	clock, journal social.Stamp
	paused         bool
}

func (p *Partition) knowledge() knowledge {
	known := knowledge{clock: social.Stamp(p.Seen.Load()), journal: p.JournalStamp()}
	known.paused = p.paused.Load() // It comes last, since a partition is paused before its journal is rewound.
	return known
}

// accept reports whether a partition still has all that this process knew of it, given its Status and the entries of
// its journal after the known one. If so, it remembers what is new.
func (s *Store) accept(p *Partition, known knowledge, status Status, newer []string) bool {
	if status.identity != *s.identity.Load() {
		return false
	}
	if status.PrivacyEnabled && !s.privacy.Load() {
		s.privacy.Store(true)
	}
	if status.Clock < known.clock || survivor(status.journal, newer) < known.journal {
		return false
	}
	p.Seen.Raise(int64(status.Clock))
	p.noteUses(Uses(status.uses))
	s.followJournal(p, status, newer)
	return true
}

// noteUses only adds, since replies can be handled out of order.
func (p *Partition) noteUses(uses Uses) {
	if uses == p.Uses() {
		return
	}
	p.usesMu.Lock()
	defer p.usesMu.Unlock()
	known := p.Uses()
	for use := range strings.FieldsSeq(string(uses)) {
		if use == everyUse {
			known = everyUse
		} else if !known.Has(Use(use)) {
			known += Uses(use + " ")
		}
	}
	p.uses.Store(&known)
}
