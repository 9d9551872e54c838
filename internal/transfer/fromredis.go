package transfer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/transfer/edgelist"
)

// keysAtOnce is how many keys' first members share a round trip.
const keysAtOnce = 100

// ForeignRedis is another program's Redis. It is sent only SCAN, ZSCAN and SSCAN, over one connection to each master.
type ForeignRedis struct {
	Client redis.UniversalClient
	Types  social.Types
	// Note is told of each counter that is skipped, and each set, whose edges have no times.
	Note func(string)
}

// Items yields the edges of every key that has a known layout. An edge that is in several keys
// comes first from an entity's sorted set, then from a user's, and last, with no time, from a set.
func (f ForeignRedis) Items(ctx context.Context) Source {
	return sourceOf(func(emit func(Item) error) error {
		scanners, err := store.ForeignScanners(ctx, f.Client)
		if err != nil {
			return fmt.Errorf("cannot read the source: %w", err)
		}
		defer scanners.Close()
		for _, pass := range []walk{{sorted: true}, {sorted: true, ofUsers: true}, {}} {
			for _, scanner := range scanners {
				w := walk{ForeignRedis: f, scanner: scanner, emit: emit, sorted: pass.sorted, ofUsers: pass.ofUsers}
				if err := w.run(ctx); err != nil {
					return fmt.Errorf("cannot read the source: %w", err)
				}
			}
		}
		return nil
	})
}

// walk is one pass over one master. It reads the keys of one Redis type, and Redis refuses it the rest.
type walk struct {
	ForeignRedis
	scanner *store.Scanner
	emit    func(Item) error
	sorted  bool
	ofUsers bool // whether the sorted sets that it reads are users', or entities'
}

func (w walk) run(ctx context.Context) error {
	scan := redis.Cmdable.SScan
	if w.sorted {
		scan = redis.Cmdable.ZScan
	}
	return w.scanner.Keys(ctx, "*", 0, func(found []string, _ uint64) error {
		found = slices.DeleteFunc(found, func(name string) bool {
			key := recognise(name)
			return key.stem == "" || w.sorted && key.isUsers != w.ofUsers
		})
		for names := range slices.Chunk(found, keysAtOnce) {
			contents, err := w.scanner.Contents(ctx, scan, names...)
			for i := 0; err == nil && i < len(names); i++ {
				err = w.readKey(ctx, recognise(names[i]), contents[i])
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (w walk) readKey(ctx context.Context, key foreignKey, pages store.Pages) error {
	edgeOf, fault := key.edges(w.Types)
	isFirst := true
	for page, err := range pages {
		switch {
		case isFirst && store.IsWrongType(err):
			return w.passOver(ctx, key)
		case err != nil:
			return err
		case fault != nil:
			return w.emit(key.fault(fault))
		case isFirst && !w.sorted:
			w.Note(fmt.Sprintf("no times in %q: its new edges get the present one", key.name))
		}
		isFirst = false
		if err := w.emitPage(key, edgeOf, page); err != nil {
			return err
		}
	}
	return nil
}

func (w walk) emitPage(key foreignKey, edgeOf func(social.ID) social.Edge, page []string) error {
	width := 1
	if w.sorted {
		width = 2 // A score follows each member.
	}
	for entry := range slices.Chunk(page, width) {
		member := entry[0]
		item := Item{Key: key.name, Row: edgelist.Row{Edge: edgeOf(social.ID(member)), Timed: w.sorted}}
		if w.sorted {
			item.Time, item.Fault = parseScore(entry[1])
		}
		if !plainID.MatchString(member) {
			item.Fault = errNotPlain
		}
		if item.Fault != nil {
			item.Fault = fmt.Errorf("the member %.80q %w", member, item.Fault)
		}
		if err := w.emit(item); err != nil {
			return err
		}
	}
	return nil
}

// passOver reports, in the last pass, a key that is neither a set nor a sorted set.
func (w walk) passOver(ctx context.Context, key foreignKey) error {
	if w.sorted {
		return nil
	}
	isSorted, err := w.scanner.IsSortedSet(ctx, key.name)
	switch {
	case err != nil || isSorted:
		return err
	case key.stem == counterStem:
		w.Note(fmt.Sprintf("skipped the counter %q: likes received are derived from owners", key.name))
		return nil
	}
	return w.emit(key.fault(errors.New("it is neither a set nor a sorted set")))
}
