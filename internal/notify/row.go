package notify

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// rememberedActors is how many actors a row of edges keeps, and maxPostedActors one of the app's own.
	rememberedActors, maxPostedActors = 50, 100

	day = social.Stamp(24 * time.Hour / time.Microsecond)

	// arriving stands for the stamp that a row gets when it is written.
	arriving social.Stamp = -1
)

// rowID names one row of one inbox. Its key is the row's type, a space, and its entity as TYPE:ID. A follow row
// has its UTC day in the entity's place, and a request row has nothing.
type rowID struct {
	user social.ID
	key  string
}

// rowFor returns the row in which an edge's news goes.
func rowFor(user social.ID, rowType, ref string, at social.Stamp) rowID {
	switch rowType {
	case typeFollow:
		ref = store.Number(at / day)
	case typeRequest:
		ref = ""
	}
	return rowID{user, rowType + " " + ref}
}

// field is the row's name in store.Notifications.
func (id rowID) field() string { return string(id.user) + "\t" + id.key }

func parseField(field string) rowID {
	user, key, _ := strings.Cut(field, "\t")
	return rowID{social.ID(user), key}
}

// storedRow is all that is stored of a row.
type storedRow struct {
	lastEdge social.Stamp // the time of the edge behind its latest news
	evicted  social.Stamp // the latest news whose actor has been pushed out of lines
	lines    []line       // oldest first
}

// line is an actor who made news.
type line struct {
	actor social.ID
	stamp social.Stamp // of that news

	// A line of the app's own notification also has when it was last posted, or 0 if that was taken back.
	isPost bool
	posted social.Stamp
}

// storedAt returns when the actor was last stored.
func (l line) storedAt() social.Stamp { return max(l.stamp, l.posted) }

// parseRow reads what encode wrote. A row that is absent or damaged has no actors, and check reports the second.
func parseRow(stored string) (r storedRow) {
	header, lines, _ := strings.Cut(stored, "\n")
	fields := strings.Fields(header)
	if len(fields) != 3 {
		return r
	}
	r.lastEdge, r.evicted = stampOf(fields[1]), stampOf(fields[2])
	for text := range strings.SplitSeq(lines, "\n") {
		if actor, stamps, found := strings.Cut(text, "\t"); found {
			stamp, posted, isPost := strings.Cut(stamps, "\t")
			r.lines = append(r.lines, line{social.ID(actor), stampOf(stamp), isPost, stampOf(posted)})
		}
	}
	return r
}

func stampOf(text string) social.Stamp {
	if text == "" {
		return 0
	}
	n, _ := strconv.ParseInt(text, 10, 64) // What is damaged reads as zero.
	return social.Stamp(n)
}

// encode gives a header with the number of lines, lastEdge and evicted; and then each line's fields, joined by tabs.
// newStamp takes the place of `arriving`.
func (r storedRow) encode(newStamp string) string {
	appendStamp := func(text []byte, separator byte, stamp social.Stamp) []byte {
		if stamp == arriving {
			return append(append(text, separator), newStamp...)
		}
		return strconv.AppendInt(append(text, separator), int64(stamp), 10)
	}
	text := appendStamp(appendStamp(fmt.Append(make([]byte, 0, 40*(1+len(r.lines))), len(r.lines)), ' ', r.lastEdge), ' ', r.evicted)
	for _, l := range r.lines {
		if text = appendStamp(append(append(text, '\n'), l.actor...), '\t', l.stamp); l.isPost {
			text = appendStamp(text, '\t', l.posted)
		}
	}
	return string(text)
}

// lineOf returns an actor's line, if the row has one.
func (r storedRow) lineOf(actor social.ID) (line, bool) {
	if i := slices.IndexFunc(r.lines, func(l line) bool { return l.actor == actor }); i >= 0 {
		return r.lines[i], true
	}
	return line{}, false
}

func (r *storedRow) remove(actor social.ID) {
	r.lines = slices.DeleteFunc(r.lines, func(l line) bool { return l.actor == actor })
}

// isNews reports whether an actor's edge, made at a time, is news for the row. It is not if the row has had it
// already, which is what makes a repeated delivery harmless. Nor is it if they undid an edge and made it again
// while they are still among the row's actors, unless their account has been deleted and restored since.
func (r storedRow) isNews(actor social.ID, at, restoredAt social.Stamp) bool {
	earlier, remembered := r.lineOf(actor)
	return at > r.lastEdge && (!remembered || earlier.stamp < restoredAt)
}

// add puts in the actors of some news, oldest first. `more` says that there were earlier ones, who were left out.
func (r *storedRow) add(actors []social.ID, lastEdge social.Stamp, more bool) {
	for _, actor := range actors {
		r.remove(actor)
		r.lines = append(r.lines, line{actor: actor, stamp: arriving})
	}
	if excess := len(r.lines) - rememberedActors; excess > 0 {
		r.evicted, r.lines = r.lines[excess-1].stamp, r.lines[excess:]
	}
	if r.lastEdge = lastEdge; more {
		r.evicted = arriving
	}
}

// post puts an actor in one of the app's own rows. It changes nothing for one who is there already. For one who
// was taken back and is still among the last 50, it makes no news. What was stored before the actor or the
// entity was restored does not count.
func (r *storedRow) post(actor social.ID, actorRestored, entityRestored social.Stamp) (changed, isNews bool) {
	fresh := line{actor: actor, stamp: arriving, isPost: true, posted: arriving}
	i := slices.IndexFunc(r.lines, func(l line) bool { return l.actor == actor })
	if i >= 0 && r.lines[i].storedAt() >= max(actorRestored, entityRestored) {
		if r.lines[i].posted != 0 {
			return false, false
		} else if len(r.lines)-i <= rememberedActors {
			fresh.stamp = r.lines[i].stamp
		}
	}
	r.lines = slices.DeleteFunc(r.lines, func(l line) bool { return l.actor == actor || l.storedAt() < entityRestored })
	r.lines = append(r.lines, fresh)
	r.lines = r.lines[max(0, len(r.lines)-maxPostedActors):]
	return true, fresh.stamp == arriving
}
