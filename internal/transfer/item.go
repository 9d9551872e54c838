// Package transfer moves data into a store and out of it. A source yields items, and an Importer
// sends them through the ordinary write path.
package transfer

import (
	"errors"
	"fmt"
	"iter"

	"socialsvc/internal/notify"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

// The kinds of item that are not edges.
const (
	userKind     social.Kind = "user"   // a registration, with its name, picture and settings
	entityKind   social.Kind = "entity" // a registration, with its owner, audience and time of publication
	settingsKind social.Kind = "notification_settings"
	deletionKind social.Kind = "deletion" // a tombstone
)

// Item is one edge, registration, tombstone or user's notification settings. Only an edge has a User. One with a Fault
// has as much of its kind and its ids as could be read.
type Item struct {
	edgelist.Row
	Key string // where a Redis has it

	// Exported is whether it follows the header of an export.
	Exported bool
	// AfterBlocks is whether its file has the blocks first, so that an edge may be older than a block that it crosses.
	AfterBlocks bool

	// A registration has these. What it lacks, an import keeps as the store has it.
	Record social.Record
	Card   screen.Card

	Settings notify.Settings
}

// Source yields items until it ends or fails.
type Source = iter.Seq2[Item, error]

var errStopped = errors.New("the import wants no more")

// sourceOf yields what read emits. read must end at emit's first error.
func sourceOf(read func(emit func(Item) error) error) Source {
	return func(yield func(Item, error) bool) {
		err := read(func(item Item) error {
			if !yield(item, nil) {
				return errStopped
			}
			return nil
		})
		if err != nil && !errors.Is(err, errStopped) {
			yield(Item{}, err)
		}
	}
}

func newItem(kind social.Kind, e social.Entity) Item {
	return Item{Row: edgelist.Row{Edge: social.Edge{Kind: kind, Entity: e}}}
}

func (i Item) isEdge() bool {
	return i.Kind != userKind && i.Kind != entityKind && i.Kind != deletionKind && i.Kind != settingsKind
}

func (i Item) place() string {
	if i.Key != "" {
		return fmt.Sprintf("key %.200q", i.Key)
	}
	return fmt.Sprintf("line %d", i.Line)
}
