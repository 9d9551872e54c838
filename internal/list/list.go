// Package list reads the sorted sets of edges: their lengths, which are the counts, and their pages. The
// functions of this file and page.go read for nobody in particular. A Reader reads for a viewer, through the gate.
package list

import (
	"context"
	"fmt"
	"strings"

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
	Readers Readers
}

// Readers are those who may read a list. The backend always may.
type Readers int

// The readers.
const (
	Backend  Readers = iota
	Owner            // of the subject; a user owns themselves
	Insiders         // whoever may see the subject
)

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

// For returns the list with who may read it.
func (l List) For(readers Readers) List {
	l.Readers = readers
	return l
}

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

// Score adds the read of a member's time.
func (l List) Score(reads *store.Reads, member social.ID) store.Value {
	return reads.Score(l.Partition, l.Key, string(member))
}

// Length adds the read of the list's length.
func (l List) Length(reads *store.Reads) store.Value {
	return reads.Command(l.Partition, "ZCARD", l.Key)
}

// Newest adds the read of up to so many members, newest first. It leaves out their times, which cost Redis
// more to print than the members cost to find.
func (l List) Newest(reads *store.Reads, limit int) store.Value {
	return reads.Range(l.Partition, limit, "ZREVRANGE", l.Key, "0", store.Number(limit-1))
}

// ScanFans visits every entity's list of one kind, some perhaps twice.
func ScanFans(ctx context.Context, s *store.Store, kind social.Kind, visit func(List) error) error {
	return s.Scan(ctx, string(kind)+":fans:", func(_ *store.Partition, ref string) error {
		e, err := s.Types.ParseRef(ref)
		if err != nil {
			return errForeign(string(kind)+":fans:"+ref, err)
		}
		return visit(Fans(s, kind, e))
	})
}

// ScanTargets visits every user's list of one kind, some perhaps twice.
func ScanTargets(ctx context.Context, s *store.Store, kind social.Kind, visit func(List) error) error {
	return s.Scan(ctx, string(kind)+":target:", func(_ *store.Partition, rest string) error {
		colon := strings.LastIndexByte(rest, ':') // The user's id may have colons of its own.
		e, err := s.Types.Entity(rest[colon+1:], rest[:max(colon, 0)])
		if err != nil {
			return errForeign(string(kind)+":target:"+rest, err)
		}
		return visit(Targets(s, kind, e.ID, e.Type))
	})
}

// ScanReactions visits each reaction that has a list or is named as in use, with its entity. It repeats some.
func ScanReactions(ctx context.Context, s *store.Store, visit func(e social.Entity, reaction string) error) error {
	err := s.Scan(ctx, "like:valued:", func(_ *store.Partition, rest string) error {
		ref, reaction, _ := strings.Cut(rest, "\t")
		e, err := s.Types.ParseRef(ref)
		if err != nil {
			return errForeign("like:valued:"+rest, err)
		}
		return visit(e, reaction)
	})
	if err != nil {
		return err
	}
	return s.Scan(ctx, "like:values:", func(p *store.Partition, ref string) error {
		e, err := s.Types.ParseRef(ref)
		if err != nil {
			return errForeign("like:values:"+ref, err)
		}
		return Each(s, List{Partition: p, Key: p.ReactionNames(e)}, func(row social.Row) error { return visit(e, string(row.ID)) })
	})
}

func errForeign(key string, cause error) error {
	return fmt.Errorf("the key %q is not one of socialsvc's: %w", key, cause)
}
