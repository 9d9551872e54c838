package live

import (
	"context"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// guard is a user or an entity whose record, or whose edges with a viewer, may decide who sees some topics. It is their
// owner, their ancestor or an ancestor's owner, whether or not anybody watches it.
type guard struct {
	ref    string
	home   *shard
	topics list[*topic]
}

// ancestry is the guards that a topic has through its parent, in the order of their refs.
type ancestry []inherited

type inherited struct {
	guard   *guard
	inGuard link[*topic]
}

func (g *guard) invalidate() {
	for t := range g.topics.all() {
		t.invalidate()
	}
}

// addToGuard files a topic under a TYPE:ID in h.guards.
func (h *Hub) addToGuard(ref string, place *link[*topic], t *topic) *guard {
	g := h.guards[ref]
	if g == nil {
		g = &guard{ref: ref, home: h.shards[h.store.PartitionOf(social.EntityOfRef(ref)).Index]}
		h.guards[ref] = g
		h.spent.Add(priceOfGuard(ref))
	}
	g.topics.add(place, t)
	return g
}

func (h *Hub) removeFromGuard(g *guard, place *link[*topic]) {
	g.topics.remove(place)
	if g.topics.len == 0 {
		delete(h.guards, g.ref)
		h.spent.Add(-priceOfGuard(g.ref))
	}
}

// hasGuard reports whether any of a topic's guards passes a test.
func (h *Hub) hasGuard(t *topic, test func(*guard) bool) bool {
	if t.owner != nil && test(t.owner) {
		return true
	}
	return slices.ContainsFunc(h.ancestries[t], func(i inherited) bool { return test(i.guard) })
}

// waitsForGuard reports whether a read is bound to fail, and would hold up its whole batch.
func (h *Hub) waitsForGuard(t *topic) bool {
	return h.store.PrivacyEnabled() && h.hasGuard(t, func(g *guard) bool { return g.home.down })
}

// loadOwners reads who owns some topics. A change to an owner's privacy or followers is noticed from
// then on, so it comes before the read that relies on that. Only their own partition's goroutine may
// replace what is known.
func (h *Hub) loadOwners(ctx context.Context, topics []*topic, replace bool) error {
	for chunk := range slices.Chunk(topics, store.MaxMembers) {
		entities := make([]social.Entity, len(chunk))
		for i, t := range chunk {
			entities[i] = t.entity()
		}
		records, err := h.store.Records(ctx, entities...)
		if err != nil {
			return err
		}
		h.mu.Lock()
		for i, t := range chunk {
			if t.isWatched() && (replace || !t.knowsOwner) {
				h.setOwner(t, records[i].Owner)
				t.knowsOwner = true
			}
		}
		h.mu.Unlock()
	}
	return nil
}

func (t *topic) ownerID() social.ID {
	if t.owner == nil {
		return ""
	}
	return social.EntityOfRef(t.owner.ref).ID
}

// setOwner files a topic under a user, or with "" under none.
func (h *Hub) setOwner(t *topic, id social.ID) {
	if t.ownerID() == id {
		return
	}
	if t.owner != nil {
		h.removeFromGuard(t.owner, &t.inOwner)
		t.owner = nil
	}
	if id != "" {
		t.owner = h.addToGuard(h.store.Types.User(id).Ref(), &t.inOwner, t)
	}
}

// noteAncestors files a topic under the ancestors that a read has found, and their owners. parent is nil if it found
// none. A new guard may have changed since that read, with nobody told, so any difference invalidates the topic. That
// also corrects a read that has been overtaken by a newer one.
func (h *Hub) noteAncestors(t *topic, parent *access.Facts) {
	var refs []string
	if parent != nil {
		refs = parent.Refs(h.store.Types)
	}
	isKnown := slices.EqualFunc(h.ancestries[t], refs, func(i inherited, ref string) bool { return i.guard.ref == ref })
	if isKnown || !t.isWatched() {
		return
	}
	t.invalidate()
	h.dropAncestry(t)
	if len(refs) == 0 {
		return
	}
	found := make(ancestry, len(refs))
	for i, ref := range refs {
		found[i].guard = h.addToGuard(ref, &found[i].inGuard, t)
	}
	h.ancestries[t] = found
	h.spent.Add(priceOfAncestry(found))
}

func (h *Hub) dropAncestry(t *topic) {
	former := h.ancestries[t]
	if former == nil {
		return
	}
	for i := range former {
		h.removeFromGuard(former[i].guard, &former[i].inGuard)
	}
	delete(h.ancestries, t)
	h.spent.Add(-priceOfAncestry(former))
}
