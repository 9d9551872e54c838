package board

import (
	"context"
	"time"

	"socialsvc/internal/jobs"
	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

const (
	// stepSize is how many entities one call counts, which bounds how long it holds Redis.
	stepSize = 64
	// gatherFor is the pause in which changes gather, so that a busy entity is counted once for many.
	gatherFor = 4 * time.Second
	// A round of changes that has taken hurryAfter is queueing behind writes, and sends hurrySteps at a time.
	hurryAfter = time.Second
	hurrySteps = 16
)

var (
	recount     = windowsModule.Writer("recount")
	workOnQueue = windowsModule.Writer("work")
)

// Jobs are the queues that keep the boards of windows, and that fill in what format 1 did not keep.
func (s *Service) Jobs() []jobs.Queue {
	return []jobs.Queue{
		{Name: "trending changes", Key: changedKey, Whole: true, AtOnce: 8, Pause: gatherFor, Run: s.countChanges},
		{Name: "trending ages", Key: agingKey, Timed: true, Whole: true, AtOnce: 2, Pause: 10 * time.Second, Run: s.age},
		{Name: "leaderboard fill", Key: store.FillKey, Whole: true, AtOnce: 1, Run: s.fill},
	}
}

// countChanges counts the entities that had changed when it began.
func (s *Service) countChanges(ctx context.Context, p *store.Partition, _ string) error {
	started, first := time.Now(), s.workStep(p, "changed", "+inf")
	err := s.edges.Do(first)
	for last := first; err == nil && last.Reply.Int(0) == stepSize && ctx.Err() == nil; {
		steps := make([]*runner.Call, 1, hurrySteps)
		if time.Since(started) > hurryAfter {
			steps = steps[:hurrySteps]
		}
		for i := range steps {
			steps[i] = s.workStep(p, "changed", runner.Number(first.Reply.Int(1)))
		}
		last, err = steps[len(steps)-1], s.edges.Do(steps...)
	}
	return err
}

// age counts the entities some of whose edges have left a window.
func (s *Service) age(ctx context.Context, p *store.Partition, _ string) error {
	for due := runner.Number(s.now().UnixMicro()); ctx.Err() == nil; {
		step := s.workStep(p, "aging", due)
		if err := s.edges.Do(step); err != nil || step.Reply.Int(0) < stepSize {
			return err
		}
	}
	return nil
}

// workStep returns the call that counts the first subjects of a queue, up to a score.
func (s *Service) workStep(p *store.Partition, queue, highest string) *runner.Call {
	args := []string{queue, highest, runner.Number(stepSize), runner.Number(s.now().UnixMicro())}
	return &runner.Call{Partition: p, Function: workOnQueue, Args: args, Cost: stepSize / 2}
}

// subjectsStep returns a call of a function that takes the time, and up to stepSize subjects.
func (s *Service) subjectsStep(p *store.Partition, function *runner.Function, subjects []string) *runner.Call {
	args := append([]string{runner.Number(s.now().UnixMicro())}, subjects...)
	return &runner.Call{Partition: p, Function: function, Args: args, Cost: len(subjects) / 2}
}
