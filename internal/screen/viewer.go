package screen

import (
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// shortList is the length from which one of the viewer's lists is not held in memory, but asked about by id.
	shortList = 32
	// fewFollowers is shortList for followers. Up to this length Redis scans the whole list for each id that is asked about.
	fewFollowers = 128
	// FollowsRead is how many of the viewer's newest follows are read with their lists.
	FollowsRead = store.CostlyStep
)

// List names one of the viewer's lists of other users.
type List int

// The lists.
const (
	Follows List = iota
	Requests
	Blocks
	Mutes
	CloseFriends
	Blockers
	CloseFriendOf
	Followers
	listCount
)

var (
	// Circle is the lists that a page of entities with their owners needs.
	Circle = []List{Follows, Requests, Blocks, Mutes, CloseFriends, Blockers}
	// CircleForLikers is for such a page that also has likers, and so several times as many users.
	CircleForLikers = append(slices.Clip(Circle), Followers)
)

// halves says which half of which edges each List is.
var halves = [listCount]struct {
	kind   social.Kind
	isHome bool
}{
	Follows: {social.Follow, false}, Requests: {social.Request, false}, Blocks: {social.Block, false}, Mutes: {social.Mute, false},
	CloseFriends: {social.CloseFriend, false}, Blockers: {social.Block, true}, CloseFriendOf: {social.CloseFriend, true}, Followers: {social.Follow, true},
}

// key names the list of a user, in their partition.
func (l List) key(p *store.Partition, user social.Entity) string {
	if halves[l].isHome {
		return p.Fans(halves[l].kind, user)
	}
	return p.Targets(halves[l].kind, user.ID, user.Type)
}

// circle is the viewer's own lists. Those that are short, as nearly all are, answer from memory once they are read.
type circle struct {
	partition *store.Partition
	keys      [listCount]string
	reads     [listCount]*redis.StringSliceCmd // nil for one that is not read whole
	isRead    bool
	narrowed  social.Stamp // the partition's last narrowing write before they were read

	allFollows []string        // if the caller has read the rest of a long list
	isFollowed map[string]bool // is made when it is first needed
}

func (s *Screen) ownCircle() *circle {
	if s.circle == nil {
		s.circle = &circle{partition: s.Store.PartitionOfUser(s.Viewer.User)}
	}
	return s.circle
}

func (s *Screen) keyOf(l List) string {
	c := s.ownCircle()
	if c.keys[l] == "" {
		c.keys[l] = l.key(c.partition, s.Store.Types.User(s.Viewer.User))
	}
	return c.keys[l]
}

func limitOf(l List) int {
	switch l {
	case Follows:
		return FollowsRead
	case Followers:
		return fewFollowers
	}
	return shortList
}

// WantLists asks for some of the viewer's lists. That pays on a screen with many users.
func (s *Screen) WantLists(lists ...List) {
	if s.Viewer.User == "" {
		return
	}
	c := s.ownCircle()
	for _, l := range lists {
		if c.reads[l] != nil {
			continue
		}
		if c.reads == [listCount]*redis.StringSliceCmd{} {
			c.narrowed = c.partition.NarrowedStamp()
		}
		c.reads[l] = s.Reads.Texts(c.partition, limitOf(l)/8, "zrevrange", s.keyOf(l), 0, limitOf(l)-1)
		c.isRead = false
	}
}

// Members returns the newest members of a list that has been fetched, and whether those are all. The caller must not
// change them.
func (s *Screen) Members(l List) (ids []string, isWhole bool) {
	if s.Viewer.User == "" {
		return nil, true
	}
	if s.circle == nil || !s.circle.isRead || s.circle.reads[l] == nil {
		return nil, false
	}
	if l == Follows && s.circle.allFollows != nil {
		return s.circle.allFollows, true
	}
	ids = s.circle.reads[l].Val()
	return ids, len(ids) < limitOf(l)
}

// KnowFollows takes the whole of the viewer's Follows, newest first, from a caller who has read past those that were
// fetched. That pays on a screen with hundreds of users.
func (s *Screen) KnowFollows(ids []string) {
	s.circle.allFollows = ids
	s.circle.isFollowed = nil
}

// Tie is whether an edge exists. It may need a Fetch.
type Tie struct {
	known bool
	read  store.Score
}

// Val reports whether the edge exists.
func (t Tie) Val() bool { return t.known || t.read.Exists() }

// Has asks whether a user is in one of the viewer's lists.
func (s *Screen) Has(l List, user social.ID) Tie {
	if ids, isWhole := s.Members(l); isWhole {
		return Tie{known: s.contains(l, ids, string(user))}
	}
	return Tie{read: s.Reads.Score(s.ownCircle().partition, s.keyOf(l), string(user))}
}

func (s *Screen) contains(l List, ids []string, id string) bool {
	if l == Follows && len(ids) > 0 {
		return s.followed()[id]
	}
	return slices.Contains(ids, id)
}

// followed returns the follows that have been read, as a set.
func (s *Screen) followed() map[string]bool {
	c := s.circle
	if c.isFollowed == nil {
		ids, _ := s.Members(Follows)
		c.isFollowed = make(map[string]bool, len(ids))
		for _, id := range ids {
			c.isFollowed[id] = true
		}
	}
	return c.isFollowed
}

// Silenced is whether the viewer has muted a user, or a block stands between them.
type Silenced struct{ muted, blocked, blocker Tie }

// Val is true if any of those holds.
func (s Silenced) Val() bool { return s.muted.Val() || s.blocked.Val() || s.blocker.Val() }

// Silenced asks whether a user's acts are kept from the viewer.
func (s *Screen) Silenced(user social.ID) Silenced {
	return Silenced{muted: s.Has(Mutes, user), blocked: s.Has(Blocks, user), blocker: s.Has(Blockers, user)}
}

// opposite names each List as the other user has it.
var opposite = map[List]List{Follows: Followers, Blocks: Blockers, Blockers: Blocks, CloseFriendOf: CloseFriends}

// standing asks whether an owner is in one of a viewer's lists, for an answer that decides access.
//
// Lists that were read earlier will do if nothing has been narrowed since. Otherwise, for one viewer and one partition
// the viewer's list is asked, since one command then serves many owners. In any other case it is the owner's. That has
// the home of a follow and both halves of a block, so the viewer's partition is not needed.
func (s *Screen) standing(viewer social.ID, l List, owner social.ID) Tie {
	isOwnViewer := viewer == s.Viewer.User
	if ids, isWhole := s.Members(l); isOwnViewer && isWhole && (l != Follows || s.isOnePartition()) && s.circle.isCurrent() {
		return Tie{known: s.contains(l, ids, string(owner))}
	}
	p := s.Store.PartitionOfUser(owner)
	if isOwnViewer && s.isOnePartition() {
		return Tie{read: s.Reads.Score(p, s.keyOf(l), string(owner))}
	}
	return Tie{read: s.Reads.Score(p, opposite[l].key(p, s.Store.Types.User(owner)), string(viewer))}
}

func (c *circle) isCurrent() bool { return c.partition.NarrowedStamp() == c.narrowed }

// Caller asks for the viewer's own record, for RequireCaller.
func (s *Screen) Caller() store.Record {
	return s.Store.ReadRecord(s.Reads, s.Store.Types.User(s.Viewer.User))
}
