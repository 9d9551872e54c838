package store

import (
	"encoding/binary"
	"encoding/hex"
	"log/slog"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"socialsvc/internal/social"
)

// Each partition has a journal of its latest writes of access: to records, to blocks, to close friends and to follows.
// Every reply brings the entries that its instance has yet to see. The journal serves three ends:
//
//   - A script refuses a write if something that Go judged it on has been written since. See Basis.
//   - An instance notices when the partition has lost an entry, and can make that write again. See Witness.
//   - Live connections learn whose access has changed.
//
// A member of the sorted set has, with spaces between them, the stamp of the entry before it, its own, that of the last
// narrowing entry before it, what Store.Encode gives, and any Horizon.

// Subject is what a write of access is about: an entity's record, or with a Kind and a User one edge to the entity.
type Subject struct {
	Ref  string // TYPE:ID
	Kind social.Kind
	User social.ID
}

// RecordOf returns the subject of an entity's record.
func RecordOf(e social.Entity) Subject { return Subject{Ref: e.Ref()} }

// EdgeOf returns the subject of an edge.
func EdgeOf(kind social.Kind, user social.ID, e social.Entity) Subject {
	return Subject{Ref: e.Ref(), Kind: kind, User: user}
}

func (s Subject) appendTo(text []byte) []byte {
	text = append(append(text, s.Ref...), '\t')
	text = append(append(text, s.Kind...), '\t')
	return append(text, s.User...)
}

// appendDigest adds the eight characters by which scripts know a subject. Two subjects may share them.
func (s Subject) appendDigest(to []byte) []byte {
	var sum [4]byte
	binary.BigEndian.PutUint32(sum[:], uint32(xxhash.Sum64(s.appendTo(make([]byte, 0, 128)))))
	return hex.AppendEncode(to, sum[:])
}

const digestLength = 8

// Effect says what a write did to access, and so how much its loss matters.
type Effect byte

// The effects.
const (
	Narrows Effect = 'N' // it may have taken access away
	Changes Effect = 'C' // any other change to a record, a block or a close friend
	// Registers is a first registration. It is made again if it is lost, but forgetting it closes nothing.
	Registers Effect = 'R'
	// Sweeps is what a deletion's job does to another entity. If it is forgotten, the job does it again, unless the
	// deletion has been followed by a restore.
	Sweeps Effect = 'S'
	// Minor is a new follow, an unfollow by its user or their deletion, or a write that changed nothing that decides access.
	Minor Effect = 'M'
)

// Entry is one write of access.
type Entry struct {
	Subject
	Effect Effect
	// Values has, by name, all that the write set, whether or not that was new. Its writer chooses the names.
	Values social.Fields
	Stamp  social.Stamp // is set by the script
	// Horizon is 0, unless the write makes a lost one again. It is then the last lost entry that its instance knew of.
	Horizon social.Stamp
}

// CopyValue is the only value of an entry that tells of a copy from another partition. To heal it, that partition
// sends what it has by then.
const CopyValue = "copy"

// Encode gives an entry as a script takes it: its effect, the digest of its subject, and the rest sealed. The journal
// outlasts a deletion, and a search of the store must not turn up the ids of what was deleted.
func (s *Store) Encode(e Entry) string {
	sealed := s.Sealer("journal").Seal(append(e.appendTo(nil), "\t"+e.Values...), nil)
	return string(e.appendDigest([]byte{byte(e.Effect)})) + sealed
}

// member is an entry as the journal holds it.
type member struct {
	previous, stamp, lastNarrowing, horizon social.Stamp
	encoded                                 string
}

func parseMember(text string) member {
	previous, rest, _ := strings.Cut(text, " ")
	stamp, rest, _ := strings.Cut(rest, " ")
	lastNarrowing, rest, _ := strings.Cut(rest, " ")
	encoded, horizon, _ := strings.Cut(rest, " ")
	return member{
		previous: social.StampOfDigits(previous), stamp: social.StampOfDigits(stamp),
		lastNarrowing: social.StampOfDigits(lastNarrowing), horizon: social.StampOfDigits(horizon), encoded: encoded,
	}
}

