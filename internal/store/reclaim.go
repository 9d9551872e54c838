package store

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"socialsvc/internal/social"
)

// Witness remembers the journal, and makes again the writes that a partition has lost.
type Witness interface {
	// Lost says that a partition's journal now ends at one stamp, and that the store had promised to keep the entries up
	// to another. It must not block or call the store. It pauses the partition if there is anything to heal.
	Lost(p *Partition, survived, confirmed social.Stamp)
	// Heal waits a while for the paused partitions to be resumed.
	Heal(ctx context.Context) error
}

// SetWitness must come before the store is used.
func (s *Store) SetWitness(w Witness) { s.witness = w }

// SetPaused has this process serve nothing in the partition but Healing, or ends that.
func (p *Partition) SetPaused(paused bool) { p.paused.Store(paused) }

// IsPaused reports what SetPaused was last given.
func (p *Partition) IsPaused() bool { return p.paused.Load() }

// recoverFromLoss lets a job that has met errLost run again.
func (s *Store) recoverFromLoss(ctx context.Context, p *Partition) error {
	healing := mannerOf(ctx).healing
	if healing || !p.paused.Load() {
		if err := s.Reclaim(context.WithoutCancel(ctx), p); err != nil {
			return err
		}
	}
	if healing || !p.paused.Load() {
		return nil
	}
	return s.witness.Heal(ctx)
}

// Reclaim lets calls run again in each partition that has lost data: it gives the partition the
// store's identity, a clock that no version given so far is above, and the repair flag with the cause.
// It fails if it could not do so for p.
func (s *Store) Reclaim(ctx context.Context, p *Partition) error {
	return s.reclaim(ctx, "", []*Partition{p})
}

// ReportLoss raises the repair flag of some partitions.
func (s *Store) ReportLoss(ctx context.Context, cause string, partitions []*Partition) error {
	return s.reclaim(ctx, cause, partitions)
}

// WithoutMetaCopy returns the partitions whose MetaCopy is missing. Reclaim writes it again.
func (s *Store) WithoutMetaCopy(ctx context.Context) (partitions []*Partition) {
	for _, f := range s.survey(ctx, s.Partitions...) {
		if f.hasMeta && !f.hasCopy {
			partitions = append(partitions, f.Partition)
		}
	}
	return partitions
}

// reclaim claims each partition that answers and needs it, and fails if one of those wanted is left.
func (s *Store) reclaim(ctx context.Context, cause string, wanted []*Partition) (failure error) {
	s.restoring.Lock()
	defer s.restoring.Unlock()
	if *s.identity.Load() == "" {
		return errors.New("the store was created while this command ran; run it again")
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
	if slices.ContainsFunc(findings, finding.isOld) {
		if err := s.migrate(ctx, agreed, findings, true); err != nil {
			return &social.Error{Code: social.Unavailable, Detail: "the store is back in an older format", Cause: err}
		}
		findings = s.survey(ctx, s.Partitions...)
	}
	replaced := findings[0].hasMeta && findings[0].identity != *s.identity.Load()
	if replaced {
		s.identity.Store(&findings[0].identity)
		cause, wanted = "another store has taken this one's place: Redis was emptied, and an instance began afresh", s.Partitions
	}
	for _, f := range findings {
		c, isWanted := claim{shape: agreed, replaced: replaced}, slices.Contains(wanted, f.Partition)
		if isWanted {
			c.cause = cause
		}
		if f.err == nil && (c.cause != "" || !s.inOrder(f, agreed)) {
			f.err = s.claim(ctx, f, c)
		}
		if isWanted && errors.Is(f.err, errRival) {
			failure = &social.Error{Code: social.Unavailable, Detail: "the store's format record is changing", Cause: f.err}
		} else if isWanted {
			failure = cmp.Or(failure, f.err)
		}
	}
	return failure
}
