// Package loss deals with a store that has lost acknowledged writes.
//
// Losing a like hides nothing, but losing a block or a privacy setting would show too much. So every instance remembers
// the entries of each partition's journal. When the store finds some of them gone, the instance pauses that partition,
// makes the lost writes again, and resumes it. If it has forgotten one that it cannot do without, it closes the partition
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

	"golang.org/x/sync/singleflight"

	"socialsvc/internal/account"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// patience is how long a request waits for its partition to be healed.
	patience = time.Second
	// redoneAtOnce is how many lost writes share their round trips.
	redoneAtOnce = 256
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
		h.memories = append(h.memories, newMemory(h.store.Types.UserType().Code))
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
	h.memories[p.Index].lose(survived, confirmed, h.store.PrivacyEnabled())
	undoneSince := social.MaxStamp // A job's work can have been in any partition.
	for _, m := range h.memories {
		undoneSince = min(undoneSince, m.undoneSince)
	}
	for i, m := range h.memories {
		if undoneSince < m.lostSweep {
			m.close()
		}
		if m.firstPhase() >= 0 {
			h.store.Partitions[i].SetPaused(true)
		}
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

// task is the lost writes of one phase to one subject.
type task struct {
	store.Subject
	partition *store.Partition
	phase     phase
	values    map[string]string
	since     social.Stamp // the journal's last entry when the values were known to be lost
	horizon   social.Stamp // memory.horizon at that time
	losses    int          // memory.losses at that time
}

// heal works until every paused partition is resumed or has failed. One's failure does not hold up the others.
func (h *Healer) heal(ctx context.Context) error {
	failures := make([]error, len(h.store.Partitions))
	for tasks := h.nextTasks(ctx, failures); tasks != nil; tasks = h.nextTasks(ctx, failures) {
		var redoing sync.WaitGroup
		for _, t := range tasks {
			redoing.Go(func() { h.finish(t, h.redo(ctx, t), failures) })
		}
		redoing.Wait()
	}
	return errors.Join(failures...)
}

// nextTasks first reads each paused partition, to learn what has been written since its loss. It returns some tasks
// of the earliest phase. If there are none, it resumes the partitions.
func (h *Healer) nextTasks(ctx context.Context, failures []error) []task {
	var reads store.Reads
	paused := slices.DeleteFunc(slices.Clone(h.store.Partitions), func(p *store.Partition) bool { return !p.IsPaused() || failures[p.Index] != nil })
	for _, p := range paused {
		reads.Ask(p)
	}
	_ = h.store.Read(ctx, &reads) // Each partition keeps its own error.

	h.mu.Lock()
	defer h.mu.Unlock()
	for _, p := range paused {
		failures[p.Index] = reads.Err(p)
	}
	paused = slices.DeleteFunc(paused, func(p *store.Partition) bool { return failures[p.Index] != nil })
	for now := range mirrors + 1 {
		if tasks := h.tasksOf(now, paused); tasks != nil {
			return tasks
		}
	}
	for _, p := range paused {
		m := h.memories[p.Index]
		m.lostSweep, m.undoneSince = 0, social.MaxStamp
		p.SetPaused(false)
		slog.Info("the lost writes of access have been made again", "partition", p.Index)
	}
	return nil
}

// tasksOf returns as many of a phase's tasks as are made at once. The Healer is locked.
func (h *Healer) tasksOf(now phase, partitions []*store.Partition) (tasks []task) {
	for _, p := range partitions {
		m := h.memories[p.Index]
		for subject, values := range m.lost[now] {
			if len(tasks) == redoneAtOnce {
				return tasks
			}
			tasks = append(tasks, task{
				Subject: subject, partition: p, phase: now, values: maps.Clone(values), since: p.JournalStamp(), horizon: m.horizon, losses: m.losses,
			})
		}
	}
	return tasks
}

// redo makes a task's writes again, unless the partition has had a later write to their subject.
func (h *Healer) redo(ctx context.Context, t task) error {
	ctx = store.Redoing(ctx, t.partition, t.since, t.horizon)
	if t.phase == closings {
		return h.store.Write(ctx, closing(h.store, t.partition, t.values[closedValue] != "").Call())
	}
	e, err := h.store.Named(ctx, t.Ref)
	edge := social.Edge{Kind: t.Kind, User: t.User, Entity: e}
	switch {
	case errors.Is(err, store.ErrNoSuchType): // The type was lost too, so nothing of it is left to hide.
		return nil
	case err != nil:
		return err
	case t.phase == userCopies:
		return h.accounts.ResendCopy(ctx, e, t.partition)
	case t.phase == mirrors:
		return h.accounts.Follows.ResendMirror(ctx, edge)
	case t.phase == edges:
		return h.accounts.Follows.Redo(ctx, edge, t.values)
	}
	return h.accounts.Redo(ctx, e, t.values)
}

// finish notes the outcome of a task.
func (h *Healer) finish(t task, err error, failures []error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch m := h.memories[t.partition.Index]; {
	case errors.Is(err, store.ErrOvertaken): // The later write has been learned, so the next round sees what is left.
	case social.CodeOf(err) == social.DeletionRunning: // An instance that had not heard of this restore has just begun the deletion.
	case social.IsFailure(err):
		failures[t.partition.Index] = err
	case m.losses != t.losses: // Another loss may have taken the write again.
	default: // A write that is refused, as for a deleted owner, is as done as it can be.
		delete(m.lost[t.phase], t.Subject)
	}
}
