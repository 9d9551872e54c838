// Package moderation takes back what an abusive user has done, without deleting the user.
package moderation

import (
	"context"

	"socialsvc/internal/edge"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// maxRemoved is the most edges that one call of RemoveEdges removes.
const maxRemoved = 1000

// Service moderates.
type Service struct {
	edges *edge.Repository
	relay *relay.Relay
}

// New returns a Service.
func New(edges *edge.Repository, relay *relay.Relay) *Service { return &Service{edges, relay} }

// RemoveEdges removes up to a thousand of a user's own edges of one kind, made at or after a time. It
// returns how many that was, and whether more are left.
func (s *Service) RemoveEdges(ctx context.Context, user social.ID, kindName string, since social.Stamp) (removed int, more bool, err error) {
	kind, err := s.edges.Info().Find(kindName)
	if err != nil {
		return 0, false, err
	}
	types, err := s.edges.LoadTypes(ctx)
	if err != nil {
		return 0, false, err
	}
	if err := s.relay.Drain(); err != nil { // The user's own lists may lag.
		return 0, false, err
	}

	var changes []*edge.Change
	for _, t := range s.edges.Kind(kind.Name).Targets(types) {
		// No id comes before this one, which has a control character.
		list, start := s.edges.MirrorOf(kind.Name, user, t), social.Row{ID: "\x01", Time: since}
		page, err := s.edges.Page(list, social.PageRequest{Limit: maxRemoved - len(changes), OldestFirst: true, After: start})
		if err == nil {
			err = s.edges.Require(list.Subject, page.Status)
		}
		if err != nil {
			return 0, false, err
		}
		for _, row := range page.Rows {
			changes = append(changes, &edge.Change{Edge: list.Edge(row.ID), Action: edge.Remove, Reason: "moderation"})
		}
		more = more || page.More
	}

	s.edges.Apply(changes...)
	for _, c := range changes {
		if c.Err != nil {
			return 0, false, runner.AfterWrite(c.Err)
		} else if c.Result.Changed {
			removed++
		}
	}
	return removed, more, runner.AfterWrite(s.relay.Drain())
}
