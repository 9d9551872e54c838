package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"

	"socialsvc/internal/deletion"
	"socialsvc/internal/edge"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/embedded"
)

var errNoStore = errors.New("no store here; check --data-dir, or --redis-url and --key-prefix")

// openStore is a store with what every command that uses one needs.
type openStore struct {
	store  *store.Store
	engine *embedded.Engine // nil on Redis

	edges     *edge.Repository
	relay     *relay.Relay
	deletions *deletion.Service
}

// open is connect for a command, which has no settings of the API and trims no events.
func (s storeSettings) open(ctx context.Context) (*openStore, error) {
	opened, err := s.connect(ctx)
	if err == nil {
		opened.wire(newTable(opened.store, featureOptions{}), edge.Options{}, nil)
	}
	return opened, err
}

// connect connects to Redis, or starts the embedded store and connects to that.
func (s storeSettings) connect(ctx context.Context) (_ *openStore, err error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	config := store.Config{
		URL: s.RedisURL, Mode: s.RedisMode, TLSCAFile: s.RedisCA, Embedded: s.embedded(),
		Prefix: s.KeyPrefix, Partitions: s.Partitions, WaitReplicas: s.WaitReplicas,
		Offered: s.offeredTypes, DryRun: s.dryRun,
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

func (o *openStore) wire(table *edge.Table, options edge.Options, metrics prometheus.Registerer) {
	r := runner.New(o.store, metrics)
	o.edges, o.relay = edge.New(r, table, options), relay.New(r)
	o.deletions = deletion.New(o.edges, o.relay)
}

func (o *openStore) close() {
	if o.store != nil {
		_ = o.store.Close() // Every write has had its reply, so nothing is left to lose.
	}
	if o.engine != nil {
		o.engine.Close()
	}
}
