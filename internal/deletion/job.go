package deletion

import (
	"context"
	"strings"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// batchSize is how many edges one step removes, which bounds how long it holds Redis.
const batchSize = 50

// Import deletes an entity to the end, with no events, and reports whether it was live until now.
func (s *Service) Import(ctx context.Context, e social.Entity) (bool, error) {
	call := s.begin(e, quietSuffix)
	if call.Err != nil {
		return false, call.Err
	}
	return call.Reply.Bool(0), s.finish(ctx, e)
}

// finish runs an entity's deletion until it is done. Every step may be repeated, or run by several
// instances at once, so a job that failed is simply started again.
func (s *Service) finish(ctx context.Context, e social.Entity) error {
	for {
		d, err := s.Find(e)
		switch {
		case social.CodeOf(err) == social.NotFound:
			return s.edges.Do(&runner.Call{Partition: s.edges.PartitionOf(e), Function: abandonJob, Args: []string{e.Ref()}})
		case err != nil || !d.Running:
			return err
		}
		if err := s.sweep(ctx, d); err != nil {
			return err
		}
	}
}

func (s *Service) sweep(ctx context.Context, d Deletion) error {
	// The first drain takes a user's marker everywhere, which stops new edges. The second brings in
	// the mirrors of those made before it arrived.
	for range 2 {
		if err := s.relay.Drain(); err != nil {
			return err
		}
	}
	types, err := s.edges.LoadTypes(ctx)
	if err != nil {
		return err
	}

	var keys []string
	for _, list := range s.listsOf(d.Entity, types) {
		if err := s.empty(ctx, d, list); err != nil {
			return err
		}
		keys = append(keys, list.Key)
	}

	if d.Entity.Type.IsUser() {
		err = s.disownAll(ctx, d, types)
	} else if d.Owner != "" {
		err = s.edges.Do(s.Disown(d, d.Entity, d.Owner))
	}
	if err == nil {
		err = s.relay.Drain()
	}
	for _, part := range s.edges.Parts() {
		if purger, ok := part.(Purger); ok && err == nil {
			err = purger.Purge(ctx, s.edges, d)
		}
	}
	if err != nil {
		return err
	}
	return s.edges.Do(s.step(d, d.Entity, finishDeletion, keys...))
}

// listsOf returns every list that an entity is the subject of.
func (s *Service) listsOf(e social.Entity, types social.Types) (lists []edge.List) {
	for _, kind := range s.edges.Kinds {
		lists = append(lists, s.edges.HomeOf(kind.Name, e))
		for _, t := range kind.Targets(types) {
			if e.Type.IsUser() {
				lists = append(lists, s.edges.MirrorOf(kind.Name, e.ID, t))
			}
		}
	}
	return lists
}

func (s *Service) empty(ctx context.Context, d Deletion, list edge.List) error {
	quiet := strings.HasSuffix(d.Marker, quietSuffix)
	for rows, err := range s.edges.Walk(list, social.Row{}, batchSize) {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		calls := make([]*runner.Call, len(rows))
		for i, row := range rows {
			calls[i] = s.Remove(d, list.Edge(row.ID), quiet)
		}
		if err := s.edges.Do(calls...); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) disownAll(ctx context.Context, d Deletion, types social.Types) error {
	for ctx.Err() == nil {
		owned, err := s.edges.Owned(types, d.Entity.ID, "", batchSize)
		if err != nil || len(owned) == 0 {
			return err
		}
		calls := make([]*runner.Call, len(owned))
		for i, e := range owned {
			calls[i] = s.Disown(d, e, d.Entity.ID)
		}
		if err := s.edges.Do(calls...); err != nil {
			return err
		}
		if err := s.relay.Drain(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Remove returns the call that removes one edge of what d deletes. A quiet one has no event.
func (s *Service) Remove(d Deletion, e social.Edge, quiet bool) *runner.Call {
	away := runner.Number(s.edges.PartitionOfUser(e.User).Index)
	return s.step(d, e.Entity, removeEdge, string(e.Kind), string(e.User), away, e.Entity.Ref(), runner.Flag(quiet))
}

// Disown returns the call that takes an entity from its owner, when d deletes one of the two.
func (s *Service) Disown(d Deletion, e social.Entity, owner social.ID) *runner.Call {
	return s.step(d, e, removeOwner, e.Ref(), string(owner), runner.Number(s.edges.PartitionOfUser(owner).Index), runner.Flag(d.Private))
}

// step returns one step of a deletion, in the partition of an entity.
func (s *Service) step(d Deletion, at social.Entity, function *runner.Function, args ...string) *runner.Call {
	return &runner.Call{Partition: s.edges.PartitionOf(at), Function: function, Args: append([]string{d.Entity.Ref(), d.Marker}, args...)}
}
