package servicetest

import "net/url"

// Entity is a type and an id. The types in this file are written from the API's description and
// share nothing with the service's own, so that a renamed field fails a test.
type Entity struct {
	Type string `json:"entityType"`
	ID   string `json:"entityId"`
}

// Post returns the entity of type post with that id.
func Post(id string) Entity { return Entity{"post", id} }

// User returns the entity of type user with that id.
func User(id string) Entity { return Entity{"user", id} }

// Path returns TYPE/ID, encoded for a URL.
func (e Entity) Path() string { return url.PathEscape(e.Type) + "/" + url.PathEscape(e.ID) }

// Ref returns TYPE:ID, as a parent, a topic or an ancestor is named.
func (e Entity) Ref() string { return e.Type + ":" + e.ID }

// State is an entity as a follow, like, state, leaderboard or live reply gives it. Each has only
// some of the fields.
type State struct {
	Entity
	LikeCount     int    `json:"likeCount"`
	FollowerCount int    `json:"followerCount"`
	HasLiked      bool   `json:"hasLiked"`
	HasFollowed   bool   `json:"hasFollowed"`
	Changed       bool   `json:"changed"`
	Version       int64  `json:"version"`
	OwnerID       string `json:"ownerId"`
	PublishedAt   string `json:"publishedAt"`

	Audience     string `json:"audience"`
	IsHidden     bool   `json:"isHidden"`
	IsDeleted    bool   `json:"isDeleted"`
	HasRequested bool   `json:"hasRequested"`

	Reaction     string         `json:"reaction"`
	Reactions    map[string]int `json:"reactions"`
	DislikeCount int            `json:"dislikeCount"`
	HasDisliked  bool           `json:"hasDisliked"`

	Parent      string   `json:"parent"`
	Topics      []string `json:"topics"`
	ChildCount  int      `json:"childCount"`
	RepostCount int      `json:"repostCount"`
	HasReposted bool     `json:"hasReposted"`

	Likers      []Row `json:"likers"`
	RecentCount int   `json:"recentCount"`
}

// Profile is a user as the caller sees it.
type Profile struct {
	UserID          string         `json:"userId"`
	Name            string         `json:"name"`
	AvatarURL       string         `json:"avatarUrl"`
	FollowerCount   int            `json:"followerCount"`
	FollowingCount  int            `json:"followingCount"`
	FollowingByType map[string]int `json:"followingByType"`
	LikesReceived   int            `json:"likesReceived"`
	HasFollowed     bool           `json:"hasFollowed"`
	FollowsYou      bool           `json:"followsYou"`
	HasBlocked      bool           `json:"hasBlocked"`
	Version         int64          `json:"version"`

	IsPrivate      bool   `json:"isPrivate"`
	HasRequested   bool   `json:"hasRequested"`
	RequestedYou   bool   `json:"requestedYou"`
	HasMuted       bool   `json:"hasMuted"`
	RequestCount   int    `json:"requestCount"`
	SuspendedUntil string `json:"suspendedUntil"`
	IsCloseFriend  bool   `json:"isCloseFriend"`
	IsDeactivated  bool   `json:"isDeactivated"`
}

// Block is the reply to a block or an unblock.
type Block struct {
	UserID     string `json:"userId"`
	HasBlocked bool   `json:"hasBlocked"`
	Changed    bool   `json:"changed"`
}

// Mute is the reply to a mute or an unmute.
type Mute struct {
	UserID   string `json:"userId"`
	HasMuted bool   `json:"hasMuted"`
	Changed  bool   `json:"changed"`
}

// CloseFriend is the reply to a change of the caller's close friends.
type CloseFriend struct {
	UserID        string `json:"userId"`
	IsCloseFriend bool   `json:"isCloseFriend"`
	Changed       bool   `json:"changed"`
}

// Access says whether a user may see an entity.
type Access struct {
	Entity
	CanView  bool   `json:"canView"`
	CanAct   bool   `json:"canAct"`
	Reason   string `json:"reason"`
	Ancestor string `json:"ancestor"`
}

// Removal is the reply to one call that removes a user's edges.
type Removal struct {
	Removed int  `json:"removed"`
	More    bool `json:"more"`
}

// Change is one item of a batch.
type Change struct {
	Kind string `json:"kind"`
	Entity
	On       bool   `json:"on"`
	Reaction string `json:"reaction,omitempty"`
	Source   string `json:"source,omitempty"`
	Sequence int64  `json:"sequence,omitempty"`
}

// ChangeResult is what became of a Change: the single route's reply, or a problem.
type ChangeResult struct {
	State
	Status int    `json:"status"`
	Code   string `json:"code"`
	Detail string `json:"detail"`
}

// Deletion is the progress of a deletion.
type Deletion struct {
	Status string `json:"status"`
}

// Page is part or all of a list.
type Page[Item any] struct {
	Items      []Item `json:"items"`
	Total      int    `json:"total"`
	NextCursor string `json:"nextCursor"`
	Marker     string `json:"marker"` // on the first page of a home timeline
}

// Row is a user row or an entity row.
type Row struct {
	Entity
	UserID      string `json:"userId"`
	Name        string `json:"name"`
	AvatarURL   string `json:"avatarUrl"`
	CreatedAt   string `json:"createdAt"`
	HasFollowed bool   `json:"hasFollowed"`

	IsPrivate     bool   `json:"isPrivate"`
	FollowsYou    bool   `json:"followsYou"`
	HasRequested  bool   `json:"hasRequested"`
	HasBlocked    bool   `json:"hasBlocked"`
	HasMuted      bool   `json:"hasMuted"`
	IsCloseFriend bool   `json:"isCloseFriend"`
	IsDeactivated bool   `json:"isDeactivated"`
	Reaction      string `json:"reaction"`
}

// IDs returns the id of each row's user or entity.
func IDs(rows []Row) []string {
	var ids []string
	for _, row := range rows {
		ids = append(ids, row.UserID+row.ID)
	}
	return ids
}

// Event is one change to an edge.
type Event struct {
	Entity
	EventID   string `json:"id"`
	Change    string `json:"type"` // such as like.created
	UserID    string `json:"userId"`
	OwnerID   string `json:"ownerId"`
	Count     int    `json:"count"`
	Version   int64  `json:"version"`
	CreatedAt string `json:"createdAt"`
	Reason    string `json:"reason"`
	Reaction  string `json:"reaction"`
}
