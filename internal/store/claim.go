package store

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

//go:embed claim.lua
var claimLua string

// claim is what claim.lua is asked to make of a partition.
type claim struct {
	shape
	building bool
	cause    string // of a loss that the partition itself cannot show
}

func (s *Store) claim(ctx context.Context, f finding, c claim) error {
	keys := []string{
		f.Prefix + MetaKey.Pattern, f.Prefix + RecordsKey.Pattern, f.Prefix + MetaKey.Format1, f.Prefix + RecordsKey.Format1,
		LogKey.In(f.Partition), FillKey.In(f.Partition),
	}
	for _, t := range c.types {
		keys = append(keys, BoardKey.In(&Partition{Prefix: f.Prefix}, "like", t.Code), BoardKey.In(&Partition{Prefix: f.Prefix, Format: 1}, "like", t.Code))
	}
	confirmed := f.Confirmed.Load()
	reply, err := s.eval(ctx, f.Partition, claimLua, keys,
		s.Identity(f.Partition), f.record, c.String(), f.Index == 0, c.building, s.guarded.Load(), confirmed, f.Seen.Load(), c.cause)
	switch {
	case err != nil:
		return &social.Error{Code: social.Unavailable, Detail: "cannot write the store's format record", Cause: fmt.Errorf("partition %d: %w", f.Index, err)}
	case reply == "rival" && f.Index == 0:
		return errRival
	case reply == "rival":
		return &social.Error{Code: social.Unavailable, Detail: fmt.Sprintf("partition %d holds the data of another store", f.Index)}
	}
	return nil
}

// eval runs a script in a transaction of its own, as the embedded store requires of writes.
func (s *Store) eval(ctx context.Context, p *Partition, source string, keys []string, args ...any) (any, error) {
	master, err := MasterOf(ctx, s, p)
	if err != nil {
		return nil, err
	}
	var cmd *redis.Cmd
	_, err = master.TxPipelined(ctx, func(tx redis.Pipeliner) error {
		cmd = tx.Eval(ctx, source, keys, args...)
		return nil
	})
	return cmd.Val(), err
}

// Restore lets scripts run again in each partition that has lost data: it gives the partition the
// store's identity, a clock that no version given so far is above, and the repair flag with the cause.
// It fails if it could not do so for p.
func (s *Store) Restore(ctx context.Context, p *Partition) error {
	return s.reclaim(ctx, "", []*Partition{p})
}

// ReportLoss raises the repair flag of some partitions.
func (s *Store) ReportLoss(ctx context.Context, cause string, partitions []*Partition) error {
	return s.reclaim(ctx, cause, partitions)
}

// Guard tells every partition that the store hides something. It must succeed before the first
// such setting is stored. Until then scripts spare themselves the look-ups that privacy needs.
func (s *Store) Guard(ctx context.Context) error {
	if s.guardedEverywhere.Load() {
		return nil
	}
	s.guarded.Store(true)
	err := s.reclaim(ctx, "", s.Partitions)
	s.guardedEverywhere.Store(err == nil)
	return err
}

// NoteGuarded remembers that a partition was seen guarded, for when the store itself forgets.
func (s *Store) NoteGuarded() { s.guarded.Store(true) }

// Unfenced returns the partitions in which a program of format 1 could write again. Restore fences them.
func (s *Store) Unfenced(ctx context.Context) (unfenced []*Partition) {
	for _, f := range s.survey(ctx, s.Partitions...) {
		if f.current && !f.fenced {
			unfenced = append(unfenced, f.Partition)
		}
	}
	return unfenced
}

// reclaim claims each partition that answers and needs it, and fails if one of those wanted is left.
func (s *Store) reclaim(ctx context.Context, cause string, wanted []*Partition) (failure error) {
	s.restoring.Lock()
	defer s.restoring.Unlock()
	if slices.ContainsFunc(s.Partitions, func(p *Partition) bool { return s.Identity(p) == "" }) {
		return errors.New("the store was created, migrated or rolled back while this command ran; run it again")
	}
	own := shape{len(s.Partitions), s.Types}
	if cause == "" && !slices.ContainsFunc(s.survey(ctx, wanted...), func(f finding) bool { return !s.inOrder(f, own) }) {
		return nil // Another caller has been here.
	}

	findings := s.survey(ctx, s.Partitions...)
	agreed, err := s.learn(own, findings)
	if err != nil {
		return &social.Error{Code: social.Unavailable, Detail: "another store has taken this one's place", Cause: err}
	}
	if first := findings[0]; first.current && first.identity != s.Identity(first.Partition) {
		s.identity.Store(&first.identity)
		cause, wanted = "another store has taken this one's place: Redis was emptied, and an instance began afresh", s.Partitions
	}
	for _, f := range findings {
		c, isWanted := claim{shape: agreed}, slices.Contains(wanted, f.Partition)
		if isWanted {
			c.cause = cause
		}
		if f.err == nil && (c.cause != "" || !s.inOrder(f, agreed)) {
			f.err = s.claim(ctx, f, c)
		}
		if isWanted && !errors.Is(f.err, errRival) {
			failure = cmp.Or(failure, f.err)
		} else if isWanted && f.err != nil {
			failure = &social.Error{Code: social.Unavailable, Detail: "the store's format record is changing", Cause: f.err}
		}
	}
	return failure
}
