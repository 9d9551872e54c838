// Package graph is how edges are stored. Each is a member of two sorted sets, with its time as the score: its home,
// which lists an entity's users, and its mirror, which lists a user's entities. The package reads those lists for
// nobody in particular, and has the Lua that writes the pair. It knows nothing of who may see or do what.
package graph

import (
	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// List is a sorted set. With a Kind it is one half of some edges: an entity's fans, which is the home of those
// edges, or a user's targets, which is their mirror.
type List struct {
	Partition *store.Partition
	Key       string

	Kind    social.Kind
	Subject social.Entity // whose list it is
	Members social.Type
	IsHome  bool
}

// Fans returns the list of an entity's users.
func Fans(s *store.Store, kind social.Kind, e social.Entity) List {
	p := s.PartitionOf(e)
	return List{Partition: p, Key: p.Fans(kind, e), Kind: kind, Subject: e, Members: s.Types.UserType(), IsHome: true}
}

// Targets returns the list of a user's entities of one type.
func Targets(s *store.Store, kind social.Kind, user social.ID, t social.Type) List {
	p := s.PartitionOfUser(user)
	return List{Partition: p, Key: p.Targets(kind, user, t), Kind: kind, Subject: s.Types.User(user), Members: t}
}

// Of returns one of a partition's own sorted sets.
func Of(p *store.Partition, key store.Key) List { return List{Partition: p, Key: p.Key(key)} }

// With returns the part of an entity's likers who chose a reaction, as it is stored.
func (l List) With(reaction string) List {
	l.Key = l.Partition.Reactors(l.Subject, reaction)
	return l
}

// Edge returns the edge that a member stands for.
func (l List) Edge(member social.ID) social.Edge {
	if l.IsHome {
		return social.Edge{Kind: l.Kind, User: member, Entity: l.Subject}
	}
	return social.Edge{Kind: l.Kind, User: l.Subject.ID, Entity: social.Entity{Type: l.Members, ID: member}}
}

// Score queues the read of a member's time.
func (l List) Score(reads *store.Reads, member social.ID) store.Score {
	return reads.Score(l.Partition, l.Key, string(member))
}

// Length queues the read of the list's length.
func (l List) Length(reads *store.Reads) *redis.IntCmd { return reads.Length(l.Partition, l.Key) }

// Newest queues the read of up to so many members, newest first. It leaves out their times, which cost Redis
// more to print than the members cost to find.
func (l List) Newest(reads *store.Reads, limit int) *redis.StringSliceCmd {
	return reads.Texts(l.Partition, limit/4, "zrevrange", l.Key, 0, limit-1) // Most lists are far shorter than the limit.
}

// Home queues the read of an edge's time at its home.
func Home(s *store.Store, reads *store.Reads, e social.Edge) store.Score {
	p := s.PartitionOf(e.Entity)
	return reads.Score(p, p.Fans(e.Kind, e.Entity), string(e.User))
}

// UseOf returns the use that a partition notes when it first has such an edge's home, or "" if there is none.
func UseOf(kind social.Kind, t social.Type) store.Use {
	switch {
	case kind == social.Follow && !t.IsUser():
		return store.Bookmarks
	case kind == social.Request && !t.IsUser():
		return store.Joining
	}
	return store.Use(kind.Info().Use)
}
