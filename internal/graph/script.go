package graph

import (
	_ "embed"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	//go:embed edge.lua
	edgeLua string
	//go:embed tap.lua
	tapLua string
)

// Script returns a write script that follows edge.lua.
func Script(name, source string, shared ...store.Key) *store.Script {
	return store.WriteScript(name, edgeLua+source, append([]store.Key{store.Received, store.Uncounted}, shared...)...)
}

// TapScript returns a Script that also follows tap.lua.
func TapScript(name, source string) *store.Script {
	return Script(name, tapLua+source, store.Replies, store.ReplyExpiries)
}

// Ends is an edge with what a script must know of its entity.
type Ends struct {
	social.Edge
	Owner social.ID // of the entity; a user owns themselves
}

// AppendArgs adds the six arguments of edge.lua's setEnds: the user; the entity's TYPE:ID, id and owner; the user's
// partition; and the owner's, if the edge can count in their likes received. The entity's own partition is "here".
func (e Ends) AppendArgs(args []string, s *store.Store) []string {
	home := s.PartitionOf(e.Entity)
	partitionOf := func(user social.ID) string {
		if p := s.PartitionOfUser(user); p != home {
			return store.Number(p.Index)
		}
		return "here"
	}
	var creditPartition string
	if isVote := e.Kind == social.Like || e.Kind == social.Dislike; isVote && e.Owner != "" && !e.Entity.Type.IsUser() {
		creditPartition = partitionOf(e.Owner)
	}
	return append(args, string(e.User), e.Entity.Ref(), string(e.Entity.ID), string(e.Owner), partitionOf(e.User), creditPartition)
}

// AppendPair adds the keys of an edge's home and mirror. A mirror in another partition is named as if it were here, and
// the script does not touch it.
func AppendPair(keys []string, home *store.Partition, kind social.Kind, user social.ID, e social.Entity) []string {
	return append(keys, home.Fans(kind, e), home.Targets(kind, user, e.Type))
}

// View is what a tap's reply may show of its entity's counts. It is stored with the reply, so a repeat shows the same.
type View string

// The views.
const (
	Shown   View = ""
	Hidden  View = "1"
	Deleted View = "2" // the counts are zero, and are not said to be hidden
)

// Apply withholds from a state what the view does not show.
func (v View) Apply(state *social.State) {
	state.Hidden = v == Hidden
	if v == Hidden || v == Deleted {
		state.ClearCounts()
	}
}
