// Package mute holds mutes. A mute keeps a user's acts out of another's notifications, suggestions and
// "liked by", and changes nothing else. It is a plain kind of edge, with no rules of its own.
package mute

import (
	"context"

	"socialsvc/internal/edge"
	"socialsvc/internal/pages"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
)

// Mute is the kind of edge.
const Mute social.Kind = "mute"

// Kind declares mutes.
func Kind() *edge.Kind {
	return &edge.Kind{KindInfo: social.KindInfo{Name: Mute, UsersOnly: true}, Prepare: edge.NotOfSelf(social.SelfMute, "mute")}
}

// Service mutes and unmutes.
type Service struct {
	edges *edge.Repository
	relay *relay.Relay
	pages *pages.Reader
}

// New returns a Service.
func New(edges *edge.Repository, relay *relay.Relay, pages *pages.Reader) *Service {
	return &Service{edges, relay, pages}
}

// Mute adds or removes a mute.
func (s *Service) Mute(c edge.Change) (edge.Result, error) {
	c.Kind = Mute
	s.edges.Apply(&c)
	s.relay.TryDeliver(c.Result.Signals)
	return c.Result, c.Err
}

// Mutes reads a page of those whom a user has muted, for that user.
func (s *Service) Mutes(ctx context.Context, user social.ID, q pages.Query) (pages.Page, error) {
	return s.pages.ReadOwn(ctx, s.edges.MirrorOf(Mute, user, s.edges.Types.User(user).Type), q)
}
