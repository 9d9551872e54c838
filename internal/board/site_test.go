package board

import (
	"context"
	"sync"
	"testing"
	"time"

	"socialsvc/internal/events"
	"socialsvc/internal/follow"
	"socialsvc/internal/graph"
	"socialsvc/internal/like"
	"socialsvc/internal/relay"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/embedded"
	"socialsvc/internal/store/storetest"
)

var backend = social.Viewer{Backend: true}

// site is a Service whose clock is the test's, and whose background work runs only when the test runs it.
type site struct {
	*Service
	edges    graph.Writer
	follower *events.Follower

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
	opened := storetest.Open(t, config)
	screens := &screen.Reader{Store: opened}
	messages := relay.New(opened)
	s := &site{Service: New(screens, messages, nil), t: t, post: opened.Types[0], clock: time.Now(), edges: graph.Writer{
		social.Like:   like.New(like.NewRepository(screens, messages), nil),
		social.Follow: follow.New(follow.NewRepository(screens, messages, 0), nil),
	}}
	s.now = func() time.Time { return s.clock }
	s.follower = events.NewFollower(opened, 0, s.HandleEvents)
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

func (s *site) likeOf(user, post social.ID) social.Edge {
	return social.Edge{Kind: social.Like, User: user, Entity: social.Entity{Type: s.post, ID: post}}
}

func (s *site) tap(taps ...*social.Tap) {
	s.edges.Tap(s.t.Context(), taps...)
	must(s.t, social.FirstFailure(taps))
}

func (s *site) load(dryRun bool, edges ...*social.Import) {
	s.edges.Import(s.t.Context(), dryRun, edges...)
	must(s.t, social.FirstFailure(edges))
}

func idOf[N int | int64](n N) social.ID { return social.ID(store.Number(n)) }

// read reads a board beside a follower, which does a round only if the read asks for one.
func (s *site) read(kind social.Kind, window Window, limit int) []Standing {
	s.store.Written.Take()
	ctx, stop := context.WithCancel(s.t.Context())
	var following sync.WaitGroup
	following.Go(func() { s.follower.Run(ctx) })
	standings, err := s.Read(ctx, backend, Board{Kind: kind, Type: s.post, Window: window}, limit)
	stop()
	following.Wait()
	must(s.t, err)
	return standings
}

func (s *site) runJobs() {
	_, err := s.follower.Round(s.t.Context(), s.store.Partitions)
	must(s.t, err)
	for _, p := range s.store.Partitions {
		for more := true; more; {
			more, err = s.Aged().Step(s.t.Context(), p, social.StampOf(s.clock))
			must(s.t, err)
		}
	}
}
