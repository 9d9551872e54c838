// Package feed serves a whole screen of entities at once: their state and likers in one read, and a
// user's changes to them in one write.
package feed

import (
	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/pages"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// MaxChanges is the most changes that one call of Apply may make.
const MaxChanges = 100

// Service reads and writes for a feed.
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

// State is an entity as one viewer may see it, all at one version. One that does not exist has zeros.
type State struct {
	Entity                   social.Entity
	Likes, Dislikes, Follows edge.State
	HasRequested             bool
	Version                  social.Stamp
	Hidden                   bool
}

// States reads up to access.MaxSummaries entities.
func (s *Service) States(viewer social.Viewer, entities ...social.Entity) ([]State, error) {
	summaries, err := s.gate.Summaries(viewer, entities, like.Like, like.Dislike, follow.Follow, follow.Request)
	states := make([]State, len(summaries))
	for i, summary := range summaries {
		of := summary.States
		states[i] = State{entities[i], of[0], of[1], of[2], of[3].Has, summary.Version, summary.Hidden}
	}
	return states, err
}

// Apply makes one user's changes, and sets the Result or Err of each. One's failure is not another's, and
// those to one entity apply in order. It passes over those that already have an Err.
func (s *Service) Apply(changes []*edge.Change) {
	for _, c := range changes {
		if c.Err == nil && c.Kind != follow.Follow && c.Kind != like.Like && c.Kind != like.Dislike {
			c.Err = social.Errorf(social.InvalidRequest, "kind is follow, like or dislike, not %.40q", c.Kind)
		}
	}
	s.edges.Apply(changes...)
	var signals []runner.Signal
	for _, c := range changes {
		signals = append(signals, c.Result.Signals...)
	}
	s.relay.TryDeliver(signals)
}
