package store

import (
	"regexp"
	"strings"

	"socialsvc/internal/social"
)

// Key is the name of a key that each partition has one of. Partition.Key adds the partition's prefix.
type Key string

// The keys that each partition has one of. An entity is written TYPE:ID. Stored names cannot change without
// a migration, so a few differ from their constants.
const (
	Meta     Key = "socialsvc:partition" // the store's identity and format, the clock, and small positions and flags
	MetaCopy Key = "socialsvc:meta"      // a copy of the identity, the format and two flags, for when Meta is lost
	Records  Key = "socialsvc:entities"  // each entity's social.Record, and the field "", whose absence shows a loss
	Log      Key = "socialsvc:log"       // events
	Outbox   Key = "socialsvc:outbox"    // messages for other partitions, scored by their destination
	Journal  Key = "socialsvc:journal"   // the latest writes of access, by stamp
	Findings Key = "socialsvc:findings"  // the answers to a running check's messages

	EventTexts   Key = "socialsvc:texts"        // for each ACTOR tab STAMP, the name and the data of that event
	TextsByStamp Key = "socialsvc:texts:stamps" // those fields, by their event's stamp
	TextsByActor Key = "socialsvc:texts:actors" // those fields, in order

	Names   Key = "socialsvc:names"   // by user
	Avatars Key = "socialsvc:avatars" // by user

	Owned    Key = "socialsvc:owned"    // each OWNER tab TYPE:ID, in order
	Credits  Key = "socialsvc:credits"  // for those whose entity is in another partition, its count of likes
	Received Key = "socialsvc:received" // for each owner, the sum of their entities' likes

	Replies       Key = "socialsvc:replies"  // the first reply to each idempotency token, and the highest sequences
	ReplyExpiries Key = "socialsvc:expiries" // those tokens, by when they expire

	Uncounted Key = "socialsvc:changed" // each KIND:TYPE:ID that has changed with no event, until it is counted again
	Aging     Key = "socialsvc:aging"   // each KIND:TYPE:ID that is in a window, by when it must be counted again

	Notifications        Key = "socialsvc:notifications"          // the row of each USER tab ROW
	NotificationExpiries Key = "socialsvc:notifications:due"      // those fields, by when the row's oldest actor expires
	ReadPositions        Key = "socialsvc:notifications:read"     // the stamp up to which each user has read
	ChangedInboxes       Key = "socialsvc:notifications:changed"  // users, by their last news or marking
	NotificationSettings Key = "socialsvc:notifications:settings" // by user, the types that are not on
	Authors              Key = "socialsvc:notifications:authors"  // each ACTOR tab USER tab ROW whose row has that actor's data, in order
	WaitingNews          Key = "socialsvc:news:waiting"           // changes to inboxes that are still to be made, scored by their destination

	DismissalExpiries Key = "socialsvc:dismissals" // users, by when their oldest dismissal ends

	Deletions      Key = "socialsvc:deletions"    // jobs: what is being deleted
	Accepting      Key = "socialsvc:accepting"    // jobs: users and groups that take no more requests, and still have some
	BoardRebuild   Key = "socialsvc:fill"         // a job, in the first partition: rank every entity afresh
	RebuildCursors Key = "socialsvc:fill:cursors" // where that job's scan of each server stands
	Leases         Key = "socialsvc:leases"       // who does which background work
	Webhook        Key = "socialsvc:webhook"      // how far the delivery of webhooks has got
)

// Key returns the full name of one of the partition's keys.
func (p *Partition) Key(key Key) string { return p.Prefix + string(key) }

// Fans is the home of some edges: an entity's users, by time. It is in the entity's partition.
func (p *Partition) Fans(kind social.Kind, e social.Entity) string {
	return p.Prefix + string(kind) + ":fans:" + e.Type.Code + ":" + string(e.ID)
}

// Targets is the mirror of some edges: a user's entities of one type, by time. It is in the user's partition.
func (p *Partition) Targets(kind social.Kind, user social.ID, t social.Type) string {
	return p.Prefix + string(kind) + ":target:" + string(user) + ":" + t.Code
}

// ReactionNames has the reactions that an entity's likes carry.
func (p *Partition) ReactionNames(e social.Entity) string {
	return p.Prefix + "like:values:" + e.Type.Code + ":" + string(e.ID)
}

// Reactors is the part of an entity's likers who chose one reaction, with the same times.
func (p *Partition) Reactors(e social.Entity, reaction string) string {
	return p.Prefix + "like:valued:" + e.Ref() + "\t" + reaction
}

