package suggest

import (
	"context"
	"embed"
	"time"

	"socialsvc/internal/check"
	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

const (
	dismissedStem = "socialsvc:dismissed:"
	// expireStep is how many dismissals one call erases.
	expireStep = 200
)

var (
	// dismissedKey has those whom a user has dismissed, by time.
	dismissedKey = store.Key{Type: store.SortedSet, Pattern: dismissedStem + "$1"}
	// queueKey has each user with dismissals, scored no later than the end of its oldest.
	queueKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:dismissals"}

	dismissalsModule = runner.NewModule(files, "dismissals.lua", runner.Keys{"dismissed": dismissedKey, "queue": queueKey}, edge.RecordsModule)

	addDismissal     = dismissalsModule.Writer("add")
	expireDismissals = dismissalsModule.Writer("expire")
	verifyDismissals = dismissalsModule.Writer("verify")
)

// Dismiss keeps someone out of a user's suggestions for 90 days, and reports whether that is new. A
// repeat does not extend the time, and dismissing oneself does nothing.
func (s *Service) Dismiss(user, other social.ID) (changed bool, err error) {
	caller, dismissed := s.edges.Types.User(user), s.edges.Types.User(other)
	records, err := s.edges.Records(caller, dismissed)
	if err != nil {
		return false, err
	}
	if err := s.requireCaller(user, records[0].Status); err != nil {
		return false, err
	}
	if err := s.edges.Require(dismissed, records[1].Status); err != nil {
		return false, err
	}
	reply, err := s.edges.Run(runner.Call{
		Partition: s.edges.PartitionOf(caller), Function: addDismissal, Args: []string{string(user), string(other), runner.Number(records[1].RestoredAt)},
	})
	if err != nil {
		return false, err
	}
	return reply.Bool(1), s.requireCaller(user, edge.Status(reply.Int(0)))
}

// EndedDismissals is the job that erases dismissals once their time is over.
func (s *Service) EndedDismissals() jobs.Queue {
	return jobs.Queue{
		Name: "dismissals", Key: queueKey, Timed: true, Whole: true, AtOnce: 1, Pause: 10 * time.Second,
		Run: func(ctx context.Context, p *store.Partition, _ string) error {
			for ctx.Err() == nil {
				args := []string{runner.Number(time.Now().UnixMicro()), runner.Number(expireStep)}
				if reply, err := s.edges.Run(runner.Call{Partition: p, Function: expireDismissals, Args: args, Cost: expireStep}); err != nil || !reply.Bool(0) {
					return err
				}
			}
			return nil
		},
	}
}

// Dismissals is the edge.Part that erases a deleted user's dismissals, and checks everyone's.
type Dismissals struct{}

// Hooks returns its module.
func (Dismissals) Hooks() *runner.Module { return dismissalsModule }

// Verify checks that each user's dismissals will be erased, and that a deleted user has none.
func (Dismissals) Verify(ctx context.Context, c *check.Checker) error {
	return check.InBatches(ctx, c, func(add func(*runner.Call) error) error {
		return c.Edges.Scan(ctx, dismissedStem, func(p *store.Partition, user string) error {
			return add(&runner.Call{Partition: p, Function: verifyDismissals, Args: []string{user}})
		})
	}, func(calls []*runner.Call) error {
		return c.Judge(calls, func(i int, reply runner.Reply) {
			c.Fault("the dismissals of user %q %s", calls[i].Args[0], reply.Text(1))
		})
	})
}
