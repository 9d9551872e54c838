package loss

import (
	"cmp"
	"hash/maphash"
	"slices"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// remembered is how many of a partition's last changes an instance keeps at least, and apart from them how many first
// registrations. So a flood of new posts cannot push out a block.
const remembered = 10_000

// write is an entry of the journal, packed small.
type write struct {
	stamp   social.Stamp
	narrows bool
	fields  social.Fields // the subject's three, and then the values
}

func pack(e store.Entry) write {
	return write{stamp: e.Stamp, narrows: e.Effect == store.Narrows, fields: social.Fields(e.Ref+"\t"+string(e.Kind)+"\t"+string(e.User)+"\t") + e.Values}
}

func (w write) unpack() (store.Subject, social.Fields) {
	subject := store.Subject{Ref: w.fields.Text(), Kind: social.Kind(w.fields.Text()), User: social.ID(w.fields.Text())}
	return subject, w.fields
}

// phase orders the healing: an owner comes before what they own, a deletion after what it must take away, and a copy
// after its original.
type phase int

const (
	closings phase = iota
	users
	entities
	edges
	deletions
	copies
)

// lostValues has the last value of each name, by subject.
type lostValues map[store.Subject]map[string]string

// memory is what an instance knows of one partition's writes of access.
type memory struct {
	changes, registrations []write // oldest first
	// lastChange has the stamp of each subject's last entry among the changes, by a hash of the subject.
	lastChange map[uint64]social.Stamp
	// forgotten is the last narrowing write that is not among the changes.
	forgotten social.Stamp
	// lost has the values that were lost, until they are made again or a later write gives their names.
	lost     [copies + 1]lostValues
	losses   int // how often it has been added to
	userCode string
}

var seed = maphash.MakeSeed()

func newMemory(userCode string) *memory {
	m := &memory{lastChange: map[uint64]social.Stamp{}, userCode: userCode}
	for i := range m.lost {
		m.lost[i] = lostValues{}
	}
	return m
}

func (m *memory) learn(news store.News) {
	m.forgotten = max(m.forgotten, news.MissedNarrowing)
	for _, e := range news.Entries {
		for name := range e.Values.Named() {
			m.settle(e.Subject, name)
		}
		key := maphash.Comparable(seed, e.Subject)
		_, followsChange := m.lastChange[key]
		switch {
		case e.Effect == store.Registers:
			m.registrations = append(m.registrations, pack(e))
		case e.Effect != store.Minor || followsChange && e.Kind != "" && e.Values != "": // It may undo that change.
			m.changes = append(m.changes, pack(e))
			m.lastChange[key] = e.Stamp
		}
	}
	m.trim()
}

// trim forgets the oldest writes, a tenth at a time.
func (m *memory) trim() {
	if excess := len(m.registrations) - remembered; excess > remembered/10 {
		m.registrations = slices.Clone(m.registrations[excess:])
	}
	excess := len(m.changes) - remembered
	if excess <= remembered/10 {
		return
	}
	for _, w := range m.changes[:excess] {
		subject, _ := w.unpack()
		if key := maphash.Comparable(seed, subject); m.lastChange[key] <= w.stamp {
			delete(m.lastChange, key)
		}
		if w.narrows {
			m.forgotten = max(m.forgotten, w.stamp)
		}
	}
	m.changes = slices.Clone(m.changes[excess:])
}

// lose takes out the writes after the last one that survived. Those that the store had promised to keep are to be made
// again. If a narrowing one among them has been forgotten, and the store hides anything, the partition is to be closed.
func (m *memory) lose(survived, confirmed social.Stamp, hidesAnything bool) {
	var gone []write
	cut := func(writes []write) []write {
		at, _ := slices.BinarySearchFunc(writes, survived+1, func(w write, stamp social.Stamp) int { return cmp.Compare(w.stamp, stamp) })
		gone = append(gone, writes[at:]...)
		return writes[:at]
	}
	m.changes, m.registrations = cut(m.changes), cut(m.registrations)
	slices.SortFunc(gone, func(a, b write) int { return cmp.Compare(a.stamp, b.stamp) })
	for _, w := range gone {
		if w.stamp <= confirmed {
			m.addLost(w.unpack())
		}
	}
	if hidesAnything && min(m.forgotten, confirmed) > survived {
		m.addLost(store.Subject{}, social.Fields("").With(closedValue, "1"))
	}
	m.forgotten = min(m.forgotten, survived)
	m.losses++
}

func (m *memory) addLost(subject store.Subject, values social.Fields) {
	for name, value := range values.Named() {
		if way := m.lost[deletions][subject][name]; way != "" {
			m.addLost(subject, social.Fields("").With(account.ErasedValue, way))
		}
		m.settle(subject, name)
		lost := m.lost[m.phaseOf(subject, name, value)]
		if lost[subject] == nil {
			lost[subject] = map[string]string{}
		}
		lost[subject][name] = value
	}
}

func (m *memory) phaseOf(subject store.Subject, name, value string) phase {
	switch {
	case name == closedValue:
		return closings
	case name == store.CopyValue:
		return copies
	case subject.Kind != "":
		return edges
	case name == account.DeletedValue && value != "":
		return deletions
	case social.EntityOfRef(subject.Ref).Type.Code == m.userCode:
		return users
	}
	return entities
}

// settle notes that one name of a subject needs no healing any more.
func (m *memory) settle(subject store.Subject, name string) {
	for _, lost := range m.lost {
		delete(lost[subject], name)
		if len(lost[subject]) == 0 {
			delete(lost, subject)
		}
	}
}

// firstPhase returns the earliest phase that has anything to heal, or -1.
func (m *memory) firstPhase() phase {
	return phase(slices.IndexFunc(m.lost[:], func(lost lostValues) bool { return len(lost) > 0 }))
}
