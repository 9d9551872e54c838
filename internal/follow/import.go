package follow

import (
	"context"

	"socialsvc/internal/access"
	"socialsvc/internal/events"
	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Import loads edges of the repository's kinds.
func (r *Repository) Import(ctx context.Context, dryRun bool, rows ...*social.Import) {
	for _, row := range rows {
		if row.Err == nil {
			row.Err = check(row.Edge, row.Reaction, true)
		}
		if row.Err == nil && row.Kind.DecidesAccess() && !dryRun {
			row.Err = r.store.EnablePrivacy(ctx, r.store.PartitionOf(row.Entity))
		}
	}
	read := func(s *screen.Screen, row *social.Import) pairReads {
		reads := readPair(s, row.Edge)
		s.WantRegistration(reads.Act)
		return reads
	}
	screen.WriteAll(ctx, r.screens, r.relay, rows, read, func(row *social.Import, reads pairReads) (*store.Call, error) {
		if reads.Err != nil {
			return nil, reads.Err
		}
		steps, needed := reads.val().importSteps(max(1, row.Time), access.TakesRequests(reads.Record))
		row.Outcome = social.AlreadyThere
		if steps != nil {
			row.Outcome = social.Created
		}
		if err := r.screens.MayImport(reads.Facts(), row.IgnoresBlocks).Allows(needed); err != nil || steps == nil || dryRun {
			return nil, err
		}
		if row.Kind == social.Request && !row.Entity.Type.IsUser() && !access.TakesRequests(reads.Record) {
			return nil, errNotAGroup(social.InvalidRequest, row.Entity)
		}
		plan := r.plan(reads, steps...)
		plan.Quiet = true
		plan.Basis.Add(store.EdgeOf(social.Request, row.User, row.Entity))
		return plan.Call(r.store), nil
	})
}

// importSteps returns the steps that load the pair's edge, which are nil if it is there, and the scope that they need.
// A request to a user who takes none becomes a follow. A follow is never turned into a request.
func (p pair) importSteps(at social.Stamp, takesRequests bool) ([]graph.Step, access.Scope) {
	isFollowOrRequest := p.Kind == social.Follow || p.Kind == social.Request
	switch {
	case p.has(p.Kind) || isFollowOrRequest && p.has(social.Follow):
		return nil, access.Keep
	case !isFollowOrRequest:
		return p.set(true, at), access.Add
	case p.has(social.Request): // Blocks were checked when the request was made.
		return p.accept(at, events.WentPublic), access.Keep
	}
	follow := p.step(p.forth(social.Follow), graph.Keep)
	if p.Kind == social.Follow || !takesRequests {
		follow.Move, follow.Time = graph.Add, at
		return []graph.Step{follow}, access.Add
	}
	request := p.step(p.Edge, graph.Add)
	request.Time, request.Entry = at, entryOfRequest(p.Edge)
	return []graph.Step{request, follow}, access.Add
}

// Remove removes edges of the repository's kinds for a job or a moderator.
func (r *Repository) Remove(ctx context.Context, removals ...*social.Removal) {
	read := func(s *screen.Screen, removal *social.Removal) pairReads {
		reads := readPair(s, removal.Edge)
		reads.WithoutOwner()
		return reads
	}
	screen.WriteAll(ctx, r.screens, r.relay, removals, read, func(removal *social.Removal, reads pairReads) (*store.Call, error) {
		if err := r.screens.RefuseRemoval(reads.Act, removal); err != nil {
			return nil, err
		}
		step := reads.val().end(removal.Edge, removal.Reason)
		if removal.Deletion.Spares(store.ParseScore(step.Before)) { // It has been made again since it was listed.
			return nil, nil
		}
		step.Move = graph.Removing(step.Before)
		switch inDeletion := !removal.Deletion.IsZero(); {
		case step.Entry == nil:
		case inDeletion && !r.outlastsTombstone(removal):
			step.Entry = nil
		case inDeletion || !canAdmit(removal.Entity, reads.Record):
			step.Entry.Effect = store.Minor
		}
		removal.Removed = step.Move == graph.Remove
		plan := r.plan(reads, step)
		plan.Quiet = removal.NoEvent
		return plan.Call(r.store), nil
	})
}

// outlastsTombstone reports whether a deletion's removal needs an entry in the journal. If the edge's partition lost it and
// the tombstone's did not, the edge would admit someone again after a restore.
func (r *Repository) outlastsTombstone(removal *social.Removal) bool {
	admits := removal.Kind == social.Follow || removal.Kind == social.CloseFriend
	return admits && r.store.PartitionOf(removal.Entity) != r.store.PartitionOf(removal.Deletion.Entity)
}
