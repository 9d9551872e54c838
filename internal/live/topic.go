package live

import (
	"maps"
	"unique"

	"socialsvc/internal/social"
)

// topic is one watched entity. An instance can have hundreds of thousands, so it is kept small.
type topic struct {
	ref        string
	entityType unique.Handle[social.Type]
	home       *shard
	slots      list[*slot]
	reactions  map[string]int64 // the counts that were last read, which its slots share

	owner   *guard // nil if it has none, and until knowsOwner
	inOwner link[*topic]
	// knowsOwner is whether its record has been read. That is done even while the store hides nothing, so that the first
	// user to go private costs no more than any other.
	knowsOwner bool
	// invalid means that more than its counts may have changed: who may see it, or anybody's edge to it.
	invalid bool
}

func (t *topic) entity() social.Entity {
	return social.Entity{Type: t.entityType.Value(), ID: social.EntityOfRef(t.ref).ID}
}

// isWatched is false once its last watcher has left, which can happen during a read.
func (t *topic) isWatched() bool { return t.slots.len > 0 }

// addTopic adds one that has no slots yet.
func (h *Hub) addTopic(e social.Entity, ref string) *topic {
	t := &topic{ref: ref, entityType: unique.Make(e.Type), home: h.shards[h.store.PartitionOf(e).Index]}
	h.topics[ref] = t
	h.spent.Add(priceOfTopic(ref))
	return t
}

func (h *Hub) removeTopic(t *topic) {
	delete(h.topics, t.ref)
	delete(t.home.due, t)
	h.setOwner(t, "")
	h.dropAncestry(t)
	h.spent.Add(-priceOfTopic(t.ref) - priceOfReactions(t.reactions))
}

// shareReactions returns counts equal to those that have been read, in the one map that a topic's slots share.
func (h *Hub) shareReactions(t *topic, read map[string]int64) map[string]int64 {
	if len(read) == 0 {
		return nil
	}
	if !maps.Equal(read, t.reactions) {
		h.spent.Add(priceOfReactions(read) - priceOfReactions(t.reactions))
		t.reactions = read
	}
	return t.reactions
}

// schedule has the topic read at its partition's next tick.
func (t *topic) schedule() { t.home.due[t] = struct{}{} }

func (t *topic) invalidate() {
	t.invalid = true
	t.schedule()
}

func entitiesOf(slots []*slot) []social.Entity {
	entities := make([]social.Entity, len(slots))
	for i, s := range slots {
		entities[i] = s.topic.entity()
	}
	return entities
}
