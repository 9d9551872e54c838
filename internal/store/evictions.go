package store

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"
)

// Evictions watches for keys that Redis evicts. No key of ours expires, so only an allkeys policy
// can take one. Redis does not say whose keys went, so any eviction under such a policy counts.
type Evictions struct {
	store  *Store
	counts map[string]int64 // by address
}

// WatchEvictions returns a watch that starts now. It is for one goroutine.
func (s *Store) WatchEvictions(ctx context.Context) *Evictions {
	e := &Evictions{s, map[string]int64{}}
	_ = e.Check(ctx) // The first look only takes the counts.
	return e
}

// Check raises the repair flag of the partitions on each master that has evicted keys since it was
// last called, and returns that loss as an error.
func (e *Evictions) Check(ctx context.Context) (loss error) {
	if e.store.Embedded {
		return nil
	}
	byMaster := map[*redis.Client][]*Partition{}
	for _, p := range e.store.Partitions {
		if master, err := e.store.MasterOf(ctx, p); err == nil {
			byMaster[master] = append(byMaster[master], p)
		}
	}
	for master, partitions := range byMaster {
		info := infoOf(ctx, master)
		count, err := strconv.ParseInt(info["evicted_keys"], 10, 64)
		if err != nil {
			continue // It is down, or withholds INFO.
		}
		before, known := e.counts[master.Options().Addr]
		if policy := info["maxmemory_policy"]; known && count > before && strings.HasPrefix(policy, "allkeys") {
			loss = fmt.Errorf("its Redis has evicted keys under maxmemory-policy %s; set noeviction, and give it more memory", policy)
			if e.store.ReportLoss(ctx, loss.Error(), partitions) != nil {
				continue // The next look tries again.
			}
		}
		e.counts[master.Options().Addr] = count
	}
	return loss
}
