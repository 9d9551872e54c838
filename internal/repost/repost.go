// Package repost writes reposts. A repost is an edge that also has an entry in its user's timeline, from which the
// package timeline works out who is shown it.
package repost

import (
	"cmp"
	"context"
	_ "embed"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/relay"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed repost.lua
var repostLua string

var repostScript = graph.TapScript("repost.lua", graph.ListingLua+repostLua)

// Repository is the graph.Owner of reposts.
type Repository struct {
	screens *screen.Reader
	relay   *relay.Relay
}

// NewRepository returns a Repository.
func NewRepository(screens *screen.Reader, messages *relay.Relay) *Repository {
	return &Repository{screens: screens, relay: messages}
}

// Tap makes users' reposts and undos. Its cost does not depend on who follows them.
func (r *Repository) Tap(ctx context.Context, taps ...*social.Tap) {
	for _, tap := range taps {
		tap.Err = cmp.Or(tap.Err, check(tap.Edge, tap.Reaction))
	}
	graph.Settle(taps, func(taps []*social.Tap) {
		call := func(i int, act *screen.Act, scope access.Scope) *store.Call {
			return r.call(act, string(taps[i].Action), scope.Arg(), string(act.View()), taps[i].Token())
		}
		_ = r.screens.AttemptTaps(ctx, r.relay, taps, screen.Tapping{Call: call, Result: resultOf}) // Each tap keeps its own error.
	})
}

// check refuses a write that is wrong whatever the store holds.
func check(e social.Edge, reaction *string) error {
	if e.Entity.Type.IsUser() {
		return social.Errorf(social.InvalidRequest, "a user cannot be reposted")
	}
	return social.RefuseReaction(e.Kind, reaction)
}

// stored is the read of a repost, with the facts to judge a change to it.
type stored struct {
	*screen.Act
	time store.Score
}

func read(s *screen.Screen, e social.Edge) stored {
	return stored{Act: s.Act(e), time: graph.Home(s.Store, s.Reads, e)}
}

// Import loads reposts. One that is there keeps its time.
func (r *Repository) Import(ctx context.Context, dryRun bool, rows ...*social.Import) {
	for _, row := range rows {
		row.Err = cmp.Or(row.Err, check(row.Edge, row.Reaction))
	}
	readRow := func(s *screen.Screen, row *social.Import) stored {
		present := read(s, row.Edge)
		s.WantRegistration(present.Act)
		return present
	}
	screen.WriteAll(ctx, r.screens, r.relay, rows, readRow, func(row *social.Import, present stored) (*store.Call, error) {
		if present.Err != nil {
			return nil, present.Err
		}
		verdict := r.screens.MayImport(present.Facts(), row.IgnoresBlocks)
		if present.time.Exists() {
			row.Outcome = social.AlreadyThere
			return nil, verdict.Allows(access.Keep)
		}
		row.Outcome = social.Created
		if err := verdict.Allows(access.Add); err != nil || dryRun {
			return nil, err
		}
		return r.call(present.Act, string(social.Add), "", "", "", max(1, row.Time).Digits(), "", store.Flag(true)), nil
	})
}

// Remove removes reposts for a job or a moderator.
func (r *Repository) Remove(ctx context.Context, removals ...*social.Removal) {
	readRemoval := func(s *screen.Screen, removal *social.Removal) stored {
		present := read(s, removal.Edge)
		present.WithoutOwner()
		return present
	}
	screen.WriteAll(ctx, r.screens, r.relay, removals, readRemoval, func(removal *social.Removal, present stored) (*store.Call, error) {
		if err := r.screens.RefuseRemoval(present.Act, removal); err != nil {
			return nil, err
		}
		removal.Removed = present.time.Exists()
		return r.call(present.Act, string(social.Remove), "", "", "", "", removal.Reason, store.Flag(removal.NoEvent)), nil
	})
}

// call returns the call of repost.lua, given its arguments after graph.Ends.
func (r *Repository) call(act *screen.Act, args ...string) *store.Call {
	s, ends := r.screens.Store, act.Ends()
	p := s.PartitionOf(ends.Entity)
	call := &store.Call{Partition: p, Script: repostScript, Basis: act.Basis(s.Types)}
	call.Keys = graph.AppendPair(nil, p, social.Repost, ends.User, ends.Entity)
	call.Keys = graph.AppendTimeline(call.Keys, p, s.Types.User(ends.User))
	call.Args = append(ends.AppendArgs(nil, s), args...)
	return call
}

// resultOf reads repost.lua's reply.
func resultOf(e social.Edge, fields social.Fields) social.Result {
	result := social.Result{Created: fields.Bool()}
	result.Entity = e.Entity
	result.Version = fields.Stamp()
	result.Changed = fields.Bool()
	view := graph.View(fields.Text())
	result.HasReposted, result.RepostCount = fields.Bool(), fields.Int()
	view.Apply(&result.State)
	return result
}
