package main

import (
	"errors"
	"fmt"
	"slices"

	"socialsvc/internal/board"
	"socialsvc/internal/edge"
	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/mute"
	"socialsvc/internal/notify"
	"socialsvc/internal/registry"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/suggest"
)

// featureOptions are the settings that the kinds' rules depend on. Commands have the zero value.
type featureOptions struct {
	follows      follow.Options
	likes        like.Options
	publicBoards social.Types
	news         notify.Options
}

// newTable is the one list of the kinds of edge, and of what is kept beside them. An export has them in
// this order, so one that forbids others comes after those.
func newTable(s *store.Store, options featureOptions) *edge.Table {
	table := &edge.Table{
		Kinds:  slices.Concat(like.Kinds(options.likes), []*edge.Kind{mute.Kind()}, follow.Kinds(options.follows)),
		Others: []edge.Part{edge.Lua{Module: registry.CardsModule}, suggest.Dismissals{}},
	}
	board.Keep(table, s, like.Like, follow.Follow)
	notify.Keep(table, s, options.news)
	return table
}

func (s apiSettings) features(types social.Types) (featureOptions, error) {
	var failures []error
	pick := func(flag string, names []string) (picked social.Types) {
		for _, name := range filled(names) {
			t, err := types.Find(name)
			if picked = append(picked, t); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", flag, err))
			}
		}
		return picked
	}
	options := featureOptions{
		follows: follow.Options{MaxFollowing: s.MaxFollowing, PublicTypes: pick("--public-follows", s.PublicFollows)},
		likes: like.Options{
			Reactions: filled(s.Reactions), Dislikes: pick("--dislikes", s.Dislikes), PrivateLikers: pick("--private-likers", s.PrivateLikers),
		},
		publicBoards: pick("--public-leaderboards", s.PublicLeaderboards),
		news:         notify.Options{On: !s.NoNotifications, Events: s.NotificationEvents},
	}
	if err := options.likes.Reactions.Check(); err != nil {
		failures = append(failures, fmt.Errorf("--reactions: %w", err))
	}
	return options, errors.Join(failures...)
}
