package transfer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"socialsvc/internal/account"
	"socialsvc/internal/graph"
	"socialsvc/internal/notify"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/transfer/edgelist"
)

// listsAtOnce is how many lists' first pages share a round trip.
const listsAtOnce = 64

// export writes users, blocks, entities, the other edges, notification settings and then tombstones. So an import hides what it must before
// there is anything to see. It leaves out what a running deletion has yet to remove. The same data gives the same
// items in the same order, on any kind of store.
type export struct {
	store    *store.Store
	types    social.Types
	out      Output
	records  map[social.Entity]social.Record
	settings map[social.ID]string // of notifications, as they are stored
}

func newExport(s *store.Store, types social.Types, out Output) export {
	return export{store: s, types: types, out: out, records: map[social.Entity]social.Record{}, settings: map[social.ID]string{}}
}

// Export writes a whole store. It holds in memory every registration, and the id of every entity
// with one kind of edge.
func Export(ctx context.Context, s *store.Store, out Output) error {
	x := newExport(s, s.Types, out)
	err := s.ScanRecords(ctx, func(p *store.Partition, e social.Entity, record social.Record) error {
		if s.PartitionOf(e) == p {
			x.records[e] = record
		}
		return nil
	})
	for _, p := range s.Partitions {
		if err == nil {
			err = s.ScanHash(ctx, p.Key(store.NotificationSettings), func(user, stored string) error {
				x.settings[social.ID(user)] = stored
				return nil
			})
		}
	}
	if err != nil {
		return err
	}
	return x.run(ctx, func(kind social.KindInfo) error { return x.writeHomes(ctx, kind.Name) })
}

// ExportUser writes one person's data: their registration or tombstone, what they own, and the edges
// that they made. The types must include those that other programs have added to the store.
func ExportUser(ctx context.Context, s *store.Store, types social.Types, id social.ID, out Output) error {
	var reads store.Reads
	user := types.User(id)
	record := s.ReadRecord(&reads, user)
	settings := reads.Field(s.PartitionOf(user), store.NotificationSettings, string(id))
	if err := s.Read(ctx, &reads); err != nil {
		return err
	}
	x := newExport(s, types, out)
	x.records[user] = record.Val()
	x.settings[id] = settings.Val()
	if !x.deleted(user) {
		if err := account.EachOwned(ctx, s, types, id, func(e social.Entity, r social.Record) { x.records[e] = r }); err != nil {
			return err
		}
	}
	return x.run(ctx, func(kind social.KindInfo) error {
		var mirrors []graph.List
		for _, t := range kind.Targets(types) {
			mirrors = append(mirrors, graph.Targets(s, kind.Name, id, t))
		}
		return x.writeLists(ctx, mirrors)
	})
}

func (x export) run(ctx context.Context, writeEdges func(social.KindInfo) error) error {
	entities := slices.SortedFunc(maps.Keys(x.records), compareEntities)
	// Only the header of JSON Lines can tell an import that a block must not refuse the likes that follow it.
	comesFirst := func(kind social.KindInfo) bool { return kind.Name == social.Block && !x.out.isTable }
	for _, first := range []bool{true, false} {
		registered := slices.DeleteFunc(slices.Clone(entities), func(e social.Entity) bool {
			return e.Type.IsUser() != first || x.records[e].Status != social.StatusRegistered || x.deleted(e)
		})
		x.putParentsFirst(registered)
		for chunk := range slices.Chunk(registered, graph.MaxPage) {
			if err := x.writeRegistrations(ctx, chunk); err != nil {
				return err
			}
		}
		for _, kind := range social.AllKinds {
			if comesFirst(kind) != first {
				continue
			}
			if err := writeEdges(kind); err != nil {
				return err
			}
		}
	}
	if err := x.writeSettings(); err != nil {
		return err
	}
	for _, e := range slices.DeleteFunc(entities, func(e social.Entity) bool { return !x.deleted(e) }) {
		item := newItem(deletionKind, e)
		item.Record = social.Record{Parent: x.records[e].Parent, Audience: x.records[e].Audience} // They still guard what is under it.
		if err := x.out.Write(item); err != nil {
			return err
		}
	}
	return nil
}

