package behaviour

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	. "socialsvc/internal/servicetest"
)

// timelineRun adds many entities to a run, in threads, topics and a group.
type timelineRun struct {
	*run
	hubs      []Entity // that others are listed under at the start
	threadTop Entity
	marks     map[string]mark // the last of each user
}

// mark is a first page of a home timeline.
type mark struct {
	sources, types, marker string
	readAt                 time.Time
	// oldest is the earliest time of a new post. One that is dated before it belongs further down the page's own walk.
	oldest time.Time
}

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func minute(n int) time.Time { return epoch.Add(time.Duration(n) * time.Minute) }

func TestRandomRunsOfTimelinesAgreeWithAModel(t *testing.T) {
	agreeWithTheModel(t, func(t *rapid.T, base *run) map[string]func(*rapid.T) {
		r := &timelineRun{run: base, marks: map[string]mark{}}
		r.start(t)
		for _, user := range r.users {
			r.readFirstPage(t, user)
		}
		return map[string]func(*rapid.T){
			"publish": r.publish, "unpublish": r.unpublish, "name an owner": r.setOwner, "set an audience": r.setAudience,
			"move": r.move, "move to a hub": r.moveToHub, "move the thread": r.moveThread, "clear a parent": r.clearParent,
			"set topics": r.setTopics, "set a hub's audience": r.setHubsAudience, "vote": r.vote,
			"follow": r.followUser, "accept": r.acceptOne, "follow a hub": r.followHub, "accept a member": r.acceptMember, "remove a member": r.removeMember,
			"repost": r.repost, "repost again": r.repostAgain, "undo a repost": r.unrepost, "undo what exists": r.undoExisting,
			"mute": r.adding("mute"), "block": r.adding("block"), "add a close friend": r.adding("close_friend"),
			"deactivate": r.deactivate, "suspend": r.suspend, "go private or public": r.setPrivate,
			"delete": r.delete, "delete a hub": r.deleteHub, "restore": r.restore, "ask about access": r.compareAccess,
			"walk": r.walk, "walk more": r.walk, "a walk": r.walk, "count new posts": r.countNew,
		}
	})
}

func drawSources(t *rapid.T) string {
	return rapid.SampledFrom([]string{"user", "user,topic,group", "topic", "group,user", "post,comment,user"}).Draw(t, "sources")
}

func drawTypes(t *rapid.T) string {
	return rapid.SampledFrom([]string{"", "", "post", "comment,post"}).Draw(t, "types")
}

// filtered keeps the rows of some types, or of any if that is empty, which are later than a time.
func filtered(rows []modelEntry, types string, since time.Time) []modelEntry {
	return slices.DeleteFunc(slices.Clone(rows), func(row modelEntry) bool {
		return !row.at.After(since) || types != "" && !strings.Contains(types, row.Type)
	})
}

func describeWalk(caller Client, target string) (lines []string) {
	for _, row := range caller.TimelineRows(target) {
		lines = append(lines, describeRow(row))
	}
	return lines
}

// walk holds a viewer's home timeline, every profile's and one hub's to the brute-force answer.
func (r *timelineRun) walk(t *rapid.T) {
	viewer, sources, types := r.drawLiveUser(t), drawSources(t), drawTypes(t)
	since := minute(rapid.IntRange(-2, 2).Draw(t, "since"))
	query := fmt.Sprintf("?limit=%d&types=%s", rapid.IntRange(1, 6).Draw(t, "limit"), types)
	sinceQuery := query + "&since=" + since.Format(time.RFC3339)
	caller := r.site.User(viewer).For(t)
	compare := func(target string, rows []modelEntry) {
		same(t, viewer+"'s walk of "+target, describeWalk(caller, target), r.rendered(viewer, filtered(rows, types, since)))
	}

	compare(Home+sinceQuery+"&sources="+sources, r.home(viewer, strings.Split(sources, ",")))
	for _, user := range r.users {
		switch target := TimelineOf(user) + sinceQuery; {
		case r.deleted[User(user)]:
			caller.Timeline(target).Refused(410, "deleted")
		case r.isAway(User(user), viewer):
			caller.Timeline(target).Refused(403, "private")
		case r.eitherBlocks(user, viewer):
			caller.Timeline(target).Refused(403, "blocked")
		default:
			compare(target, r.timeline(viewer, []Entity{User(user)}, true))
		}
	}

	hub := r.drawHub(t)
	switch target := TimelineUnder(hub); {
	case r.deleted[hub]:
		caller.Timeline(target).Refused(410, "deleted")
	case r.outsiderCode(viewer, hub) != "":
		caller.Timeline(target).Refused(403, r.outsiderCode(viewer, hub))
	default:
		rows := r.timeline(viewer, []Entity{hub}, false)
		compare(target+sinceQuery, rows)
		compare(target+sinceQuery+"&order=oldest", r.inOrder("oldest", rows))
		for _, order := range []string{"top", "hot"} {
			awaitWalk(t, caller, target+query+"&order="+order, r.rendered(viewer, r.inOrder(order, filtered(rows, types, epoch))))
		}
	}
}

// awaitWalk gives an order by score its five seconds to catch up, and a busy machine ten more.
func awaitWalk(t T, caller Client, target string, want []string) {
	t.Helper()
	deadline := time.Now().Add(15 * time.Second)
	var got []string
	Eventually(t, target, func() bool {
		got = describeWalk(caller, target)
		return slices.Equal(got, want) || time.Now().After(deadline)
	})
	same(t, "the walk of "+target, got, want)
}

func (r *timelineRun) readFirstPage(t *rapid.T, viewer string) {
	m := mark{sources: drawSources(t), types: drawTypes(t)}
	m.marker = r.site.User(viewer).For(t).Timeline(Home + "?limit=2&" + m.query()).OK().Marker
	m.readAt = time.Now()
	if rows := filtered(r.home(viewer, strings.Split(m.sources, ",")), m.types, epoch); len(rows) > 0 {
		m.oldest = slices.MinFunc([]time.Time{rows[0].at, m.readAt.Add(-2 * time.Minute)}, time.Time.Compare)
	}
	r.marks[viewer] = m
}

func (m mark) query() string { return "sources=" + m.sources + "&types=" + m.types }

// countNew holds every user's count of new posts to the model's, and has one of them read a first page again.
func (r *timelineRun) countNew(t *rapid.T) {
	reader := r.drawLiveUser(t)
	for _, viewer := range r.users {
		if r.deleted[User(viewer)] {
			continue
		}
		m, want := r.marks[viewer], 0
		for _, row := range filtered(r.home(viewer, strings.Split(m.sources, ",")), m.types, m.oldest.Add(-time.Microsecond)) {
			if by, at := r.arrival(row); by != viewer && at.After(m.readAt) {
				want++
			}
		}
		same(t, "the new posts of "+viewer+" with "+m.query(), r.site.User(viewer).For(t).CountNew(m.marker, m.query()).OK().Count, want)
	}
	r.readFirstPage(t, reader)
}
