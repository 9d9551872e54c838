package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"
)

// stepSize is how many items one step converts.
const stepSize = 500

// errFinished ends a conversion that a rival has finished.
var errFinished = errors.New("the partition has been converted")

// conversion rewrites what a fenced partition holds in an older form. Edges need none.
type conversion struct {
	Migration
	*partition
	meta map[string]string // as the fence has left it
}

func (m Migration) convert(ctx context.Context, p *partition) error {
	fields, err := p.Conn.HGetAll(ctx, p.Prefix+meta).Result()
	if err != nil || fields["store"] != m.Identity+unfinished {
		return err
	}
	c := conversion{Migration: m, partition: p, meta: fields}
	stages := []func(context.Context) error{c.outbox, c.records, c.credits, c.heads, c.authors, c.log, c.noteWrites, c.finish}
	if fields["older"] != "" {
		stages = slices.Insert(stages, 0, c.replies, c.news)
	}
	for _, stage := range stages {
		err := stage(ctx)
		if errors.Is(err, errFinished) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m Migration) partitionOfUser(id string) int {
	return m.PartitionOf(m.Types.UserType().Code + ":" + id)
}

// finish opens the partition. One that had no meta hash is left with none.
func (c conversion) finish(ctx context.Context) error {
	if c.meta["format"] == "" {
		return c.apply(ctx, write{"HDEL", meta, "older", movedField, "store"})
	}
	return c.apply(ctx, write{"HDEL", meta, "older", movedField, "dispatched", "reactions"}, write{"HSET", meta, "store", c.Identity, "uses", c.uses()})
}

// write is a command, the name of its key and its other arguments.
type write []string

// apply makes some writes in one step, or fails with errFinished.
func (c conversion) apply(ctx context.Context, writes ...write) error {
	return c.applyIf(ctx, c.Identity+unfinished, writes...)
}

// applyIf makes some writes in one step if the partition still has an identity, or fails with errFinished.
func (p *partition) applyIf(ctx context.Context, identity string, writes ...write) error {
	return p.applyAt(ctx, identity, "*", writes...)
}

// applyAt is applyIf that also writes nothing, and succeeds, unless movedField has a value. "*" stands for any.
func (p *partition) applyAt(ctx context.Context, identity, moved string, writes ...write) error {
	keys := []string{meta}
	args := []any{identity, moved}
	for _, w := range writes {
		if len(w) == 2 { // It has been given nothing to write.
			continue
		}
		keys = append(keys, w[1])
		args = append(args, w[0], len(w)-2)
		for _, word := range w[2:] {
			args = append(args, word)
		}
	}
	if len(keys) == 1 {
		return nil
	}
	reply, err := p.eval(ctx, stepLua, keys, args...)
	if reply == int64(0) {
		return errFinished
	}
	return err
}

// inSteps gives step the fields of a hash or the members of a sorted set, each followed by its value. It may repeat some.
func (c conversion) inSteps(ctx context.Context, scan keyScan, key string, step func(pairs []string) error) error {
	contents, err := c.Scanner.Contents(ctx, scan, c.Prefix+key)
	if err != nil {
		return err
	}
	for pairs, err := range contents[0] {
		if err != nil {
			return fmt.Errorf("reading %s: %w", c.Prefix+key, err)
		}
		for part := range slices.Chunk(pairs, 2*stepSize) {
			if err := step(part); err != nil {
				return err
			}
		}
	}
	return nil
}

// convertHash rewrites each value of a hash. convert must return a value that it has made as it is.
func (c conversion) convertHash(ctx context.Context, key string, convert func(field, stored string) string) error {
	return c.inSteps(ctx, redis.Cmdable.HScan, key, func(pairs []string) error {
		set := write{"HSET", key}
		for pair := range slices.Chunk(pairs, 2) {
			field, stored := pair[0], pair[1]
			if converted := convert(field, stored); converted != stored {
				set = append(set, field, converted)
			}
		}
		return c.apply(ctx, set)
	})
}
