package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"

	"socialsvc/internal/account"
	"socialsvc/internal/board"
	"socialsvc/internal/events"
	"socialsvc/internal/follow"
	"socialsvc/internal/graph"
	"socialsvc/internal/like"
	"socialsvc/internal/notify"
	"socialsvc/internal/relay"
	"socialsvc/internal/repost"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/embedded"
)

var errNoStore = errors.New("no store here; check --data-dir, or --redis-url and --key-prefix")

// openStore is a store with what every command that uses one needs.
type openStore struct {
	store  *store.Store
	engine *embedded.Engine // nil on Redis

	likes    *like.Service
	accounts *account.Service // its Parts are the rest
}

// open is connect for a command, which has no settings of the API and trims no events.
func (s storeSettings) open(ctx context.Context) (*openStore, error) {
	opened, err := s.connect(ctx, nil)
	if err == nil {
		opened.wire(featureOptions{})
	}
	return opened, err
}

// connect connects to Redis, or starts the embedded store and connects to that.
func (s storeSettings) connect(ctx context.Context, metrics prometheus.Registerer) (_ *openStore, err error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	config := store.Config{
		URL: s.RedisURL, Mode: s.RedisMode, TLSCAFile: s.RedisCA, Embedded: s.embedded(),
		Prefix: s.KeyPrefix, Partitions: s.Partitions, WaitReplicas: s.WaitReplicas,
		Offered: s.offeredTypes, DryRun: s.dryRun, Metrics: metrics,
	}
	if s.EntityTypes != "" {
		if config.Types, err = social.ParseTypes(s.EntityTypes); err != nil {
			return nil, fmt.Errorf("--entity-types: %w", err)
		}
	}

	opened := &openStore{}
	if s.embedded() {
		if s.mustExist && !embedded.Exists(s.DataDir) {
			return nil, errNoStore
		}
		if opened.engine, err = embedded.Open(s.DataDir); err != nil {
			return nil, err
		}
		// It cannot be unreachable, and reading one long list can take it many seconds.
		config.URL = opened.engine.URL() + "?read_timeout=5m"
		config.HasRoom = opened.engine.HasRoom
		config.Compact = opened.engine.Compact
	}
	if opened.store, err = store.Open(ctx, config); err == nil && s.mustExist && opened.store.New {
		err = errNoStore
	}
	if err != nil {
		opened.close()
		return nil, err
	}
	return opened, nil
}

func (o *openStore) wire(options featureOptions) {
	s := o.store
	screens := &screen.Reader{Store: s, Policy: options.policy, Reactions: options.reactions, PrivateLikers: options.privateLikers}
	messages := relay.New(s)
	o.likes = like.New(like.NewRepository(screens, messages), options.dislikes)
	follows := follow.New(follow.NewRepository(screens, messages, options.maxFollowing), options.publicFollows)
	parts := account.Parts{
		Store: s, Screens: screens, Relay: messages, Follows: follows,
		Boards: board.New(screens, messages, options.publicBoards), Inboxes: notify.New(screens, options.news),
		Edges: graph.Writer{
			social.Like: o.likes, social.Dislike: o.likes, social.Repost: repost.NewRepository(screens, messages),
			social.Follow: follows, social.Request: follows, social.Block: follows, social.Mute: follows, social.CloseFriend: follows,
		},
	}
	if options.retention > 0 {
		parts.Follower = events.NewFollower(s, options.retention, parts.Boards.HandleEvents, parts.Inboxes.HandleEvents)
	}
	o.accounts = account.New(parts)
}

func (o *openStore) close() {
	if o.store != nil {
		_ = o.store.Close() // Every write has had its reply, so nothing is left to lose.
	}
	if o.engine != nil {
		o.engine.Close()
	}
}
