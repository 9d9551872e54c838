package account

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/suggest"
)

// sweepStep is how many edges one step of a deletion removes, which bounds how long it holds Redis.
const sweepStep = 50

// runDeletion is the job of a deletion.
func (s *Service) runDeletion(ctx context.Context, _ *store.Partition, ref string) error {
	types, err := s.Store.LoadTypes(ctx)
	if err != nil {
		return err
	}
	e, err := types.ParseRef(ref)
	if err != nil {
		return err
	}
	return s.finish(ctx, e)
}

// finish runs an entity's deletion until it is done. Every step may be repeated, or run by several
// instances at once, so a job that failed is simply started again.
func (s *Service) finish(ctx context.Context, e social.Entity) error {
	var refusedAt social.Stamp // the tombstone of which a partition has said that it is gone
	for attempt := range store.MaxConflicts {
		d, err := s.readDeletion(ctx, e)
		switch {
		case err != nil || !d.Running:
			return err
		case !d.IsDeleted(): // Its tombstone has been lost.
			d.update.Write("ZREM", d.update.Partition.Key(store.Deletions), e.Ref())
			err = s.Store.Write(ctx, d.update.Call())
		case d.DeletedAt == refusedAt:
			return s.resendTombstone(ctx, e)
		default:
			err = s.sweep(ctx, d)
		}
		if errors.Is(err, screen.ErrRestored) {
			refusedAt = d.DeletedAt
		} else if err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
		store.PauseAfterConflict(attempt)
	}
	return fmt.Errorf("the deletion of %s: %w", e, store.ErrKeptChanging)
}

// resendTombstone is for a deletion that a partition has refused although it still stands. It always fails, so that the
// job pauses and says why.
func (s *Service) resendTombstone(ctx context.Context, user social.Entity) (err error) {
	for _, route := range s.Relay.From(s.Store.PartitionOf(user)) {
		err = errors.Join(err, s.ResendCopy(ctx, user, route.To))
	}
	return errors.Join(errors.New("a partition has lost its copy of a user's tombstone, which is being sent again"), err)
}

// sweep removes all that is kept of a deleted entity, and then ends the job.
func (s *Service) sweep(ctx context.Context, d Deletion) error {
	if err := s.awaitEarlierWrites(ctx, d); err != nil {
		return err
	}
	types, err := s.Store.LoadTypes(ctx)
	if err != nil {
		return err
	}
	if err := s.deleteDescendants(ctx, d, types); err != nil {
		return err
	}
	if err := s.detach(ctx, d, types); err != nil {
		return err
	}
	if d.Entity.Type.IsUser() {
		if err := s.releaseOwned(ctx, d, types); err != nil {
			return err
		}
		if err := s.eraseText(ctx, d); err != nil {
			return err
		}
	}
	if err := s.Relay.Drain(ctx); err != nil {
		return err
	}
	if err := s.Boards.Recount(ctx, d.Entity); err != nil {
		return err
	}
	return s.end(ctx, d, types)
}

// eraseText removes a deleted user's name and data from wherever they were copied to.
func (s *Service) eraseText(ctx context.Context, d Deletion) error {
	err := s.Inboxes.EraseActor(ctx, d.Step())
	if err != nil || d.DeletesQuietly { // An import may delete thousands, and the next start compacts the store anyway.
		return err
	}
	return s.Store.Compact()
}

// detach removes a deleted entity's edges, and takes it from its owner and its other places.
func (s *Service) detach(ctx context.Context, d Deletion, types social.Types) error {
	if err := s.emptyLists(ctx, d, types); err != nil {
		return err
	}
	if d.Owner != "" {
		if err := s.Inboxes.EraseRows(ctx, d.Owner, d.Entity); err != nil {
			return err
		}
	}
	if d.Parent != "" {
		if err := s.noteDeletedChild(ctx, d); err != nil {
			return err
		}
	}
	if d.Owner == "" && d.Parent == "" && d.Topics == "" {
		return nil
	}
	return s.Disown(ctx, d, d.Owner, d.Entity)
}

