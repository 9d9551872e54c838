package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"socialsvc/internal/events"
	"socialsvc/internal/loss"
	"socialsvc/internal/social"
	"socialsvc/internal/transfer"
)

// importJob is what an import of a file has beyond one of a Redis.
type importJob struct {
	file    *transfer.File
	rejects *rejects // nil without --rejects
}

// load opens the store, imports a source into it and prints the totals.
func (c *importCommand) load(ctx context.Context, job importJob, progress *progress, advance func(int), source func(social.Types, social.Kinds) transfer.Source) error {
	c.Store.dryRun = c.DryRun
	if c.DryRun {
		c.Store.WaitReplicas = new(0) // A commit that waits for replicas always writes.
	}
	s, err := c.Store.open(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	if job.file != nil && job.file.Types != nil && !c.Merge {
		if err := s.requireUnwritten(ctx); err != nil {
			return err
		}
	}

	lost := s.watchForLoss(ctx)
	var edges census
	summary, err := transfer.Importer{
		Service: s.accounts, DryRun: c.DryRun, Lenient: c.Lenient && job.file != nil && !job.file.IsJSON,
		Progress: func(items []transfer.Item) {
			for _, item := range items {
				edges.add(item)
			}
			advance(len(items))
		},
		Refuse: func(item transfer.Item, reason string) {
			progress.println(os.Stderr, reason)
			if job.rejects != nil {
				job.rejects.add(item)
			}
		},
	}.Import(ctx, source(s.store.Types, social.AllKinds))
	progress.end()
	if !c.DryRun {
		err = errors.Join(err, lost())
	}

	skipped := 0
	if job.file != nil && (err == nil || edges.groups != nil) {
		if table := job.file.Ended.Load(); table != nil {
			skipped = table.Skipped
			fmt.Fprint(os.Stderr, table.Report())
		}
		fmt.Fprintln(os.Stderr, edges)
	}
	if c.DryRun {
		fmt.Print("dry run, nothing written: ")
	}
	fmt.Printf("%d created, %d already there, %d refused", summary.Created, summary.AlreadyThere, summary.Refused)
	if c.Where != nil {
		fmt.Printf(", %d skipped", skipped)
	}
	if summary.Older > 0 {
		fmt.Printf(", %d older than the user's stored like or dislike", summary.Older)
	}
	fmt.Println()
	if summary.Replaced > 0 {
		fmt.Printf("%d of the new edges replaced the user's opposite like or dislike\n", summary.Replaced)
	}
	if c.FromRedis != "" && summary.AlreadyThere > 0 {
		fmt.Println(`an edge that the source holds in two keys is stored once; its second key counts as "already there"`)
	}
	if summary.Untimed > 0 {
		fmt.Printf("%d of the new edges had no time, and got the present one\n", summary.Untimed)
	}
	if err == nil && summary.Refused > 0 {
		return errors.New("not everything was loaded; fix what is listed above and run the import again")
	}
	return err
}

// requireUnwritten fails for a store in which an export could undo something.
func (o *openStore) requireUnwritten(ctx context.Context) error {
	written, err := events.HasTakenWrites(ctx, o.store)
	if err != nil {
		return fmt.Errorf("cannot tell whether the store has taken writes: %w", err)
	}
	if written {
		return errors.New("the file is an export, and this store has taken writes through the API, so nothing was imported. " +
			"The export could undo them, and make public what has been hidden since. Import it into an empty store, or pass --merge")
	}
	return nil
}

// watchForLoss returns a function that fails if the store has lost data since now.
func (o *openStore) watchForLoss(ctx context.Context) func() error {
	evictions := loss.WatchEvictions(ctx, o.store)
	before, _ := loss.Flags(ctx, o.store) // A partition that does not answer fails the writes.
	loss.Log(before)
	return func() error {
		cause := evictions.Check(ctx)
		flags, _ := loss.Flags(ctx, o.store)
		cause = cmp.Or(cause, loss.NewCause(before, flags))
		if cause != nil {
			return fmt.Errorf("the store lost data during the import, so not all that was created is there: %w. Then import again, and run check --repair", cause)
		}
		return nil
	}
}
