package notify

import (
	"bytes"
	"cmp"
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

// storedRow is all that is stored of a row.
type storedRow struct {
	lastEdge social.Stamp // the time of the edge behind its latest news
	evicted  social.Stamp // the latest news whose actor has been pushed out of lines
	readTo   social.Stamp // up to which the user has read this row, apart from their read position
	pushedAt social.Stamp // when it last logged notification.created
	removed  bool         // whether the user has removed it since its latest news. It is kept, to tell what is news.
	lines    []line       // oldest first
}

// line is an actor who made news. One with no actor is a notice from the app itself.
type line struct {
	actor social.ID
	stamp social.Stamp // of that news

	// A line of the app's own notification also has when it was last posted, or 0 if that was taken back.
	isPost       bool
	posted       social.Stamp
	data         string // the app's JSON, on the latest line only
	isInvitation bool

	// A line of the request row also has how that request was answered, and when asking again after a rejection last rang.
	answer      string
	rangAgainAt social.Stamp
}

// storedAt returns when the actor was last stored.
func (l line) storedAt() social.Stamp { return max(l.stamp, l.posted) }

// parseRow reads what encode wrote. A row that is absent or damaged has no actors, and check reports the second.
func parseRow(stored string) (r storedRow) {
	header, lines, _ := strings.Cut(stored, "\n")
	fields := strings.Fields(header)
	if len(fields) != 3 && len(fields) != 6 {
		return r
	}
	r.lastEdge = social.StampOfDigits(fields[1])
	r.evicted = social.StampOfDigits(fields[2])
	if len(fields) == 6 {
		r.readTo = social.StampOfDigits(fields[3])
		r.pushedAt = social.StampOfDigits(fields[4])
		r.removed = fields[5] == "1"
	}
	for text := range strings.SplitSeq(lines, "\n") {
		if l, ok := parseLine(social.Fields(text)); ok {
			r.lines = append(r.lines, l)
		}
	}
	return r
}

// parseLine is false for a line that has no stamp.
func parseLine(stored social.Fields) (l line, ok bool) {
	l.actor = social.ID(stored.Text())
	stamp := stored.Text()
	l.stamp = social.StampOfDigits(stamp)
	posted := stored.Text()
	l.isPost = posted != ""
	l.posted = social.StampOfDigits(posted)
	l.data = stored.Text()
	l.answer = stored.Text()
	l.rangAgainAt = stored.Stamp()
	l.isInvitation = stored.Bool()
	return l, stamp != ""
}

// encode gives a header, and then a line for each actor with its fields joined by tabs. The header has the number of
// lines, lastEdge and evicted; and then, if any is set, readTo, pushedAt and removed. newStamp takes the place of `arriving`.
func (r storedRow) encode(newStamp string) string {
	text := strconv.AppendInt(make([]byte, 0, 40*(1+len(r.lines))), int64(len(r.lines)), 10)
	add := func(separator byte, stamp social.Stamp) {
		text = append(text, separator)
		if stamp == arriving {
			text = append(text, newStamp...)
		} else {
			text = strconv.AppendInt(text, int64(stamp), 10)
		}
	}
	add(' ', r.lastEdge)
	add(' ', r.evicted)
	if r.readTo != 0 || r.pushedAt != 0 || r.removed {
		add(' ', r.readTo)
		add(' ', r.pushedAt)
		text = append(append(text, ' '), cmp.Or(store.Flag(r.removed), "0")...)
	}
	for _, l := range r.lines {
		text = append(append(text, '\n'), l.actor...)
		add('\t', l.stamp)
		if l.isPost {
			add('\t', l.posted)
		} else {
			text = append(text, '\t')
		}
		text = bytes.TrimRight(append(text, "\t"+l.data+"\t"+l.answer+"\t"+l.rangAgainAt.Digits()+"\t"+store.Flag(l.isInvitation)...), "\t")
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

// onlyActor returns the row's actor, or "" if it has several or none.
func (r storedRow) onlyActor() social.ID {
	if len(r.lines) != 1 {
		return ""
	}
	return r.lines[0].actor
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
		earlier, _ := r.lineOf(actor)
		r.remove(actor)
		r.lines = append(r.lines, line{actor: actor, stamp: arriving, rangAgainAt: earlier.rangAgainAt})
	}
	if excess := len(r.lines) - rememberedActors; excess > 0 {
		r.evicted = r.lines[excess-1].stamp
		r.lines = r.lines[excess:]
	}
	r.lastEdge = lastEdge
	if more {
		r.evicted = arriving
	}
}

// post puts an actor in one of the app's own rows. It changes nothing for one who is there already. For one who
// was taken back and is still among the last 50, it makes no news. What was stored before the actor or the
// entity was restored does not count, nor against an invitation what was not one. With no actor, it is always news.
func (r *storedRow) post(p Post, actorRestored, entityRestored social.Stamp) (changed, isNews bool) {
	actor := p.Actor
	fresh := line{actor: actor, stamp: arriving, isPost: true, posted: arriving, data: string(p.Data), isInvitation: p.IsInvitation}
	i := slices.IndexFunc(r.lines, func(l line) bool { return l.actor == actor })
	if actor != "" && i >= 0 && r.lines[i].storedAt() >= max(actorRestored, entityRestored) && (r.lines[i].isInvitation || !p.IsInvitation) {
		if r.lines[i].posted != 0 {
			return false, false
		}
		if len(r.lines)-i <= rememberedActors {
			fresh.stamp = r.lines[i].stamp
		}
	}
	r.lines = slices.DeleteFunc(r.lines, func(l line) bool { return l.actor == actor || l.storedAt() < entityRestored })
	for i := range r.lines {
		r.lines[i].data = ""
	}
	r.lines = append(r.lines, fresh)
	r.lines = r.lines[max(0, len(r.lines)-maxPostedActors):]
	return true, fresh.stamp == arriving
}
