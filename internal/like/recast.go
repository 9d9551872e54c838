package like

import (
	"cmp"
	"context"
	_ "embed"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// maxImportedReactions is how many different reactions an import may give one entity. Every read of the entity counts
// each of them.
const maxImportedReactions = 50

//go:embed recast.lua
var recastLua string

var recastScript = graph.Script("recast.lua", voteLua+recastLua)

// vote is a user's like or dislike of one entity. The zero vote is none.
type vote struct {
	kind     social.Kind
	time     social.Stamp
	reaction string
}

// storedVote is the reads of a user's vote, with the facts to judge a change to it.
type storedVote struct {
	*screen.Act
	like, dislike store.Score
	inUse         *redis.StringSliceCmd
	reactors      []store.Score // the user's place in the list of each reaction in use
}

func readVote(s *screen.Screen, e social.Edge) storedVote {
	v := storedVote{Act: s.Act(e), inUse: readReactions(s, e.Entity)}
	v.like = graph.Home(s.Store, s.Reads, social.Edge{Kind: social.Like, User: e.User, Entity: e.Entity})
	if s.Store.PartitionOf(e.Entity).Uses().Has(store.Dislikes) {
		v.dislike = graph.Home(s.Store, s.Reads, social.Edge{Kind: social.Dislike, User: e.User, Entity: e.Entity})
	}
	return v
}

// readReaction queues the reads of the like's reaction, once the others have been answered.
func (v *storedVote) readReaction(s *screen.Screen) {
	if v.inUse == nil || !v.like.Exists() {
		return
	}
	e := v.Ends()
	for _, name := range v.inUse.Val() {
		v.reactors = append(v.reactors, graph.Fans(s.Store, social.Like, e.Entity).With(name).Score(s.Reads, e.User))
	}
}

func (v *storedVote) val() (stored vote, err error) {
	switch {
	case v.like.Exists():
		stored = vote{kind: social.Like, time: v.like.Stamp()}
	case v.dislike.Exists():
		stored = vote{kind: social.Dislike, time: v.dislike.Stamp()}
	}
	for i, listed := range v.reactors {
		err = cmp.Or(err, listed.Err())
		if listed.Exists() {
			stored.reaction = v.inUse.Val()[i]
		}
	}
	return stored, cmp.Or(v.Err, err)
}

// recast returns the call that casts a vote, or with one that has no time removes that kind.
func (r *Repository) recast(stored storedVote, to vote, reason string, isQuiet bool) *store.Call {
	return r.voteCall(recastScript, stored.Act, stored.inUse, to.reaction, stored.like.Text(), stored.dislike.Text(),
		string(to.kind), to.time.Digits(), to.reaction, reason, store.Flag(!stored.Record.IsDeleted()), store.Flag(isQuiet))
}

// Remove removes likes and dislikes for a job or a moderator.
func (r *Repository) Remove(ctx context.Context, removals ...*social.Removal) {
	read := func(s *screen.Screen, removal *social.Removal) storedVote {
		stored := readVote(s, removal.Edge)
		stored.WithoutOwner()
		return stored
	}
	screen.WriteAll(ctx, r.screens, r.relay, removals, read, func(removal *social.Removal, stored storedVote) (*store.Call, error) {
		if err := r.screens.RefuseRemoval(stored.Act, removal); err != nil {
			return nil, err
		}
		removal.Removed = removal.Kind == social.Like && stored.like.Exists() || removal.Kind == social.Dislike && stored.dislike.Exists()
		return r.recast(stored, vote{kind: removal.Kind}, removal.Reason, removal.NoEvent), nil
	})
}

// Import loads likes and dislikes.
func (r *Repository) Import(ctx context.Context, dryRun bool, rows ...*social.Import) {
	read := func(s *screen.Screen, row *social.Import) *storedVote {
		stored := readVote(s, row.Edge)
		s.WantRegistration(stored.Act)
		if row.IgnoresBlocks {
			stored.WithoutOwner()
		}
		s.Then(func() { stored.readReaction(s) })
		return &stored
	}
	screen.WriteAll(ctx, r.screens, r.relay, rows, read, func(row *social.Import, stored *storedVote) (*store.Call, error) {
		present, err := stored.val()
		if err != nil {
			return nil, err
		}
		next, needed := merge(present, row)
		if err := r.refuseImport(*stored, row, next, needed); err != nil || next == present || dryRun {
			return nil, err
		}
		return r.recast(*stored, next, "", true), nil
	})
}

func (r *Repository) refuseImport(stored storedVote, row *social.Import, next vote, needed access.Scope) error {
	if err := r.screens.MayImport(stored.Facts(), row.IgnoresBlocks).Allows(needed); err != nil {
		return err
	}
	isNewReaction := needed > access.Keep && next.reaction != "" && stored.inUse != nil && !slices.Contains(stored.inUse.Val(), next.reaction)
	if isNewReaction && !row.Exported && len(stored.inUse.Val()) >= maxImportedReactions {
		return social.Errorf(social.UnknownReaction, "an import gives one entity at most %d different reactions, and %s has them", maxImportedReactions, row.Entity)
	}
	return nil
}

// merge returns the vote that a user has after an imported row, and the scope that this needs. It sets the row's Outcome.
// Of two votes with times of their own the later wins, and at equal times a dislike, so the order of rows does not matter.
func merge(stored vote, row *social.Import) (vote, access.Scope) {
	next := vote{kind: row.Kind, time: max(1, row.Time)}
	isRepeat := stored.kind == row.Kind
	if row.Reaction != nil {
		next.reaction = *row.Reaction
	} else if isRepeat {
		next.reaction = stored.reaction
	}
	differs := !isRepeat || next.reaction != stored.reaction
	isOutranked := stored.time > next.time || stored.time == next.time && stored.kind == social.Dislike

	switch {
	case stored == vote{}:
		row.Outcome = social.Created
		return next, access.Add
	case row.Timed && differs && isOutranked:
		row.Outcome = social.Older
		return stored, access.Keep
	case !isRepeat:
		row.Outcome = social.Replaced
		return next, access.Add
	}

	// A repeated vote takes the later time, or else an opposite vote from between the two would outrank it.
	if !row.Timed || stored.time > next.time {
		next.time = stored.time
	}
	row.Outcome = social.AlreadyThere
	if differs {
		row.Outcome = social.Created
	}
	if differs && next.reaction != "" {
		return next, access.React
	}
	return next, access.Keep
}
