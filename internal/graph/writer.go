package graph

import (
	"context"
	"errors"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Owner writes the edges of some kinds. Each method sets the outcome or the Err of each write, and passes over those
// that already have an Err. One's failure is not another's, and one user's writes to one entity keep their order.
type Owner interface {
	Tap(ctx context.Context, taps ...*social.Tap)
	// Import, in a dry run, only judges each edge against the store as it is.
	Import(ctx context.Context, dryRun bool, edges ...*social.Import)
	Remove(ctx context.Context, removals ...*social.Removal)
}

// Writer is an Owner of every kind, which passes each write to the one that owns its kind.
type Writer map[social.Kind]Owner

// Tap makes taps one after another. Neighbours with the same owner still share their round trips.
func (w Writer) Tap(ctx context.Context, taps ...*social.Tap) {
	var run []*social.Tap
	for _, tap := range taps {
		if tap.Err != nil {
			continue
		}
		if run != nil && w[tap.Kind] != w[run[0].Kind] {
			w[run[0].Kind].Tap(ctx, run...)
			run = nil
		}
		run = append(run, tap)
	}
	if run != nil {
		w[run[0].Kind].Tap(ctx, run...)
	}
}

// Import loads edges whose order matters only among those with one owner.
func (w Writer) Import(ctx context.Context, dryRun bool, edges ...*social.Import) {
	for owner, own := range byOwner(w, edges) {
		owner.Import(ctx, dryRun, own...)
	}
}

// Remove removes edges, in no particular order.
func (w Writer) Remove(ctx context.Context, removals ...*social.Removal) {
	for owner, own := range byOwner(w, removals) {
		owner.Remove(ctx, own...)
	}
}

func byOwner[W social.Write](w Writer, writes []W) map[Owner][]W {
	groups := map[Owner][]W{}
	for _, write := range writes {
		if write.Failure() == nil {
			owner := w[write.Target().Kind]
			groups[owner] = append(groups[owner], write)
		}
	}
	return groups
}

// Settle has attempt read, judge and write some writes, and again those that fail with store.ErrConflict, until none
// does. It passes over those that already have an Err. No attempt has two writes by one user to one entity, so those
// keep their order.
func Settle[W social.Write](writes []W, attempt func([]W)) {
	for _, round := range inRounds(writes) {
		for fruitless := 0; len(round) > 0; {
			attempt(round)
			var again []W
			for _, w := range round {
				if errors.Is(w.Failure(), store.ErrConflict) {
					w.Fail(nil)
					again = append(again, w)
				}
			}
			if len(again) == len(round) {
				store.PauseAfterConflict(fruitless)
				fruitless++
			}
			if fruitless == store.MaxConflicts {
				for _, w := range again {
					w.Fail(store.ErrKeptChanging)
				}
				break
			}
			round = again
		}
	}
}

func inRounds[W social.Write](writes []W) (rounds [][]W) {
	if len(writes) == 1 && writes[0].Failure() == nil {
		return [][]W{writes}
	}
	earlier := make(map[social.Edge]int, len(writes))
	for _, w := range writes {
		if w.Failure() != nil {
			continue
		}
		ends := social.Edge{User: w.Target().User, Entity: w.Target().Entity}
		round := earlier[ends]
		earlier[ends]++
		if round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], w)
	}
	return rounds
}
