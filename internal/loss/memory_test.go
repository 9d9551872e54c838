package loss

import (
	"maps"
	"testing"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
)

var ann = store.Subject{Ref: "0:ann"}

// journal gives a memory its entries, with the stamps 1, 2 and so on.
type journal struct {
	*memory
	last social.Stamp
}

func newJournal() *journal { return &journal{memory: newMemory("0")} }

func (h *journal) write(subject store.Subject, effect store.Effect, name, value string) {
	h.last++
	entry := store.Entry{Subject: subject, Effect: effect, Values: social.Fields("").With(name, value), Stamp: h.last}
	h.learn(store.News{Entries: []store.Entry{entry}})
}

func (h *journal) flood(effect store.Effect) {
	for i := range 2 * remembered {
		h.write(store.Subject{Ref: "1:" + store.Number(i)}, effect, "owner", "bob")
	}
}

func (h *journal) closes() bool { return h.lost[closings][store.Subject{}][closedValue] != "" }

func TestTheLastLostValueOfEachFieldIsHealed(t *testing.T) {
	h := newJournal()
	h.write(ann, store.Narrows, "suspended", "9")
	h.write(ann, store.Narrows, "private", "1")
	h.write(ann, store.Narrows, "deactivated", "1")
	h.write(ann, store.Changes, "private", "")
	h.lose(1, h.last, true)
	if want := map[string]string{"private": "", "deactivated": "1"}; !maps.Equal(h.lost[users][ann], want) || h.closes() {
		t.Errorf("what is to be healed is %v", h.lost)
	}
}

func TestAWriteAfterTheLossIsNotOverwritten(t *testing.T) {
	h := newJournal()
	h.write(ann, store.Narrows, "private", "1")
	h.write(ann, store.Narrows, "deactivated", "1")
	h.lose(0, h.last, true)
	h.write(ann, store.Minor, "private", "")
	if want := map[string]string{"deactivated": "1"}; !maps.Equal(h.lost[users][ann], want) {
		t.Errorf("what is to be healed is %v", h.lost)
	}
}

func TestAWriteThatWasNeverAcknowledgedIsNotHealed(t *testing.T) {
	h := newJournal()
	h.write(ann, store.Changes, "private", "")
	h.lose(0, 0, true)
	if h.firstPhase() >= 0 {
		t.Errorf("what is to be healed is %v", h.lost)
	}
}

func TestAFloodOfNewPostsPushesOutNoBlockAndClosesNothing(t *testing.T) {
	h := newJournal()
	h.write(ann, store.Narrows, "private", "1")
	h.flood(store.Registers)
	h.lose(0, h.last, true)
	if h.lost[users][ann] == nil || h.closes() || len(h.lost[entities]) < remembered {
		t.Errorf("%d subjects are to be healed, ann with %v, and the partition closes: %t", len(h.lost[entities]), h.lost[users][ann], h.closes())
	}
}

func TestOnlyTheLossOfAForgottenNarrowingWriteCloses(t *testing.T) {
	for _, c := range []struct {
		survived            social.Stamp
		hidesAnything, want bool
	}{{0, true, true}, {0, false, false}, {remembered, true, false}} {
		h := newJournal()
		h.flood(store.Narrows)
		h.lose(c.survived, h.last, c.hidesAnything)
		if h.closes() != c.want {
			t.Errorf("with %+v, the partition closes: %t", c, h.closes())
		}
	}
}

func TestADeletionIsHealedLastUnlessARestoreLeavesOnlyTheErasing(t *testing.T) {
	h := newJournal()
	h.write(ann, store.Narrows, account.DeletedValue, "owned")
	h.lose(0, h.last, true)
	if h.firstPhase() != deletions {
		t.Errorf("what is to be healed is %v", h.lost)
	}

	h.write(ann, store.Narrows, account.DeletedValue, "owned")
	h.write(ann, store.Changes, account.DeletedValue, "")
	h.lose(1, h.last, true)
	want := map[string]string{account.DeletedValue: "", account.ErasedValue: h.last.Digits()}
	if !maps.Equal(h.lost[users][ann], want) || len(h.lost[deletions]) > 0 {
		t.Errorf("after a restore, what is to be healed is %v", h.lost)
	}
}

