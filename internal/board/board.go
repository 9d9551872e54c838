// Package board ranks entities by their count of a kind of edge.
package board

import (
	"cmp"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// maxExamined is the most rows that one read looks at for entities that are public.
const maxExamined = 1000

// Service reads leaderboards.
type Service struct {
	edges       *edge.Repository
	gate        *access.Gate
	publicTypes social.Types
}

// New returns a Service. The boards of other than the public types are for the backend.
func New(edges *edge.Repository, gate *access.Gate, publicTypes social.Types) *Service {
	return &Service{edges, gate, publicTypes}
}

// Standing is one row of a leaderboard.
type Standing struct {
	ID    social.ID
	Count int64
}

// Top returns the entities of a type with most edges of a kind. Ties are in the byte order of their ids.
// Except for the backend it leaves out what is not public, so it may be short.
func (s *Service) Top(viewer social.Viewer, kind social.Kind, t social.Type, limit int) ([]Standing, error) {
	if err := access.RequireBackend(viewer); err != nil && !slices.Contains(s.publicTypes, t) {
		return nil, social.Errorf(social.CodeOf(err), "%s is not among --public-leaderboards, so %v", t.Name, err)
	}
	for examined := limit; ; examined = min(4*examined, maxExamined) {
		standings, err := s.head(kind, t, examined)
		whole := len(standings) < examined || examined == maxExamined
		if err == nil && !viewer.Backend {
			standings, err = s.public(t, standings)
		}
		if err != nil || len(standings) >= limit || whole {
			return standings[:min(len(standings), limit)], err
		}
	}
}

func (s *Service) head(kind social.Kind, t social.Type, limit int) ([]Standing, error) {
	calls := s.edges.Everywhere(readTop, string(kind), t.Code, runner.Number(limit))
	if err := s.edges.Do(calls...); err != nil {
		return nil, err
	}
	var standings []Standing
	for _, call := range calls {
		for _, row := range call.Reply.Rows() {
			standings = append(standings, Standing{row.ID, -int64(row.Time)})
		}
	}
	slices.SortFunc(standings, func(a, b Standing) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.ID, b.ID)) })
	return standings[:min(len(standings), limit)], nil
}

// public keeps the standings that a visitor may see.
func (s *Service) public(t social.Type, standings []Standing) (kept []Standing, err error) {
	for chunk := range slices.Chunk(standings, access.MaxSummaries) {
		entities := make([]social.Entity, len(chunk))
		for i, standing := range chunk {
			entities[i] = social.Entity{Type: t, ID: standing.ID}
		}
		summaries, err := s.gate.Summaries(social.Viewer{}, entities)
		if err != nil {
			return nil, err
		}
		for i, summary := range summaries {
			if !summary.Outsider && summary.Status != edge.Deleted {
				kept = append(kept, chunk[i])
			}
		}
	}
	return kept, nil
}
