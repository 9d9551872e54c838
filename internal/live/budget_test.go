package live

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

func (s *site) posts(stem string, count int) (posts []social.Entity) {
	for i := range count {
		posts = append(posts, s.post(fmt.Sprint(stem, "-", i)))
	}
	return posts
}

// putUnder gives each entity the parent that has some id, and that an owner and a parent of its own.
func (s *site) putUnder(children []social.Entity, parentOf func(social.Entity) string) []social.Entity {
	records := map[string]string{}
	for _, child := range children {
		parent := s.post(parentOf(child))
		records[child.Ref()] = social.Record{Status: social.StatusRegistered, Parent: parent.Ref()}.Encode()
		records[parent.Ref()] = social.Record{Status: social.StatusRegistered, Owner: parent.ID, Parent: s.post("top").Ref()}.Encode()
	}
	must(s.t, s.server.Client().HSet(s.t.Context(), s.store.Partitions[0].Key(store.Records), records).Err())
	return children
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestThePricesCoverTheHeapThatWatchesTake(t *testing.T) {
	const watchers = 15
	distinct := func(s *site, watcher int) []social.Entity { return s.posts(fmt.Sprint(watcher), MaxEntities) }
	cases := map[string]struct {
		entities  func(s *site, watcher int) []social.Entity
		reactions int
	}{
		"distinct": {entities: distinct},
		"shared":   {entities: func(s *site, _ int) []social.Entity { return distinct(s, 0) }},
		"long ids": {entities: func(s *site, watcher int) []social.Entity {
			return s.posts(fmt.Sprint(strings.Repeat("x", 100), watcher), MaxEntities)
		}},
		"owned": {entities: func(s *site, watcher int) []social.Entity {
			records := map[string]string{}
			for _, post := range distinct(s, watcher) {
				records[post.Ref()] = social.Record{Status: social.StatusRegistered, Owner: post.ID}.Encode()
			}
			must(t, s.server.Client().HSet(t.Context(), s.store.Partitions[0].Key(store.Records), records).Err())
			return distinct(s, watcher)
		}},
		"siblings": {entities: func(s *site, watcher int) []social.Entity {
			return s.putUnder(distinct(s, watcher), func(social.Entity) string { return "shared" })
		}},
		"a parent each": {entities: func(s *site, watcher int) []social.Entity {
			return s.putUnder(distinct(s, watcher), func(child social.Entity) string { return "p" + string(child.ID) })
		}},
		"one reaction":     {entities: distinct, reactions: 1},
		"twenty reactions": {entities: distinct, reactions: 20},
	}
	for name, c := range cases {
		s := open(t, 1)
		s.watch(social.Viewer{}, s.posts("warm", MaxEntities)...).Close()
		before := heapInUse()
		for i := range watchers {
			w := s.watch(social.Viewer{}, c.entities(s, i)...)
			for _, slot := range w.slots {
				var state social.State
				for reaction := range c.reactions {
					state.AddReaction(fmt.Sprint("reaction", reaction), 1)
				}
				slot.offer(state)
			}
			w.Take()
		}
		used := heapInUse() - before
		priced := s.spent.Load() / residentPerHeap
		t.Logf("%s: a watch takes %d bytes, and is priced for %d", name, used/watchers/MaxEntities, priced/watchers/MaxEntities)
		if used > priced*11/10 || used < priced*7/10 {
			t.Errorf("%s: the watches take %d bytes of the heap, and are priced for %d", name, used, priced)
		}
	}
}

func TestThePriceCoversWhatUnreadCountsRestOn(t *testing.T) {
	const users, records = 100, 100
	s := open(t, 1)
	var watchers []*Watcher
	for i := range users {
		watchers = append(watchers, s.watch(social.Viewer{User: social.ID(fmt.Sprint("u", i))}))
	}
	before := heapInUse()
	for id, u := range s.shards[0].users {
		var refs []string
		for _, post := range s.posts(string(id), records) {
			refs = append(refs, post.Ref())
		}
		s.noteJudgedOn(u, refs)
	}
	used := heapInUse() - before
	if priced := s.spent.Load() / residentPerHeap; used > priced*11/10 || used < priced*7/10 {
		t.Errorf("the records take %d bytes of the heap, and are priced for %d", used, priced)
	}
	for _, w := range watchers {
		w.Close()
	}
	if left := s.spent.Load(); left != 0 {
		t.Errorf("with nobody watching, %d bytes are spent", left)
	}
}

func TestAWatchPastTheBudgetAddsNothing(t *testing.T) {
	s := open(t, 1)
	s.put(s.post("owned"), social.Record{Owner: "bob"})
	first := s.watch(social.Viewer{}, s.posts("a", 10)...)
	second := s.watch(social.Viewer{})
	s.put(s.post("child"), social.Record{Parent: s.post("owned").Ref()})
	spent := s.spent.Load()
	s.limits.Bytes = spent + slotBytes + priceOfTopic(s.post("owned").Ref())

	for name, entities := range map[string][]social.Entity{
		"two entities": s.posts("b", 2), "an entity with an owner": {s.post("owned")}, "an entity with a parent": {s.post("child")},
	} {
		if err := second.Watch(t.Context(), entities); social.CodeOf(err) != social.Unavailable {
			t.Errorf("a watch of %s gave %v", name, err)
		}
		s.expect(second)
		if s.spent.Load() != spent || len(s.topics) != 10 || len(s.guards) != 0 {
			t.Errorf("the refusal of %s left %d bytes, %d topics and %d owners", name, s.spent.Load()-spent, len(s.topics)-10, len(s.guards))
		}
	}
	must(t, first.Watch(t.Context(), s.posts("a", 10))) // What is watched already costs nothing.
	s.like("cy", s.post("a-3"))
	s.expect(first, "a-3 1")

	first.Unwatch(s.posts("a", 8))
	must(t, second.Watch(t.Context(), append(s.posts("b", 2), s.post("owned"))))
	s.expect(second, "b-0 0", "b-1 0", "owned 0")
	second.slots[s.topics[s.post("owned").Ref()]].offer(social.State{Reactions: map[string]int64{"love": 1}})
	first.Close()
	second.Close()
	if left := s.spent.Load(); left != 0 {
		t.Errorf("with nobody watching, %d bytes are spent", left)
	}
}

func TestAConnectionKeepsNoRoomForWhatItHasUnwatched(t *testing.T) {
	const watchers = 100
	s := open(t, 1)
	posts := s.posts("a", MaxEntities)
	s.watch(social.Viewer{}, posts...)
	before := heapInUse()
	for range watchers {
		s.watch(social.Viewer{}, posts...).Unwatch(posts[1:])
	}
	if each := (heapInUse() - before) / watchers; each > 10_000 {
		t.Errorf("a connection with one watch left takes %d bytes", each)
	}
	runtime.KeepAlive(s)
}
