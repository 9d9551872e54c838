package check

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/account"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// creditsPage is how many credits one step reads.
	creditsPage = 200
	// maxWalks bounds the walks over one owner's credits.
	maxWalks = 12
	// maxTears bounds how often a sum is read again because it moved while its credits were read.
	maxTears = 20
	// correctionsField counts the sums that repairs have corrected in a partition. Each correction depends on it,
	// so two repairs at once cannot both subtract the same excess.
	correctionsField = "corrections"
)

// sums checks that each owner's likes received are the sum of their credits.
func (c *checker) sums(ctx context.Context) error {
	for _, p := range c.Store.Partitions {
		err := inBatches(ctx, c, func(add func(social.ID) error) error {
			var previous string
			err := graph.Each(ctx, c.Store, graph.Of(p, store.Owned), func(row social.Row) error {
				owner, _, _ := strings.Cut(string(row.ID), "\t")
				if owner == previous {
					return nil
				}
				previous = owner
				return add(social.ID(owner))
			})
			if err != nil {
				return err
			}
			return c.Store.ScanHash(ctx, p.Key(store.Received), func(owner, _ string) error { return add(social.ID(owner)) })
		}, func(ctx context.Context, owners []social.ID) error {
			suspects, err := c.suspectSums(ctx, p, slices.Compact(slices.Sorted(slices.Values(owners))))
			for i := 0; err == nil && i < len(suspects); i++ {
				a := audit{checker: c, partition: p, owner: suspects[i]}
				err = c.Store.Retry(string(a.owner), func() error { return a.run(ctx) })
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// suspectSums returns the owners whose sum is not that of the first page of their credits.
func (c *checker) suspectSums(ctx context.Context, p *store.Partition, owners []social.ID) (suspects []social.ID, _ error) {
	var index, reads store.Reads
	pages := make([]*redis.StringSliceCmd, len(owners))
	for i, owner := range owners {
		pages[i] = account.ReadOwned(&index, p, owner, "", creditsPage)
	}
	if err := c.Store.Read(ctx, &index); err != nil {
		return nil, err
	}
	sums := make([]store.Field, len(owners))
	credits := make([][]credit, len(owners))
	for i, owner := range owners {
		sums[i] = reads.Field(p, store.Received, string(owner))
		credits[i] = c.readCredits(&reads, p, pages[i].Val())
	}
	err := c.Store.Read(ctx, &reads)
	for i, owner := range owners {
		if len(credits[i]) == creditsPage || sums[i].Int() != total(credits[i]) || sums[i].Exists() && !isNumber(sums[i]) {
			suspects = append(suspects, owner)
		}
	}
	return suspects, err
}

// credit is the read of what one entity adds to its owner's sum. One in the owner's partition has only its likes.
type credit struct {
	copied store.Field
	likes  *redis.IntCmd
}

func (c credit) val() int64 {
	if c.likes != nil {
		return c.likes.Val()
	}
	return c.copied.Int()
}

// readCredits takes members of store.Owned.
func (c *checker) readCredits(reads *store.Reads, p *store.Partition, fields []string) []credit {
	credits := make([]credit, len(fields))
	for i, field := range fields {
		_, ref, _ := strings.Cut(field, "\t")
		if e := social.EntityOfRef(ref); c.Store.PartitionOf(e) == p {
			credits[i].likes = graph.Fans(c.Store, social.Like, e).Length(reads)
		} else {
			credits[i].copied = reads.Field(p, store.Credits, field)
		}
	}
	return credits
}

func total(credits []credit) (sum int64) {
	for _, c := range credits {
		sum += c.val()
	}
	return sum
}

func isNumber(sum store.Field) bool {
	_, err := strconv.ParseInt(sum.Val(), 10, 64)
	return err == nil
}

// audit is the check of one owner.
type audit struct {
	*checker
	partition *store.Partition
	owner     social.ID
}

// run fails with store.ErrConflict if another repair has made a correction meanwhile.
func (a audit) run(ctx context.Context) error {
	var reads store.Reads
	p := a.partition
	corrections := reads.Field(p, store.Meta, correctionsField)
	hasSum := reads.Int(p, "hexists", p.Key(store.Received), string(a.owner)) // An empty one reads as absent.
	sum := reads.Field(p, store.Received, string(a.owner))
	if err := a.Store.Read(ctx, &reads); err != nil {
		return err
	}
	isGarbled := hasSum.Val() > 0 && !isNumber(sum)
	excess, err := a.excess(ctx)
	if err != nil || excess == 0 && !isGarbled {
		return err
	}

	// Traffic moves the sum and the credits alike, so the excess is still what it was when it was measured.
	u := &store.Update{Partition: p}
	u.IfUnchanged(corrections)
	if isGarbled {
		u.IfUnchanged(sum)
		u.Write("HSET", p.Key(store.Received), string(a.owner), store.Number(sum.Int()-excess))
	} else {
		u.Write("HINCRBY", p.Key(store.Received), string(a.owner), store.Number(-excess))
	}
	u.Write("HINCRBY", p.Key(store.Meta), correctionsField, "1")
	if !a.Repair {
		u = u.WithoutWrites()
	}
	if err := a.Store.Write(ctx, u.Call()); err != nil {
		return err
	}
	a.fault(ctx, "wrong count: the likes received of %q differ by %d from the sum of its credits", a.owner, excess)
	return nil
}

// excess returns what the owner's sum has beyond their credits, without holding up any write. It walks the
// credits again and again. The first of them, and any that it has seen change, are read at one moment with the sum.
// The rest are taken from the walks on either side, if those agree. A like and its undo could hide between two
// reads, so an excess is believed only once it has been measured twice running.
func (a audit) excess(ctx context.Context) (int64, error) {
	before, err := a.walk(ctx)
	if err != nil {
		return 0, err
	}
	moving := map[string]bool{}
	for field := range before {
		if len(moving) < creditsPage {
			moving[field] = true
		}
	}
	var last int64
	for walks := 1; walks < maxWalks && len(moving) <= store.MaxMembers; walks++ {
		known := len(moving)
		excess, isSteady, err := a.sumLess(ctx, slices.Collect(maps.Keys(moving)))
		if err != nil {
			return 0, err
		}
		after, err := a.walk(ctx)
		if err != nil {
			return 0, err
		}
		for _, walk := range []map[string]int64{before, after} {
			for field := range walk {
				if before[field] != after[field] {
					moving[field] = true
				}
			}
		}
		for field, count := range after {
			if !moving[field] {
				excess -= count
			}
		}
		before = after
		if !isSteady || len(moving) != known {
			continue
		}
		if excess == last || excess == 0 {
			return excess, nil
		}
		last = excess
	}
	slog.Warn("an owner's likes received were not checked, because too many of their entities kept changing", "owner", a.owner)
	return 0, nil
}

// sumLess returns the owner's sum less some of their credits, and whether it could read those at one moment. A credit
// that the relay delivers takes no stamp, so it can come inside a snapshot. The sum is therefore read on both sides.
func (a audit) sumLess(ctx context.Context, fields []string) (rest int64, isSteady bool, _ error) {
	p := a.partition
	for range maxTears {
		reads := store.Reads{Snapshot: true}
		sum := reads.Field(p, store.Received, string(a.owner))
		credits := a.readCredits(&reads, p, fields)
		sumAgain := reads.FieldsOf(p, p.Key(store.Received), []string{string(a.owner)}) // A Field would join the first read.
		if err := a.Store.Read(ctx, &reads); err != nil {
			return 0, false, err
		}
		if sum.Val() == sumAgain.Val()[0] {
			return sum.Int() - total(credits), true, nil
		}
	}
	return 0, false, nil
}

func (a audit) walk(ctx context.Context) (map[string]int64, error) {
	counts := map[string]int64{}
	var after string
	for {
		var index, reads store.Reads
		page := account.ReadOwned(&index, a.partition, a.owner, after, creditsPage)
		if err := a.Store.Read(ctx, &index); err != nil {
			return nil, err
		}
		fields := page.Val()
		credits := a.readCredits(&reads, a.partition, fields)
		if err := a.Store.Read(ctx, &reads); err != nil {
			return nil, err
		}
		for i, field := range fields {
			counts[field] = credits[i].val()
		}
		if err := a.wait(ctx, len(fields)); err != nil || len(fields) < creditsPage {
			return counts, err
		}
		after = strings.TrimPrefix(fields[len(fields)-1], string(a.owner)+"\t")
	}
}
