//go:build unix

package faults

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

func TestAnotherInstanceResumesADeletion(t *testing.T) {
	t.Parallel()
	const fans = 1500
	onRedisAndCluster(t, func(t *testing.T, store storetest.Deployment) {
		svc := serve(t, store)
		var edges strings.Builder
		edges.WriteString("kind,userId,entityType,entityId\n")
		for n := range fans {
			fmt.Fprintf(&edges, "follow,fan-%d,user,star-0\nlike,star-0,post,post-%[1]d\n", n)
		}
		edges.WriteString("follow,fan-0,user,star-1\nlike,fan-0,post,post-0\n")
		if result := svc.Run(edges.String(), "import", "-"); result.Status != 0 {
			t.Fatalf("import gave %+v", result)
		}
		svc.Backend().SetOwner(post(0), star(1).ID).OK()

		prefix := ""
		if cluster, ok := store.(*storetest.ClusterNodes); ok {
			prefix = layoutOf(t, cluster).prefix(star(0))
		}
		size := func(key string) int64 {
			n, err := store.Client().ZCard(t.Context(), prefix+key).Result()
			must(t, err)
			return n
		}
		svc.Backend().DeleteUser(star(0).ID).OK()
		servicetest.Eventually(t, "the job to begin", func() bool { return size("like:target:star-0:1") < fans })
		kill(svc)
		if size("follow:fans:3:star-0") == 0 {
			t.Fatal("the job finished before the kill")
		}

		heir := serve(t, store)
		heir.Backend().AwaitDeletion(star(0))
		events := edgeEvents(heir)
		removed := map[edge]bool{}
		for _, event := range events {
			removed[edge{event.Change, event.UserID, event.Entity}] = true
		}
		if len(events) != 2*fans || len(removed) != 2*fans {
			t.Errorf("removing %d edges gave %d events, about %d edges", 2*fans, len(events), len(removed))
		}
		if fan, owner := heir.Backend().Profile("fan-0").OK(), heir.Backend().Profile(star(1).ID).OK(); fan.FollowingCount != 1 || owner.LikesReceived != 1 {
			t.Errorf("a fan is left with %+v, and an owner with %+v", fan, owner)
		}
		heir.RequireClean()
	})
}

// delivery is one webhook request. Each instance is given a path of its own.
type delivery struct {
	sender string
	Items  []servicetest.Event
}

// receiver accepts every webhook.
type receiver struct {
	t          *testing.T
	mu         sync.Mutex
	deliveries []delivery
}

func (r *receiver) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	d := delivery{sender: request.URL.Path}
	if err := json.NewDecoder(request.Body).Decode(&d); err != nil {
		r.t.Log("a delivery was cut short:", err)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.deliveries = append(r.deliveries, d)
}

// from returns the events that one instance has sent, and the size of its last batch.
func (r *receiver) from(sender string) (events []servicetest.Event, lastBatch int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, d := range r.deliveries {
		if d.sender == sender {
			events, lastBatch = append(events, d.Items...), len(d.Items)
		}
	}
	return events, lastBatch
}

func TestAnotherInstanceTakesOverTheWebhooks(t *testing.T) {
	t.Parallel()
	redis, hooks := storetest.Single(t), &receiver{t: t}
	server := httptest.NewServer(hooks)
	t.Cleanup(server.Close)
	start := func(path string) *servicetest.Service {
		flags := []string{"--webhook-url", server.URL + path, "--webhook-secret", strings.Repeat("secret", 5)}
		return servicetest.Start(t, servicetest.Options{Store: redis.Flags(), Flags: flags})
	}
	first := start("/first")
	servicetest.Eventually(t, "the first instance to lead", func() bool { return strings.Contains(first.Stderr(), "now delivers") })
	second := start("/second")
	l := startLoad(t, first, second)
	servicetest.Eventually(t, "several batches", func() bool {
		events, lastBatch := hooks.from("/first")
		return len(events)-lastBatch > 300
	})
	kill(first)
	if early, _ := hooks.from("/second"); len(early) > 0 {
		t.Fatalf("the second instance sent %d events while the first one led", len(early))
	}
	l.finish(second)

	feed, _ := second.Backend().FeedAfter("")
	var after []servicetest.Event
	servicetest.Eventually(t, "the second instance to catch up", func() bool {
		after, _ = hooks.from("/second")
		return len(after) > 0 && after[len(after)-1] == feed[len(feed)-1]
	})
	before, lastBatch := hooks.from("/first")
	repeats := len(before) + len(after) - len(feed)
	if (repeats != 0 && repeats != lastBatch) || !slices.Equal(slices.Concat(before, after[repeats:]), feed) {
		t.Errorf("the feed has %d events; the first instance sent %d, ending with a batch of %d, and the second %d",
			len(feed), len(before), lastBatch, len(after))
	}
}