// awaitEarlierWrites returns once no edge of the entities can be made any more, and those that were made have
// both their halves and have had their news.
func (s *Service) awaitEarlierWrites(ctx context.Context, deletions ...Deletion) error {
	// The first drain takes a user's tombstone everywhere, which stops new edges. The second brings in
	// the user's halves of those made before it arrived.
	for range 2 {
		if err := s.Relay.Drain(ctx); err != nil {
			return err
		}
	}
	if s.Follower == nil || store.IsHealing(ctx) { // A later follower drops the news of what has been deleted.
		return nil
	}
	partitions := map[*store.Partition]bool{}
	for _, d := range deletions {
		if d.Entity.Type.IsUser() {
			return s.Follower.Await(ctx, s.Store.Partitions)
		}
		partitions[s.Store.PartitionOf(d.Entity)] = true
	}
	return s.Follower.Await(ctx, slices.Collect(maps.Keys(partitions)))
}

// listsOf returns every list that an entity is the subject of.
func (s *Service) listsOf(e social.Entity, types social.Types) (lists []graph.List) {
	for _, kind := range social.AllKinds {
		if e.Type.IsUser() || !kind.UsersOnly {
			lists = append(lists, graph.Fans(s.Store, kind.Name, e))
		}
		for _, t := range kind.Targets(types) {
			if e.Type.IsUser() {
				lists = append(lists, graph.Targets(s.Store, kind.Name, e.ID, t))
			}
		}
	}
	return lists
}

func (s *Service) emptyLists(ctx context.Context, d Deletion, types social.Types) error {
	var reads store.Reads
	lists := s.listsOf(d.Entity, types)
	lengths := make([]*redis.IntCmd, len(lists))
	for i, l := range lists {
		lengths[i] = l.Length(&reads)
	}
	if err := s.Store.Read(ctx, &reads); err != nil {
		return err
	}
	for i, l := range lists {
		if lengths[i].Val() == 0 {
			continue
		}
		if err := s.empty(ctx, d, l); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) empty(ctx context.Context, d Deletion, l graph.List) error {
	for rows, err := range graph.Walk(ctx, s.Store, l, social.Row{}, sweepStep) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		rows = slices.DeleteFunc(slices.Clone(rows), func(row social.Row) bool { return d.Step().Spares(row.Time) })
		if len(rows) == 0 { // The rest are newer still.
			return nil
		}
		if err := s.Inboxes.EraseEdges(ctx, l, rows); err != nil { // It comes first, while the edges still lead to the rows.
			return err
		}
		edges := make([]social.Edge, len(rows))
		for i, row := range rows {
			edges[i] = l.Edge(row.ID)
		}
		if err := s.RemoveDeleted(ctx, d, d.DeletesQuietly, edges...); err != nil {
			return err
		}
	}
	return nil
}

// RemoveDeleted removes some edges of what a deletion deletes.
func (s *Service) RemoveDeleted(ctx context.Context, d Deletion, noEvent bool, edges ...social.Edge) error {
	removals := make([]*social.Removal, len(edges))
	for i, e := range edges {
		removals[i] = &social.Removal{Edge: e, Reason: events.ReasonDeletion, Deletion: d.Step(), NoEvent: noEvent}
	}
	s.Edges.Remove(ctx, removals...)
	return social.FirstFailure(removals)
}

// end erases what is left of a user, and removes the job. It fails with store.ErrConflict unless the entity's lists
// are empty and it owns nothing, and if the deletion has been extended to its children since the sweep began.
func (s *Service) end(ctx context.Context, swept Deletion, types social.Types) error {
	d, err := s.readDeletion(ctx, swept.Entity) // It may have lost its owner since it was last read.
	if err != nil || d.DeletedAt != swept.DeletedAt {
		return err
	}
	if d.DeletesChildren != swept.DeletesChildren {
		return store.ErrConflict
	}

	var reads store.Reads
	var lengths []*redis.IntCmd
	u, id := d.update, d.Entity.ID
	p := u.Partition
	for _, l := range s.listsOf(d.Entity, types) {
		lengths = append(lengths, l.Length(&reads))
	}
	if d.Entity.Type.IsUser() {
		lengths = append(lengths, reads.Int(p, "zlexcount", p.Key(store.Owned), "("+string(id)+"\t", "("+string(id)+"\n"))
	}
	if err := s.Store.Read(ctx, &reads); err != nil {
		return err
	}
	for _, length := range lengths {
		if length.Val() > 0 {
			return store.ErrConflict
		}
		u.IfUnchanged(length)
	}

	u.Write("ZREM", p.Key(store.Deletions), d.Entity.Ref())
	if d.Entity.Type.IsUser() {
		u.Write("HDEL", p.Key(store.Received), string(id))
		suggest.EraseDismissals(u, id)
		if err := s.Inboxes.EraseInbox(ctx, u, id); err != nil {
			return err
		}
	}
	return s.Store.WriteAround(ctx, u)
}
