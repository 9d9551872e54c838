// Package like holds the rules of likes, their reactions and dislikes, and keeps likes received.
package like

import (
	"context"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/pages"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
)

// Service likes and dislikes, and reads both for a viewer.
type Service struct {
	edges     *edge.Repository
	relay     *relay.Relay
	gate      *access.Gate
	pages     *pages.Reader
	reactions Reactions
}

// New returns a Service.
func New(edges *edge.Repository, relay *relay.Relay, gate *access.Gate, pages *pages.Reader, reactions Reactions) *Service {
	return &Service{edges, relay, gate, pages, reactions}
}

// Change adds, removes or toggles a Like or a Dislike in one atomic step, so concurrent toggles alternate.
// Whichever it is, the result is the like's, and the dislike is its Partner.
func (s *Service) Change(c edge.Change) (edge.Result, error) {
	s.edges.Apply(&c)
	s.relay.TryDeliver(c.Result.Signals)
	return ResultOf(&c), c.Err
}

// ResultOf returns the result of a change to a like or a dislike, as Change does.
func ResultOf(c *edge.Change) edge.Result {
	result := c.Result
	if c.Kind == Dislike {
		result.State, result.Partner = result.Partner, result.State
	}
	return result
}

// View reads an entity's likes, with its dislikes as the Partner.
func (s *Service) View(viewer social.Viewer, e social.Entity) (edge.View, error) {
	return s.gate.View(viewer, Like, e)
}

// Likers reads a page of an entity's likers: all of them, or those with one reaction.
func (s *Service) Likers(ctx context.Context, viewer social.Viewer, e social.Entity, reaction string, q pages.Query) (pages.Page, error) {
	list := s.edges.HomeOf(Like, e)
	if reaction == "" {
		return s.pages.Read(ctx, viewer, list, q)
	}
	stored, err := normalize(reaction)
	if err != nil {
		return pages.Page{}, err
	}
	if !s.reactions.has(stored) { // One that has left the setting can be read while it is in use.
		if page, err := s.gate.Page(viewer, list.With(stored), social.PageRequest{}); err == nil && page.Total == 0 {
			return pages.Page{}, s.reactions.errUnknown(reaction)
		}
	}
	return s.pages.Read(ctx, viewer, list.With(stored), q)
}

// Dislikers reads a page of an entity's dislikers.
func (s *Service) Dislikers(ctx context.Context, viewer social.Viewer, e social.Entity, q pages.Query) (pages.Page, error) {
	return s.pages.Read(ctx, viewer, s.edges.HomeOf(Dislike, e), q)
}

// Liked reads a page of what a user likes of one type.
func (s *Service) Liked(ctx context.Context, viewer social.Viewer, user social.ID, t social.Type, q pages.Query) (pages.Page, error) {
	return s.pages.Read(ctx, viewer, s.edges.MirrorOf(Like, user, t), q)
}
