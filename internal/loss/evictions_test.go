package loss

import (
	"strings"
	"testing"

	"socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
)

func TestEvictionsThatGoOnRaiseTheFlagOnce(t *testing.T) {
	server := storetest.Redis(t)
	s := storetest.Open(t, store.Config{URL: server.URL()})
	watch := WatchEvictions(t.Context(), s)
	must(t, watch.Check(t.Context()))

	var stamps []string
	for range 2 {
		for _, command := range [][]any{
			{"SET", "cache", strings.Repeat("x", 8<<20), "EX", 3600},
			{"CONFIG", "SET", "maxmemory-policy", "volatile-lru", "maxmemory", 7 << 20}, // It takes only that key.
			{"CONFIG", "SET", "maxmemory-policy", "allkeys-lru", "maxmemory", 0},
		} {
			must(t, server.Client().Do(t.Context(), command...).Err())
		}
		evicted := watch.Check(t.Context())
		losses, err := Flags(t.Context(), s)
		if must(t, err); evicted == nil || len(losses) != 1 {
			t.Fatalf("after an eviction, Check gave %v and the flags are %+v", evicted, losses)
		}
		stamps = append(stamps, losses[0].stamp.Val())
	}
	if stamps[0] != stamps[1] {
		t.Errorf("the flag was raised at %s and again at %s", stamps[0], stamps[1])
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
