package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
)

var errRival = errors.New("another program changed the store's format record meanwhile")

// open learns the store's shape and, unless this is a dry run, brings every partition in line with
// it. The first partition decides between rivals, and the loser starts over.
func (s *Store) open(ctx context.Context, config Config) error {
	for attempt := 1; ; attempt++ {
		if err := s.tryOpen(ctx, config); !errors.Is(err, errRival) || attempt == 10 {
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
	if !s.New && found.record == "" && (config.Types == nil || (found.Prefix != s.prefix && config.Partitions == 0)) {
		return errors.New("this Redis has socialsvc's keys but has lost their format record; " +
			"run check --repair with the --entity-types and --partitions that the store was made with")
	}
	agreed, err := mergeShape(found.record, config)
	if err != nil {
		return err
	}
	s.Partitions = newPartitions(agreed.partitions, config.Mode == Cluster || agreed.partitions > 1, s.prefix)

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

	first := findings[0]
	if first.record != "" && (s.New || first.identity != found.identity) {
		return errRival
	}
	identity := found.identity
	s.identity.Store(&identity)
	if identity != "" && !strings.HasPrefix(identity, fmt.Sprint(Format, " ")) {
		version, _, _ := strings.Cut(identity, " ")
		return errLaterFormat(version)
	}
	formatLost := !s.New && found.record == ""
	if config.DryRun && (!formatLost || slices.ContainsFunc(findings, func(f finding) bool { return f.old })) {
		for _, f := range findings {
			if !f.current && !s.New && (identity == "" || first.building) {
				f.Format = 1
			}
		}
		return nil
	}
	if identity == "" {
		identity = fmt.Sprint(Format, " ", rand.Text())
	}
	return s.build(ctx, agreed, findings, first.building || (found.identity == "" && !formatLost))
}

// learn adds to a shape the types that any partition knows of, and notes whether any is guarded.
func (s *Store) learn(known shape, findings []finding) (shape, error) {
	for _, f := range findings {
		if f.guarded {
			s.guarded.Store(true)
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
	if slices.ContainsFunc(findings, func(f finding) bool { return f.old }) {
		if err := s.requireRename(ctx); err != nil {
			return err
		}
		slog.Info("migrating the store to format 2; instances of older releases stop serving now")
	}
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
	_, err := s.eval(ctx, s.Partitions[0], "return redis.call('HDEL', KEYS[1], 'building')", []string{MetaKey.In(s.Partitions[0])})
	return err
}

// inOrder reports whether a claim would change nothing in a partition.
func (s *Store) inOrder(f finding, agreed shape) bool {
	return f.current && f.identity == s.Identity(f.Partition) && f.record == agreed.String() && f.hasRecords && f.fenced &&
		f.guarded == s.guarded.Load() && f.clock >= f.Seen.Load()
}

// requireRename fails, before anything has changed, if the migration could not finish.
func (s *Store) requireRename(ctx context.Context) error {
	const probe = "local reply = redis.pcall('RENAME', KEYS[1], KEYS[1]) return reply.err or ''"
	for _, p := range s.Partitions {
		reply, err := s.eval(ctx, p, probe, []string{p.AbsentKey()})
		if text := fmt.Sprint(reply); err != nil || !strings.Contains(text, "no such key") {
			return fmt.Errorf("the migration to format 2 changed nothing; it needs every master, and the permission +rename: %w",
				cmp.Or(err, errors.New(text)))
		}
	}
	return nil
}
