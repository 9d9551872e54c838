package behaviour

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	. "socialsvc/internal/servicetest"
)

// everyType adds topics and groups to the default types.
const everyType = "--entity-types=post=1,comment=2,user=3,question=4,topic=5,group=6"

var typeCodes = map[string]int{"post": 1, "comment": 2, "topic": 5, "group": 6}

// places returns where an entity is listed.
func (m *model) places(e Entity) []Entity {
	switch {
	case m.publishedAt[e].IsZero():
		return nil
	case m.isChild(e):
		return append(slices.Clone(m.topics[e]), m.parents[e])
	case m.owners[e] != "":
		return append(slices.Clone(m.topics[e]), User(m.owners[e]))
	}
	return m.topics[e]
}

// placeRefs returns an entity's parent and topics as the API names them.
func (m *model) placeRefs(e Entity) (parent string, topics []string) {
	if m.isChild(e) {
		parent = m.parents[e].Ref()
	}
	for _, topic := range m.topics[e] {
		topics = append(topics, topic.Ref())
	}
	return parent, topics
}

func (m *model) childCount(place Entity) (count int) {
	for e := range m.publishedAt {
		if slices.Contains(m.places(e), place) {
			count++
		}
	}
	return count
}

// noteArrivals brings arrivedAt up to date after a write.
func (m *model) noteArrivals() {
	maps.DeleteFunc(m.arrivedAt, func(e Entity, _ time.Time) bool { return len(m.places(e)) == 0 })
	for e := range m.publishedAt {
		if len(m.places(e)) > 0 && m.arrivedAt[e].IsZero() {
			m.arrivedAt[e] = time.Now()
		}
	}
}

// modelEntry is an entity's place in a timeline.
type modelEntry struct {
	Entity
	at         time.Time
	repostedBy string
}

// timeline tries every entity against some sources, and returns the rows newest first. Only a profile takes no heed of
// mutes, and of whether a reposter is suspended or deactivated.
func (m *model) timeline(viewer string, sources []Entity, isProfile bool) (rows []modelEntry) {
	isMuted := func(user string) bool { return !isProfile && m.has(modelEdge{"mute", viewer, User(user)}) }
	isShown := func(reposter string) bool {
		isAbsent := !isProfile && (m.suspended[reposter] || m.deactivated[reposter])
		return slices.Contains(sources, User(reposter)) && m.access(viewer, User(reposter)).CanView && !isMuted(reposter) && !isAbsent
	}
	for e, at := range m.publishedAt {
		if !m.access(viewer, e).CanView || isMuted(m.owners[e]) {
			continue
		}
		if slices.ContainsFunc(m.places(e), func(place Entity) bool { return slices.Contains(sources, place) }) {
			rows = append(rows, modelEntry{Entity: e, at: at})
			continue
		}
		reposters := m.fans("repost", e)
		if i := slices.IndexFunc(reposters, isShown); i >= 0 {
			rows = append(rows, modelEntry{Entity: e, at: m.repostedAt[modelEdge{"repost", reposters[i], e}], repostedBy: reposters[i]})
		}
	}
	// Equal times are in the reverse order of the type's code, and then of the id.
	slices.SortFunc(rows, func(a, b modelEntry) int {
		return cmp.Or(b.at.Compare(a.at), cmp.Compare(typeCodes[b.Type], typeCodes[a.Type]), cmp.Compare(b.ID, a.ID))
	})
	return rows
}

// home is the viewer's timeline from sources of some types.
func (m *model) home(viewer string, types []string) []modelEntry {
	var sources []Entity
	for _, entityType := range types {
		for _, id := range m.targets("follow", viewer, entityType) {
			sources = append(sources, Entity{Type: entityType, ID: id})
		}
	}
	if slices.Contains(types, "user") {
		sources = append(sources, User(viewer))
	}
	return m.timeline(viewer, sources, false)
}

// inOrder takes rows that are newest first.
func (m *model) inOrder(order string, rows []modelEntry) []modelEntry {
	rank := func(row modelEntry) float64 {
		score := float64(len(m.fans("like", row.Entity)) - len(m.fans("dislike", row.Entity)))
		if order == "top" {
			return score
		}
		return math.Copysign(math.Log10(max(1, math.Abs(score))), score) + row.at.Sub(epoch).Seconds()/45_000
	}
	rows = slices.Clone(rows)
	switch order {
	case "oldest":
		slices.Reverse(rows)
	case "top", "hot":
		slices.SortStableFunc(rows, func(a, b modelEntry) int { return cmp.Compare(rank(b), rank(a)) })
	}
	return rows
}

// arrival returns who has brought a row into its timeline, and when.
func (m *model) arrival(row modelEntry) (by string, at time.Time) {
	if row.repostedBy != "" {
		return row.repostedBy, row.at
	}
	return m.owners[row.Entity], m.arrivedAt[row.Entity]
}

// rendered is some rows as a viewer should get them, in the words of describeRow.
func (m *model) rendered(viewer string, rows []modelEntry) (lines []string) {
	for _, row := range rows {
		want := Published{State: m.state(viewer, row.Entity), Owner: Row{UserID: m.owners[row.Entity]}, RepostedBy: Row{UserID: row.repostedBy}}
		want.Parent, want.Topics = m.placeRefs(row.Entity)
		lines = append(lines, describeRow(want))
	}
	return lines
}

func describeRow(row Published) string {
	return fmt.Sprintf("\n%s of %q under %q %q, reposted by %q, with %d children and %d reposts (own: %t)",
		row.Ref(), row.Owner.UserID, row.Parent, row.Topics, row.RepostedBy.UserID, row.ChildCount, row.RepostCount, row.HasReposted)
}
