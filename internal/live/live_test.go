package live

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"socialsvc/internal/follow"
	"socialsvc/internal/like"
	"socialsvc/internal/relay"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
)

// site is a Hub whose ticks come only when the test makes them.
type site struct {
	*Hub
	t       *testing.T
	server  *storetest.Server
	tails   []*tail
	likes   *like.Service
	follows *follow.Service
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, partitions int) *site {
	server := storetest.Redis(t)
	screens := &screen.Reader{Store: storetest.Open(t, store.Config{URL: server.URL(), Partitions: partitions})}
	messages := relay.New(screens.Store)
	s := &site{
		Hub: New(screens, nil, Limits{Watchers: 1000, Bytes: 256e6}, prometheus.NewRegistry()), t: t, server: server,
		likes:   like.New(like.NewRepository(screens, messages), nil),
		follows: follow.New(follow.NewRepository(screens, messages, 0), nil),
	}
	for _, shard := range s.shards {
		s.tails = append(s.tails, &tail{Hub: s.Hub, shard: shard})
	}
	return s
}

// tick steps each partition twice, since one may schedule a topic in another.
func (s *site) tick() {
	for _, t := range slices.Concat(s.tails, s.tails) {
		t.invalidatedAt = time.Time{}
		t.step(s.t.Context())
	}
}

func (s *site) post(id string) social.Entity {
	return social.Entity{Type: s.store.Types[0], ID: social.ID(id)}
}

// put writes a record with its entry in the journal.
func (s *site) put(e social.Entity, record social.Record) {
	record.Status = social.StatusRegistered
	u := store.Update{Partition: s.store.PartitionOf(e)}
	if record.Private || record.Deactivated || record.Audience != "" || record.Parent != "" {
		must(s.t, s.store.EnablePrivacy(s.t.Context(), u.Partition))
	}
	u.Write("HSET", u.Partition.Key(store.Records), e.Ref(), record.Encode())
	u.Journal(s.store, store.Entry{Subject: store.RecordOf(e), Effect: store.Narrows})
	must(s.t, s.store.Write(s.t.Context(), u.Call()))
}

func (s *site) like(user social.ID, e social.Entity) {
	tap := &social.Tap{Edge: social.Edge{Kind: social.Like, User: user, Entity: e}, Action: social.Add}
	s.likes.Tap(s.t.Context(), tap)
	must(s.t, tap.Err)
}

func (s *site) tie(action social.Action, kind social.Kind, user, other social.ID) {
	tap := &social.Tap{Edge: social.Edge{Kind: kind, User: user, Entity: s.store.Types.User(other)}, Action: action}
	s.follows.Tap(s.t.Context(), tap)
	must(s.t, tap.Err)
}

// watch returns a watcher that has taken its first states.
func (s *site) watch(viewer social.Viewer, entities ...social.Entity) *Watcher {
	w, err := s.Open(viewer, Everything)
	must(s.t, err)
	must(s.t, w.Watch(s.t.Context(), entities))
	w.Take()
	return w
}

// expect makes a tick, and compares a watcher's updates, each given as "ID LIKES", "ID hidden" or "ID deleted".
func (s *site) expect(w *Watcher, want ...string) {
	s.t.Helper()
	s.tick()
	var got []string
	updates, _ := w.Take()
	for _, u := range updates {
		shown := strconv.FormatInt(u.LikeCount, 10)
		if u.Deleted {
			shown = "deleted"
		} else if u.Hidden {
			shown = "hidden"
		}
		got = append(got, string(u.Entity.ID)+" "+shown)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		s.t.Fatalf("%+v was sent %q, want %q", w.viewer, got, want)
	}
}

// commands returns how often the server has run each command while work ran.
func (s *site) commands(work func()) map[string]int {
	client := s.server.Client()
	must(s.t, client.ConfigResetStat(s.t.Context()).Err())
	work()
	counts := map[string]int{}
	for name, stats := range client.InfoMap(s.t.Context(), "commandstats").Val()["Commandstats"] {
		var calls int
		_, err := fmt.Sscanf(stats, "calls=%d", &calls)
		must(s.t, err)
		counts[name] = calls
	}
	return counts
}

