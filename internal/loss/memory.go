package loss

import (
	"slices"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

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

// memory is what an instance knows of one partition's writes of access, and which of them are to be made again.
type memory struct {
	history
	userCode string

	// lost has the values that were lost, until they are made again or a later write gives their names.
	lost        [copies + 1]lostValues
	horizon     social.Stamp // the last entry that was lost
	losses      int          // how many there have been
	lacksSweeps bool         // whether a deletion's job has done more that is lost, but forgotten
}

func newMemory(userCode string) *memory {
	m := &memory{history: history{lastChange: map[uint64]social.Stamp{}}, userCode: userCode}
	for i := range m.lost {
		m.lost[i] = lostValues{}
	}
	return m
}

func (m *memory) learn(news store.News) {
	m.add(news)
	for _, e := range news.Entries {
		// A job acts on what survived, and another instance may not have heard of the last writes. Neither is a later wish.
		if e.Effect == store.Sweeps || e.Horizon != 0 && e.Horizon < m.horizon {
			continue
		}
		for name, value := range e.Values.Named() {
			m.supersede(e.Subject, name, value, e.Stamp)
		}
	}
}

// lose takes the writes after the last one that survived. Those that the store had promised to keep are to be made
// again. If a narrowing one among them has been forgotten, and the store hides anything, the partition is to be closed.
func (m *memory) lose(survived, confirmed social.Stamp, hidesAnything bool) {
	lacksNarrowings := hidesAnything && min(m.forgottenNarrowing, confirmed) > survived
	m.lacksSweeps = m.lacksSweeps || hidesAnything && min(m.forgottenSweep, confirmed) > survived
	for _, w := range m.rewind(survived) {
		if w.stamp > confirmed {
			break
		}
		subject, values := w.unpack()
		for name, value := range values.Named() {
			m.supersede(subject, name, value, w.stamp)
			m.set(subject, name, value)
		}
	}
	if lacksNarrowings {
		m.close()
	}
	m.horizon = max(m.horizon, confirmed)
	m.losses++
}

func (m *memory) close() { m.set(store.Subject{}, closedValue, "1") }

func (m *memory) set(subject store.Subject, name, value string) {
	lost := m.lost[m.phaseOf(subject, name, value)]
	if lost[subject] == nil {
		lost[subject] = map[string]string{}
	}
	lost[subject][name] = value
}

// supersede notes that a later write has given one name of a subject. After a restore, the erasing is left to do.
func (m *memory) supersede(subject store.Subject, name, value string, at social.Stamp) {
	if m.lost[deletions][subject][name] != "" && value == "" {
		m.set(subject, account.ErasedValue, at.Digits())
	}
	for _, lost := range m.lost {
		delete(lost[subject], name)
		if len(lost[subject]) == 0 {
			delete(lost, subject)
		}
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

// firstPhase returns the earliest phase that has anything to heal, or -1.
func (m *memory) firstPhase() phase {
	return phase(slices.IndexFunc(m.lost[:], func(lost lostValues) bool { return len(lost) > 0 }))
}

// hasErasures reports whether a deletion and the restore after it are both to be healed.
func (m *memory) hasErasures() bool {
	for _, lost := range m.lost {
		for _, values := range lost {
			if values[account.ErasedValue] != "" {
				return true
			}
		}
	}
	return false
}
