package graph

import (
	"context"
	"fmt"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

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
		return Each(ctx, s, List{Partition: p, Key: p.ReactionNames(e)}, func(row social.Row) error { return visit(e, string(row.ID)) })
	})
}

func errForeign(key string, cause error) error {
	return fmt.Errorf("the key %q is not one of socialsvc's: %w", key, cause)
}

// ScanTimelines visits each place that has a timeline, some perhaps twice.
func ScanTimelines(ctx context.Context, s *store.Store, visit func(place social.Entity) error) error {
	err := s.Scan(ctx, store.TimelineStem, func(_ *store.Partition, user string) error { return visit(s.Types.User(social.ID(user))) })
	if err != nil {
		return err
	}
	return ScanPlaces(ctx, s, store.ListedStem, visit)
}

// ScanPlaces visits each entity whose TYPE:ID ends a key with the given stem, some perhaps twice.
func ScanPlaces(ctx context.Context, s *store.Store, stem string, visit func(place social.Entity) error) error {
	return s.Scan(ctx, stem, func(_ *store.Partition, ref string) error {
		place, err := s.Types.ParseRef(ref)
		if err != nil {
			return errForeign(stem+ref, err)
		}
		return visit(place)
	})
}
