package notify

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strings"

	"socialsvc/internal/list"
	"socialsvc/internal/social"
)

// shownActors is the most actors that a row shows.
const shownActors = 3

// view is a stored row on its way to being shown.
type view struct {
	Row
	rowID
	storedRow
	from, to social.Stamp // of a follow row's day

	// What the last read of its actors found: the newest, and those of its unread news who are further down.
	newest, deeper []list.Row
	partial        bool         // whether it has more actors than were read
	uncounted      bool         // whether only a full read can give its count
	entityRestored social.Stamp // when its entity was last restored
	// waitingFrom is the time from which its edges' news is still on its way, if any is. Those edges are not
	// shown yet, or else a row that had been seen and marked would turn unread for them.
	waitingFrom social.Stamp
}

// person is what decides whether an actor shows to the inbox's user.
type person struct {
	deleted    bool
	silenced   bool // muted or blocked by the user
	restoredAt social.Stamp
}

// newView fails only for an entity of a type that is not among those given.
func newView(types social.Types, user social.ID, listed social.Row, stored string) (v *view, err error) {
	rowType, subject, _ := strings.Cut(string(listed.ID), " ")
	v = &view{Row: Row{Type: rowType, Entity: types.User(user), UpdatedAt: listed.Time}, rowID: rowID{user, string(listed.ID)}, storedRow: parseRow(stored)}
	sum := sha256.Sum256([]byte(v.field()))
	if v.ID = base64.RawURLEncoding.EncodeToString(sum[:12]); rowType == typeFollow {
		v.from = stampOf(subject) * day
		v.to = v.from + day - 1
	} else if rowType != typeRequest {
		v.Entity, err = types.ParseRef(subject)
	}
	return v, err
}

// hasEdges reports whether the row's actors are the users of a list of edges.
func (v *view) hasEdges() bool {
	return v.Type == typeLike || v.Type == typeFollow || v.Type == typeRequest
}

// isPosted reports whether the row is one of the app's own.
func (v *view) isPosted() bool { return !v.hasEdges() && v.Type != typeAccepted }

// judge works out what the row shows, from the actors that were read. It reports whether that is final, or
// else a read of all its newest 50 might show more.
func (v *view) judge(people map[social.ID]person, readPosition social.Stamp) (final bool) {
	v.Actors, v.Unread = nil, false
	rank := 0
	for i, actor := range slices.Concat(v.newest, v.deeper) {
		p := people[actor.ID]
		if p.deleted || v.isPosted() && actor.Time < max(p.restoredAt, v.entityRestored) {
			v.ActorCount--
			continue
		}
		if rank++; p.silenced {
			continue
		}
		if i < len(v.newest) && len(v.Actors) < shownActors && (rank <= rememberedActors || v.hasEdges()) {
			v.Actors = append(v.Actors, actor)
		}
		v.Unread = v.Unread || v.isUnreadBy(actor.Row, p, readPosition)
	}
	v.Unread = v.Unread && v.Actors != nil
	return !v.uncounted && (!v.partial || len(v.Actors) == shownActors && (v.Unread || v.UpdatedAt <= readPosition))
}

// isUnreadBy reports whether an actor who remains made news that has not been read.
func (v *view) isUnreadBy(actor social.Row, p person, readPosition social.Stamp) bool {
	if v.UpdatedAt <= readPosition {
		return false
	}
	if l, remembered := v.lineOf(actor.ID); remembered {
		return l.stamp > readPosition && l.stamp >= p.restoredAt
	}
	// Unread news has been pushed out of the row, and this edge is of its time.
	return v.evicted > readPosition && actor.Time > readPosition && actor.Time <= min(v.lastEdge, v.evicted)
}
