// Package board ranks entities by their count of a kind of edge, over all time and in recent windows. It also keeps
// the scores by which the timelines of entities are ranked.
package board

import (
	"cmp"
	"context"
	"slices"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/relay"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// maxExamined is the most rows that one read looks at for entities that it may show.
	maxExamined = 1000
	// costlyRows is the most rows that a read looks at without taking turns with other long reads.
	costlyRows = 100
)

// Board names one leaderboard.
type Board struct {
	Kind   social.Kind
	Type   social.Type
	Window Window
}

// Standing is one row of a leaderboard.
type Standing struct {
	ID    social.ID
	Count int64 // in the board's window
	Total int64 // of all time
}

func byRank(a, b Standing) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.ID, b.ID)) }

// Service reads leaderboards, and keeps those of windows. The scripts of edges keep the all-time ones.
type Service struct {
	store       *store.Store
	screens     *screen.Reader
	relay       *relay.Relay
	publicTypes social.Types
	now         func() time.Time
}

// New returns a Service. The boards of other than the public types are for the backend.
func New(screens *screen.Reader, messages *relay.Relay, publicTypes social.Types) *Service {
	return &Service{store: screens.Store, screens: screens, relay: messages, publicTypes: publicTypes, now: time.Now}
}

// PublicAmong returns the entities that a screen's viewer may be shown among so many rows of an all-time board, and
// whether rows may follow. It looks no further, and makes the screen costly, for a caller that has a budget.
func (s *Service) PublicAmong(sc *screen.Screen, kind social.Kind, t social.Type, rows int) (ids []social.ID, more bool, err error) {
	if err := s.admit(sc.Viewer, t); err != nil {
		return nil, false, err
	}
	r := s.newReading(sc, Board{Kind: kind, Type: t, Window: AllTime})
	r.beCostly()
	standings, err := r.head(rows)
	if err != nil {
		return nil, false, err
	}
	shown, err := r.shown(standings)
	for _, row := range shown {
		ids = append(ids, row.ID)
	}
	return ids, len(standings) == rows, err
}

func (s *Service) admit(viewer social.Viewer, t social.Type) error {
	if err := access.RequireBackend(viewer); err != nil && !slices.Contains(s.publicTypes, t) {
		return social.Errorf(social.CodeOf(err), "%s is not among --public-leaderboards, so %v", t.Name, err)
	}
	return nil
}

// Read returns the entities with the highest counts. Ties are in the byte order of their ids. Except for
// the backend it leaves out what is not public, is hidden from the viewer or has a suspended owner, so it may be short.
func (s *Service) Read(ctx context.Context, viewer social.Viewer, b Board, limit int) ([]Standing, error) {
	if b.Window != AllTime && !slices.Contains(windows, b.Window) {
		return nil, social.Errorf(social.InvalidRequest, "window is hour, day or week, not %.40q", b.Window)
	}
	if err := s.admit(viewer, b.Type); err != nil {
		return nil, err
	}
	r := s.newReading(s.screens.Open(ctx, viewer), b)
	for examined := limit; ; examined = min(4*examined, maxExamined) {
		if examined > costlyRows {
			r.beCostly()
		}
		standings, err := r.head(examined)
		if err != nil {
			return nil, err
		}
		shown, err := r.shown(standings)
		if err != nil {
			return nil, err
		}
		if len(shown) < limit && len(standings) == examined && examined < maxExamined {
			continue
		}
		for i, row := range shown { // A window's count can be seconds older than the total.
			shown[i].Count = min(row.Count, row.Total)
		}
		slices.SortFunc(shown, byRank)
		return shown[:min(len(shown), limit)], nil
	}
}

// shown returns those of some standings that the viewer may be shown.
func (r *reading) shown(standings []Standing) ([]Standing, error) {
	isBackend := r.screen.Viewer.Backend
	if !isBackend {
		if err := r.judge(standings); err != nil {
			return nil, err
		}
	}
	shown := make([]Standing, 0, len(standings))
	for _, row := range standings {
		if row.Total != 0 && (isBackend || r.isShown[row.ID]) {
			shown = append(shown, row)
		}
	}
	return shown, nil
}

// judge adds to isShown the standings that it lacks.
func (r *reading) judge(standings []Standing) error {
	var unknown []social.Entity
	for _, row := range standings {
		if _, known := r.isShown[row.ID]; !known {
			unknown = append(unknown, r.entity(row.ID))
		}
	}
	for entities := range slices.Chunk(unknown, store.CostlyStep) {
		fetched := r.screen.Entities(entities, screen.Rank)
		if err := r.screen.Fetch(); err != nil {
			return err
		}
		for _, e := range fetched {
			r.isShown[e.Entity.ID] = e.IsRanked()
		}
	}
	return nil
}

func (b Board) entity(id social.ID) social.Entity { return social.Entity{Type: b.Type, ID: id} }
