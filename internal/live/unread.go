package live

import (
	"context"
	"sync"
	"time"

	"socialsvc/internal/jobs"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// countEvery is the least time between two reads of one user's unread count, however much news it gets
// and however many sockets it has.
const countEvery = 500 * time.Millisecond

// Inboxes is what sockets need of notifications.
type Inboxes interface {
	// CountUnread returns a user's unread count, and each TYPE:ID whose record has decided what they may be told of.
	CountUnread(ctx context.Context, user social.ID) (count int, judgedOn []string, err error)
	// ChangedSince returns the first users of a partition whose inboxes got news or were marked read after a
	// stamp, the stamp to ask with next, and whether more are waiting there.
	ChangedSince(ctx context.Context, p *store.Partition, after social.Stamp) (users []social.ID, upTo social.Stamp, more bool, err error)
}

// followInboxes sends the unread counts of a partition's users, while any of them has a socket.
func (h *Hub) followInboxes(ctx context.Context, s *shard) {
	after := social.MaxStamp // Earlier changes do not matter, since a socket that signs in gets a count anyway.
	for jobs.Sleep(ctx, tick) {
		if h.hasSockets(s) {
			after = h.sendUnread(ctx, s, after)
		} else {
			after = social.MaxStamp
		}
	}
}

// sendUnread counts the inboxes that are due, with those that have changed after a stamp. It returns the next stamp.
func (h *Hub) sendUnread(ctx context.Context, s *shard, after social.Stamp) social.Stamp {
	for {
		changed, upTo, more, err := h.inboxes.ChangedSince(ctx, s.partition, after)
		if err != nil {
			h.report(err)
			return after
		}
		after = upTo
		h.noteInboxes(s, changed)
		if !more {
			break
		}
	}
	var reads sync.WaitGroup
	for _, u := range h.takeUnreadDue(s) {
		h.counting.run(&reads, func() { h.count(ctx, s, u) })
	}
	reads.Wait()
	return after
}

func (h *Hub) hasSockets(s *shard) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, u := range s.users {
		if u.hasSocket() {
			return true
		}
	}
	return false
}

func (u *user) hasSocket() bool {
	for _, w := range u.watchers {
		if w.scope == Everything {
			return true
		}
	}
	return false
}

func (h *Hub) noteInboxes(s *shard, changed []social.ID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, id := range changed {
		if u := s.users[id]; u != nil {
			s.oweUnread(u)
		}
	}
}

// oweUnread has a user's count read and sent, whether or not it has changed.
func (s *shard) oweUnread(u *user) {
	u.isOwed = true
	s.unreadDue[u] = struct{}{}
}

// takeUnreadDue returns the users whose turn it is.
func (h *Hub) takeUnreadDue(s *shard) (due []*user) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for u := range s.unreadDue {
		if time.Since(u.countedAt) < countEvery {
			continue
		}
		delete(s.unreadDue, u)
		if u.hasSocket() {
			u.countedAt = time.Now()
			due = append(due, u)
		}
	}
	return due
}

// count reads a user's unread count for all its sockets. A user who is refused one, such as a deleted user, gets none.
func (h *Hub) count(ctx context.Context, s *shard, u *user) {
	h.mu.Lock()
	isOwed := u.isOwed
	u.isOwed = false
	h.mu.Unlock()
	unread, judgedOn, err := h.inboxes.CountUnread(ctx, u.id)
	if social.IsFailure(err) {
		h.report(err)
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if social.IsFailure(err) {
		s.oweUnread(u)
	}
	if err != nil || !u.hasSocket() {
		return
	}
	h.noteJudgedOn(u, judgedOn)
	if unread == u.unread && !isOwed {
		return
	}
	u.unread = unread
	for _, w := range u.watchers {
		if w.scope == Everything {
			w.unread = &unread
			w.signal()
		}
	}
}
