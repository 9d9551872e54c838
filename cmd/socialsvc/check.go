package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"socialsvc/internal/check"
	"socialsvc/internal/loss"
	"socialsvc/internal/store"
)

type checkCommand struct {
	Repair     bool `help:"Fix what is found. An edge's home is taken as the truth."`
	AcceptLoss bool `env:"-" help:"After a loss, trust the access rules that are left, and examine nothing. Send the lost ones again first."`
	Pace       int  `default:"20000" help:"Items to examine in a second; 0 is no limit."`

	Store storeSettings `embed:"" group:"Store"`
}

func (c *checkCommand) Run(ctx context.Context) error {
	if err := atLeast(0, "--pace", c.Pace); err != nil {
		return err
	}
	c.Store.dryRun, c.Store.mustExist = true, true
	s, err := c.Store.open(ctx)
	if err != nil {
		return err
	}
	defer s.close()

	if c.AcceptLoss && !c.Repair {
		return acceptLoss(ctx, s.store)
	}

	label := "fault"
	if c.Repair {
		label = "repaired"
	}
	progress := newProgress("checking", -1)
	summary, err := check.Run(ctx, s.accounts, check.Options{
		Repair: c.Repair, Pace: c.Pace, Progress: progress.add,
		Report: func(fault string) { progress.println(os.Stdout, label+": "+fault) },
	})
	progress.end()
	if err != nil {
		return fmt.Errorf("the check did not finish: %w", err)
	}

	if c.Repair {
		fmt.Printf("checked %d edges: %d faults repaired\n", summary.Edges, summary.Faults)
		return nil
	}
	fmt.Printf("checked %d edges: %d faults\n", summary.Edges, summary.Faults)
	if summary.Faults > 0 {
		losses, _ := loss.Flags(ctx, s.store) // The check has just read them.
		return fmt.Errorf("the store has %d faults; %s", summary.Faults, loss.Remedy(losses))
	}
	return nil
}

// acceptLoss does what it can for the partitions that answer, even if others do not.
func acceptLoss(ctx context.Context, s *store.Store) error {
	losses, err := loss.Flags(ctx, s)
	closed := slices.DeleteFunc(slices.Clone(losses), func(flag loss.Flag) bool { return !flag.IsClosed() })
	if err = cmp.Or(loss.Accept(ctx, s, closed), err); err != nil {
		return fmt.Errorf("the loss was not accepted in every partition: %w", err)
	}
	fmt.Printf("accepted the loss of access rules in %d partitions\n", len(closed))
	if len(losses) > 0 {
		fmt.Println("nothing was examined; run check --repair to put the copies and counts right")
	}
	return nil
}
