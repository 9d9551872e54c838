// Package follow holds the rules of follows, bookmarks, requests to follow and blocks.
package follow

import (
	"context"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/pages"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
)

// Service follows, asks, accepts and blocks, and reads all that for a viewer.
type Service struct {
	edges *edge.Repository
	relay *relay.Relay
	gate  *access.Gate
	pages *pages.Reader
}

// New returns a Service.
func New(edges *edge.Repository, relay *relay.Relay, gate *access.Gate, pages *pages.Reader) *Service {
	return &Service{edges, relay, gate, pages}
}

// Follow adds or removes a follow or bookmark. Repeating it changes nothing and keeps the first time.
// Of a private user it adds or withdraws a request, which is the result's Partner.
func (s *Service) Follow(c edge.Change) (edge.Result, error) {
	c.Kind = Follow
	s.edges.Apply(&c)
	s.relay.TryDeliver(c.Result.Signals)
	return c.Result, c.Err
}

// View reads an entity's followers' count, and the viewer's own follow or request.
func (s *Service) View(viewer social.Viewer, e social.Entity) (edge.View, error) {
	return s.gate.View(viewer, Follow, e)
}

// Followers reads a page of an entity's followers.
func (s *Service) Followers(ctx context.Context, viewer social.Viewer, e social.Entity, q pages.Query) (pages.Page, error) {
	return s.pages.Read(ctx, viewer, s.edges.HomeOf(Follow, e), q)
}

// Following reads a page of what a user follows of one type.
func (s *Service) Following(ctx context.Context, viewer social.Viewer, user social.ID, t social.Type, q pages.Query) (pages.Page, error) {
	return s.pages.Read(ctx, viewer, s.edges.MirrorOf(Follow, user, t), q)
}
