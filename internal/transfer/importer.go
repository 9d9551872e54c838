package transfer

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"socialsvc/internal/account"
	"socialsvc/internal/events"
	"socialsvc/internal/social"
)

const (
	// batchSize is how many items are written while the next ones are read.
	batchSize = 1024
	// drainEvery bounds, in batches, what the writes leave for drain.
	drainEvery = 64
)

// Importer loads items with the rules of any write, but with their own times, no limits and no
// events of their own. Loading the same items again adds those that the store lacks by then.
type Importer struct {
	*account.Service

	// DryRun judges each item against the store as it is, and writes nothing.
	DryRun bool
	// Lenient loads an edge without its value if that cannot be stored.
	Lenient bool
	// Refuse is told of each item that is not loaded, and Progress of each batch.
	Refuse   func(item Item, reason string)
	Progress func(items []Item)

	records *account.Loader
	held    heldBack
}

// Summary counts what became of the items.
type Summary struct {
	Created, AlreadyThere, Refused int
	Untimed                        int // created edges that got the present time
	Replaced                       int // created likes and dislikes that took the place of their opposite
	Older                          int // likes and dislikes that were left out, because their user has a later one
}

// batch is some items of one phase, or else the failure that ended the source.
type batch struct {
	items []Item
	err   error
}

// Import loads a source, and then logs one counts.reload if counts may have changed. With an error it still
// tries to log that, and the summary counts what came before the error.
func (im Importer) Import(ctx context.Context, source Source) (Summary, error) {
	reload := events.NewReload(im.Store, events.ReasonImport)
	im.records = im.NewLoader(reload, im.DryRun)
	im.held = heldBack{types: im.Store.Types, lines: map[string]int{}}
	if im.DryRun {
		return im.load(ctx, source)
	}
	reload.Postpone(ctx)
	summary, err := im.load(ctx, source)
	if logErr := reload.Log(ctx); err == nil && logErr != nil {
		err = fmt.Errorf("cannot log counts.reload: %w; run the import again to finish it", logErr)
	}
	return summary, err
}

func (im Importer) load(ctx context.Context, source Source) (summary Summary, err error) {
	ctx, stopReading := context.WithCancel(ctx)
	defer stopReading()
	batches := make(chan batch, 1)
	go read(ctx, source, batches) // Nothing waits for it, since it may be blocked on its input.

	var phase social.Kind
	for count := 1; err == nil; count++ {
		var b batch
		select {
		case b = <-batches:
		case <-ctx.Done():
			b.err = ctx.Err()
		}
		if len(b.items) == 0 {
			return summary, cmp.Or(b.err, im.drain(ctx))
		}
		if next := phaseOf(b.items[0]); next != phase || count%drainEvery == 0 {
			phase = next
			err = im.drain(ctx)
		}
		if err == nil {
			err = im.tally(&summary, b.items, im.write(ctx, b.items))
		}
	}
	return summary, err
}

// phaseOf groups items whose order among themselves does not matter. One phase has reached every
// partition before the next begins, so that a block, say, refuses only the edges after it.
func phaseOf(item Item) social.Kind {
	if item.isEdge() && item.Kind != social.Block {
		return "edges"
	}
	return item.Kind
}

// read cuts a source into batches, ends them with an empty one, and gives untimed edges the
// present time, in order.
func read(ctx context.Context, source Source, batches chan<- batch) {
	send := func(b batch) bool {
		select {
		case batches <- b:
			return true
		case <-ctx.Done():
			return false
		}
	}
	var b, last batch
	var present social.Stamp
	for item, err := range source {
		if err != nil {
			last.err = err
			break
		}
		if len(b.items) == batchSize || (len(b.items) > 0 && phaseOf(item) != phaseOf(b.items[0])) {
			if !send(b) {
				return
			}
			b.items = make([]Item, 0, len(b.items))
		}
		if !item.Timed {
			present = max(present+1, social.StampOf(time.Now()))
			item.Time = present
		}
		b.items = append(b.items, item)
	}
	if len(b.items) == 0 || send(b) {
		send(last)
	}
}

// drain finishes what the writes so far have left: their other halves, and the counts of trending.
func (im Importer) drain(ctx context.Context) error {
	if im.DryRun {
		return nil
	}
	ctx = context.WithoutCancel(ctx)
	// A message can leave something to count, and a count can post a message.
	return cmp.Or(im.Relay.Drain(ctx), im.Boards.CountUnlogged(ctx, im.Store.Partitions...), im.Relay.Drain(ctx))
}

// tally counts a batch's outcomes, and returns a failure of the store, which ends the import.
func (im Importer) tally(summary *Summary, items []Item, rows []social.Import) (failure error) {
	for i, item := range items {
		switch row := rows[i]; {
		case item.Fault == nil && social.IsFailure(row.Err):
			failure = cmp.Or(failure, fmt.Errorf("%s: %w; run the import again to finish it", item.place(), row.Err))
		case item.Fault != nil || row.Err != nil:
			summary.Refused++
			im.Refuse(item, fmt.Sprintf("%s: %v", item.place(), cmp.Or(item.Fault, row.Err)))
		case row.Outcome == social.Older:
			summary.Older++
		case row.Outcome == social.AlreadyThere:
			summary.AlreadyThere++
		default:
			summary.Created++
			if row.Outcome == social.Replaced {
				summary.Replaced++
			}
			if item.isEdge() && !item.Timed {
				summary.Untimed++
			}
		}
	}
	im.Progress(items)
	return failure
}