// Board ranks the partition's entities of a type by their count. Scores are negative, so that the highest
// count comes first and ties are in the order of their ids.
func (p *Partition) Board(kind social.Kind, t social.Type) string {
	return p.Prefix + "socialsvc:board:" + string(kind) + ":" + t.Code
}

// Window is like Board, for the edges of the last hour, day or week.
func (p *Partition) Window(kind social.Kind, t social.Type, window string) string {
	return p.Prefix + "socialsvc:trending:" + string(kind) + ":" + t.Code + ":" + window
}

// The names of these keys end in the code of a type.
const (
	HeadsStem       = "socialsvc:heads:"
	HeadChangesStem = "socialsvc:changes:"
)

// The names of some keys start with these, after the partition's prefix, and end in a user's id.
const (
	InboxStem     = "socialsvc:inbox:"
	DismissedStem = "socialsvc:dismissed:"
	TimelineStem  = "socialsvc:timeline:"
)

// The names of these end in the TYPE:ID of a place that is not a user.
const (
	ListedStem = "socialsvc:listed:"
	TopStem    = "socialsvc:top:"
	HotStem    = "socialsvc:hot:"

	deletedChildrenStem = "socialsvc:deleted:"
)

// Inbox lists a user's notification rows, by their latest news.
func (p *Partition) Inbox(user social.ID) string { return p.Prefix + InboxStem + string(user) }

// Dismissed lists the suggestions that a user has dismissed, by time.
func (p *Partition) Dismissed(user social.ID) string { return p.Prefix + DismissedStem + string(user) }

// Timeline lists each TYPE:ID that has this place, by its time of publication.
func (p *Partition) Timeline(place social.Entity) string {
	if place.Type.IsUser() {
		return p.Prefix + TimelineStem + string(place.ID)
	}
	return p.Prefix + ListedStem + place.Ref()
}

// Top is the timeline of a place that is not a user, by score.
func (p *Partition) Top(place social.Entity) string { return p.Prefix + TopStem + place.Ref() }

// Hot is like Top, by score and time together.
func (p *Partition) Hot(place social.Entity) string { return p.Prefix + HotStem + place.Ref() }

// DeletedChildren lists each TYPE:ID that was deleted while it had this parent, by the time of that.
func (p *Partition) DeletedChildren(parent social.Entity) string {
	return p.Prefix + deletedChildrenStem + parent.Ref()
}

// Heads has the head of each timeline of a type of entity, by the entity's id.
func (p *Partition) Heads(t social.Type) string { return p.Prefix + HeadsStem + t.Code }

// HeadChanges lists the ids in Heads by the stamp of their last change. One that has not changed since a migration is absent.
func (p *Partition) HeadChanges(t social.Type) string { return p.Prefix + HeadChangesStem + t.Code }

// keyType is what Redis holds under a key.
type keyType struct {
	name   string
	length string // the command that gives its length, and fails on a key of another type
}

// The types of key. The manual's ACL rule and the embedded store's journal cover no others.
var (
	hash      = keyType{"hash", "HLEN"}
	sortedSet = keyType{"sorted set", "ZCARD"}
	stream    = keyType{"stream", "XLEN"}
)

// sortedSets matches the keys that the functions above build.
var sortedSets = regexp.MustCompile(`^((\w+):(fans|target)|like:(values|valued)|socialsvc:(board|trending|inbox|dismissed|timeline|listed|top|hot|deleted|changes)):.`)

// typeOf returns the type of a key, given without its partition's prefix. It is false if the key is not ours.
func typeOf(name string) (keyType, bool) {
	switch Key(name) {
	case Meta, Records, Findings, EventTexts, Names, Avatars, Credits, Received, Replies, Notifications, ReadPositions, NotificationSettings, RebuildCursors, Leases, Webhook:
		return hash, true
	case Log:
		return stream, true
	case MetaCopy, Outbox, Journal, Owned, ReplyExpiries, Uncounted, Aging, NotificationExpiries, ChangedInboxes, WaitingNews,
		TextsByStamp, TextsByActor, Authors, DismissalExpiries, Deletions, Accepting, BoardRebuild:
		return sortedSet, true
	}
	if strings.HasPrefix(name, HeadsStem) {
		return hash, true
	}
	match := sortedSets.FindStringSubmatch(name)
	if match == nil || match[2] == "" {
		return sortedSet, match != nil
	}
	kind, err := social.AllKinds.Find(match[2])
	return sortedSet, err == nil && string(kind.Name) == match[2]
}
