package timeline

import (
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
)

// candidate is an entry with what has been fetched for it.
type candidate struct {
	Row
	entry      entry
	time       social.Stamp // at which the entry lists the entity
	sourceUser *screen.User // whose timeline has the entry, if it is a user's
	isRepost   bool
	hasCounts  bool
}

// judge keeps the entries of the wanted types that the viewer may see, and fetches the counts of so many of the first.
func (r *reading) judge(entries []entry, counted int) ([]candidate, error) {
	var place *screen.Entity
	if r.unjudged != nil {
		place = r.screen.Parent(*r.unjudged)
		r.unjudged = nil
	}
	candidates, err := r.askFor(entries, counted)
	if err != nil {
		return nil, err
	}
	if err := r.findFirstReposts(candidates); err != nil {
		return nil, err
	}
	if err := r.screen.Fetch(); err != nil {
		return nil, err
	}
	if place != nil {
		if err := r.screens.MayRead(&place.Facts, access.Insiders); err != nil {
			return nil, err
		}
	}

	return slices.DeleteFunc(candidates, func(c candidate) bool {
		if r.isShown(c) {
			return r.keeps != nil && !r.keeps(c)
		}
		if c.hidesItsSource() {
			c.entry.source.bound = 0
		}
		return true
	}), nil
}

// askFor asks the screen for the entities of those entries that are of the wanted types.
func (r *reading) askFor(entries []entry, counted int) ([]candidate, error) {
	candidates, entities := make([]candidate, 0, len(entries)), make([]social.Entity, 0, len(entries))
	for _, e := range entries {
		listed := e.Row
		if r.Order.isByScore() {
			listed = graph.ParseRanked(e.ID)
		}
		ref, isRepost := graph.ParseEntry(listed.ID)
		entity, err := r.store.Named(r.screen.Context(), ref)
		if err != nil {
			return nil, err
		}
		if r.Types != nil && !slices.Contains(r.Types, entity.Type) {
			continue
		}
		c := candidate{entry: e, time: listed.Time, isRepost: isRepost, hasCounts: len(candidates) < counted}
		if e.source.place.Type.IsUser() { // That will be the owner or the reposter, who so needs no further round trip.
			c.sourceUser = r.screen.User(e.source.place.ID)
		}
		candidates = append(candidates, c)
		entities = append(entities, entity)
	}

	counted = min(counted, len(entities))
	fetched := append(r.screen.Entities(entities[:counted], screen.Counts|screen.Author), r.screen.Entities(entities[counted:], screen.Author)...)
	for i := range candidates {
		candidates[i].Entity = fetched[i]
	}
	return candidates, nil
}

// isShown judges a candidate that has been fetched. An entity's own record decides, so an entry that lags behind it
// shows nothing.
func (r *reading) isShown(c candidate) bool {
	isMuted := r.leavesOutMuted && c.Author != nil && c.Author.HasMuted
	switch {
	case !c.CanView() || isMuted:
		return false
	case c.isRepost:
		return c.Repost.At == c.time && r.needsRepost(c)
	}
	return c.time == c.Record.PublishedAt && r.isListed(c)
}

// isListed reports whether an entity's record lists it under one of the sources. An owner who is being deleted is none.
func (r *reading) isListed(c candidate) bool {
	hasOwner := c.Author != nil && !c.Author.IsDeleted()
	isSource := func(place social.Entity) bool {
		return (hasOwner || !place.Type.IsUser()) && (place == c.entry.source.place || r.sources.has(place))
	}
	if own := c.entry.source.place; c.Record.TimeUnder(own) != 0 && isSource(own) {
		return true
	}
	return slices.ContainsFunc(c.Record.Places(r.store.Types.UserType()), isSource)
}

// hidesItsSource reports whether the candidate is hidden for a reason that holds for all of the user's timeline that it
// comes from. That is then read no further.
func (c candidate) hidesItsSource() bool {
	if c.sourceUser == nil {
		return false
	}
	isTheirs := c.Record.TimeUnder(c.entry.source.place) != 0
	return c.sourceUser.IsDeleted() || isTheirs && (c.Reason() == access.Deactivated || c.Reason() == access.Blocked)
}
