package timeline

import (
	"cmp"
	"slices"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
)

// merge puts the entries of many timelines in one order, newest first. It reads nothing itself: it says which
// timelines must be read further, and is given their rows.
type merge struct {
	since social.Stamp // only later entries count
	// after is the position in the cursor, and then the last entry taken. It is zero at first on a first page.
	after social.Row

	heads   []head    // of the timelines that have not been looked at, newest first
	sources []*source // that have
	entries []entry   // that are known and not yet taken; due puts them newest first
}

// source is one timeline, and how far it has been read.
type source struct {
	place social.Entity
	last  social.Row   // every entry that is still to be read is older than this, unless it is zero
	bound social.Stamp // none of those is later; 0 if there are none
	// isTied is whether a read has stopped among the entries of one time, so that the next must find its place in them.
	isTied bool
}

// head is a stored graph.Head, of which only the time has been parsed. Most are too old to need more.
type head struct {
	time      social.Stamp
	stored    string
	placeType *social.Type
	placeID   social.ID
}

// entry is a member of a timeline. Its ID is the entity as TYPE:ID. Entries with one time are in the reverse
// order of those, so that a Row is a position in any timeline. Of equal entries in several, the merge keeps one.
type entry struct {
	social.Row
	source *source
}

func (m *merge) setHeads(heads []head) {
	slices.SortFunc(heads, func(a, b head) int { return cmp.Compare(b.time, a.time) })
	m.heads = heads
}

// open adds a timeline, of which nothing is wanted that has been passed.
func (m *merge) open(s *source) {
	if m.after.ID != "" && (s.last.ID == "" || m.after.Compare(s.last) < 0) {
		s.last, s.bound = m.after, min(s.bound, m.after.Time)
	}
	m.sources = append(m.sources, s)
}

// floor returns the nth of the known entries, or the zero Row. Nothing older can be among the next n.
func (m *merge) floor(n int) social.Row {
	if len(m.entries) < n {
		return social.Row{}
	}
	return m.entries[n-1].Row
}

// due returns the timelines that may have an unread entry among the next n, and the earliest time that it could have.
func (m *merge) due(n int) (due []*source, from social.Stamp) {
	slices.SortFunc(m.entries, newestFirst)
	m.entries = slices.CompactFunc(m.entries, func(a, b entry) bool { return a.Row == b.Row })
	for len(m.heads) > 0 && m.heads[0].time >= m.floor(n).Time {
		next := m.heads[0]
		m.heads = m.heads[1:]
		parsed := graph.ParseHead(next.stored)
		s := &source{place: social.Entity{Type: *next.placeType, ID: next.placeID}, last: parsed.Newest, bound: parsed.Second}
		if m.after.ID == "" || parsed.Newest.Compare(m.after) < 0 {
			m.insert(entry{parsed.Newest, s})
		}
		m.open(s)
	}
	floor := m.floor(n)
	from = max(floor.Time, m.since+1)
	for _, s := range m.sources {
		if s.bound >= from && (s.last.ID == "" || s.last.Compare(floor) > 0) {
			due = append(due, s)
		}
	}
	return due, from
}

func newestFirst(a, b entry) int { return b.Compare(a.Row) }

func (m *merge) insert(e entry) {
	if at, isKnown := slices.BinarySearchFunc(m.entries, e, newestFirst); !isKnown {
		m.entries = slices.Insert(m.entries, at, e)
	}
}

// add takes some of a timeline's rows, newest first. Unless there are more, they are all that it has back to a time.
func (m *merge) add(s *source, rows []social.Row, more bool, from social.Stamp) {
	for _, row := range rows {
		if row.Time <= m.since || s.last.ID != "" && row.Compare(s.last) >= 0 {
			continue
		}
		s.last = row
		if m.after.ID == "" || row.Compare(m.after) < 0 {
			m.entries = append(m.entries, entry{row, s})
		}
	}
	s.isTied = more
	s.bound = from - 1
	if more {
		s.bound = rows[len(rows)-1].Time
	}
}

// take returns the next n entries, or fewer at the end. No timeline may be due.
func (m *merge) take(n int) []entry {
	n = min(n, len(m.entries))
	taken := m.entries[:n:n]
	m.entries = m.entries[n:]
	if n > 0 {
		m.after = taken[n-1].Row // So what an unopened timeline gains from now on cannot come out of order.
	}
	return taken
}