// addBystanders has so many users each watch a hundred posts that have owners of their own. It then puts nil in the
// place of all those in the hub's indexes, so that any walk of an index panics.
func (s *site) addBystanders(users int) {
	first := s.store.Partitions[0]
	for i := range users {
		var posts []social.Entity
		records := map[string]string{}
		for j := range 100 {
			post := s.post(fmt.Sprint("other", i, "-", j))
			posts = append(posts, post)
			records[post.Ref()] = social.Record{Status: social.StatusRegistered, Owner: post.ID}.Encode()
		}
		must(s.t, s.server.Client().HSet(s.t.Context(), first.Key(store.Records), records).Err())
		s.watch(social.Viewer{User: social.ID(fmt.Sprint("bystander", i))}, posts...)
	}
	s.tick()
	if len(s.topics) != 100*users || len(s.guards) != 100*users {
		s.t.Fatalf("%d users watch %d topics of %d owners", users, len(s.topics), len(s.guards))
	}
	setToNil(s.topics)
	setToNil(s.guards)
	setToNil(s.shards[0].users)
}

func setToNil[K comparable, V any](index map[K]*V) {
	for key := range index {
		index[key] = nil
	}
}

func TestAChangeOfAccessCostsTheSameHoweverMuchIsWatched(t *testing.T) {
	type change struct {
		name  string
		write func(*site)
		sent  []string
	}
	changes := []change{
		{name: "deleting a post that nobody watches", write: func(s *site) { s.put(s.post("unwatched"), social.Record{DeletedAt: 1}) }},
		{name: "deleting a post", write: func(s *site) { s.put(s.post("1"), social.Record{Owner: "bob", DeletedAt: 1}) }, sent: []string{"1 deleted"}},
		{name: "the first private user", write: func(s *site) { s.put(s.store.Types.User("bob"), social.Record{Private: true}) }, sent: []string{"2 hidden"}},
		{name: "a block", write: func(s *site) { s.tie(social.Add, social.Block, "cy", "ann") }, sent: []string{"3 hidden"}},
		{name: "a new parent", write: func(s *site) { s.put(s.post("4"), social.Record{Parent: s.post("above").Ref()}) }},
		{name: "a block with an ancestor's owner", write: func(s *site) { s.tie(social.Add, social.Block, "di", "ann") }, sent: []string{"4 hidden"}},
		{name: "an ancestor's new owner", write: func(s *site) { s.put(s.post("above"), social.Record{Owner: "ed"}) }, sent: []string{"4 0"}},
	}
	measure := func(bystanders int) (costs []map[string]int) {
		s := open(t, 1)
		s.addBystanders(bystanders)
		s.put(s.post("1"), social.Record{Owner: "bob"})
		s.put(s.post("2"), social.Record{Owner: "bob"})
		s.put(s.post("3"), social.Record{Owner: "cy"})
		s.put(s.post("above"), social.Record{Owner: "di"})
		s.tick()
		ann := s.watch(social.Viewer{User: "ann"}, s.post("1"), s.post("2"), s.post("3"), s.post("4"))
		for _, c := range changes {
			c.write(s)
			costs = append(costs, s.commands(func() { s.expect(ann, c.sent...) }))
		}
		return costs
	}
	few := measure(1)
	many := measure(50)
	for i, c := range changes {
		if !maps.Equal(few[i], many[i]) {
			t.Errorf("%s took %v beside 100 topics, and %v beside 5,000", c.name, few[i], many[i])
		}
	}
	if unwatched, watched := few[0]["cmdstat_zcard"], few[1]["cmdstat_zcard"]; unwatched != 0 || watched != 2 {
		t.Errorf("deletions counted %d and %d lists, want none, and then the likes for a visitor and for ann", unwatched, watched)
	}
}

