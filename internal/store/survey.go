package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store/migrate"
)

// finding is what one partition says of the store that it belongs to.
type finding struct {
	*Partition
	err error

	identity, record string
	clock            int64
	building         bool // whether the store is still being created
	privacy          bool
	// known is the last entry of its journal that this process knew of, and survived the last that the partition
	// has in common with it. That is later if the process has missed some.
	known, survived social.Stamp
	older           migrate.Found

	hasMeta, hasCopy, hasRecords bool
}

func (f finding) isOld() bool { return f.older.Old }

// survey reads the partitions in one round trip to each server. See claim.go for what they hold.
func (s *Store) survey(ctx context.Context, partitions ...*Partition) []finding {
	pipe := s.client.Pipeline()
	reads := make([]func() finding, len(partitions))
	for i, p := range partitions {
		known := p.JournalStamp()
		meta, copied, records := pipe.HGetAll(ctx, p.Key(Meta)), pipe.ZRange(ctx, p.Key(MetaCopy), 0, -1), pipe.HExists(ctx, p.Key(Records), "")
		newer := pipe.ZRangeByScore(ctx, p.Key(Journal), &redis.ZRangeBy{Min: "(" + Number(known), Max: "+inf", Count: 1})
		older := migrate.Look(ctx, pipe, p.Prefix)
		reads[i] = func() finding {
			f := readFinding(meta.Val(), copied.Val())
			f.Partition, f.hasRecords, f.older = p, records.Val(), older(f.identity)
			f.known, f.survived = known, survivor(social.StampOfDigits(meta.Val()["journal"]), newer.Val())
			if f.record = cmp.Or(f.record, f.older.Record); meta.Err() != nil {
				f.err = &social.Error{Code: social.Unavailable, Detail: "cannot read the store's format record", Cause: fmt.Errorf("%s: %w", p.Key(Meta), meta.Err())}
			}
			return f
		}
	}
	_, _ = pipe.Exec(ctx) // Each command keeps its own error.
	findings := make([]finding, len(reads))
	for i, read := range reads {
		findings[i] = read()
	}
	return findings
}

func readFinding(meta map[string]string, copied []string) finding {
	f := finding{
		identity: meta["store"], record: meta["format"], hasMeta: meta["store"] != "", hasCopy: len(copied) > 0,
		building: meta["building"] != "", privacy: meta["privacy"] != "",
	}
	f.clock, _ = strconv.ParseInt(meta["clock"], 10, 64) // A new partition has none.
	for _, member := range copied {
		switch field, value, _ := strings.Cut(member, "="); field {
		case "store":
			f.identity = cmp.Or(f.identity, value)
		case "format":
			f.record = longer(f.record, value)
		case "privacy":
			f.privacy = true
		}
	}
	return f
}

// longer returns the later of two format records, since types are only ever added.
func longer(a, b string) string {
	if len(b) > len(a) {
		return b
	}
	return a
}

var (
	// foreignKey matches the names that hand-made follow and like code commonly uses.
	foreignKey = regexp.MustCompile(`^(follow:(target|fans)|followee|follower|follows|like:(entity|user|target|fans)|blog:liked):`)
	hashTag    = regexp.MustCompile(`^\{\d+\}`)
	errFound   = errors.New("found")
)

// locate finds a partition that knows the store's shape: the first, or else any that has survived.
// If none does, it gives one that has keys of ours, or a finding with no partition.
func (s *Store) locate(ctx context.Context) (found finding, err error) {
	firsts := newPartitions(1, true, s.prefix) // Only the record says whether the store uses hash tags.
	if !s.isCluster() {
		firsts = append(firsts, newPartitions(1, false, s.prefix)...)
	}
	for _, f := range s.survey(ctx, firsts...) {
		if f.err != nil && s.isCluster() {
			return s.locateInAnySlot(ctx, f.err)
		} else if f.err != nil || f.record != "" {
			return f, f.err
		}
	}

	var foreign string
	surveyed := map[string]bool{}
	err = s.scanEverySlot(ctx, "*"+globEscaper.Replace(s.prefix)+"*", func(key string) error {
		if rest, ours := strings.CutPrefix(key, s.prefix); ours && foreignKey.MatchString(rest) {
			foreign = key
		}
		for _, prefix := range []string{s.prefix, hashTag.FindString(key) + s.prefix} {
			if strings.HasPrefix(key, prefix+"socialsvc:") && !surveyed[prefix] {
				surveyed[prefix] = true
				if found = s.survey(ctx, newPartition(0, prefix))[0]; found.err != nil || found.record != "" {
					return cmp.Or(found.err, errFound)
				}
			}
		}
		return nil
	})
	switch {
	case errors.Is(err, errFound):
		return found, nil
	case err != nil:
		return found, err
	}
	// Another instance may have begun the store during the scan.
	for _, f := range s.survey(ctx, firsts...) {
		if f.record != "" {
			return f, nil
		}
	}
	if found.Partition == nil && foreign != "" {
		err = fmt.Errorf("this Redis holds follow or like keys that socialsvc did not write, such as %q. "+
			"Choose a --key-prefix, and bring them in with: socialsvc import --key-prefix PREFIX --from-redis URL", foreign)
	}
	return found, err
}

// locateInAnySlot is locate for a cluster whose first partition does not answer. Which slots have the others
// depends on their number, so it asks each master about all of its own.
func (s *Store) locateInAnySlot(ctx context.Context, cause error) (finding, error) {
	slots := map[*redis.Client][]*Partition{}
	for _, p := range newPartitions(clusterSlots, true, s.prefix) {
		if master, err := s.MasterOf(ctx, p); err == nil {
			slots[master] = append(slots[master], p)
		}
	}
	for master, partitions := range slots {
		pipe := master.Pipeline()
		for _, p := range partitions {
			pipe.Exists(ctx, p.Key(Meta))
		}
		replies, _ := pipe.Exec(ctx) // A master that is down has none that exist.
		if i := slices.IndexFunc(replies, func(reply redis.Cmder) bool { return reply.(*redis.IntCmd).Val() > 0 }); i >= 0 {
			if f := s.survey(ctx, partitions[i])[0]; f.record != "" {
				return f, nil
			}
		}
	}
	return finding{}, cause
}

// LoadTypes returns the types stored now, which another instance may have added to.
func (s *Store) LoadTypes(ctx context.Context) (social.Types, error) {
	first := s.survey(ctx, s.Partitions[0])[0]
	if first.err != nil || first.record == "" {
		return s.Types, first.err
	}
	stored, err := parseShape(first.record)
	if err != nil {
		return nil, err
	}
	return stored.types.With(s.Types...)
}

// ErrNoSuchType is the failure of Named for a type that the store does not have.
var ErrNoSuchType = errors.New("it has no such type of entity")

// Named returns the entity of a stored TYPE:ID, even if another instance has added its type.
func (s *Store) Named(ctx context.Context, ref string) (social.Entity, error) {
	e, types := social.EntityOfRef(ref), s.Types
	if latest := s.latestTypes.Load(); latest != nil {
		types = *latest
	}
	t, err := types.Find(e.Type.Code)
	if err == nil {
		return social.Entity{Type: t, ID: e.ID}, nil
	}
	loaded, err := s.LoadTypes(ctx)
	if err != nil {
		return social.Entity{}, err
	}
	s.latestTypes.Store(&loaded)
	if e.Type, err = loaded.Find(e.Type.Code); err != nil {
		return social.Entity{}, fmt.Errorf("the store names %.80q, but %w", ref, ErrNoSuchType)
	}
	return e, nil
}
