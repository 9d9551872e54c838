package loss

import (
	"cmp"
	"hash/maphash"
	"slices"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// remembered is how many writes a series keeps at least.
const remembered = 10_000

// write is an entry of the journal, packed small.
type write struct {
	stamp  social.Stamp
	effect store.Effect
	fields social.Fields // the subject's three, and then the values
}

func pack(e store.Entry) write {
	return write{stamp: e.Stamp, effect: e.Effect, fields: social.Fields(e.Ref+"\t"+string(e.Kind)+"\t"+string(e.User)+"\t") + e.Values}
}

func (w write) unpack() (store.Subject, social.Fields) {
	subject := store.Subject{Ref: w.fields.Text(), Kind: social.Kind(w.fields.Text()), User: social.ID(w.fields.Text())}
	return subject, w.fields
}

// series is the latest writes of one sort, oldest first.
type series []write

// trim takes out the oldest writes, a tenth at a time.
func (s *series) trim() (forgotten []write) {
	excess := len(*s) - remembered
	if excess <= remembered/10 {
		return nil
	}
	forgotten = (*s)[:excess]
	*s = slices.Clone((*s)[excess:])
	return forgotten
}

// cut takes out the writes after a stamp. The result is valid until the next is added.
func (s *series) cut(after social.Stamp) (gone []write) {
	at, _ := slices.BinarySearchFunc(*s, after+1, func(w write, stamp social.Stamp) int { return cmp.Compare(w.stamp, stamp) })
	gone = (*s)[at:]
	*s = (*s)[:at]
	return gone
}

var seed = maphash.MakeSeed()

// history is what an instance remembers of one partition's journal. It has three series, so that a flood of new posts or
// follows cannot push out a block.
type history struct {
	changes, registrations, follows series
	// lastChange has the stamp of each subject's last entry among the changes, by a hash of the subject.
	lastChange map[uint64]social.Stamp
	// These are the last writes with those effects that are no longer remembered.
	forgottenNarrowing, forgottenSweep social.Stamp
}

func (h *history) add(news store.News) {
	h.forgottenNarrowing = max(h.forgottenNarrowing, news.MissedNarrowing)
	for _, e := range news.Entries {
		key := maphash.Comparable(seed, e.Subject)
		_, hasChange := h.lastChange[key]
		switch isMinor := e.Effect == store.Minor; {
		case e.Effect == store.Registers || e.Effect == store.Sweeps:
			h.registrations = append(h.registrations, pack(e))
		case isMinor && (e.Kind == "" || e.Values == ""): // It has nothing to make again.
		case isMinor && !hasChange:
			h.follows = append(h.follows, pack(e))
		default: // A minor one may undo the change, so it is kept for as long.
			h.changes = append(h.changes, pack(e))
			h.lastChange[key] = e.Stamp
		}
	}

	h.follows.trim()
	for _, w := range slices.Concat(h.changes.trim(), h.registrations.trim()) {
		subject, _ := w.unpack()
		if key := maphash.Comparable(seed, subject); h.lastChange[key] <= w.stamp {
			delete(h.lastChange, key)
		}
		switch w.effect {
		case store.Narrows:
			h.forgottenNarrowing = max(h.forgottenNarrowing, w.stamp)
		case store.Sweeps:
			h.forgottenSweep = w.stamp
		}
	}
}

// rewind takes out the writes after a stamp, oldest first.
func (h *history) rewind(to social.Stamp) []write {
	h.forgottenNarrowing, h.forgottenSweep = min(h.forgottenNarrowing, to), min(h.forgottenSweep, to)
	gone := slices.Concat(h.changes.cut(to), h.registrations.cut(to), h.follows.cut(to))
	slices.SortFunc(gone, func(a, b write) int { return cmp.Compare(a.stamp, b.stamp) })
	return gone
}
