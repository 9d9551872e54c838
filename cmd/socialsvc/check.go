package main

import (
	"context"
	"fmt"
	"os"

	"socialsvc/internal/check"
)

type checkCommand struct {
	Repair bool `help:"Fix what is found. An edge's home is taken as the truth."`
	Pace   int  `default:"20000" help:"Items to examine in a second; 0 is no limit."`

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

	label := "fault"
	if c.Repair {
		label = "repaired"
	}
	progress := newProgress("checking", -1)
	summary, err := check.Run(ctx, s.accounts, s.follows, check.Options{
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
		return fmt.Errorf("the store has %d faults; check --repair fixes them", summary.Faults)
	}
	return nil
}
