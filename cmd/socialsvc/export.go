package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"socialsvc/internal/loss"
	"socialsvc/internal/social"
	"socialsvc/internal/transfer"
)

type exportCommand struct {
	User   *string `env:"-" placeholder:"ID" help:"Export only this person's data."`
	Format string  `env:"-" default:"jsonl" enum:"jsonl,csv" help:"jsonl carries everything; csv has one row for each edge."`

	WithReactions bool `env:"-" help:"Give a CSV export a column for reactions."`

	Store storeSettings `embed:"" group:"Store"`
}

func (c *exportCommand) Run(ctx context.Context) (err error) {
	var user social.ID
	if c.User != nil {
		if user, err = social.ParseID(*c.User); err != nil {
			return fmt.Errorf("--user: %w", err)
		}
	}
	c.Store.dryRun = true
	c.Store.mustExist = true
	s, err := c.Store.open(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	losses, err := loss.Flags(ctx, s.store)
	if err != nil {
		return fmt.Errorf("the export did not begin: %w", err)
	}
	loss.Log(losses)

	output := transfer.JSONLines(os.Stdout, s.store.Types)
	if c.Format == "csv" {
		output = transfer.CSV(os.Stdout, c.WithReactions)
	}
	var warning, reactionWarning sync.Once
	write := output.Write
	output.Write = func(item transfer.Item) error {
		if c.Format == "csv" && hides(item.Record) {
			warning.Do(func() {
				slog.Warn("CSV carries no settings, so what is private here will be public wherever this file is imported; --format jsonl keeps them")
			})
		}
		if c.Format == "csv" && !c.WithReactions && item.Value != "" {
			reactionWarning.Do(func() { slog.Warn("this CSV leaves out the reactions of likes; --with-reactions keeps them") })
		}
		return write(item)
	}
	if user != "" {
		err = transfer.ExportUser(ctx, s.store, s.store.Types, user, output)
	} else {
		err = transfer.Export(ctx, s.store, output)
	}
	if err == nil {
		err = loss.NoneSince(ctx, s.store, losses)
	}
	if social.CodeOf(err) == social.UnknownEntityType {
		err = fmt.Errorf("%w; if that type was added meanwhile, export again", err)
	}
	if err != nil {
		output.Abandon()
		return fmt.Errorf("the export did not finish: %w", err)
	}
	return output.End()
}

// hides reports whether a record has a setting that keeps something from somebody.
func hides(r social.Record) bool {
	return r.Private || r.Deactivated || r.Parent != "" || (r.Audience != "" && r.Audience != social.Public)
}