func TestEachEdgeThatDecidesAccessReachesItsViewer(t *testing.T) {
	for _, partitions := range []int{1, 8} {
		s := open(t, partitions)
		s.put(s.post("open"), social.Record{Owner: "bob"})
		s.put(s.post("fans"), social.Record{Owner: "bob", Audience: social.Followers})
		s.put(s.post("close"), social.Record{Owner: "bob", Audience: social.CloseFriends})
		ann := s.watch(social.Viewer{User: "ann"}, s.post("open"), s.post("fans"), s.post("close"))
		narrow := s.watch(social.Viewer{User: "ann"}, s.post("fans")) // It watches fewer topics than bob owns.
		s.expect(ann)

		s.tie(social.Add, social.Follow, "ann", "bob")
		s.expect(ann, "fans 0")
		s.expect(narrow, "fans 0")
		s.tie(social.Add, social.CloseFriend, "bob", "ann")
		s.expect(ann, "close 0")
		s.tie(social.Add, social.Block, "bob", "ann")
		s.expect(ann, "close hidden", "fans hidden", "open hidden")
		s.tie(social.Remove, social.Block, "bob", "ann")
		s.expect(ann, "open 0")
		s.tie(social.Add, social.Block, "ann", "bob")
		s.expect(ann, "open hidden")

		s.put(s.post("open"), social.Record{Owner: "cy"})
		s.expect(ann, "open 0")
		s.put(s.store.Types.User("cy"), social.Record{Private: true})
		s.expect(ann, "open hidden")

		ann.Close()
		narrow.Close()
		if len(s.topics) > 0 || len(s.guards) > 0 {
			t.Errorf("with nobody watching, %d topics and %d owners are left", len(s.topics), len(s.guards))
		}
	}
}

func TestMissedEntriesHaveEverythingReadAgain(t *testing.T) {
	s := open(t, 1)
	p := s.store.Partitions[0]
	visitor := s.watch(social.Viewer{}, s.post("1"), s.post("2"))
	s.expect(visitor)
	for id, news := range map[string]store.News{
		"1": {Partition: p, Missed: true},
		"2": {Partition: p, Entries: make([]store.Entry, maxBehind+1)},
	} {
		deleted := social.Record{Status: social.StatusDeleted, DeletedAt: 1}
		must(t, s.server.Client().HSet(t.Context(), p.Key(store.Records), s.post(id).Ref(), deleted.Encode()).Err())
		s.expect(visitor)
		s.learn(news)
		s.expect(visitor, id+" deleted")
	}
}

func TestAClosedPartitionHoldsBackOnlyWhatDependsOnIt(t *testing.T) {
	s := open(t, 8)
	closed := s.store.PartitionOfUser("bob")
	postIn := func(p *store.Partition, stem string) social.Entity {
		for s.store.PartitionOf(s.post(stem)) != p {
			stem += "+"
		}
		return s.post(stem)
	}
	elsewhere := s.store.Partitions[(closed.Index+1)%8]
	inside, owned, free := postIn(closed, "a"), postIn(elsewhere, "b"), postIn(elsewhere, "c")
	liked := func(e social.Entity) string { return string(e.ID) + " 1" }
	setClosed := func(command ...string) {
		u := store.Update{Partition: closed}
		u.Write(command[0], closed.Key(store.Meta), command[1:]...)
		u.Write("HSET", closed.Key(store.Meta), "unlogged", u.NewStamp())
		must(t, s.store.Write(t.Context(), u.Call()))
	}
	s.put(owned, social.Record{Owner: "bob", Audience: social.Public})
	visitor := s.watch(social.Viewer{}, inside, owned, free)
	ann := s.watch(social.Viewer{User: "ann"}, inside, owned, free)
	backend := s.watch(social.Viewer{Backend: true}, inside, owned, free)
	s.expect(visitor)

	for _, e := range []social.Entity{inside, owned, free} {
		s.like("cy", e)
	}
	setClosed("HSET", "closed", "1")
	s.expect(visitor, liked(free))
	s.expect(ann, liked(free))
	s.expect(backend, liked(inside), liked(owned), liked(free))
	for _, e := range []social.Entity{inside, owned} {
		if err := s.watch(social.Viewer{}).Watch(t.Context(), []social.Entity{e}); social.CodeOf(err) != social.Unavailable {
			t.Errorf("a new watch of %s gave %v", e, err)
		}
	}
	if counted := s.commands(s.tick)["cmdstat_zcard"]; counted > 0 {
		t.Errorf("with nothing new, %d lists were counted again", counted)
	}

	setClosed("HDEL", "closed")
	s.expect(visitor, liked(inside), liked(owned))
	s.expect(ann, liked(inside), liked(owned))
}
