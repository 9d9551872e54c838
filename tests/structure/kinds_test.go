// Package structure tests the shape of the code: what a new kind of edge gets for nothing, and which
// packages may know of which.
package structure

import (
	"bytes"
	"context"
	"log/slog"
	"os/exec"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/check"
	"socialsvc/internal/deletion"
	"socialsvc/internal/edge"
	"socialsvc/internal/events"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/servicetest"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
	"socialsvc/internal/transfer"
	"socialsvc/internal/transfer/edgelist"
)

// wave is a kind that the program does not have.
const wave social.Kind = "wave"

// world is a store of several partitions whose table has only that kind.
type world struct {
	t         *testing.T
	redis     redis.UniversalClient
	edges     *edge.Repository
	relay     *relay.Relay
	deletions *deletion.Service
	post      social.Entity
}

func newWorld(t *testing.T) world {
	server := storetest.Redis(t)
	s, err := store.Open(t.Context(), store.Config{URL: server.URL(), Partitions: 8})
	must(t, err)
	t.Cleanup(func() { _ = s.Close() })
	r := runner.New(s, nil)
	table := &edge.Table{Kinds: []*edge.Kind{{KindInfo: social.KindInfo{Name: wave}, Counted: true}}}
	w := world{t: t, redis: server.Client(), edges: edge.New(r, table, edge.Options{}), relay: relay.New(r)}
	w.deletions = deletion.New(w.edges, w.relay)
	w.post, err = s.Types.Entity("post", "42")
	must(t, err)
	if s.PartitionOf(w.post) == s.PartitionOfUser("ann") {
		t.Fatal("the relay would have nothing to carry")
	}
	return w
}

func (w world) wave(user social.ID) {
	change := &edge.Change{Edge: social.Edge{Kind: wave, User: user, Entity: w.post}, Action: edge.Add}
	w.edges.Apply(change)
	must(w.t, change.Err)
}

func (w world) members(list edge.List) []string {
	return w.redis.ZRange(w.t.Context(), list.Key, 0, -1).Val()
}

func (w world) check(repair bool) (faults []string) {
	_, err := check.Run(w.t.Context(), w.edges, w.relay, w.deletions, check.Options{
		Repair: repair, Report: func(fault string) { faults = append(faults, fault) }, Progress: func(int) {},
	})
	must(w.t, err)
	return faults
}

func (w world) export() string {
	var file bytes.Buffer
	output := transfer.JSONLines(&file, w.edges.Store)
	must(w.t, transfer.Export(w.t.Context(), w.edges, output.Write))
	must(w.t, output.End())
	return file.String()
}

func TestAMadeUpKindWorksEverywhere(t *testing.T) {
	w := newWorld(t)
	home, mirror := w.edges.HomeOf(wave, w.post), w.edges.MirrorOf(wave, "ann", w.post.Type)
	w.wave("ann")
	w.wave("bob")

	same(t, "the mirror before the relay", w.members(mirror), []string{})
	must(t, w.relay.Drain())
	same(t, "the mirror after the relay", w.members(mirror), []string{"42"})

	logged, _, err := events.NewFeed(w.edges).Poll(t.Context(), nil, 10, 0)
	must(t, err)
	same(t, "the last event", []any{len(logged), logged[1].Type, logged[1].UserID, *logged[1].Count}, []any{2, "wave.created", social.ID("bob"), int64(2)})

	must(t, w.redis.ZRem(t.Context(), mirror.Key, "42").Err())
	same(t, "the repairs", w.check(true), []string{`half edge: the wave of post "42" by "ann" has no mirror`})
	same(t, "the repaired mirror", w.members(mirror), []string{"42"})

	exported, other := w.export(), newWorld(t)
	same(t, "exported edges", strings.Count(exported, `{"kind":"wave"`), 2)
	file, err := transfer.OpenFile(strings.NewReader(exported), false)
	must(t, err)
	importer := transfer.Importer{Edges: other.edges, Relay: other.relay, Deletions: other.deletions, Progress: func(int) {}}
	summary, err := importer.Import(t.Context(), file.Items(edgelist.Options{Types: other.edges.Types, Kinds: other.edges.Info()}))
	must(t, err)
	same(t, "the import", []any{summary.Created, other.export()}, []any{2, exported})

	_, err = w.deletions.Import(t.Context(), w.edges.Types.User("ann"))
	must(t, err)
	same(t, "both halves after a deletion", [][]string{w.members(home), w.members(mirror)}, [][]string{{"bob"}, {}})
	same(t, "faults", w.check(false), nil)
}

func TestAMessageWithAnUnknownTopicStopsItsRouteLoudly(t *testing.T) {
	w := newWorld(t)
	from, to := w.edges.PartitionOf(w.post), w.edges.PartitionOfUser("ann")
	message := "1\t0\tshrug\tann\t1:42\t5\t"
	must(t, w.redis.ZAdd(t.Context(), edge.OutboxKey.In(from), redis.Z{Score: float64(to.Index), Member: message}).Err())
	w.wave("ann")
	before := w.redis.Keys(t.Context(), to.Prefix+"*").Val()

	var log lockedBuffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	sweeper := w.relay.NewSweeper(nil)
	running.Go(func() { sweeper.Run(ctx) })
	sweeper.Offer(relay.Backlog{Oldest: map[relay.Route]social.Stamp{{From: from, To: to}: 5}})
	servicetest.Eventually(t, "the sweeper's error", func() bool { return strings.Contains(log.String(), "unknown topic shrug") })
	stop()
	running.Wait()

	same(t, "keys at the destination", len(w.redis.Keys(t.Context(), to.Prefix+"*").Val()), len(before))
	same(t, "messages that wait", w.redis.ZCard(t.Context(), edge.OutboxKey.In(from)).Val(), 2)
	must(t, w.redis.ZRem(t.Context(), edge.OutboxKey.In(from), message).Err())
	must(t, w.relay.Drain())
	same(t, "the mirror that waited behind it", w.members(w.edges.MirrorOf(wave, "ann", w.post.Type)), []string{"42"})
}

func TestCapabilitiesImportNoFeature(t *testing.T) {
	imports := func(packages ...string) string {
		command := exec.Command("go", append([]string{"list", "-deps"}, packages...)...)
		command.Dir = "../../internal"
		output, err := command.Output()
		must(t, err)
		return string(output)
	}
	capabilities := imports("./deletion", "./check", "./transfer", "./events", "./relay")
	for _, feature := range []string{"follow", "like", "mute", "board", "feed", "notify", "suggest"} {
		same(t, "a capability imports "+feature, strings.Contains(capabilities, "socialsvc/internal/"+feature+"\n"), false)
	}
	same(t, "the capabilities import edge", strings.Contains(capabilities, "socialsvc/internal/edge\n"), true)
	same(t, "the runner imports edge", strings.Contains(imports("./runner"), "socialsvc/internal/edge\n"), false)
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func same[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %#v\nwant %#v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
