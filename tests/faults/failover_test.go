//go:build unix

package faults

import (
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// replicated is an instance, and the master and replicas that hold post 0. There are two replicas,
// so that one is left to be waited for after a failover.
type replicated struct {
	svc         *servicetest.Service
	master      *storetest.Server
	replicas    []*storetest.Server
	partitioned bool
}

func onSentinelAndCluster(t *testing.T, waitReplicas string, test func(*testing.T, replicated)) {
	t.Run("sentinel", func(t *testing.T) {
		t.Parallel()
		group := storetest.Sentinel(t)
		test(t, replicated{serve(t, group, "--wait-replicas", waitReplicas), group.Master, group.Replicas, false})
	})
	t.Run("cluster", func(t *testing.T) {
		t.Parallel()
		cluster := storetest.Cluster(t, 2, "--cluster-node-timeout", "4000", "--cluster-replica-validity-factor", "0")
		svc := serve(t, cluster, "--wait-replicas", waitReplicas, "--partitions", "8")
		master := layoutOf(t, cluster).master(post(0))
		i := slices.Index(cluster.Masters, master)
		test(t, replicated{svc, master, []*storetest.Server{cluster.Replicas[i], cluster.Replicas[i+len(cluster.Masters)]}, true})
	})
}

// isolate keeps the master's writes from its replicas, so that a failover will lose them.
func (r replicated) isolate(t *testing.T) {
	t.Helper()
	for _, replica := range r.replicas {
		must(t, replica.Stall())
	}
	do(t, r.master, "CLIENT", "KILL", "TYPE", "replica")
}

// failOver kills the master, and expects a write to succeed within ten seconds of the promotion.
func (r replicated) failOver(t *testing.T, l *load) {
	t.Helper()
	r.master.Kill()
	killed := time.Now()
	for _, replica := range r.replicas {
		must(t, replica.Resume())
	}
	servicetest.Eventually(t, "a promotion", func() bool {
		return slices.ContainsFunc(r.replicas, func(replica *storetest.Server) bool { return replica.Info("role") == "master" })
	})
	promoted := time.Now()
	l.insist(write{"after", like, post(0)}, r.svc)
	resumed := time.Since(promoted)
	t.Logf("a replica was promoted after %.1fs, and writes resumed %.2fs later", promoted.Sub(killed).Seconds(), resumed.Seconds())
	if resumed > 10*time.Second {
		t.Error("writes took more than ten seconds to resume")
	}
}

func TestFailoverWithWaitReplicasLosesNothing(t *testing.T) {
	t.Parallel()
	onSentinelAndCluster(t, "1", func(t *testing.T, r replicated) {
		l := startLoad(t, r.svc)
		l.insist(write{"before", like, post(0)}, r.svc)
		r.isolate(t)
		if l.try(r.svc, write{"during", like, post(0)}) == acknowledged {
			t.Error("a write that no replica holds was acknowledged")
		}
		if l.try(r.svc, write{"before", like, post(0)}) == acknowledged {
			t.Error("a repeated write was acknowledged with no replica to confirm it")
		}
		r.failOver(t, l)
		l.finish(r.svc)
	})
}

func TestFailoverWithoutWaitingLosesWritesAndIsRepaired(t *testing.T) {
	t.Parallel()
	onSentinelAndCluster(t, "0", func(t *testing.T, r replicated) {
		l := startLoad(t, r.svc)
		r.isolate(t)
		l.insist(write{"during", like, post(0)}, r.svc)
		l.await(100, acknowledged)
		cursor := r.svc.Backend().Events("after=latest").OK().NextCursor
		r.failOver(t, l)

		awaitLoss(t, r.svc)
		if r.svc.User("during").Likes(post(0)).OK().HasLiked {
			t.Fatal("the failover lost nothing, so there is nothing to repair")
		}
		r.svc.Backend().Events("after="+url.QueryEscape(cursor)).Refused(410, "cursor_expired")
		l.await(50, acknowledged)
		l.stop()

		repair := r.svc.Run("", "check", "--repair", "--pace", "0")
		fixed := slices.DeleteFunc(repair.Lines("repaired: "), func(line string) bool { return strings.Contains(line, "lost") })
		t.Logf("%d faults were repaired", len(fixed))
		if repair.Status != 0 || (len(fixed) > 0 && !r.partitioned) {
			t.Fatalf("check --repair gave %+v", repair)
		}
		l.report(l.compareHalves(r.svc, l.homes(r.svc)))
		r.svc.RequireClean()
		servicetest.Eventually(t, "the metrics to stop asking", func() bool { return r.svc.Metric("socialsvc_repair_needed") == 0 })
	})
}