func (s *Store) decode(m member) (Entry, bool) {
	const sealedAt = 1 + digestLength
	plain, ok := s.Sealer("journal").Open(m.encoded[min(sealedAt, len(m.encoded)):], nil)
	if !ok {
		return Entry{}, false
	}
	fields := social.Fields(plain)
	subject := Subject{Ref: fields.Text(), Kind: social.Kind(fields.Text()), User: social.ID(fields.Text())}
	return Entry{Subject: subject, Effect: Effect(m.encoded[0]), Values: fields, Stamp: m.stamp, Horizon: m.horizon}, true
}

// survivor returns the last entry that a partition has in common with an instance, given the stamp of its last one and
// those after the instance's. If the instance has missed some that have since gone, it is later than the instance's.
func survivor(last social.Stamp, newer []string) social.Stamp {
	if len(newer) > 0 {
		return parseMember(newer[0]).previous
	}
	return last
}

// News is what this process has just learned of one partition's journal.
type News struct {
	Partition *Partition
	Entries   []Entry // oldest first
	// Missed is whether some entries had gone before it saw them. MissedNarrowing is the last of those that narrowed, or 0.
	Missed          bool
	MissedNarrowing social.Stamp
}

// Subscribe has a function told of every entry, in each partition's order. It must not block or call the store.
// Subscribe must come before the store is used.
func (s *Store) Subscribe(learn func(News)) { s.subscribers = append(s.subscribers, learn) }

// journalPosition is how far this process has followed a partition's journal.
type journalPosition struct {
	mu             sync.Mutex // is held while either moves
	last, narrowed HighWater
}

// JournalStamp returns the stamp of the last entry that this process has seen.
func (p *Partition) JournalStamp() social.Stamp { return social.Stamp(p.journal.last.Load()) }

// NarrowedStamp returns the stamp of the last narrowing entry that this process has heard of.
func (p *Partition) NarrowedStamp() social.Stamp { return social.Stamp(p.journal.narrowed.Load()) }

// followJournal passes on those of a reply's entries that no other reply has brought.
func (s *Store) followJournal(p *Partition, status Status, newer []string) {
	if len(newer) == 0 && status.journal <= p.JournalStamp() {
		return
	}
	p.journal.mu.Lock()
	defer p.journal.mu.Unlock()
	news := News{Partition: p}
	last := p.JournalStamp()
	miss := func(lastNarrowing social.Stamp) {
		news.Missed = true
		if lastNarrowing > last {
			news.MissedNarrowing = lastNarrowing
		}
	}
	for _, text := range newer {
		m := parseMember(text)
		if m.stamp <= last {
			continue
		}
		if m.previous < last { // Another reply has brought an entry that is now lost. The next batch finds that.
			return
		}
		if m.previous > last {
			miss(m.lastNarrowing)
		}
		if entry, ok := s.decode(m); ok {
			news.Entries = append(news.Entries, entry)
		} else {
			slog.Error("the journal has a damaged entry", "partition", p.Index, "stamp", int64(m.stamp))
			miss(m.stamp)
		}
		last = m.stamp
	}
	if status.journal > last {
		miss(status.narrowed)
		last = status.journal
	}
	for _, learn := range s.subscribers {
		learn(news)
	}
	p.journal.narrowed.Raise(int64(status.narrowed))
	p.journal.last.Store(int64(last))
}

// Basis is what Go judged a write on. The write fails with ErrConflict, and does nothing, if its partition's journal has
// an entry about any of the subjects after the stamp.
type Basis struct {
	since   social.Stamp
	digests []byte
}

// NewBasis returns a Basis with no subjects yet. Call it before reading the facts.
func (p *Partition) NewBasis() Basis { return Basis{since: p.JournalStamp()} }

// BasisOf returns the Basis of a write that sets a subject, and has its own way to notice a conflict. It matters only
// when a lost write is made again.
func BasisOf(subject Subject) Basis {
	return Basis{since: social.MaxStamp, digests: subject.appendDigest(nil)}
}

// Add adds subjects.
func (b *Basis) Add(subjects ...Subject) {
	if b.digests == nil {
		b.digests = make([]byte, 0, 5*digestLength)
	}
	for _, subject := range subjects {
		b.digests = subject.appendDigest(b.digests)
	}
}
