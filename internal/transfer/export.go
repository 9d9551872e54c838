package transfer

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"socialsvc/internal/edge"
	"socialsvc/internal/registry"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// listsAtOnce is how many lists' first pages share a round trip.
const listsAtOnce = 64

// export writes registrations, edges in the order of their kinds, then deletion markers. So an import hides
// what it must before there is anything to see, and a block refuses no edge that came before it. It leaves out what a running deletion
// has yet to remove. The same data gives the same items in the same order, on any kind of store.
type export struct {
	edges   *edge.Repository
	write   func(Item) error
	records map[social.Entity]edge.Record
}

// Export writes a whole store. It holds in memory every registration, and the id of every entity
// with one kind of edge.
func Export(ctx context.Context, edges *edge.Repository, write func(Item) error) error {
	x := export{edges, write, map[social.Entity]edge.Record{}}
	err := edges.ScanRecords(ctx, func(p *store.Partition, e social.Entity, record edge.Record) error {
		if edges.PartitionOf(e) == p {
			x.records[e] = record
		}
		return nil
	})
	if err != nil {
		return err
	}
	return x.run(func(kind *edge.Kind) error { return x.writeHomes(ctx, kind.Name) })
}

// ExportUser writes one person's data: its registration or marker, what it owns, and the edges
// that it made.
func ExportUser(ctx context.Context, edges *edge.Repository, id social.ID, write func(Item) error) error {
	user := edges.Types.User(id)
	found, err := edges.Records(user)
	if err != nil {
		return err
	}
	x := export{edges, write, map[social.Entity]edge.Record{user: found[0]}}
	for after := ""; !x.deleted(user); {
		owned, err := edges.Owned(edges.Types, id, after, edge.MaxPage)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if len(owned) == 0 {
			break
		}
		records, err := edges.Records(owned...)
		if err != nil {
			return err
		}
		for i, e := range owned {
			if after = e.Ref(); records[i].Status == edge.Registered && records[i].Owner == id {
				x.records[e] = records[i]
			}
		}
	}
	return x.run(func(kind *edge.Kind) error {
		var mirrors []edge.List
		for _, t := range kind.Targets(edges.Types) {
			mirrors = append(mirrors, edges.MirrorOf(kind.Name, id, t))
		}
		return x.writeLists(ctx, mirrors)
	})
}

func (x export) run(writeEdges func(*edge.Kind) error) error {
	entities := slices.SortedFunc(maps.Keys(x.records), compareEntities)
	for chunk := range slices.Chunk(entities, edge.MaxPage) {
		if err := x.writeRegistrations(chunk); err != nil {
			return err
		}
	}
	for _, kind := range x.edges.Kinds {
		if err := writeEdges(kind); err != nil {
			return err
		}
	}
	for _, e := range entities {
		if !x.deleted(e) {
			continue
		}
		if err := x.write(Item{Edge: social.Edge{Kind: deletionKind, Entity: e}}); err != nil {
			return err
		}
	}
	return nil
}

func (x export) writeRegistrations(entities []social.Entity) error {
	var users []social.ID
	for _, e := range entities {
		if e.Type.IsUser() {
			users = append(users, e.ID)
		}
	}
	cards, err := registry.Users(x.edges, users)
	for i := 0; err == nil && i < len(entities); i++ {
		e, record := entities[i], x.records[entities[i]]
		item := Item{Edge: social.Edge{Kind: entityKind, Entity: e}, Audience: record.Audience}
		if owner := x.records[x.edges.Types.User(record.Owner)]; e.Type.IsUser() {
			item.Kind, item.Card, item.Private, item.SuspendedUntil = userKind, cards[e.ID].Card, record.Private, record.SuspendedUntil
		} else if owner.Status != edge.Deleted {
			item.Owner = record.Owner
		} else if owner.Private { // As its owner's deletion will leave it.
			item.Audience = cmp.Or(item.Audience, social.OwnerOnly)
		}
		if record.Status == edge.Registered {
			err = x.write(item)
		}
	}
	return err
}

func (x export) writeHomes(ctx context.Context, kind social.Kind) error {
	var entities []social.Entity
	err := x.edges.ScanHomes(ctx, kind, func(home edge.List) error {
		entities = append(entities, home.Subject)
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortFunc(entities, compareEntities)
	for chunk := range slices.Chunk(slices.Compact(entities), listsAtOnce) {
		homes := make([]edge.List, len(chunk))
		for i, e := range chunk {
			homes[i] = x.edges.HomeOf(kind, e)
		}
		if err := x.writeLists(ctx, homes); err != nil {
			return err
		}
	}
	return nil
}

// writeLists reads the lists' first pages together, and the rest of each in turn.
func (x export) writeLists(ctx context.Context, lists []edge.List) error {
	calls := make([]*runner.Call, len(lists))
	for i, list := range lists {
		calls[i] = edge.PageCall(list, social.PageRequest{Limit: edge.MaxPage, OldestFirst: true})
	}
	if err := cmp.Or(ctx.Err(), x.edges.Do(calls...)); err != nil {
		return err
	}
	for i, list := range lists {
		first := edge.PageOf(calls[i].Reply, edge.MaxPage)
		if first.Status == edge.Deleted {
			continue
		}
		valued := list.Kind.Valued && first.Valued
		if err := x.writeRows(list, first.Rows, valued); err != nil {
			return err
		}
		if !first.More {
			continue
		}
		for rows, err := range x.edges.Walk(list, first.Rows[len(first.Rows)-1], edge.MaxPage) {
			if err = cmp.Or(err, ctx.Err()); err == nil {
				err = x.writeRows(list, rows, valued)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (x export) writeRows(list edge.List, rows []social.Row, valued bool) (err error) {
	values := make([]string, len(rows))
	if valued {
		values, err = x.edges.Values(list, rows)
	}
	for i := 0; err == nil && i < len(rows); i++ {
		if e := list.Edge(rows[i].ID); !x.deleted(x.edges.Types.User(e.User)) {
			err = x.write(Item{Edge: e, Time: rows[i].Time, Timed: true, Value: values[i]})
		}
	}
	return err
}

func (x export) deleted(e social.Entity) bool { return x.records[e].Status == edge.Deleted }

func compareEntities(a, b social.Entity) int {
	return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.ID, b.ID))
}
