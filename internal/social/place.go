package social

import (
	"slices"
	"strings"
)

// A published entity is listed in the timelines of its places: its parent or else its owner, and its topics.

const (
	// MaxAncestors is how many an entity may have. One that has more is hidden.
	MaxAncestors = 6
	// MaxTopics is how many an entity may have.
	MaxTopics = 10
)

// Refs is some entities, each as TYPE:ID, with line feeds between them. Unlike a slice, it can be compared.
type Refs string

// RefsOf keeps the order of some entities, and drops repeats.
func RefsOf(entities ...Entity) Refs {
	var refs []string
	for _, e := range entities {
		if !slices.Contains(refs, e.Ref()) {
			refs = append(refs, e.Ref())
		}
	}
	return Refs(strings.Join(refs, "\n"))
}

// All returns each TYPE:ID.
func (r Refs) All() []string {
	if r == "" {
		return nil
	}
	return strings.Split(string(r), "\n")
}

// Places returns where an entity with this record is listed. Only a user among them has its type's name.
func (r Record) Places(users Type) (places []Entity) {
	if r.PublishedAt == 0 {
		return nil
	}
	if r.Parent != "" {
		places = append(places, EntityOfRef(r.Parent))
	} else if r.Owner != "" {
		places = append(places, Entity{Type: users, ID: r.Owner})
	}
	for _, topic := range r.Topics.All() {
		if topic != r.Parent {
			places = append(places, EntityOfRef(topic))
		}
	}
	return places
}

// HasRankedPlace reports whether the entity has a place that is not a user, and so has an order by score.
func (r Record) HasRankedPlace() bool {
	return r.PublishedAt != 0 && (r.Parent != "" || r.Topics != "")
}

// TimeUnder returns the entity's time in the timeline of a place, or 0 if it is not listed there.
func (r Record) TimeUnder(place Entity) Stamp {
	isListed := r.Parent == "" && r.Owner == place.ID
	if !place.Type.IsUser() {
		isListed = r.Parent == place.Ref() || slices.Contains(r.Topics.All(), place.Ref())
	}
	if !isListed {
		return 0
	}
	return r.PublishedAt
}
