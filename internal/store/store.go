// Package store connects to Redis, divides it into partitions and guards its format record.
package store

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// Config says which Redis to use, and how.
type Config struct {
	URL          string
	Mode         Mode
	TLSCAFile    string       // certificates to trust in place of the system's
	Prefix       string       // starts every key, after the hash tag
	Partitions   int          // 0 takes the stored count, or else the mode's default
	WaitReplicas int          // replicas that must hold a write before it is acknowledged
	Types        social.Types // added to the stored ones; nil adds none
	Offered      social.Types // stand in for the default types, and are added where they don't conflict
	Embedded     bool         // whether the URL is the embedded store's
	DryRun       bool         // neither create the store, nor migrate it, nor add types to it
}

// Store is an open Redis whose format record agrees with this program.
type Store struct {
	Partitions   []*Partition
	Types        social.Types // as they stood when the store was opened
	WaitReplicas int
	Embedded     bool
	New          bool // whether there was no store

	// client is a redis.UniversalClient. No field or method here names a type of go-redis, since the
	// compiler would then spend seconds on its generic code in every package that uses a Store.
	client   io.Closer
	prefix   string
	identity atomic.Pointer[string]
	// guarded is whether the store has ever hidden anything, as far as this process knows.
	guarded, guardedEverywhere atomic.Bool
	restoring                  sync.Mutex
}

// Open connects, and creates or migrates the store if it must. It refuses a store that
// disagrees with config, or that holds another program's keys under the names that it would use.
func Open(ctx context.Context, config Config) (*Store, error) {
	client, err := Connect(config)
	if err != nil {
		return nil, err
	}
	markDialErrors(client)
	s := &Store{client: client, prefix: config.Prefix, WaitReplicas: config.WaitReplicas, Embedded: config.Embedded}
	if err := s.checkServers(ctx, config); err != nil {
		_ = client.Close()
		return nil, fmt.Errorf("cannot use Redis: %w", err)
	}
	if err := s.open(ctx, config); err != nil {
		_ = client.Close()
		return nil, err
	}
	return s, nil
}

// Close ends every connection.
func (s *Store) Close() error { return s.client.Close() }

func clientOf(s *Store) redis.UniversalClient { return s.client.(redis.UniversalClient) }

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
func MasterOf(ctx context.Context, s *Store, p *Partition) (*redis.Client, error) {
	if cluster, ok := clientOf(s).(*redis.ClusterClient); ok {
		return cluster.MasterForKey(ctx, p.Prefix)
	}
	return clientOf(s).(*redis.Client), nil
}

// ReloadClusterState has a cluster's client look again, in the background, at where the partitions are.
// Without it, a client that talks to the masters directly is slow to notice a failover.
func (s *Store) ReloadClusterState(ctx context.Context) {
	if cluster, ok := clientOf(s).(*redis.ClusterClient); ok {
		cluster.ReloadState(ctx)
	}
}

// Identity returns what a partition's meta hash must hold for a script to run there: the format, and
// a random name of the store. It is empty for a partition of format 1, or a store that was not created.
func (s *Store) Identity(p *Partition) string {
	if p.Format == 1 {
		return ""
	}
	return *s.identity.Load()
}
