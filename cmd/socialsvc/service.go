package main

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"

	"socialsvc/api"
	"socialsvc/internal/auth"
	"socialsvc/internal/edge"
	"socialsvc/internal/events"
	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/registry"
	"socialsvc/internal/social"
)

// service is the API with its store and its background work.
type service struct {
	*openStore
	handler http.Handler

	credentials                   auth.Config
	generatedSecret, generatedKey bool

	workers     sync.WaitGroup
	stopWorkers context.CancelFunc
}

// start wires the service together. Its streams end with ctx, and the rest when it is stopped.
func (c *serveCommand) start(ctx context.Context) (_ *service, err error) {
	if err := c.API.check(); err != nil {
		return nil, err
	}
	s := &service{openStore: &openStore{}}
	var working context.Context
	working, s.stopWorkers = context.WithCancel(context.WithoutCancel(ctx))
	defer func() {
		if err != nil {
			s.stop()
		}
	}()

	var receiver *events.Receiver
	if c.API.WebhookURL != "" {
		if receiver, err = events.NewReceiver(c.API.WebhookURL, c.API.WebhookSecret); err != nil {
			return nil, err
		}
	}
	authenticator, err := s.authenticate(working, c)
	if err != nil {
		return nil, err
	}

	metrics := prometheus.NewRegistry()
	metrics.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	opened, err := c.Store.open(ctx, edge.Options{RegisteredOnly: c.API.RegisteredOnly, Metrics: metrics})
	if err != nil {
		return nil, err
	}
	s.openStore = opened
	s.warnOfRisks(ctx)

	options, err := c.API.options(s.edges.Types)
	if err != nil {
		return nil, err
	}
	feed, live := events.NewFeed(s.edges), events.NewLive(s.edges, c.API.MaxWatchers, metrics)
	s.handler, err = api.New(ctx, api.Services{
		Auth: authenticator, Edges: s.edges, Deletions: s.deletions, Feed: feed, Live: live, Metrics: metrics,
		Follows:  follow.New(s.edges, s.relay, c.API.MaxFollowing),
		Likes:    like.New(s.edges, s.relay),
		Registry: registry.New(s.edges, s.relay),
	}, options)
	if err != nil {
		return nil, err
	}

	workers := []func(context.Context){s.relay.NewSweeper(metrics).Run, s.deletions.Run, s.edges.ExpireReplies, live.Run}
	if receiver != nil {
		workers = append(workers, events.NewWebhook(feed, receiver, metrics).Run)
	}
	for _, run := range workers {
		s.workers.Go(func() { run(working) })
	}
	return s, nil
}

// stop ends the background work and closes the store.
func (s *service) stop() {
	s.stopWorkers()
	s.workers.Wait()
	s.close()
}

func (s *service) authenticate(ctx context.Context, c *serveCommand) (_ *auth.Authenticator, err error) {
	if s.credentials, s.generatedSecret, err = c.JWT.authConfig(c.Store); err != nil {
		return nil, err
	}
	s.credentials.APIKeys = filled(c.API.APIKey)
	if s.generatedKey = len(s.credentials.APIKeys) == 0 && c.Store.embedded(); s.generatedKey {
		key, err := auth.LoadOrCreateSecret(filepath.Join(c.Store.DataDir, apiKeyFile))
		if err != nil {
			return nil, err
		}
		s.credentials.APIKeys = []string{key}
	}
	return auth.New(ctx, s.credentials)
}

func (s *service) warnOfRisks(ctx context.Context) {
	if s.engine != nil {
		return
	}
	risks, err := s.edges.Risks(ctx)
	if err != nil {
		slog.Warn("cannot read Redis's settings", "error", err)
	}
	for _, risk := range slices.Compact(slices.Sorted(slices.Values(risks))) {
		slog.Warn(risk)
	}
}

func (s apiSettings) options(types social.Types) (options api.Options, err error) {
	options = api.Options{RequireAuth: s.RequireAuth, CORSOrigins: filled(s.CORSOrigins), RateLimit: s.RateLimit, Timeout: s.HTTPTimeout}
	options.AccessLog = s.AccessLog
	if options.PublicFollows, err = pick(types, "--public-follows", s.PublicFollows); err != nil {
		return options, err
	}
	options.PublicLeaderboards, err = pick(types, "--public-leaderboards", s.PublicLeaderboards)
	return options, err
}

func pick(types social.Types, flag string, names []string) (picked social.Types, err error) {
	for _, name := range filled(names) {
		t, err := types.Find(name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		picked = append(picked, t)
	}
	return picked, nil
}

// filled returns a list setting's items without the spaces around them, or the empty ones.
func filled(list []string) (items []string) {
	for _, item := range list {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}
