package board

import (
	"testing"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/embedded"
	"socialsvc/internal/store/storetest"
)

var backend = social.Viewer{Backend: true}

// site is a Service whose clock is the test's, and whose jobs run only when the test runs them.
type site struct {
	*Service
	t     *testing.T
	post  social.Type
	clock time.Time
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, config store.Config) *site {
	opened, err := store.Open(t.Context(), config)
	must(t, err)
	t.Cleanup(func() { _ = opened.Close() })
	table := &edge.Table{Kinds: append(like.Kinds(like.Options{}), follow.Kinds(follow.Options{})...)}
	Keep(table, opened, like.Like, follow.Follow)
	edges := edge.New(runner.New(opened, nil), table, edge.Options{})
	s := &site{Service: New(edges, access.New(edges), nil), t: t, clock: time.Now()}
	s.now = func() time.Time { return s.clock }
	s.post, err = edges.Types.Find("post")
	must(t, err)
	return s
}

func onRealRedis(t *testing.T, test func(*testing.T, *site, storetest.Deployment)) {
	t.Run("redis", func(t *testing.T) {
		server := storetest.Redis(t)
		test(t, open(t, store.Config{URL: server.URL()}), server)
	})
	t.Run("cluster", func(t *testing.T) {
		nodes := storetest.Cluster(t, 0)
		test(t, open(t, store.Config{URL: nodes.URL(), Mode: store.Cluster, Partitions: 8}), nodes)
	})
}

func onEveryStore(t *testing.T, test func(*testing.T, *site)) {
	t.Run("embedded", func(t *testing.T) {
		engine, err := embedded.Open(t.TempDir())
		must(t, err)
		t.Cleanup(engine.Close)
		test(t, open(t, store.Config{URL: engine.URL(), Embedded: true}))
	})
	onRealRedis(t, func(t *testing.T, s *site, _ storetest.Deployment) { test(t, s) })
}

func (s *site) apply(changes ...*edge.Change) {
	s.edges.Apply(changes...)
	for _, change := range changes {
		must(s.t, change.Err)
	}
}

func (s *site) read(kind social.Kind, window Window, limit int) []Standing {
	standings, err := s.Read(s.t.Context(), backend, Board{kind, s.post, window}, limit)
	must(s.t, err)
	return standings
}

func (s *site) runJobs() {
	for _, p := range s.edges.Partitions {
		must(s.t, s.countChanges(s.t.Context(), p, ""))
		must(s.t, s.age(s.t.Context(), p, ""))
	}
}
