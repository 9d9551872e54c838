package board

import (
	"context"
	"sync"
	"testing"
	"time"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/events"
	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/list"
	"socialsvc/internal/relay"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/embedded"
	"socialsvc/internal/store/storetest"
)

var backend = social.Viewer{Backend: true}

// site is a Service whose clock is the test's, and whose background work runs only when the test runs it.
type site struct {
	*Service
	edges    edge.Writer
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
	gate, messages, reactions := access.New(opened, false), relay.New(opened), list.NewReactions(nil)
	lists := list.NewReader(opened, gate, reactions)
	s := &site{Service: New(opened, gate, nil), t: t, post: opened.Types[0], clock: time.Now(), edges: edge.Writer{
		Likes:   like.New(like.NewRepository(opened, gate, messages, reactions), lists, like.Options{}),
		Follows: follow.New(follow.NewRepository(opened, gate, messages, 0), lists, nil),
	}}
	s.now, s.follower = func() time.Time { return s.clock }, events.NewFollower(opened, 0, s.HandleEvents)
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

func (s *site) apply(changes ...*social.Change) {
	s.edges.Apply(changes...)
	for _, change := range changes {
		must(s.t, change.Err)
	}
}

// read reads a board beside a follower, which does a round only if the read asks for one.
func (s *site) read(kind social.Kind, window Window, limit int) []Standing {
	s.store.Written.Take()
	ctx, stop := context.WithCancel(s.t.Context())
	var following sync.WaitGroup
	following.Go(func() { s.follower.Run(ctx) })
	standings, err := s.Read(ctx, backend, Board{kind, s.post, window}, limit)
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
			more, err = s.Aged().Step(p, social.StampOf(s.clock))
			must(s.t, err)
		}
	}
}