func TestAWriteThatIsLostAgainWhileItHealsIsStillToBeHealed(t *testing.T) {
	for _, isLostAgain := range []bool{false, true} {
		h := newJournal()
		h.write(ann, store.Narrows, "private", "1")
		h.lose(0, h.last, true)
		redoing := task{Subject: ann, partition: &store.Partition{}, phase: users, losses: h.losses}
		if isLostAgain {
			h.write(ann, store.Narrows, "private", "1")
			h.lose(0, h.last, true)
		}
		healer := &Healer{memories: []*memory{h.memory}}
		healer.finish(redoing, nil, nil)
		if isLeft := h.lost[users][ann] != nil; isLeft != isLostAgain {
			t.Errorf("lost again: %t; still to be healed: %t", isLostAgain, isLeft)
		}
	}
}

func TestARestoreThatMeetsARunningDeletionIsTriedAgain(t *testing.T) {
	h := newJournal()
	h.write(ann, store.Changes, account.DeletedValue, "")
	h.lose(0, h.last, true)
	healer := &Healer{memories: []*memory{h.memory}}
	healer.finish(task{Subject: ann, partition: &store.Partition{}, phase: users, losses: h.losses}, social.Errorf(social.DeletionRunning, "wait"), nil)
	if h.firstPhase() != users {
		t.Errorf("what is to be healed is %v", h.lost)
	}
}

func TestNeitherAJobNorAnInstanceThatKnewLessSettlesALostWrite(t *testing.T) {
	for _, c := range []struct {
		later   store.Entry
		settles bool
	}{
		{store.Entry{Effect: store.Sweeps}, false},
		{store.Entry{Effect: store.Changes, Horizon: 1}, false},
		{store.Entry{Effect: store.Changes, Horizon: 2}, true},
		{store.Entry{Effect: store.Changes}, true},
	} {
		h := newJournal()
		h.write(ann, store.Changes, "private", "")
		h.write(ann, store.Narrows, "private", "1")
		h.lose(0, h.last, true)
		c.later.Subject, c.later.Values, c.later.Stamp = ann, "private", 3
		h.learn(store.News{Entries: []store.Entry{c.later}})
		if isSettled := h.firstPhase() < 0; isSettled != c.settles {
			t.Errorf("after %+v, what is to be healed is %v", c.later, h.lost)
		}
	}
}

func TestForgottenWorkOfAJobClosesOnlyIfARestoreMayHaveFollowedThatJob(t *testing.T) {
	s := storetest.Open(t, store.Config{URL: storetest.Redis(t).URL(), Partitions: 2})
	must(t, s.EnablePrivacy(t.Context(), s.Partitions[0]))
	for _, c := range []struct {
		ref, way           string
		deletedAfter       social.Stamp
		isRestored, closes bool
	}{
		{ref: "0:ann", way: account.DeletedAlone, isRestored: true, closes: true},
		{ref: "1:post", way: "children", isRestored: true, closes: true},
		{ref: "0:ann", way: account.DeletedAlone},
		{ref: "1:post", way: account.DeletedAlone, isRestored: true},
		{ref: "0:ann", way: account.DeletedAlone, isRestored: true, deletedAfter: 2 * remembered},
	} {
		home, other := newJournal(), newJournal()
		home.last = c.deletedAfter
		home.write(store.Subject{Ref: c.ref}, store.Narrows, account.DeletedValue, c.way)
		if c.isRestored {
			home.write(store.Subject{Ref: c.ref}, store.Changes, account.DeletedValue, "")
		}
		other.flood(store.Sweeps)
		healer := &Healer{store: s, memories: []*memory{home.memory, other.memory}}
		healer.Lost(s.Partitions[1], 0, other.last)
		healer.Lost(s.Partitions[0], 0, home.last)
		if home.closes() || other.closes() != c.closes {
			t.Errorf("with %+v, the deletion's partition closes: %t; the other: %t", c, home.closes(), other.closes())
		}
	}
}

func TestARepeatOfALostValueLeavesItToBeHealed(t *testing.T) {
	h := newJournal()
	h.write(ann, store.Narrows, "private", "1")
	h.lose(0, h.last, true)
	h.write(ann, store.Minor, "private", "1")
	if h.firstPhase() != users {
		t.Errorf("what is to be healed is %v", h.lost)
	}
}
