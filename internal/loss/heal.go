// Package loss deals with a store that has lost acknowledged writes.
//
// Losing a like hides nothing, but losing a block or a privacy setting would show too much. So every instance remembers
// the entries of each partition's journal. When the store finds some of them gone, the instance pauses that partition,
// makes the lost writes again, and resumes it. If it has forgotten one that narrowed access, it closes the partition
// instead, until an operator accepts the loss. Any loss also raises the partition's repair flag.
package loss

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// patience is how long a request waits for its partition to be healed.
	patience = time.Second
	// redoneAtOnce is how many lost writes share their round trips.
	redoneAtOnce = 64
)

var errHealing = social.Errorf(social.Unavailable, "the store has lost data, which is being written again; nothing else was written")

// Healer is the store's Witness.
type Healer struct {
	store    *store.Store
	accounts *account.Service
	healing  singleflight.Group

	mu       sync.Mutex
	memories []*memory // by partition
}

// Watch has a Healer follow a store that is not yet in use.
func Watch(accounts *account.Service) {
	h := &Healer{store: accounts.Store, accounts: accounts}
	for range h.store.Partitions {
		h.memories = append(h.memories, newMemory())
	}
	h.store.SetWitness(h)
	h.store.Subscribe(func(news store.News) {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.memories[news.Partition.Index].learn(news)
	})
}

// Lost is as store.Witness describes.
func (h *Healer) Lost(p *store.Partition, survived, confirmed social.Stamp) {
	h.mu.Lock()
	defer h.mu.Unlock()
	m := h.memories[p.Index]
	m.lose(survived, confirmed, h.store.PrivacyEnabled())
	if len(m.lost) > 0 {
		p.SetPaused(true)
	}
}

// Heal is as store.Witness describes. If healing fails, the next request that finds a partition paused starts it again.
func (h *Healer) Heal(context.Context) error {
	select {
	case result := <-h.healing.DoChan("", func() (any, error) { return nil, h.heal(store.Healing(context.Background())) }):
		if result.Err != nil {
			return &social.Error{Code: social.Unavailable, Detail: errHealing.Error(), Cause: result.Err}
		}
		return nil
	case <-time.After(patience):
		return errHealing
	}
}

// phase orders the healing: an owner comes before what they own, a deletion after what it must take away, and a copy
// after its original.
type phase int

const (
	closings phase = iota
	users
	entities
	edges
	deletions
	copies
)

func (h *Healer) phaseOf(subject store.Subject, name, value string) phase {
	switch {
	case name == closedValue:
		return closings
	case name == store.CopyValue:
		return copies
	case subject.Kind != "":
		return edges
	case name == account.DeletedValue && value != "":
		return deletions
	case social.EntityOfRef(subject.Ref).Type.Code == h.store.Types.UserType().Code:
		return users
	}
	return entities
}

// task is the lost writes to one subject.
type task struct {
	partition *store.Partition
	subject   store.Subject
}

// heal works until every paused partition is resumed or has failed. One's failure does not hold up the others.
func (h *Healer) heal(ctx context.Context) (failure error) {
	types, err := h.store.LoadTypes(ctx)
	if err != nil { // The first partition is down. A write of an unknown type waits for it.
		types = h.store.Types
	}
	for now, tasks := h.nextTasks(ctx); tasks != nil; now, tasks = h.nextTasks(ctx) {
		var redoing errgroup.Group
		redoing.SetLimit(redoneAtOnce)
		for _, t := range tasks {
			redoing.Go(func() error { return h.redo(ctx, t, now, types) })
		}
		_ = redoing.Wait() // Each partition's memory keeps its failure.
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, m := range h.memories {
		failure = errors.Join(failure, m.failure)
		m.failure = nil
	}
	return failure
}

// nextTasks first reads each paused partition, to learn what has been written since its loss. It resumes those with
// nothing left to heal, and returns the others' tasks of the earliest phase.
func (h *Healer) nextTasks(ctx context.Context) (phase, []task) {
	var reads store.Reads
	h.mu.Lock()
	paused := slices.DeleteFunc(slices.Clone(h.store.Partitions), func(p *store.Partition) bool {
		return !p.IsPaused() || h.memories[p.Index].failure != nil
	})
	h.mu.Unlock()
	for _, p := range paused {
		reads.Ask(p)
	}
	_ = h.store.Read(ctx, &reads) // Each partition keeps its own error.

	h.mu.Lock()
	defer h.mu.Unlock()
	var tasks [copies + 1][]task
	for _, p := range paused {
		m := h.memories[p.Index]
		if m.failure = reads.Err(p); m.failure != nil {
			continue
		}
		if len(m.lost) == 0 {
			p.SetPaused(false)
			slog.Info("the lost writes of access have been made again", "partition", p.Index)
		}
		for subject, values := range m.lost {
			first := copies
			for name, value := range values {
				first = min(first, h.phaseOf(subject, name, value))
			}
			tasks[first] = append(tasks[first], task{p, subject})
		}
	}
	earliest := max(0, slices.IndexFunc(tasks[:], func(some []task) bool { return some != nil }))
	return phase(earliest), tasks[earliest]
}

// redo makes a task's writes of one phase again, unless the partition has had a later write to their subject. That has
// by then been learned, and the next round sees what is left.
func (h *Healer) redo(ctx context.Context, t task, now phase, types social.Types) error {
	m := h.memories[t.partition.Index]
	ctx = store.Redoing(ctx, t.partition, t.partition.JournalStamp())
	h.mu.Lock()
	values, failure := maps.Clone(m.lost[t.subject]), m.failure
	h.mu.Unlock()
	maps.DeleteFunc(values, func(name, value string) bool { return h.phaseOf(t.subject, name, value) != now })
	if len(values) == 0 || failure != nil {
		return failure
	}

	err := h.write(ctx, t, now, values, types)
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case errors.Is(err, store.ErrOvertaken):
	case social.IsFailure(err) || social.CodeOf(err) == social.UnknownEntityType:
		m.failure = err
	default: // A write that is refused, as for a deleted owner, is as done as it can be.
		for name := range values {
			m.settle(t.subject, name)
		}
	}
	return m.failure
}

func (h *Healer) write(ctx context.Context, t task, now phase, values map[string]string, types social.Types) error {
	if now == closings {
		return h.store.Write(ctx, closing(h.store, t.partition, values[closedValue] != "").Call())
	}
	e, err := types.ParseRef(t.subject.Ref)
	if err != nil {
		return err
	}
	edge := social.Edge{Kind: t.subject.Kind, User: t.subject.User, Entity: e}
	switch {
	case now == copies && edge.Kind == "":
		return h.accounts.ResendCopy(ctx, e, t.partition)
	case now == copies:
		return h.accounts.Follows.ResendMirror(ctx, edge)
	case now == edges:
		return h.accounts.Follows.Redo(ctx, edge, values)
	}
	return h.accounts.Redo(ctx, e, values)
}
