package like

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"socialsvc/internal/check"
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	auditModule = runner.NewModule(files, "audit.lua", runner.Keys{"credits": creditsKey, "received": ReceivedKey}, edge.RecordsModule)

	readCredits     = auditModule.Reader("page")
	readSomeCredits = auditModule.Reader("some")
	correctSum      = auditModule.Writer("correct")
)

const (
	// auditPage is how many credits one step reads.
	auditPage = 200
	// maxAuditPasses bounds the walks over one owner's credits.
	maxAuditPasses = 12
)

// auditSums checks that the likes received of each owner in a partition are the sum of its credits.
func auditSums(ctx context.Context, c *check.Checker, p *store.Partition) error {
	return check.InBatches(ctx, c, func(add func(string) error) error {
		var previous string
		err := c.Edges.Each(ownedIn(p), func(row social.Row) error {
			owner, _, _ := strings.Cut(string(row.ID), "\t")
			if owner == previous {
				return nil
			}
			previous = owner
			return add(owner)
		})
		if err != nil {
			return err
		}
		return c.Edges.ScanHash(ctx, ReceivedKey.In(p), func(owner, _ string) error { return add(owner) })
	}, func(owners []string) error {
		owners = slices.Compact(slices.Sorted(slices.Values(owners)))
		calls := make([]*runner.Call, len(owners))
		for i, owner := range owners {
			calls[i] = creditsCall(p, owner, "")
		}
		err := c.Edges.Do(calls...)
		for i := 0; err == nil && i < len(owners); i++ {
			err = audit{c, p, owners[i]}.judge(ctx, calls[i].Reply)
		}
		return err
	})
}

func creditsCall(p *store.Partition, owner, after string) *runner.Call {
	return &runner.Call{Partition: p, Function: readCredits, Args: []string{owner, after, runner.Number(auditPage)}, Cost: auditPage / edge.RowsPerWrite}
}

// audit is the check of one owner.
type audit struct {
	*check.Checker
	partition *store.Partition
	owner     string
}

// judge is exact for an owner whose credits all came in the first page.
func (a audit) judge(ctx context.Context, first runner.Reply) (err error) {
	excess := first.Int(0) - sum(first.List(2))
	if len(first.List(1)) == auditPage {
		excess, err = a.excessBesideTraffic(ctx)
	}
	if _, damaged := strconv.ParseInt(first.Text(0), 10, 64); err != nil || (excess == 0 && damaged == nil) {
		return err
	}
	a.Fault("wrong count: the likes received of %q differ by %d from the sum of its credits", a.owner, excess)
	if !a.Repair {
		return nil
	}
	return a.Edges.Do(&runner.Call{Partition: a.partition, Function: correctSum, Args: []string{a.owner, runner.Number(excess)}})
}

// excessBesideTraffic measures an owner with too many credits to read in one step, and asks nothing of
// writes. It walks the credits again and again. Those that it has seen change are read in one step with
// the sum, and the rest are taken from the walks on either side, if those agree. A like and its undo
// could hide between two walks, so an excess is believed only once it has been measured twice running.
func (a audit) excessBesideTraffic(ctx context.Context) (int64, error) {
	before, err := a.walk(ctx)
	moving, last := map[string]bool{}, int64(0)
	for pass := 1; err == nil && pass < maxAuditPasses && len(moving) <= edge.MaxPage; pass++ {
		args := slices.AppendSeq([]string{a.owner}, maps.Keys(moving))
		now := &runner.Call{Partition: a.partition, Function: readSomeCredits, Args: args, Cost: len(args) / edge.RowsPerWrite}
		if err := a.Edges.Do(now); err != nil {
			return 0, err
		}
		excess, known := now.Reply.Int(0)-sum(now.Reply.List(1)), len(moving)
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
		slog.Warn("an owner's likes received were not checked, because too many of its entities kept changing", "owner", a.owner)
	}
	return 0, err
}

func (a audit) walk(ctx context.Context) (map[string]int64, error) {
	counts := map[string]int64{}
	for after, more := "", true; more; {
		call := creditsCall(a.partition, a.owner, after)
		if err := a.Wait(ctx, auditPage); err != nil {
			return nil, err
		}
		if err := a.Edges.Do(call); err != nil {
			return nil, err
		}
		fields := call.Reply.List(1).Texts()
		for i, field := range fields {
			counts[field], after = call.Reply.List(2).Int(i), strings.TrimPrefix(field, a.owner+"\t")
		}
		more = len(fields) == auditPage
	}
	return counts, nil
}

func sum(counts runner.Reply) (total int64) {
	for i := range counts {
		total += counts.Int(i)
	}
	return total
}
