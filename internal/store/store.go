// Package store connects to Redis, divides it into partitions, names their keys, and runs scripts and
// reads in them in shared batches. It notices when a partition has lost data.
package store

import (
	"context"
	"fmt"
	"hash/crc32"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store/replica"
)

// Config says which Redis to use, and how.
type Config struct {
	URL          string
	Mode         Mode
	TLSCAFile    string       // certificates to trust in place of the system's
	Prefix       string       // starts every key, after the hash tag
	Partitions   int          // 0 takes the stored count, or else the mode's default
	WaitReplicas *int         // nil waits for the replicas that are keeping up; a number also requires so many, and 0 does not wait
	Types        social.Types // added to the stored ones; nil adds none
	Offered      social.Types // stand in for the default types, and are added where they don't conflict
	Embedded     bool         // whether the URL is the embedded store's
	Compact      func() error // rewrites the embedded store's file; may be nil
	HasRoom      func() bool  // reports whether the embedded store's disk takes writes; may be nil
	DryRun       bool         // neither create the store, nor migrate it, nor add types to it

	Metrics prometheus.Registerer // may be nil
}

// Store is an open Redis whose format record agrees with this program.
type Store struct {
	Partitions []*Partition
	Types      social.Types // as they stood when the store was opened
	Embedded   bool
	New        bool // whether there was no store
	// Written has the partitions that this process has changed, for the loop that follows the log.
	Written *Wakeups[*Partition]
	// MetMistyped has the keys on which a command has failed for their type, for the monitor.
	MetMistyped *Wakeups[PlacedKey]

	client  redis.UniversalClient
	prefix  string
	dryRun  bool
	kvrocks bool
	hasRoom func() bool  // may be nil
	compact func() error // may be nil

	waits         bool // whether writes wait for replicas
	leastReplicas int
	sentinels     *replica.Sentinels
	masters       sync.Map // of *master, by its client

	// identity is what each partition's meta hash must hold for a call to run there: the format, and a random
	// name of the store. It is empty for a store that was not created.
	identity atomic.Pointer[string]
	// privacy is whether the store has ever hidden anything, as far as this process knows.
	privacy, privacyEverywhere atomic.Bool
	restoring                  sync.Mutex
	witness                    Witness // may be nil
	subscribers                []func(News)
	sealers                    sync.Map // of Sealer, by sealerKey

	latestTypes atomic.Pointer[social.Types] // that Named has loaded, if it had to

	lanes         sync.Map // of *Lane, by laneKey
	retrying      [256]sync.Mutex
	costlyTurn    chan struct{}
	costlyWaiting atomic.Int64

	commitSeconds, commitSize prometheus.Histogram
}

// Open connects, and creates or migrates the store if it must. It refuses a store that
// disagrees with config, or that holds another program's keys under the names that it would use.
func Open(ctx context.Context, config Config) (*Store, error) {
	client, err := Connect(config)
	if err != nil {
		return nil, err
	}
	markDialErrors(client)
	metrics := promauto.With(config.Metrics)
	s := &Store{
		client: client, prefix: config.Prefix, dryRun: config.DryRun, waits: !config.Embedded, Embedded: config.Embedded,
		Written: NewWakeups[*Partition](), MetMistyped: NewWakeups[PlacedKey](), costlyTurn: make(chan struct{}, 1),
		hasRoom: config.HasRoom, compact: config.Compact,
		commitSeconds: metrics.NewHistogram(prometheus.HistogramOpts{
			Name:    "socialsvc_commit_duration_seconds",
			Help:    "Time from sending a transaction to its reply, waiting for replicas included.",
			Buckets: prometheus.ExponentialBuckets(0.000125, 2, 15),
		}),
		commitSize: metrics.NewHistogram(prometheus.HistogramOpts{
			Name:    "socialsvc_commit_batch_size",
			Help:    "Writes that shared one transaction.",
			Buckets: prometheus.ExponentialBuckets(1, 2, 8),
		}),
	}
	if least := config.WaitReplicas; least != nil {
		s.waits, s.leastReplicas = *least > 0, *least
	}
	if config.Mode == Sentinel {
		options, _ := sentinelOptions(config) // Connect has checked them.
		s.sentinels = &replica.Sentinels{Options: options}
	}
	if err := s.checkServers(ctx, config); err != nil {
		_ = client.Close()
		return nil, fmt.Errorf("cannot use Redis: %w", err)
	}
	if err := s.open(ctx, config); err != nil {
		_ = client.Close()
		return nil, err
	}
	if !config.DryRun {
		s.LookAtMasters(ctx)
	}
	return s, nil
}

// Close ends every connection.
func (s *Store) Close() error { return s.client.Close() }

// PartitionOf returns the partition that decides an entity's edges. The hash is part of the format.
func (s *Store) PartitionOf(e social.Entity) *Partition {
	if len(s.Partitions) == 1 {
		return s.Partitions[0]
	}
	return s.Partitions[crc32.ChecksumIEEE([]byte(e.Ref()))%uint32(len(s.Partitions))]
}

// PartitionOfUser returns the partition that holds what belongs to a user.
func (s *Store) PartitionOfUser(user social.ID) *Partition { return s.PartitionOf(s.Types.User(user)) }

// MasterOf returns the client of the server that holds a partition, as far as this process knows.
func (s *Store) MasterOf(ctx context.Context, p *Partition) (*redis.Client, error) {
	return masterOf(ctx, s.client, p)
}

func masterOf(ctx context.Context, client redis.UniversalClient, p *Partition) (*redis.Client, error) {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		return cluster.MasterForKey(ctx, p.Prefix)
	}
	return client.(*redis.Client), nil
}

func (s *Store) isCluster() bool {
	_, is := s.client.(*redis.ClusterClient)
	return is
}

// reloadClusterState has a cluster's client look again, in the background, at where the partitions are.
// Without it, a client that talks to the masters directly is slow to notice a failover.
func (s *Store) reloadClusterState() {
	if cluster, ok := s.client.(*redis.ClusterClient); ok {
		cluster.ReloadState(context.Background())
	}
}

// Compact leaves nothing that has been removed in the embedded store's file. A Redis sees to its own files.
func (s *Store) Compact() error {
	if s.compact == nil {
		return nil
	}
	return s.compact()
}
