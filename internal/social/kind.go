package social

import (
	"slices"
	"strings"
)

// The kinds of edge. A follow of anything but a user is a bookmark, or makes a member of a group.
const (
	Like    Kind = "like"
	Dislike Kind = "dislike"
	Repost  Kind = "repost"
	Mute    Kind = "mute"
	Follow  Kind = "follow"
	Request Kind = "request" // to follow a private user, or to join a group
	Block   Kind = "block"
	// CloseFriend leads from a user to someone on their list of close friends.
	CloseFriend Kind = "close_friend"
)

// AllKinds is the list that deletion, check, export, import, the relay and the event feed go by.
var AllKinds = Kinds{
	{Name: Like, Counted: true, Valued: true, Notifies: true},
	{Name: Dislike, Counted: true, Use: "dislikes"},
	{Name: Repost, Counted: true, Use: "reposts", Notifies: true},
	{Name: Mute, UsersOnly: true},
	{Name: Follow, Counted: true, Aliases: []string{"bookmark"}},
	{Name: Request},
	{Name: CloseFriend, UsersOnly: true},
	{Name: Block, UsersOnly: true},
}

// Info returns the kind's entry in AllKinds, or the zero KindInfo.
func (k Kind) Info() KindInfo {
	for i := range AllKinds {
		if AllKinds[i].Name == k {
			return AllKinds[i]
		}
	}
	return KindInfo{}
}

// DecidesAccess reports whether an edge of the kind makes the store one that hides something.
func (k Kind) DecidesAccess() bool { return k == Block || k == CloseFriend }

// Ties are the kinds of edge between two users that a block ends. deliver.lua has them in the same order.
var Ties = []Kind{Follow, Request, CloseFriend}

// RankedKinds are those that have leaderboards.
var RankedKinds = []Kind{Like, Follow}

// KindInfo describes a kind of edge.
type KindInfo struct {
	Name      Kind
	Aliases   []string // other words for it in a file, in lower case
	UsersOnly bool     // whether its entities are always users
	Counted   bool     // whether an entity shows how many it has
	Use       string   // the store.Use of a kind that many apps never have
	Valued    bool     // whether an edge can carry a reaction
	Notifies  bool     // whether an entity's owner gets one row of notifications for all its edges of this kind
}

// Targets returns those of some types that the kind's edges can lead to.
func (k KindInfo) Targets(types Types) Types {
	if k.UsersOnly {
		return Types{types.UserType()}
	}
	return types
}

// Kinds is a list of kinds of edge.
type Kinds []KindInfo

// Find returns the kind with this name or alias, in any letter case.
func (ks Kinds) Find(text string) (KindInfo, error) {
	lower := strings.ToLower(text)
	for _, k := range ks {
		if string(k.Name) == lower || slices.Contains(k.Aliases, lower) {
			return k, nil
		}
	}
	return KindInfo{}, Errorf(InvalidRequest, "%.80q is not a kind of edge; the kinds are %s", text, ks)
}

// String lists the names as a sentence does.
func (ks Kinds) String() string {
	names := make([]string, len(ks))
	for i, k := range ks {
		names[i] = string(k.Name)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
