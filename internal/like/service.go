// Package like has likes, their reactions, and dislikes. repository.go and like.lua store them.
package like

import (
	"context"
	"slices"

	"socialsvc/internal/list"
	"socialsvc/internal/social"
)

// Options are the settings of likes. An import ignores them.
type Options struct {
	Dislikes      social.Types // that can be disliked
	PrivateLikers social.Types // whose likers only their owner and the backend see
}

// Service likes and dislikes, and reads both for a viewer.
type Service struct {
	repository *Repository
	lists      *list.Reader
	options    Options
}

// New returns a Service.
func New(repository *Repository, lists *list.Reader, options Options) *Service {
	return &Service{repository, lists, options}
}

// Toggle likes an entity, or undoes the like, in one atomic step, so concurrent toggles alternate. Here and
// below, a repeat with the same idempotency key gets the first reply.
func (s *Service) Toggle(user social.ID, e social.Entity, key string) (social.Result, error) {
	return s.change(social.Like, social.Toggle, user, e, nil, key)
}

// Like likes an entity, in place of any dislike. With a nil reaction, a like that exists keeps the one that
// it has; "" clears it.
func (s *Service) Like(user social.ID, e social.Entity, reaction *string, key string) (social.Result, error) {
	return s.change(social.Like, social.Add, user, e, reaction, key)
}

// Unlike undoes a like.
func (s *Service) Unlike(user social.ID, e social.Entity, key string) (social.Result, error) {
	return s.change(social.Like, social.Remove, user, e, nil, key)
}

// Dislike dislikes an entity, in place of any like.
func (s *Service) Dislike(user social.ID, e social.Entity, key string) (social.Result, error) {
	return s.change(social.Dislike, social.Add, user, e, nil, key)
}

// Undislike undoes a dislike.
func (s *Service) Undislike(user social.ID, e social.Entity, key string) (social.Result, error) {
	return s.change(social.Dislike, social.Remove, user, e, nil, key)
}

func (s *Service) change(kind social.Kind, action social.Action, user social.ID, e social.Entity, reaction *string, key string) (social.Result, error) {
	c := &social.Change{Edge: social.Edge{Kind: kind, User: user, Entity: e}, Action: action, Reaction: reaction, IdempotencyKey: key}
	s.Apply(c)
	return c.Result, c.Err
}

// Apply is Repository.Apply, after it has refused the changes that the settings forbid.
func (s *Service) Apply(changes ...*social.Change) {
	for _, c := range changes {
		if c.Err == nil {
			c.Err = s.check(c)
		}
	}
	s.repository.Apply(changes...)
}

// check also puts a reaction in the form in which it is stored.
func (s *Service) check(c *social.Change) error {
	if c.Kind == social.Dislike {
		if err := c.RefuseReaction(); err != nil {
			return err
		} else if c.Action != social.Remove && !c.NoEvent && !slices.Contains(s.options.Dislikes, c.Entity.Type) {
			return social.Errorf(social.DislikesOff, "%s is not among --dislikes", c.Entity.Type.Name)
		}
		return nil
	} else if c.Reaction == nil || *c.Reaction == "" {
		return nil
	}
	stored, err := social.NormalizeReaction(*c.Reaction)
	if !c.NoEvent && !s.lists.Reactions.Has(stored) {
		return s.lists.Reactions.ErrUnknown(*c.Reaction)
	}
	c.Reaction = &stored
	return err
}

// State reads an entity's likes and dislikes.
func (s *Service) State(viewer social.Viewer, e social.Entity) (social.State, error) {
	return s.lists.State(viewer, e, list.Likes)
}

// LikersOf returns the list of an entity's likers, with who may read it.
func (s *Service) LikersOf(e social.Entity) list.List {
	if slices.Contains(s.options.PrivateLikers, e.Type) {
		return s.lists.Fans(social.Like, e).For(list.Owner)
	}
	return s.lists.Fans(social.Like, e).For(list.Insiders)
}

// Likers reads a page of an entity's likers: all of them, or those with one reaction.
func (s *Service) Likers(ctx context.Context, viewer social.Viewer, e social.Entity, reaction string, q list.Query) (list.Page, error) {
	likers := s.LikersOf(e)
	if reaction == "" {
		return s.lists.Read(ctx, viewer, likers, q)
	}
	stored, err := social.NormalizeReaction(reaction)
	if err != nil {
		return list.Page{}, err
	}
	if !s.lists.Reactions.Has(stored) { // One that has left the setting can be read while it is in use.
		if page, err := s.lists.Read(ctx, viewer, likers.With(stored), list.Query{}); err == nil && page.Total == 0 {
			return list.Page{}, s.lists.Reactions.ErrUnknown(reaction)
		}
	}
	return s.lists.Read(ctx, viewer, likers.With(stored), q)
}

// Dislikers reads a page of an entity's dislikers, for the backend.
func (s *Service) Dislikers(ctx context.Context, viewer social.Viewer, e social.Entity, q list.Query) (list.Page, error) {
	return s.lists.Read(ctx, viewer, s.lists.Fans(social.Dislike, e).For(list.Backend), q)
}

// Liked reads a page of what a user likes of one type, for that user or the backend.
func (s *Service) Liked(ctx context.Context, viewer social.Viewer, user social.ID, t social.Type, q list.Query) (list.Page, error) {
	return s.lists.Read(ctx, viewer, s.lists.Targets(social.Like, user, t).For(list.Owner), q)
}
