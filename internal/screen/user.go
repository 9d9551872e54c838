package screen

import (
	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Card is how a user is shown. Either field may be empty.
type Card struct{ Name, AvatarURL string }

// User is a user as a row shows them to one viewer.
type User struct {
	ID social.ID
	Card
	social.Record
	HasFollowed, FollowsYou, HasRequested, HasBlocked, HasMuted, IsCloseFriend bool
}

// Row is one member of a list.
type Row struct {
	social.Row
	Reaction string // of a like
	User     *User  // if the list is of users
}

type userFetch struct {
	User
	isRead   bool
	round    int          // the round trip that reads it
	narrowed social.Stamp // its partition's last narrowing write before it was read

	record                                                     store.Record
	name, avatar                                               store.Field
	followed, follower, requested, blocked, muted, closeFriend Tie
}

// User asks for a user's card, and for how the viewer stands to them. Asking again for the same user costs nothing.
func (s *Screen) User(id social.ID) *User {
	if u := s.users[id]; u != nil {
		return &u.User
	}
	u := s.beginUser(id)
	u.followed, u.follower = s.Has(Follows, id), s.Has(Followers, id)
	u.requested, u.closeFriend = s.Has(Requests, id), s.Has(CloseFriends, id)
	u.blocked, u.muted = s.Has(Blocks, id), s.Has(Mutes, id)
	return &u.User
}

// UserAtHome is User that reads only that user's partition, so that all of it can be of one version.
func (s *Screen) UserAtHome(id social.ID) *User {
	u := s.beginUser(id)
	if s.Viewer.User == "" {
		return &u.User
	}
	user := s.Store.Types.User(id)
	p := s.Store.PartitionOf(user)
	hasViewer := func(key string) Tie { return Tie{read: s.Reads.Score(p, key, string(s.Viewer.User))} }
	u.followed, u.follower = hasViewer(p.Fans(social.Follow, user)), hasViewer(p.Targets(social.Follow, id, user.Type))
	u.requested, u.closeFriend = hasViewer(p.Fans(social.Request, user)), hasViewer(p.Fans(social.CloseFriend, user))
	u.blocked, u.muted = hasViewer(p.Fans(social.Block, user)), hasViewer(p.Fans(social.Mute, user))
	return &u.User
}

func (s *Screen) beginUser(id social.ID) *userFetch {
	user := s.Store.Types.User(id)
	p := s.Store.PartitionOf(user)
	u := &userFetch{
		User: User{ID: id}, round: s.round, narrowed: p.NarrowedStamp(), record: s.Reads.Record(p, user),
		name: s.Reads.Field(p, store.Names, string(id)), avatar: s.Reads.Field(p, store.Avatars, string(id)),
	}
	if s.users == nil {
		s.users = map[social.ID]*userFetch{}
	}
	s.users[id] = u
	s.waitingUsers = append(s.waitingUsers, u)
	return u
}

// isCurrentFor reports whether the user's record, which has been read, can decide who sees an entity of theirs. It must
// not be from before they hid themselves and then published that. With several partitions, this instance may not have
// heard of such a write.
func (u *userFetch) isCurrentFor(s *Screen, e *Entity) bool {
	return u.narrowed == s.Store.PartitionOfUser(u.ID).NarrowedStamp() && (s.isOnePartition() || u.round >= e.round)
}

func (u *userFetch) take(viewer social.Viewer) {
	u.isRead = u.record.Err() == nil
	u.Record = u.record.Val()
	if !access.HidesProfile(viewer, u.ID, u.Record) {
		u.Card = Card{u.name.Val(), u.avatar.Val()}
	}
	u.HasFollowed, u.FollowsYou = u.followed.Val(), u.follower.Val()
	u.HasRequested, u.IsCloseFriend = u.requested.Val(), u.closeFriend.Val()
	u.HasBlocked, u.HasMuted = u.blocked.Val(), u.muted.Val()
}
