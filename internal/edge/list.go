package edge

import (
	"context"
	"fmt"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// List is a sorted set. That of a Kind is one half of some edges: an entity's home, or a user's mirror.
type List struct {
	Partition *store.Partition
	Key       string

	Kind    *Kind
	Subject social.Entity // whose list it is
	Members social.Type
	IsHome  bool
}

// HomeOf returns the list of an entity's users.
func (r *Repository) HomeOf(kind social.Kind, e social.Entity) List {
	p := r.PartitionOf(e)
	return List{p, HomeKey.In(p, string(kind), e.Ref()), r.Kind(kind), e, r.Types.User("").Type, true}
}

// MirrorOf returns the list of a user's entities of one type.
func (r *Repository) MirrorOf(kind social.Kind, user social.ID, t social.Type) List {
	subject := r.Types.User(user)
	p := r.PartitionOf(subject)
	return List{p, MirrorKey.In(p, string(kind), string(user), t.Code), r.Kind(kind), subject, t, false}
}

// With returns the part of a home whose edges carry a value, as it is stored.
func (l List) With(value string) List {
	l.Key = valuedKey.In(l.Partition, string(l.Kind.Name), l.Subject.Ref(), value)
	return l
}

// Edge returns the edge that a member stands for.
func (l List) Edge(member social.ID) social.Edge {
	if l.IsHome {
		return social.Edge{Kind: l.Kind.Name, User: member, Entity: l.Subject}
	}
	return social.Edge{Kind: l.Kind.Name, User: l.Subject.ID, Entity: social.Entity{Type: l.Members, ID: member}}
}

// ScanHomes visits every home of a kind, some perhaps twice.
func (r *Repository) ScanHomes(ctx context.Context, kind social.Kind, visit func(List) error) error {
	return r.scan(ctx, HomeKey, kind, func(rest string) (social.Entity, error) { return r.Types.ParseRef(rest) },
		func(e social.Entity, _ string) error { return visit(r.HomeOf(kind, e)) })
}

// ScanMirrors visits every mirror of a kind, some perhaps twice.
func (r *Repository) ScanMirrors(ctx context.Context, kind social.Kind, visit func(List) error) error {
	return r.scan(ctx, MirrorKey, kind, func(rest string) (social.Entity, error) {
		colon := strings.LastIndexByte(rest, ':') // The user's id may have colons of its own.
		return r.Types.Entity(rest[colon+1:], rest[:max(colon, 0)])
	}, func(e social.Entity, _ string) error { return visit(r.MirrorOf(kind, e.ID, e.Type)) })
}

// ScanValues visits each value that has a list or is named as in use, with its home. It repeats some.
func (r *Repository) ScanValues(ctx context.Context, kind social.Kind, visit func(home List, value string) error) error {
	parse := func(rest string) (social.Entity, error) {
		ref, _, _ := strings.Cut(rest, "\t")
		return r.Types.ParseRef(ref)
	}
	err := r.scan(ctx, valuedKey, kind, parse, func(e social.Entity, rest string) error {
		_, value, _ := strings.Cut(rest, "\t")
		return visit(r.HomeOf(kind, e), value)
	})
	if err != nil {
		return err
	}
	return r.scan(ctx, valuesKey, kind, parse, func(e social.Entity, rest string) error {
		home := r.HomeOf(kind, e)
		names := List{Partition: home.Partition, Key: valuesKey.In(home.Partition, string(kind), rest)}
		return r.Each(names, func(row social.Row) error { return visit(home, string(row.ID)) })
	})
}

func (r *Repository) scan(ctx context.Context, key store.Key, kind social.Kind,
	parse func(rest string) (social.Entity, error), visit func(e social.Entity, rest string) error,
) error {
	pattern, _, _ := strings.Cut(key.Pattern, "$2")
	stem := strings.Replace(pattern, "$1", string(kind), 1)
	return r.Scan(ctx, stem, func(_ *store.Partition, rest string) error {
		e, err := parse(rest)
		if err != nil {
			return fmt.Errorf("the key %q is not one of socialsvc's: %w", stem+rest, err)
		}
		return visit(e, rest)
	})
}
