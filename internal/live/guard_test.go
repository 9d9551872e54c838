package live

import (
	"fmt"
	"slices"
	"testing"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// thread registers Bob's post "top", and under it Cy's "middle", and under that "leaf".
func (s *site) thread() (top, middle, leaf social.Entity) {
	top, middle, leaf = s.post("top"), s.post("middle"), s.post("leaf")
	s.put(top, social.Record{Owner: "bob"})
	s.put(middle, social.Record{Owner: "cy", Parent: top.Ref()})
	s.put(leaf, social.Record{Parent: middle.Ref()})
	return top, middle, leaf
}

// setMember writes a membership with its entry in the journal, and no event.
func (s *site) setMember(user social.ID, group social.Entity, isMember bool) {
	u := store.Update{Partition: s.store.PartitionOf(group)}
	if members := u.Partition.Fans(social.Follow, group); isMember {
		u.Write("ZADD", members, "1", string(user))
	} else {
		u.Write("ZREM", members, string(user))
	}
	u.Journal(s.store, store.Entry{Subject: store.EdgeOf(social.Follow, user, group), Effect: store.Narrows})
	must(s.t, s.store.Write(s.t.Context(), u.Call()))
}

func TestATopicFollowsItsAncestorsThroughMoves(t *testing.T) {
	for _, partitions := range []int{1, 8} {
		s := open(t, partitions)
		top, middle, leaf := s.thread()
		backend := s.watch(social.Viewer{Backend: true}, leaf)
		ann := s.watch(social.Viewer{User: "ann"}, leaf)
		s.expect(ann)

		group := s.post("group")
		s.put(group, social.Record{Owner: "di", Audience: social.Members})
		both := s.watch(social.Viewer{User: "ann"}, leaf, group)
		s.put(top, social.Record{Owner: "bob", Parent: group.Ref()})
		s.expect(ann, "leaf hidden")
		s.expect(both, "leaf hidden")
		s.setMember("ann", group, true)
		s.expect(ann, "leaf 0")
		s.expect(both, "group 0", "leaf 0")
		s.setMember("ann", group, false)
		s.expect(ann, "leaf hidden")
		s.expect(both, "group hidden", "leaf hidden")
		both.Close()

		s.put(middle, social.Record{Owner: "cy"})
		s.expect(ann, "leaf 0")
		if len(s.guards) != 2 {
			t.Errorf("a post and its owner are left as guards, but there are %d", len(s.guards))
		}
		s.put(middle, social.Record{Owner: "cy", Parent: leaf.Ref()}) // Two moves at once can make a cycle.
		s.expect(ann, "leaf hidden")
		s.put(leaf, social.Record{})
		s.expect(ann, "leaf 0")
		s.put(leaf, social.Record{Parent: top.Ref()})
		s.expect(ann, "leaf hidden")
		s.expect(backend)

		ann.Close()
		backend.Close()
		if len(s.guards) > 0 || len(s.ancestries) > 0 || s.spent.Load() != 0 {
			t.Errorf("with nobody watching, %d guards, %d ancestries and %d bytes are left", len(s.guards), len(s.ancestries), s.spent.Load())
		}
	}
}

func TestNoCountOvertakesAChangeInAnotherPartition(t *testing.T) {
	for name, hide := range map[string]func(s *site){
		"a block":                func(s *site) { s.tie(social.Add, social.Block, "bob", "ann") },
		"a block by the viewer":  func(s *site) { s.tie(social.Add, social.Block, "ann", "bob") },
		"a new owner who blocks": func(s *site) { s.put(s.post("top"), social.Record{Owner: "blocker"}) },
		"an ancestor's audience": func(s *site) { s.put(s.post("top"), social.Record{Owner: "bob", Audience: social.OwnerOnly}) },
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, 8)
			top, middle, leaf := s.thread()
			others := []*store.Partition{s.store.PartitionOf(top), s.store.PartitionOfUser("bob"), s.store.PartitionOfUser("ann")}
			for slices.Contains(others, s.store.PartitionOf(leaf)) {
				leaf.ID += "+"
			}
			s.put(leaf, social.Record{Owner: "ed", Parent: middle.Ref()})
			s.tie(social.Add, social.Block, "blocker", "ann")
			ann := s.watch(social.Viewer{User: "ann"}, leaf)
			s.expect(ann)

			hide(s)
			s.like("ed", leaf)
			s.tails[s.store.PartitionOf(leaf).Index].step(t.Context())
			if shown := ann.slots[s.topics[leaf.Ref()]].counts; shown.LikeCount != 0 {
				t.Errorf("ann was given %+v", shown)
			}
			s.expect(ann, fmt.Sprint(leaf.ID, " hidden"))
		})
	}
}

func TestAnAncestorsMissedEntriesHaveItsDescendantsReadAgain(t *testing.T) {
	s := open(t, 8)
	top, _, leaf := s.thread()
	p := s.store.PartitionOf(top)
	if p == s.store.PartitionOf(leaf) {
		t.Fatal("the ancestor must be in another partition")
	}
	visitor := s.watch(social.Viewer{}, leaf)
	s.expect(visitor)
	deleted := social.Record{Status: social.StatusDeleted, DeletedAt: 1}
	must(t, s.server.Client().HSet(t.Context(), p.Key(store.Records), top.Ref(), deleted.Encode()).Err())
	s.expect(visitor)
	s.learn(store.News{Partition: p, Missed: true})
	s.expect(visitor, "leaf hidden")
}
