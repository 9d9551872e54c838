// Package migrate brings a store of format 1, 2 or 3 to format 4. No other package knows those formats. It
// spells out every key and encoding itself, so that a later change elsewhere cannot alter what it does.
//
// Each partition is first fenced, which stops the older release, then converted in small steps, and then
// opened. Every step may be repeated, so a migration is safe to kill, and to run twice at once.
package migrate

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

//go:embed step.lua
var stepLua string

const (
	meta       = "socialsvc:partition"
	formatMeta = "socialsvc:meta" // format 1's meta hash; from format 2 on, a sorted set with a copy of the format record
	// unfinished ends the identity of a partition that is fenced and not yet converted, so that nothing runs there.
	unfinished = " migrating"
)

// ErrRival says that another program has begun to migrate the store under another identity.
var ErrRival = errors.New("another program is migrating the store")

// Found is what Look saw in a partition.
type Found struct {
	Old     bool   // whether it needs a migration
	Record  string // the format record, if it is where only format 1 keeps it
	format1 bool
}

// Look queues a read of a partition. The function that it returns takes the identity that the partition
// has, or "", and says what was found.
func Look(ctx context.Context, pipe redis.Pipeliner, prefix string) func(identity string) Found {
	fields := pipe.HMGet(ctx, prefix+formatMeta, "format", "clock")
	return func(identity string) Found {
		if stored := fields.Val(); identity == "" && len(stored) == 2 && (stored[0] != nil || stored[1] != nil) {
			record, _ := stored[0].(string)
			return Found{Old: true, Record: record, format1: true}
		}
		version, _, _ := strings.Cut(identity, " ")
		return Found{Old: version == "2" || version == "3" || strings.HasSuffix(identity, unfinished)}
	}
}

// Scanner is the store's, whose scans are whole or fail.
type Scanner interface {
	Keys(ctx context.Context, pattern string, cursor uint64, visit func(keys []string, next uint64) error) error
	Contents(ctx context.Context, scan keyScan, keys ...string) ([]iter.Seq2[[]string, error], error)
}

// keyScan is redis.Cmdable's HScan or ZScan.
type keyScan = func(server redis.Cmdable, ctx context.Context, key string, cursor uint64, match string, count int64) *redis.ScanCmd

// Partition is one partition of the store.
type Partition struct {
	// Scanner and its Conn are shared by the partitions of one master. The writes use that connection too, so that
	// a partition is not opened on a new master that may have missed some of them.
	Scanner Scanner
	Conn    *redis.Conn
	Prefix  string
	Found
}

// Migration is a store and what it is to become.
type Migration struct {
	Partitions       []Partition
	Identity, Record string
	Types            social.Types
	PartitionOf      func(ref string) int // takes TYPE:ID
	Restored         bool                 // whether the old partitions have come back from a backup, and must be flagged
}

// partition is a Partition while it is being migrated.
type partition struct {
	Partition
	index int
	lists lists
}

// Run migrates every partition that needs it. The first is fenced first and opened last, so for as long
// as that one is old, the migration is under way.
func (m Migration) Run(ctx context.Context) error {
	partitions := make([]*partition, len(m.Partitions))
	for i, p := range m.Partitions {
		partitions[i] = &partition{Partition: p, index: i}
	}

	if slices.ContainsFunc(m.Partitions, func(p Partition) bool { return p.format1 }) {
		if err := requireRename(ctx, partitions); err != nil {
			return fmt.Errorf("the migration from format 1 changed nothing; %w", err)
		}
	}
	if err := requireRenameForLogs(ctx, partitions); err != nil {
		return err
	}
	slog.Info("migrating the store to format 4; instances of older releases stop serving now")
	for _, p := range partitions {
		if err := m.fence(ctx, p); err != nil {
			return fmt.Errorf("migrating partition %d: %w", p.index, err)
		}
	}
	if err := m.findLists(ctx, partitions); err != nil {
		return fmt.Errorf("looking for blocks, dislikes and bookmarks: %w", err)
	}
	if err := m.enforceBlocks(ctx, partitions); err != nil {
		return fmt.Errorf("enforcing blocks: %w", err)
	}
	for _, p := range slices.Backward(partitions) {
		if err := m.convert(ctx, p); err != nil {
			return fmt.Errorf("migrating partition %d: %w", p.index, err)
		}
	}
	return nil
}

// requireRename fails unless every partition can rename a key. It changes nothing.
func requireRename(ctx context.Context, partitions []*partition) error {
	const probe = "local reply = redis.pcall('RENAME', KEYS[1], KEYS[1]) return reply.err or ''"
	for _, p := range partitions {
		reply, err := p.eval(ctx, probe, []string{"socialsvc:absent"})
		if text := fmt.Sprint(reply); err != nil || !strings.Contains(text, "no such key") {
			return fmt.Errorf("it needs every master, and the permission +rename: %w", cmp.Or(err, errors.New(text)))
		}
	}
	return nil
}

// eval runs a script on some of the partition's keys. The embedded store takes writes only in a transaction.
func (p *partition) eval(ctx context.Context, source string, names []string, args ...any) (any, error) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = p.Prefix + name
	}
	var cmd *redis.Cmd
	_, err := p.Conn.TxPipelined(ctx, func(tx redis.Pipeliner) error {
		cmd = tx.Eval(ctx, source, keys, args...)
		return nil
	})
	return cmd.Val(), err
}

// isWrongType reports whether a read has met a key of another type, which a migration leaves for check to report.
func isWrongType(err error) bool { return err != nil && strings.Contains(err.Error(), "WRONGTYPE") }
