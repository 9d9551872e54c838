package notify

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"socialsvc/internal/pages"
	"socialsvc/internal/social"
)

const maxActors = 3

// row is a stored row on its way to being shown. rows.lua says how it is stored.
type row struct {
	Row
	key      string
	from, to social.Stamp // of a follow row's day
	time     social.Stamp // of the edge behind its latest news
	evicted  social.Stamp // up to which news has been pushed out of its lines
	lines    []line       // newest first

	// What the last look found: its newest actors, and those of its unread news who are further down.
	newest, deeper []pages.Row
	partial        bool         // whether it has more actors than a glance shows
	incomplete     bool         // whether only a full look can give its count
	since          social.Stamp // when its entity was last restored
}

// line is an actor who made news.
type line struct {
	actor         social.ID
	stamp, posted social.Stamp
}

func stampOf(text string) social.Stamp {
	n, _ := strconv.ParseInt(text, 10, 64) // What is absent or damaged is zero, and check reports the second.
	return social.Stamp(n)
}

// parseRow fails only for an entity of a type that is not among those given.
func parseRow(types social.Types, user social.ID, listed social.Row, stored string) (*row, error) {
	what, subject, _ := strings.Cut(string(listed.ID), " ")
	r := &row{Row: Row{Type: what, Entity: types.User(user), UpdatedAt: listed.Time}, key: string(listed.ID)}
	var err error
	if what == typeFollow {
		r.from = stampOf(subject) * day
		r.to = r.from + day - 1
	} else if what != typeRequest {
		r.Entity, err = types.ParseRef(subject)
	}

	header, lines, _ := strings.Cut(stored, "\n")
	if fields := strings.Fields(header); len(fields) == 3 {
		r.time, r.evicted = stampOf(fields[1]), stampOf(fields[2])
	}
	for text := range strings.SplitSeq(lines, "\n") {
		if actor, stamps, found := strings.Cut(text, "\t"); found {
			stamp, posted, _ := strings.Cut(stamps, "\t")
			r.lines = append(r.lines, line{social.ID(actor), stampOf(stamp), stampOf(posted)})
		}
	}
	slices.Reverse(r.lines)
	return r, err
}

func (r *row) id(user social.ID) string {
	sum := sha256.Sum256([]byte(string(user) + "\t" + r.key))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

// hasEdges reports whether the row's actors are the users of a list of edges.
func (r *row) hasEdges() bool {
	return r.Type == typeLike || r.Type == typeFollow || r.Type == typeRequest
}

// isPosted reports whether the row is one of the app's own.
func (r *row) isPosted() bool { return !r.hasEdges() && r.Type != typeAccepted }

// judge works out what the row shows, from what the last look found. It reports whether that is final, or
// else a look at all its newest 50 might show more.
func (r *row) judge(people map[social.ID]person, mark social.Stamp) (final bool) {
	r.Actors, r.Unread = nil, false
	rank := 0
	for i, actor := range slices.Concat(r.newest, r.deeper) {
		p := people[actor.ID]
		if p.deleted || r.isPosted() && actor.Time < max(p.restoredAt, r.since) {
			r.ActorCount--
			continue
		}
		if rank++; p.silenced {
			continue
		}
		if i < len(r.newest) && len(r.Actors) < maxActors && (rank <= remembered || r.hasEdges()) {
			r.Actors = append(r.Actors, actor)
		}
		r.Unread = r.Unread || r.isUnreadBy(actor.Row, p, mark)
	}
	r.Unread = r.Unread && r.Actors != nil
	return !r.incomplete && (!r.partial || len(r.Actors) == maxActors && (r.Unread || r.UpdatedAt <= mark))
}

// isUnreadBy reports whether an actor who remains made news that has not been read.
func (r *row) isUnreadBy(actor social.Row, p person, mark social.Stamp) bool {
	if r.UpdatedAt <= mark {
		return false
	}
	if i := slices.IndexFunc(r.lines, func(l line) bool { return l.actor == actor.ID }); i >= 0 {
		return r.lines[i].stamp > mark && r.lines[i].stamp >= p.restoredAt
	}
	// Unread news has been pushed out of the row, and this edge is of its time.
	return r.evicted > mark && actor.Time > mark && actor.Time <= min(r.time, r.evicted)
}
