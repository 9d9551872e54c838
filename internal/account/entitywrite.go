package account

import (
	_ "embed"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/follow"
	"socialsvc/internal/graph"
	"socialsvc/internal/notify"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed entity.lua
var entityLua string

var entityScript = store.WriteScript("entity.lua", graph.ListingLua+entityLua,
	store.Owned, store.Received, store.WaitingNews, store.Uncounted, store.Accepting)

// newStamp stands, in entity.lua's arguments, for the stamp of its write.
const newStamp = "\xff"

// entityWrite is a change to an entity's record, with what must change in the same step.
type entityWrite struct {
	entity        social.Entity
	stored        string // its record as it was read
	before, after social.Record
	basis         store.Basis
	entry         *store.Entry
	event         string // or "" for none
	score         int64  // its likes less its dislikes, if it is to have a place that ranks it
	// former, if it is set, is an owner who is to keep nothing of the entity. erasesRow also takes the rows of its edges
	// from their inbox.
	former    social.ID
	erasesRow bool
}

// dropsRequests reports whether the entity stops being a group.
func (w entityWrite) dropsRequests() bool {
	return access.TakesRequests(w.before) && follow.NeedsSettling(w.after)
}

// listings returns each entry that changes.
func (w entityWrite) listings(users social.Type) (changes []graph.Listing) {
	places := slices.Concat(w.before.Places(users), w.after.Places(users))
	// A former owner who is no longer in the record may still have an entry, if a message was lost.
	former := social.Entity{Type: users, ID: w.former}
	if w.former != "" && w.before.PublishedAt != 0 {
		places = append(places, former)
	}
	for i, place := range places {
		time := w.after.TimeUnder(place)
		if slices.Index(places, place) == i && (time != w.before.TimeUnder(place) || place == former) {
			changes = append(changes, graph.Listing{Place: place, Member: w.entity.Ref(), Time: time, Score: w.score})
		}
	}
	return changes
}

func (s *Service) entityCall(w entityWrite) *store.Call {
	p := s.Store.PartitionOf(w.entity)
	partitionOf := func(user social.ID) string { // It is "" for this one.
		if to := s.Store.PartitionOfUser(user); to != p {
			return store.Number(to.Index)
		}
		return ""
	}
	var record, entry, erasure, job string
	var owner social.ID
	if w.after != w.before {
		record = w.after.EncodeAt(newStamp)
	}
	if w.entry != nil {
		entry = s.Store.Encode(*w.entry)
	}
	if w.erasesRow && w.former != "" {
		erasure = notify.Erasures(w.former, w.entity, newStamp)
	}
	if w.dropsRequests() {
		job = follow.JobOf(w.entity)
	}
	if w.after.Owner != w.before.Owner || w.before.IsDeleted() && !w.after.IsDeleted() {
		owner = w.after.Owner
	}

	var use store.Use
	if w.after.HasRankedPlace() {
		use = store.Listed
	}

	call := &store.Call{Partition: p, Script: entityScript, Basis: w.basis, Keys: []string{p.Fans(social.Like, w.entity), p.Fans(social.Request, w.entity)}}
	var here, elsewhere []string
	var countHere int
	for _, l := range w.listings(s.Store.Types.UserType()) {
		if to := s.Store.PartitionOf(l.Place); to != p {
			elsewhere = append(elsewhere, store.Number(to.Index), relay.MessageOf(l).Body())
			continue
		}
		call.Keys = graph.AppendTimeline(call.Keys, p, l.Place)
		here = append(here, string(l.Place.ID), l.Value(), graph.EntryOfListing(s.Store, l.Place))
		countHere++
	}
	call.Args = slices.Concat([]string{
		w.entity.Ref(), w.stored, record, entry, w.event,
		string(w.former), partitionOf(w.former), string(owner), partitionOf(owner),
		erasure, store.Number(s.Store.PartitionOfUser(w.former).Index), string(use), job, store.Number(countHere),
	}, here, elsewhere)
	return call
}
