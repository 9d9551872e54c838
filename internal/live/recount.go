package live

import (
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// The app's own notifications count only while their user may see their entities. So an unread count is read again
// when access to one of those may have changed, and is then sent if it differs. Everything here needs the hub's lock.

// noteJudgedOn keeps the records that a user's count rests on. One that is new here may have changed since it was
// read, with nobody told, so the count is then read once more.
func (h *Hub) noteJudgedOn(u *user, refs []string) {
	for _, ref := range refs {
		if _, isKnown := h.countedOn[ref][u]; !isKnown {
			h.shardOf(u.id).unreadDue[u] = struct{}{}
		}
	}
	for _, ref := range u.judgedOn {
		delete(h.countedOn[ref], u)
		if len(h.countedOn[ref]) == 0 {
			delete(h.countedOn, ref)
		}
	}
	h.spent.Add(priceOfJudgedOn(refs) - priceOfJudgedOn(u.judgedOn))
	u.judgedOn = refs
	for _, ref := range refs {
		if h.countedOn[ref] == nil {
			h.countedOn[ref] = map[*user]struct{}{}
		}
		h.countedOn[ref][u] = struct{}{}
	}
}

// recountAfter schedules the counts that a write of access may have changed.
func (h *Hub) recountAfter(subject store.Subject) {
	switch subject.Kind {
	case "":
		for u := range h.countedOn[subject.Ref] {
			h.recount(u.id)
		}
	case social.Follow:
		h.recount(subject.User)
	case social.CloseFriend, social.Block:
		h.recount(subject.User)
		h.recount(social.EntityOfRef(subject.Ref).ID)
	}
}

// recountAll is for when writes of access have been missed.
func (h *Hub) recountAll() {
	for _, s := range h.shards {
		for id := range s.users {
			h.recount(id)
		}
	}
}

// recount schedules a user's count, if it rests on access to anything.
func (h *Hub) recount(id social.ID) {
	home := h.shardOf(id)
	if u := home.users[id]; u != nil && len(u.judgedOn) > 0 {
		home.unreadDue[u] = struct{}{}
	}
}
