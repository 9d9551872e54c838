package notify

import (
	"fmt"
	"reflect"
	"testing"

	"socialsvc/internal/events"
	"socialsvc/internal/social"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// written returns a row as it is read back after a write with a stamp.
func written(r storedRow, stamp int) storedRow {
	return parseRow(r.encode(fmt.Sprint(stamp)))
}

func TestARowIsStoredAsText(t *testing.T) {
	for _, text := range []string{"0 0 0", "2 7 3\nann\t5\n{é} b\t9", "2 0 0\nann\t5\t0\nbob\t6\t8",
		"2 0 0 4 0 1\n\t5\t5\nbob\t6\t8\t{\"a\":1}", "2 7 0 0 9 0\nann\t5\t\t\trequest-accepted\nbob\t6\t\t\t\t3"} {
		same(t, "the row again", parseRow(text).encode(""), text)
	}
	same(t, "a damaged row", parseRow("what\nann\t5"), storedRow{})
}

func TestWhatIsNewsForARow(t *testing.T) {
	var r storedRow
	r.add([]social.ID{"ann"}, 10, false)
	r = written(r, 11)
	same(t, "another actor", r.isNews("bob", 12, 0), true)
	same(t, "an edge that the row has had", r.isNews("bob", 10, 0), false)
	same(t, "an undo and a redo", r.isNews("ann", 12, 0), false)
	same(t, "the same after a restore before the first", r.isNews("ann", 12, 9), false)
	same(t, "the same after a later restore", r.isNews("ann", 20, 15), true)

	for i := range rememberedActors {
		same(t, "a redo while ann is among the last 50", r.isNews("ann", 1000, 0), false)
		r.add([]social.ID{social.ID(fmt.Sprint(i))}, social.Stamp(20+i), false)
		r = written(r, 100+i)
	}
	same(t, "a redo once ann has been pushed out", []any{r.isNews("ann", 1000, 0), len(r.lines), r.evicted}, []any{true, rememberedActors, social.Stamp(11)})
}

func TestPostingAgainWhatWasTakenBackIsNoNews(t *testing.T) {
	var r storedRow
	post := func(actor social.ID, actorRestored, entityRestored social.Stamp, stamp int) [2]bool {
		changed, isNews := r.post(Post{Actor: actor}, actorRestored, entityRestored)
		r = written(r, stamp)
		return [2]bool{changed, isNews}
	}
	same(t, "the first", post("ann", 0, 0, 10), [2]bool{true, true})
	same(t, "a repeat", post("ann", 0, 0, 11), [2]bool{false, false})
	r.lines[0].posted = 0
	same(t, "after it was taken back", post("ann", 0, 0, 12), [2]bool{true, false})
	same(t, "its line", r.lines, []line{{actor: "ann", stamp: 10, isPost: true, posted: 12}})
	same(t, "after the actor's restore", post("ann", 13, 0, 14), [2]bool{true, true})
	same(t, "after the entity's restore", post("bob", 0, 15, 16), [2]bool{true, true})
	same(t, "the lines then", r.lines, []line{{actor: "bob", stamp: 16, isPost: true, posted: 16}})
}

func TestWhichEventsMakeNews(t *testing.T) {
	for event, want := range map[events.Entry]string{
		{Type: "like.created", User: "bob", Entity: "1:42", Owner: "ann"}:                                          "bob: ann\tlike 1:42",
		{Type: "follow.created", User: "bob", Entity: "3:ann", Owner: "ann"}:                                       "bob: ann\tfollow 0",
		{Type: "request.created", User: "bob", Entity: "3:ann", Owner: "ann"}:                                      "bob: ann\trequest ",
		{Type: "follow.created", User: "bob", Entity: "3:ann", Owner: "ann", Reason: "accepted"}:                   "ann: bob\taccepted 3:ann",
		{Type: "request.deleted", User: "bob", Entity: "3:ann", Owner: "ann", Reason: "accepted"}:                  "bob: ann\trequest ",
		{Type: "request.deleted", User: "bob", Entity: "3:ann", Owner: "ann"}:                                      "",
		{Type: "follow.created", User: "bob", Entity: "3:ann", Owner: "ann", Reason: "accepted", WentPublic: true}: "ann: bob\taccepted 3:annbob: ann\tfollow 0",
		{Type: "like.created", User: "ann", Entity: "1:42", Owner: "ann"}:                                          "",
		{Type: "like.created", User: "bob", Entity: "1:42"}:                                                        "",
		{Type: "repost.created", User: "bob", Entity: "1:42", Owner: "ann"}:                                        "bob: ann\t+repost 1:42",
		{Type: "request.created", User: "bob", Entity: "1:ann", Owner: "ann"}:                                      "bob: ann\trequest 1:ann",
		{Type: "follow.created", User: "bob", Entity: "1:42", Reason: "accepted"}:                                  ": bob\taccepted 1:42",
		{Type: "like.updated", User: "bob", Entity: "1:42", Owner: "ann"}:                                          "",
		{Type: "dislike.created", User: "bob", Entity: "1:42", Owner: "ann"}:                                       "",
		{Type: "follow.created", User: "bob", Entity: "1:42", Owner: "ann"}:                                        "",
	} {
		var got string
		for _, item := range newsOf(event, social.DefaultTypes().UserType()) {
			got += string(item.actor) + ": " + item.row().field()
		}
		same(t, fmt.Sprintf("%+v", event), got, want)
	}
}

func TestARoundHasEachRowOnceWithItsLatestActors(t *testing.T) {
	var items []newsItem
	like := func(post string, actor any) {
		items = append(items, newsItem{stamp: social.Stamp(len(items) + 1), rowType: typeLike, user: "ann", subject: post, actor: social.ID(fmt.Sprint(actor))})
	}
	like("1:quiet", "bob")
	for i := range rememberedActors + 2 {
		like("1:hot", i)
	}
	like("1:quiet", "cy")
	like("1:hot", 2) // A repeat moves neither the actor nor the row.
	all := groupByRow(items)
	hot, quiet := all[0], all[1]
	same(t, "the rows", []string{hot.key, quiet.key}, []string{"like 1:hot", "like 1:quiet"})
	same(t, "the hot row", []any{len(hot.latest), hot.latest[0], len(hot.earlier) > 0}, []any{rememberedActors, items[len(items)-1], true})
	same(t, "the quiet row", []any{len(quiet.latest), len(quiet.earlier) > 0}, []any{2, false})
}

func TestARowIsUnreadOnlyForAnActorWhoRemains(t *testing.T) {
	judge := func(people map[social.ID]person, present ...social.ID) string {
		v, err := newRowView(social.DefaultTypes(), "ann", social.Row{ID: "like 1:42", Time: 20}, "2 19 0\nold\t10\nnew\t20")
		if err != nil {
			t.Fatal(err)
		}
		for _, id := range present {
			v.newest = append(v.newest, social.Row{ID: id, Time: 1})
			v.ActorCount++
		}
		v.judge(people, 15)
		return fmt.Sprint(v.Unread, len(v.Actors), v.ActorCount)
	}
	same(t, "both remain", judge(nil, "new", "old"), "true 2 2")
	same(t, "the new one has undone", judge(nil, "old"), "false 1 1")
	same(t, "the new one is muted", judge(map[social.ID]person{"new": {silenced: true}}, "new", "old"), "false 1 2")
	same(t, "the new one is deleted", judge(map[social.ID]person{"new": {deleted: true}}, "new", "old"), "false 1 1")
	same(t, "the new one is back since", judge(map[social.ID]person{"new": {restoredAt: 30}}, "new", "old"), "false 2 2")
}

func TestWhenARequestIsNews(t *testing.T) {
	var r storedRow
	now := 10 * day
	take := func(rowType string) bool {
		now++
		isNews := r.takeRequest(newsItem{stamp: now, rowType: rowType, actor: "bob"}, 0, true)
		r = written(r, int(now))
		return isNews
	}
	askAfter := func(answer string) bool { return take(answer) || take(typeRequest) }
	same(t, "the first, and one after a withdrawal", []bool{take(typeRequest), take(typeRequest)}, []bool{true, false})
	same(t, "after each acceptance", []bool{askAfter(requestAccepted), askAfter(requestAccepted)}, []bool{true, true})
	same(t, "after each rejection", []bool{askAfter(requestRejected), askAfter(requestRejected), take(typeRequest)}, []bool{true, false, false})
	now += day - 100
	same(t, "after a rejection, less than a day on", askAfter(requestRejected), false)
	now += 100
	same(t, "after rejections on the next day", []bool{askAfter(requestRejected), askAfter(requestRejected)}, []bool{true, false})
	take(requestAccepted)
	same(t, "an item that the row has had", r.takeRequest(newsItem{stamp: now - 1, rowType: typeRequest, actor: "bob"}, 0, true), false)
}
