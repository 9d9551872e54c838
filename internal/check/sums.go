package check

import (
	"cmp"
	"context"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"socialsvc/internal/account"
	"socialsvc/internal/list"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// creditsPage is how many credits one step reads.
	creditsPage = 200
	// maxWalks bounds the walks over one owner's credits.
	maxWalks = 12
	// correctionsField counts the sums that repairs have corrected in a partition. Each correction depends on it,
	// so two repairs at once cannot both subtract the same excess.
	correctionsField = "corrections"
)

// sums checks that each owner's likes received are the sum of their credits.
func (c *checker) sums(ctx context.Context) error {
	for _, p := range c.Store.Partitions {
		err := inBatches(ctx, c, func(add func(social.ID) error) error {
			var previous string
			err := list.Each(c.Store, list.Of(p, store.Owned), func(row social.Row) error {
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
		}, func(owners []social.ID) error {
			suspects, err := c.suspectSums(p, slices.Compact(slices.Sorted(slices.Values(owners))))
			for i := 0; err == nil && i < len(suspects); i++ {
				err = c.Store.Retry(string(suspects[i]), func() error { return audit{c, p, suspects[i]}.run(ctx) })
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
func (c *checker) suspectSums(p *store.Partition, owners []social.ID) (suspects []social.ID, _ error) {
	var index, reads store.Reads
	pages, sums, credits := make([]store.Value, len(owners)), make([]store.Value, len(owners)), make([][]store.Value, len(owners))
	for i, owner := range owners {
		pages[i] = account.ReadOwned(&index, p, owner, "", creditsPage)
	}
	if err := c.Store.Do(index.Calls...); err != nil {
		return nil, err
	}
	for i, owner := range owners {
		sums[i], credits[i] = reads.Field(p, store.Received, string(owner)), readCredits(&reads, p, pages[i].Reply().Texts())
	}
	err := c.Store.Do(reads.Calls...)
	for i, owner := range owners {
		if len(credits[i]) == creditsPage || sums[i].Int() != total(credits[i]) || isGarbled(sums[i]) {
			suspects = append(suspects, owner)
		}
	}
	return suspects, err
}

func readCredits(reads *store.Reads, p *store.Partition, fields []string) []store.Value {
	credits := make([]store.Value, len(fields))
	for i, field := range fields {
		credits[i] = reads.Field(p, store.Credits, field)
	}
	return credits
}

func total(credits []store.Value) (sum int64) {
	for _, credit := range credits {
		sum += credit.Int()
	}
	return sum
}

func isGarbled(sum store.Value) bool {
	_, err := strconv.ParseInt(sum.Text(), 10, 64)
	return sum.Exists() && err != nil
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
	corrections, sum := reads.Field(p, store.Meta, correctionsField), reads.Field(p, store.Received, string(a.owner))
	if err := a.Store.Do(reads.Calls...); err != nil {
		return err
	}
	excess, err := a.excess(ctx)
	if err != nil || excess == 0 && !isGarbled(sum) {
		return err
	}

	// Traffic moves the sum and the credits alike, so the excess is still what it was when it was measured.
	u := store.Update{Partition: p}
	if u.IfUnchanged(corrections); a.Repair && isGarbled(sum) {
		u.IfUnchanged(sum)
		u.Write("HSET", p.Key(store.Received), string(a.owner), store.Number(sum.Int()-excess))
	} else if a.Repair {
		u.Write("HINCRBY", p.Key(store.Received), string(a.owner), store.Number(-excess))
	}
	if a.Repair {
		u.Write("HINCRBY", p.Key(store.Meta), correctionsField, "1")
	}
	if err = a.Store.Do(u.Call()); err == nil {
		a.fault("wrong count: the likes received of %q differ by %d from the sum of its credits", a.owner, excess)
	}
	return err
}

// excess returns what the owner's sum has beyond their credits, without holding up any write. It walks the
// credits again and again. The first of them, and any that it has seen change, are read at one moment with the sum.
// The rest are taken from the walks on either side, if those agree. A like and its undo could hide between two
// walks, so an excess is believed only once it has been measured twice running.
func (a audit) excess(ctx context.Context) (int64, error) {
	before, err := a.walk(ctx)
	moving, last := map[string]bool{}, int64(0)
	for field := range before {
		if len(moving) < creditsPage {
			moving[field] = true
		}
	}
	for walks := 1; err == nil && walks < maxWalks && len(moving) <= store.MaxMembers; walks++ {
		var reads store.Reads
		sum, credits := reads.Field(a.partition, store.Received, string(a.owner)), readCredits(&reads, a.partition, slices.Collect(maps.Keys(moving)))
		if err := a.Store.Snapshot(reads.Calls...); err != nil {
			return 0, err
		}
		excess, known := sum.Int()-total(credits), len(moving)

		var after map[string]int64
		after, err = a.walk(ctx)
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
		if before = after; err == nil && len(moving) == known {
			if excess == last || excess == 0 {
				return excess, nil
			}
			last = excess
		}
	}
	if err == nil {
		slog.Warn("an owner's likes received were not checked, because too many of their entities kept changing", "owner", a.owner)
	}
	return 0, err
}

func (a audit) walk(ctx context.Context) (map[string]int64, error) {
	counts := map[string]int64{}
	for after, more := "", true; more; {
		var index, reads store.Reads
		page := account.ReadOwned(&index, a.partition, a.owner, after, creditsPage)
		if err := a.Store.Do(index.Calls...); err != nil {
			return nil, err
		}
		fields := page.Reply().Texts()
		credits := readCredits(&reads, a.partition, fields)
		if err := cmp.Or(a.Store.Do(reads.Calls...), a.wait(ctx, len(fields))); err != nil {
			return nil, err
		}
		for i, field := range fields {
			counts[field], after = credits[i].Int(), strings.TrimPrefix(field, string(a.owner)+"\t")
		}
		more = len(fields) == creditsPage
	}
	return counts, nil
}
