package screen

import (
	"cmp"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Want says what is wanted of an entity beyond its Facts.
type Want int

// The wants.
const (
	// Likes is its likes, reactions and dislikes, with the viewer's own.
	Likes Want = 1 << iota
	// Following is its count of followers, with the viewer's own follow or request.
	Following
	// OnlyCounts says that its Facts are only for access.Facts.HidesCounts, which for a user needs just the record.
	OnlyCounts
	// Rank says that its Facts are for access.Facts.IsRanked, which needs the owner even in a store that hides nothing.
	Rank
	// Author is its owner, as a User.
	Author
	// others is its reposts, with the viewer's own, and the length of its timeline.
	others
	// onlyRecord leaves out the owner, the ties and the ancestors.
	onlyRecord

	// Counts is its whole social.State.
	Counts = Likes | Following | others
)

// Entity is what a screen has fetched of one entity.
type Entity struct {
	access.Facts
	State  social.State // the parts that were wanted, as the viewer may see them
	Author *User        // if it was wanted, and there is one
	Likers []Row        // see AddLikers

	// Err is the failure to read its record or its counts, and OwnerErr to read the rest of its Facts. After a Fetch
	// that succeeded, both are nil.
	Err, OwnerErr error

	partition  *store.Partition
	want       Want
	stage      stage
	isComplete bool
	round      int // the round trip that reads its record
	depth      int // 0, or which ancestor it is of the entity that was asked for
	parent     *Entity
	counts     *countReads // nil once they are read, or if none are wanted

	record, owner          store.Record
	blocks, blockedBy, tie Tie
}

// stage is which of an entity's Facts are being read. Each shows what the next must ask.
type stage int

const (
	readingRecord stage = iota
	readingOwner
	readingTie
	judged
)

// Entity asks for one entity.
func (s *Screen) Entity(e social.Entity, want Want) *Entity {
	return s.Entities([]social.Entity{e}, want)[0]
}

// Entities asks for some entities.
func (s *Screen) Entities(entities []social.Entity, want Want) []*Entity {
	fetched, room := make([]*Entity, len(entities)), make([]Entity, len(entities))
	var counts []countReads
	if want&Counts != 0 {
		counts = make([]countReads, len(entities))
	}
	for i, e := range entities {
		fetched[i] = &room[i]
		s.begin(fetched[i], s.Viewer, e, want)
		if counts != nil {
			counts[i].byMirror = len(entities) > 1 && s.isOnePartition()
			counts[i].queue(s, fetched[i])
			fetched[i].counts = &counts[i]
		}
	}
	return fetched
}

func (s *Screen) begin(e *Entity, viewer social.Viewer, entity social.Entity, want Want) {
	e.Viewer, e.Entity = viewer, entity
	e.want = want
	e.round = s.round
	e.partition = s.Store.PartitionOf(entity)
	e.record = s.Reads.Record(e.partition, entity)
	s.waitingEntities = append(s.waitingEntities, e)
}

// advance takes the answers of the last round trip and queues what they show to be needed.
func (e *Entity) advance(s *Screen) {
	if e.counts != nil && e.counts.take(s, e) {
		e.counts = nil
	}
	switch e.stage {
	case readingRecord:
		e.takeRecord(s)
		e.askForParent(s)
	case readingOwner:
		e.takeOwner(s)
	case readingTie:
		e.HasTie, e.OwnerErr = e.tie.Val(), e.tie.read.Err()
		e.stage = judged
	}
	if e.Err == nil && (e.stage != judged || e.counts != nil || e.parent != nil && !e.parent.isComplete) {
		return
	}
	e.isComplete = true
	if e.parent != nil {
		e.OwnerErr = cmp.Or(e.OwnerErr, e.parent.Err, e.parent.OwnerErr)
	}
	if e.want&Counts != 0 {
		e.withhold(s)
	}
}

func (e *Entity) takeRecord(s *Screen) {
	e.Record = e.record.Val()
	e.Err = cmp.Or(e.Err, e.record.Err())
	e.stage = judged
	isUser, hidesAnything := e.Entity.Type.IsUser(), s.Store.PrivacyEnabled()
	if isUser {
		e.Owner = e.Record
	}
	if e.want&Author != 0 && e.Record.Owner != "" {
		e.Author = s.User(e.Record.Owner)
	}
	isUnwanted := e.want&onlyRecord != 0 || isUser && e.want&OnlyCounts != 0 || !hidesAnything && e.want&Rank == 0
	if e.Err != nil || isUnwanted {
		return
	}
	if e.Tie() == social.Members && e.want&Rank == 0 {
		e.tie = Tie{read: s.Reads.Score(e.partition, e.partition.Fans(social.Follow, e.Entity), string(e.Viewer.User))}
		e.stage = readingTie
	}
	if e.NeedsOwner() {
		e.askForOwner(s, hidesAnything)
	}
}

func (e *Entity) askForOwner(s *Screen, hidesAnything bool) {
	e.stage = readingOwner
	owner, viewer := s.Store.Types.User(e.OwnerID()), e.Viewer.User
	switch known := s.users[owner.ID]; {
	case e.Entity.Type.IsUser():
	case known != nil && !known.isRead:
		e.owner = known.record
	case known != nil && known.isCurrentFor(s, e):
		e.Owner = known.Record
	case hidesAnything:
		e.owner = s.Store.ReadRecord(s.Reads, owner)
	default: // Only a suspension matters, and every partition has a copy of that.
		e.owner = s.Reads.Record(e.partition, owner)
	}
	if hidesAnything && viewer != "" && viewer != owner.ID {
		e.blocks = s.standing(viewer, Blocks, owner.ID)
		e.blockedBy = s.standing(viewer, Blockers, owner.ID)
	}
}

func (e *Entity) takeOwner(s *Screen) {
	if e.owner != (store.Record{}) {
		e.Owner = e.owner.Val()
	}
	e.Blocked = e.blocks.Val() || e.blockedBy.Val()
	e.HasTie = e.tie.Val() // A membership has been read beside the owner.
	e.OwnerErr = cmp.Or(e.owner.Err(), e.blocks.read.Err(), e.blockedBy.read.Err(), e.tie.read.Err())
	e.stage = judged
	if tie := e.Tie(); tie != "" && tie != social.Members && e.OwnerErr == nil && e.want&Rank == 0 {
		list := Follows
		if tie == social.CloseFriends {
			list = CloseFriendOf
		}
		e.tie = s.standing(e.Viewer.User, list, e.OwnerID())
		e.stage = readingTie
	}
}

// withhold takes from the state what the viewer may not see. Of what is hidden they keep their own edges.
func (e *Entity) withhold(s *Screen) {
	if !s.Exists(e.Record.Status) {
		e.State = social.State{Entity: e.Entity, Version: e.State.Version}
	}
	if !e.Entity.Type.IsUser() && !access.TakesRequests(e.Record) { // A job is dropping its requests.
		e.State.HasRequested = false
	}
	e.State.Deleted = e.Record.IsDeleted()
	e.State.Hidden = e.State.Deleted || e.OwnerErr != nil || e.HidesCounts()
	if e.State.Hidden {
		e.State.ClearCounts()
	}
}