// putParentsFirst sorts entities by their number of ancestors. A circle, which a move can make, is cut where it is first met.
func (x export) putParentsFirst(entities []social.Entity) {
	depths := map[social.Entity]int{}
	var depthOf func(e social.Entity) int
	depthOf = func(e social.Entity) int {
		parent, err := x.types.ParseRef(x.records[e].Parent)
		if _, isMet := depths[e]; !isMet && err == nil {
			depths[e] = 0
			depths[e] = depthOf(parent) + 1
		}
		return depths[e]
	}
	for _, e := range entities {
		depthOf(e)
	}
	slices.SortStableFunc(entities, func(a, b social.Entity) int { return depths[a] - depths[b] })
}

func (x export) writeRegistrations(ctx context.Context, entities []social.Entity) error {
	var reads store.Reads
	names, avatars := make([]store.Field, len(entities)), make([]store.Field, len(entities))
	for i, e := range entities {
		if e.Type.IsUser() {
			p := x.store.PartitionOf(e)
			names[i], avatars[i] = reads.Field(p, store.Names, string(e.ID)), reads.Field(p, store.Avatars, string(e.ID))
		}
	}
	err := x.store.Read(ctx, &reads)
	for i := 0; err == nil && i < len(entities); i++ {
		e := entities[i]
		item := newItem(entityKind, e)
		item.Record = x.records[e]
		if e.Type.IsUser() {
			item.Kind = userKind
			item.Card = screen.Card{Name: names[i].Val(), AvatarURL: avatars[i].Val()}
		}
		if owner := x.records[x.types.User(item.Record.Owner)]; owner.IsDeleted() { // As its owner's deletion will leave it.
			item.Record.Owner = ""
			item.Record.Audience = owner.AudienceWithout(item.Record)
		}
		err = x.out.Write(item)
	}
	return err
}

func (x export) writeSettings() (err error) {
	for _, id := range slices.Sorted(maps.Keys(x.settings)) {
		item := newItem(settingsKind, x.types.User(id))
		item.Settings = notify.ParseSettings(x.settings[id])
		if err == nil && item.Settings != nil && !x.deleted(item.Entity) {
			err = x.out.Write(item)
		}
	}
	return err
}

func (x export) writeHomes(ctx context.Context, kind social.Kind) error {
	var entities []social.Entity
	err := graph.ScanFans(ctx, x.store, kind, func(home graph.List) error {
		entities = append(entities, home.Subject)
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortFunc(entities, compareEntities)
	for chunk := range slices.Chunk(slices.Compact(entities), listsAtOnce) {
		homes := make([]graph.List, len(chunk))
		for i, e := range chunk {
			homes[i] = graph.Fans(x.store, kind, e)
		}
		if err := x.writeLists(ctx, homes); err != nil {
			return err
		}
	}
	return nil
}

func (x export) writeLists(ctx context.Context, lists []graph.List) error {
	lists = slices.DeleteFunc(lists, func(l graph.List) bool {
		wasGroup := !l.Subject.Type.IsUser() && x.records[l.Subject].Audience != social.Members
		return x.deleted(l.Subject) || l.Kind == social.Request && wasGroup // A job is dropping those requests.
	})
	return graph.WalkEach(ctx, x.store, lists, func(l graph.List, rows []social.Row) error {
		reactions, err := l.Reactions(ctx, x.store, rows)
		for i := 0; err == nil && i < len(rows); i++ {
			if e := l.Edge(rows[i].ID); !x.deleted(x.types.User(e.User)) {
				err = x.out.Write(Item{Row: edgelist.Row{Edge: e, Time: rows[i].Time, Value: reactions[i]}})
			}
		}
		return err
	})
}

// deleted also counts an entity that the deletion of its owner or of an ancestor has yet to reach.
func (x export) deleted(e social.Entity) bool {
	record := x.records[e]
	return record.IsDeleted() || x.hasDoomedAncestor(record) || record.Owner != "" && x.records[x.types.User(record.Owner)].DeletesOwned
}

func compareEntities(a, b social.Entity) int {
	return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.ID, b.ID))
}

// hasDoomedAncestor reports whether an ancestor has been deleted with its children.
func (x export) hasDoomedAncestor(record social.Record) bool {
	for seen := map[string]bool{}; record.Parent != "" && !seen[record.Parent]; {
		seen[record.Parent] = true
		parent, err := x.types.ParseRef(record.Parent)
		record = x.records[parent]
		if err == nil && record.DeletesChildren {
			return true
		}
	}
	return false
}
