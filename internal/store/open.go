package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/store/migrate"
)

var (
	errRival    = errors.New("another program changed the store's format record meanwhile")
	errMigrated = errors.New("the store kept going back to an older format")
	errOlder    = errors.New("the store has an older format, and this command does not migrate it. " +
		"Start socialsvc serve once to migrate it, or use the release that made the store")
)

// open learns the store's shape and, unless this is a dry run, brings every partition in line with
// it. The first partition decides between rivals, and the loser starts over.
func (s *Store) open(ctx context.Context, config Config) error {
	for attempt := 1; ; attempt++ {
		err := s.tryOpen(ctx, config)
		if again := errors.Is(err, errRival) || errors.Is(err, errMigrated); !again || attempt == 10 {
			return err
		}
	}
}

func (s *Store) tryOpen(ctx context.Context, config Config) error {
	found, err := s.locate(ctx)
	if err != nil {
		return err
	}
	s.New = found.Partition == nil
	formatLost := !s.New && found.record == ""
	if formatLost && (config.Types == nil || (found.Prefix != s.prefix && config.Partitions == 0)) {
		return errors.New("this Redis has socialsvc's keys but has lost their format record; " +
			"run check --repair with the --entity-types and --partitions that the store was made with")
	}
	agreed, err := mergeShape(found.record, config)
	if err != nil {
		return err
	}
	s.Partitions = newPartitions(agreed.partitions, config.Mode == Cluster || agreed.partitions > 1, s.prefix)
	for _, p := range s.Partitions {
		p.ScansForRanks = s.kvrocks
	}
	findings := s.survey(ctx, s.Partitions...)
	if agreed, err = s.learn(agreed, findings); err != nil {
		return err
	}
	for _, t := range config.Offered {
		if more, err := agreed.types.With(t); err == nil {
			agreed.types = more
		}
	}
	s.Types = agreed.types
	if findings[0].err != nil && !slices.ContainsFunc(findings, func(f finding) bool { return f.record == agreed.String() }) {
		return fmt.Errorf("new entity types need the first partition's master: %w", findings[0].err)
	}

	first, identity := findings[0], found.identity
	if first.record != "" && (s.New || first.identity != identity) {
		return errRival
	}
	s.identity.Store(&identity)
	if slices.ContainsFunc(findings, finding.isOld) {
		if config.DryRun {
			return errOlder
		}
		return cmp.Or(s.migrate(ctx, agreed, findings, !first.isOld() && first.hasMeta), errMigrated)
	}
	if version, _, _ := strings.Cut(identity, " "); identity != "" && version != fmt.Sprint(Format) {
		return errLaterFormat(version)
	}
	if config.DryRun && !formatLost {
		if first.building {
			return errors.New("the store is still being created or migrated; start socialsvc serve once to finish that")
		}
		return nil
	}
	if identity == "" {
		identity = fmt.Sprint(Format, " ", rand.Text())
	}
	return s.build(ctx, agreed, findings, first.building || (found.identity == "" && !formatLost))
}

// learn adds to a shape the types that any partition knows of, and notes whether any has privacy enabled.
func (s *Store) learn(known shape, findings []finding) (shape, error) {
	for _, f := range findings {
		if f.privacy {
			s.privacy.Store(true)
		}
		if f.record == "" {
			continue
		}
		stored, err := parseShape(f.record)
		if err == nil && stored.partitions != known.partitions {
			err = fmt.Errorf("it has %d partitions, not %d", stored.partitions, known.partitions)
		}
		if err == nil {
			known.types, err = known.types.With(stored.types...)
		}
		if err != nil {
			return known, fmt.Errorf("partition %d: %w", f.Index, err)
		}
	}
	return known, nil
}

// build claims every partition that needs it. While building, an empty partition is a new one and
// all must answer. Otherwise it has lost its data, and one that does not answer is left for later.
func (s *Store) build(ctx context.Context, agreed shape, findings []finding, building bool) error {
	for _, f := range findings {
		if f.err != nil && building {
			return f.err
		}
	}
	for _, f := range findings {
		if f.err == nil && !s.inOrder(f, agreed) {
			if err := s.claim(ctx, f, claim{shape: agreed, building: building}); err != nil {
				return err
			}
		}
	}
	if !building {
		return nil
	}
	_, err := s.eval(ctx, s.Partitions[0], "return redis.call('HDEL', KEYS[1], 'building')", []string{s.Partitions[0].Key(Meta)})
	return err
}

// migrate brings the partitions of an older format to this one. `restored` says that the store has been
// migrated before, so they have come back from a backup, which is a loss.
func (s *Store) migrate(ctx context.Context, agreed shape, findings []finding, restored bool) error {
	name := rand.Text()
	if words := strings.Fields(cmp.Or(findings[0].identity, *s.identity.Load())); len(words) > 1 {
		name = words[1]
	}
	m := migrate.Migration{
		Identity: fmt.Sprint(Format, " ", name), Record: agreed.String(), Types: agreed.types, Restored: restored,
		PartitionOf: func(ref string) int { return s.PartitionOf(social.EntityOfRef(ref)).Index },
	}
	scanners, err := s.scannersOf(ctx, s.Partitions, "")
	if err != nil {
		return fmt.Errorf("the migration needs every master: %w", err)
	}
	defer scanners.Close()
	for _, f := range findings {
		if f.err != nil {
			return fmt.Errorf("the migration needs every master: %w", f.err)
		}
		sc := scanners[slices.IndexFunc(scanners, func(sc *Scanner) bool { return slices.Contains(sc.Partitions, f.Partition) })]
		m.Partitions = append(m.Partitions, migrate.Partition{Conn: sc.conn, Scanner: sc, Prefix: f.Prefix, Found: f.older})
	}
	err = m.Run(ctx)
	if errors.Is(err, migrate.ErrRival) {
		return errRival
	}
	return err
}
