package jobs

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/runner"
	"socialsvc/internal/servicetest"
	"socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
)

// Each job waits until all have begun, which they can only if the instances take different ones.
func TestInstancesShareJobsAndDoEachOnce(t *testing.T) {
	const instances, atOnce = 3, 2
	server, key := storetest.Redis(t), store.Key{Type: store.SortedSet, Pattern: "work"}
	for job := range instances * atOnce {
		server.Client().ZAdd(t.Context(), key.Pattern, redis.Z{Member: fmt.Sprint(job)})
	}
	var mu sync.Mutex
	runs, allBegun := map[string]int{}, make(chan struct{})
	queue := Queue{Name: "work", Key: key, AtOnce: atOnce, Run: func(ctx context.Context, p *store.Partition, job string) error {
		mu.Lock()
		if runs[job]++; len(runs) == instances*atOnce && runs[job] == 1 {
			close(allBegun)
		}
		mu.Unlock()
		select {
		case <-allBegun:
		case <-ctx.Done():
		}
		return server.Client().ZRem(ctx, key.In(p), job).Err()
	}}

	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	for range instances {
		s, err := store.Open(ctx, store.Config{URL: server.URL()})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		worker := NewWorker(runner.New(s, nil), queue)
		worker.Wake(queue.Name, s.Partitions[0])
		running.Go(func() { worker.Run(ctx) })
	}
	servicetest.Eventually(t, "the jobs", func() bool { return server.Client().Exists(ctx, key.Pattern).Val() == 0 })
	stop()
	running.Wait()
	for job, count := range runs {
		if count != 1 {
			t.Errorf("the job %s was run %d times", job, count)
		}
	}
	if left := server.Client().HLen(t.Context(), "socialsvc:leases").Val(); left != 0 {
		t.Errorf("%d leases are left", left)
	}
}
