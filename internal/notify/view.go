package notify

import (
	"encoding/json"
	"slices"
	"strings"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

// shownActors is the most actors that a row shows.
const shownActors = 3

// rowView is one row while it is being read: what is stored, the actors found for it, and the Row that results.
type rowView struct {
	Row
	rowID
	storedRow
	from, to social.Stamp // of a follow row's day

	// These are set by loadActors.
	newest         []social.Row // the newest actors, newest first
	olderUnread    []social.Row // actors with unread news who are not among those; they are never shown
	hasMoreActors  bool         // whether the row has more actors than were read
	needsFullCount bool         // whether ActorCount may be wrong until a full read
	entityRestored social.Stamp // when its entity was last restored
	subject        subject      // of one of the app's own, or of an admission
	notice         line         // the line with no actor, if the row shows one

	// unprocessedFrom is the time from which the log follower has not processed the row's edges, or 0 if it has
	// processed them all. Those edges are left out. Otherwise the user could see a like and mark the row read,
	// and the row would then turn unread for that same like.
	unprocessedFrom social.Stamp
}

// person is what decides whether an actor shows to the inbox's user.
type person struct {
	deleted    bool
	silenced   bool // muted by the user, in a block with them, suspended or deactivated
	restoredAt social.Stamp
}

// newRowView fails only for an entity of a type that is not among those given.
func newRowView(types social.Types, user social.ID, listed social.Row, stored string) (v *rowView, err error) {
	id := rowID{user, string(listed.ID)}
	rowType := id.rowType()
	_, about, _ := strings.Cut(id.key, " ")
	v = &rowView{
		Row:   Row{ID: id.publicID(), Type: rowType, Entity: types.User(user), UpdatedAt: listed.Time},
		rowID: id, storedRow: parseRow(stored),
	}
	switch {
	case strings.HasPrefix(about, noEntity):
		v.Entity = social.Entity{}
	case rowType == typeFollow:
		v.from = social.StampOfDigits(about) * day
		v.to = v.from + day - 1
	case rowType != typeRequest || about != "":
		v.Entity, err = types.ParseRef(about)
	}
	return v, err
}

// hasEdges reports whether the row's actors are the users of a list of edges.
func (v *rowView) hasEdges() bool { return v.edgeKind() != "" }

// isAdmission reports whether the row tells its user that they were accepted into a group.
func (v *rowView) isAdmission() bool { return v.Type == typeAccepted && !v.Entity.Type.IsUser() }

// isPosted reports whether the row is one of the app's own.
func (v *rowView) isPosted() bool { return !v.hasEdges() && v.Type != typeAccepted }

// shows reports whether the row has anything to show, once it has been judged.
func (v *rowView) shows() bool { return v.Actors != nil || v.notice.posted != 0 }

// judge works out what the row shows, from the actors that were read. It reports whether that is final. If
// not, a full read might change the names, the count or whether the row is unread.
func (v *rowView) judge(people map[social.ID]person, readPosition social.Stamp) (final bool) {
	readPosition = max(readPosition, v.readTo)
	v.Actors = nil
	v.Unread = v.notice.stamp > readPosition
	v.Data = json.RawMessage(v.notice.data)
	rank := 0
	for i, actor := range slices.Concat(v.newest, v.olderUnread) {
		p := people[actor.ID]
		if p.deleted || v.isPosted() && actor.Time < max(p.restoredAt, v.entityRestored) {
			v.ActorCount--
			continue
		}
		rank++
		if p.silenced {
			continue
		}
		if i < len(v.newest) && len(v.Actors) < shownActors && (rank <= rememberedActors || v.hasEdges()) {
			v.Actors = append(v.Actors, screen.Row{Row: actor})
		}
		if l, _ := v.lineOf(actor.ID); l.data != "" {
			v.Data = json.RawMessage(l.data)
		}
		v.Unread = v.Unread || v.isUnreadBy(actor, p, readPosition)
	}
	v.Unread = v.Unread && v.shows()
	return !v.needsFullCount && (!v.hasMoreActors || len(v.Actors) == shownActors && (v.Unread || v.UpdatedAt <= readPosition))
}

// isUnreadBy reports whether an actor who remains made news that has not been read.
func (v *rowView) isUnreadBy(actor social.Row, p person, readPosition social.Stamp) bool {
	if v.UpdatedAt <= readPosition {
		return false
	}
	if l, remembered := v.lineOf(actor.ID); remembered {
		return l.stamp > readPosition && l.stamp >= p.restoredAt
	}
	// The row no longer stores this actor. They count as unread if the row has dropped actors with unread news,
	// and this edge was made between the read position and the last of those.
	return v.evicted > readPosition && actor.Time > readPosition && actor.Time <= min(v.lastEdge, v.evicted)
}
