package account

import (
	"context"
	"errors"

	"golang.org/x/sync/errgroup"

	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// atOnce is how many entities of a batch share their round trips.
const atOnce = 200

// together calls do(0) to do(n-1), many at once, and returns the first failure.
func together(n int, do func(i int) error) error {
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range n {
		group.Go(func() error { return do(i) })
	}
	return group.Wait()
}

// sweepTogether is what follows awaitEarlierWrites in sweep, for entities that another's deletion deletes. Each also has
// a job of its own, so whatever this leaves is finished by the queue.
func (s *Service) sweepTogether(ctx context.Context, deletions []Deletion, types social.Types) error {
	if len(deletions) == 0 {
		return nil
	}
	each := func(step func(context.Context, Deletion, social.Types) error) error {
		return together(len(deletions), func(i int) error {
			err := step(ctx, deletions[i], types)
			if errors.Is(err, store.ErrConflict) { // Its own job has come between, which need not start the whole batch again.
				err = step(ctx, deletions[i], types)
			}
			if errors.Is(err, screen.ErrRestored) { // Its own job has finished it.
				return nil
			}
			return err
		})
	}
	if err := each(s.detach); err != nil {
		return err
	}
	if err := s.Relay.Drain(ctx); err != nil {
		return err
	}
	entities := make([]social.Entity, len(deletions))
	for i, d := range deletions {
		entities[i] = d.Entity
	}
	if err := s.Boards.Recount(ctx, entities...); err != nil {
		return err
	}
	return each(s.end)
}
