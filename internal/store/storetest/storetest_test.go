package storetest_test

import (
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/store/storetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRestartKeepsPortAndFolder(t *testing.T) {
	t.Parallel()
	server := storetest.Redis(t, "--appendonly", "yes", "--appendfsync", "always")
	must(t, server.Client().Set(t.Context(), "key", "kept", 0).Err())
	before := server.PID()
	must(t, server.Restart())
	if value := server.Client().Get(t.Context(), "key").Val(); value != "kept" || server.PID() == before {
		t.Errorf("process %d became %d, which holds %q", before, server.PID(), value)
	}
}

func TestBadArgumentIsReported(t *testing.T) {
	t.Parallel()
	storetest.Redis(t)
	if _, err := storetest.StartRedis("--no-such-setting", "1"); err == nil || !strings.Contains(err.Error(), "no-such-setting") {
		t.Errorf("got %v, want the server's complaint", err)
	}
}

func TestMoveSlotTakesItsKeys(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 0)
	must(t, cluster.Client().Set(t.Context(), "b", "moved", 0).Err())
	slot, err := cluster.SlotOf("b")
	must(t, err)
	must(t, cluster.MoveSlot(slot, cluster.Masters[2], nil))
	if value, err := cluster.Masters[2].Client().Get(t.Context(), "b").Result(); value != "moved" {
		t.Errorf("the new master has %q, %v", value, err)
	}
}

func TestProxyLosesOneReplyAfterTheWrite(t *testing.T) {
	t.Parallel()
	proxy := storetest.Proxied(t, storetest.Redis(t))
	client := redis.NewClient(&redis.Options{Addr: proxy.Addr(), MaxRetries: -1})
	defer func() { must(t, client.Close()) }()
	increment := func() (int64, error) {
		tx := client.TxPipeline()
		count := tx.Incr(t.Context(), "count")
		_, err := tx.Exec(t.Context())
		return count.Val(), err
	}
	proxy.LoseNextCommit("")
	if _, err := increment(); err == nil {
		t.Error("the first reply arrived")
	}
	if count, err := increment(); count != 2 {
		t.Errorf("the second write gave %d, %v; want 2", count, err)
	}
}
