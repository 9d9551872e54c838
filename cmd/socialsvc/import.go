package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/transfer"
	"socialsvc/internal/transfer/edgelist"
)

type importCommand struct {
	File string `arg:"" optional:"" help:"CSV, TSV, another edge list or the JSON Lines of export; - is standard input."`

	Kind          string     `env:"-" placeholder:"KIND" help:"The kind of rows that have none: follow, like, repost, block, request, dislike, mute or close_friend."`
	Type          string     `env:"-" placeholder:"TYPE" help:"The entity type of rows that have none."`
	User          string     `env:"-" placeholder:"ID" help:"The user of rows that have none."`
	Columns       []string   `env:"-" placeholder:"NAME" help:"The columns by position: kind, userId, entityType, entityId, createdAt, reaction, or - to skip one."`
	Header        bool       `env:"-" help:"With --columns, skip the first row."`
	Where         []string   `env:"-" sep:"none" placeholder:"COLUMN=VALUE" help:"Skip the other rows; COLUMN!=VALUE skips these. Repeatable."`
	Ignore        []string   `env:"-" sep:"none" placeholder:"COLUMN" help:"Let this column decide nothing. Repeatable."`
	Map           []string   `env:"-" sep:"none" placeholder:"CELL=TYPE" help:"Read this cell of the type column as this type. Repeatable."`
	Lenient       bool       `env:"-" help:"Load the rows that only seem to be wrong."`
	Merge         bool       `env:"-" help:"Import an export although the store has taken writes, which that may undo."`
	Rejects       string     `env:"-" placeholder:"FILE" help:"Write the refused rows there, to be corrected and imported again."`
	FromRedis     string     `placeholder:"URL" help:"Read another program's follow and like keys in place of a file."`
	FromRedisMode store.Mode `default:"standalone" enum:"standalone,sentinel,cluster" help:"How that Redis is deployed: ${enum}."`
	DryRun        bool       `env:"-" help:"Report what would happen, and write nothing."`

	Store storeSettings `embed:"" group:"Store"`
}

func (c *importCommand) Run(ctx context.Context, parsed *kong.Context) error {
	if err := c.Store.refuseTemporaryDisk(parsed); err != nil {
		return err
	}
	switch {
	case (c.File == "") == (c.FromRedis == ""):
		return errors.New("name one source: a file, - for standard input, or --from-redis URL")
	case c.File != "":
		return c.importFile(ctx)
	case c.Kind != "" || c.Type != "" || c.Columns != nil || c.Header || c.User != "" || c.Where != nil || c.Ignore != nil || c.Map != nil || c.Rejects != "":
		return errors.New("--kind, --type, --user, --columns, --header, --where, --ignore, --map and --rejects describe a file; leave them out with --from-redis")
	}
	return c.importRedis(ctx)
}

func (c *importCommand) importFile(ctx context.Context) (err error) {
	input := os.Stdin
	if c.File != "-" {
		if input, err = os.Open(c.File); err != nil {
			return err
		}
		defer func() { _ = input.Close() }()
	}
	opened := context.AfterFunc(ctx, func() { os.Exit(1) }) // Nothing else interrupts a wait for standard input.
	file, err := transfer.OpenFile(input, c.Lenient)
	opened()
	if err != nil {
		return err
	}
	c.Store.offeredTypes = file.Types

	job := importJob{file: file}
	if c.Rejects != "" {
		if job.rejects, err = createRejects(c.Rejects, input, file); err != nil {
			return fmt.Errorf("--rejects: %w", err)
		}
		defer func() {
			if failure := job.rejects.end(); failure != nil {
				err = errors.Join(err, fmt.Errorf("--rejects: %w", failure))
			}
		}()
	}

	progress := newProgress("importing", -1)
	advance := progress.add
	if info, err := input.Stat(); err == nil && info.Mode().IsRegular() {
		progress = newProgress("importing", info.Size())
		advance = func(int) {
			position, _ := input.Seek(0, io.SeekCurrent) // Only the bar depends on it.
			progress.add(int(position - progress.done))
		}
	}
	return c.load(ctx, job, progress, advance, func(types social.Types, kinds social.Kinds) transfer.Source {
		return file.Items(edgelist.Options{
			Types: types, Kinds: kinds, Kind: social.Kind(c.Kind), Type: social.Type{Name: c.Type}, User: social.ID(c.User),
			Columns: c.Columns, Header: c.Header, Where: c.Where, Ignore: c.Ignore, Map: c.Map, Lenient: c.Lenient,
		})
	})
}

func (c *importCommand) importRedis(ctx context.Context) error {
	client, err := store.Connect(store.Config{URL: c.FromRedis, Mode: c.FromRedisMode})
	if err == nil {
		defer func() { _ = client.Close() }()
		err = client.Scan(ctx, 0, "", 1).Err()
	}
	if err != nil {
		return fmt.Errorf("--from-redis: %w", err)
	}
	progress := newProgress("importing", -1)
	note := func(text string) { progress.println(os.Stdout, text) }
	return c.load(ctx, importJob{}, progress, progress.add, func(types social.Types, _ social.Kinds) transfer.Source {
		return transfer.ForeignRedis{Client: client, Types: types, Note: note}.Items(ctx)
	})
}
