package loss

import (
	"cmp"
	"slices"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// phase orders the healing. A user and the copies of their record come before what they own or do, a deletion after what
// it must take away, and a mirror after its home.
type phase int

const (
	closings phase = iota
	users
	userCopies
	entities
	edges
	deletions
	mirrors
)

// lostValues has the last value of each name, by subject.
type lostValues map[store.Subject]map[string]string

// memory is what an instance knows of one partition's writes of access, and which of them are to be made again.
type memory struct {
	history
	userCode string

	// lost has the values that were lost, until they are made again or a later write gives their names.
	lost    [mirrors + 1]lostValues
	horizon social.Stamp // the last entry that was lost
	losses  int          // how many there have been
	// lostSweep is the last write by a deletion's job that is both lost and forgotten. undoneSince is the first lost deletion
	// whose job has such writes, and will not run again because of a restore.
	lostSweep, undoneSince social.Stamp
}

func newMemory(userCode string) *memory {
	m := &memory{history: history{lastChange: map[uint64]social.Stamp{}}, userCode: userCode, undoneSince: social.MaxStamp}
	for i := range m.lost {
		m.lost[i] = lostValues{}
	}
	return m
}

func (m *memory) learn(news store.News) {
	m.add(news)
	if m.firstPhase() < 0 {
		return
	}
	for _, e := range news.Entries {
		// A job acts on what survived, and another instance may not have heard of the last writes. Neither is a later wish.
		if e.Effect == store.Sweeps || e.Horizon != 0 && e.Horizon < m.horizon {
			continue
		}
		for name, value := range e.Values.Named() {
			// A caller's repeat of a lost value may have found an old edge, which healing has yet to erase.
			lost, isLost := m.lost[m.phaseOf(e.Subject, name, value)][e.Subject][name]
			if isRepeat := isLost && lost == value && e.Horizon == 0; !isRepeat {
				m.noteRestore(e.Subject, name, value, e.Stamp)
				m.settle(e.Subject, name)
			}
		}
	}
}

// lose takes the writes after the last one that survived. Those that the store had promised to keep are to be made
// again. If a narrowing one among them has been forgotten, and the store hides anything, the partition is to be closed.
func (m *memory) lose(survived, confirmed social.Stamp, hidesAnything bool) {
	lacksNarrowings := hidesAnything && min(m.forgottenNarrowing, confirmed) > survived
	if hidesAnything && min(m.forgottenSweep, confirmed) > survived {
		m.lostSweep = m.forgottenSweep
	}
	sweptSince := map[store.Subject]social.Stamp{}
	for _, w := range m.rewind(survived) {
		if w.stamp > confirmed {
			break
		}
		subject, values := w.unpack()
		for name, value := range values.Named() {
			if m.noteRestore(subject, name, value, w.stamp) && sweptSince[subject] != 0 {
				m.undoneSince = min(m.undoneSince, sweptSince[subject])
			}
			if name == account.DeletedValue && value != "" && (value != account.DeletedAlone || m.isUser(subject)) {
				sweptSince[subject] = cmp.Or(sweptSince[subject], w.stamp)
			}
			m.settle(subject, name)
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

// noteRestore reports whether a value restores a subject whose deletion is lost. That then leaves only its erasing to do.
func (m *memory) noteRestore(subject store.Subject, name, value string, at social.Stamp) bool {
	restores := value == "" && m.lost[deletions][subject][name] != ""
	if restores {
		m.set(subject, account.ErasedValue, at.Digits())
	}
	return restores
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

func (m *memory) phaseOf(subject store.Subject, name, value string) phase {
	switch {
	case name == closedValue:
		return closings
	case name == store.CopyValue && subject.Kind == "":
		return userCopies
	case name == store.CopyValue:
		return mirrors
	case subject.Kind != "":
		return edges
	case name == account.DeletedValue && value != "":
		return deletions
	case m.isUser(subject):
		return users
	}
	return entities
}

// firstPhase returns the earliest phase that has anything to heal, or -1.
func (m *memory) firstPhase() phase {
	return phase(slices.IndexFunc(m.lost[:], func(lost lostValues) bool { return len(lost) > 0 }))
}

func (m *memory) isUser(subject store.Subject) bool {
	return social.EntityOfRef(subject.Ref).Type.Code == m.userCode
}
