package follow

import (
	"context"
	_ "embed"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/relay"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// countPatience is how long a follow waits to learn how many its user follows. Then it goes ahead without.
const countPatience = 500 * time.Millisecond

//go:embed follow.lua
var followLua string

var followScript = graph.TapScript("follow.lua", followLua).CommittedBy(commit)

// commit sends all the follows that are waiting for one server, in one round trip: MULTI, follow.lua once for
// each partition, EXEC. The script writes each follow's pair of sorted sets. A cluster refuses a MULTI that spans
// slots, so there the store sends the same scripts in a plain pipeline.
func commit(ctx context.Context, conn store.Conn, batches []*store.Batch) error {
	_, err := conn.TxPipelined(ctx, func(tx redis.Pipeliner) error {
		for _, batch := range batches {
			batch.EvalSha(ctx, tx)
		}
		return nil
	})
	return err
}

// Repository stores follows, bookmarks, requests, blocks, mutes and close friends.
type Repository struct {
	screens      *screen.Reader
	store        *store.Store
	relay        *relay.Relay
	maxFollowing int64
}

// NewRepository returns a Repository in which a user may follow so many users, or with 0 any number.
func NewRepository(screens *screen.Reader, messages *relay.Relay, maxFollowing int64) *Repository {
	return &Repository{screens: screens, store: screens.Store, relay: messages, maxFollowing: maxFollowing}
}

// follow makes one user's follows, bookmarks and undos, each in one atomic step.
func (r *Repository) follow(ctx context.Context, taps []*social.Tap) {
	limited := slices.DeleteFunc(slices.Clone(taps), func(tap *social.Tap) bool { return !r.isLimited(tap) })
	var followed int64
	if len(limited) > 0 && len(r.store.Partitions) > 1 {
		followed = r.countFollowed(ctx, limited[0].User)
		// Follows in different partitions do not count each other, so near the limit they are made one at a time.
		if len(taps) > 1 && followed+int64(len(limited)) > r.maxFollowing {
			for tap := range slices.Chunk(taps, 1) {
				r.follow(ctx, tap)
			}
			return
		}
	}
	graph.Settle(taps, func(taps []*social.Tap) { r.attempt(ctx, taps, followed) })
}

// isLimited reports whether a tap counts towards the most users that one may follow.
func (r *Repository) isLimited(tap *social.Tap) bool {
	return r.maxFollowing > 0 && tap.Err == nil && tap.Action == social.Add && tap.Entity.Type.IsUser()
}

// countFollowed returns how many users someone follows or has asked to, or 0 if their partition does not answer.
func (r *Repository) countFollowed(ctx context.Context, user social.ID) int64 {
	ctx, cancel := context.WithTimeout(ctx, countPatience)
	defer cancel()
	var reads store.Reads
	users := r.store.Types.UserType()
	follows := graph.Targets(r.store, social.Follow, user, users).Length(&reads)
	requests := graph.Targets(r.store, social.Request, user, users).Length(&reads)
	_ = r.store.Read(ctx, &reads)
	return follows.Val() + requests.Val()
}

// attempt is screen.Reader.AttemptTaps with follow.lua.
func (r *Repository) attempt(ctx context.Context, taps []*social.Tap, followed int64) {
	_ = r.screens.AttemptTaps(ctx, r.relay, taps, screen.Tapping{ // Each tap keeps its own error.
		Call: func(i int, act *screen.Act, scope access.Scope) *store.Call {
			return r.call(taps[i], act, scope, followed)
		},
		Result: resultOf,
	})
	for _, tap := range taps {
		if social.CodeOf(tap.Err) == graph.Full {
			tap.Err = social.Errorf(social.FollowingLimit, "a user can follow at most %d users", r.maxFollowing)
		}
	}
}

func (r *Repository) call(tap *social.Tap, act *screen.Act, scope access.Scope, followed int64) *store.Call {
	e, p := tap.Entity, r.store.PartitionOf(tap.Entity)
	action, entry := "follow", graph.EntryOn(tap.Edge, store.Minor)
	use, view := graph.UseOf(social.Follow, e.Type), act.View()
	switch {
	case tap.Action == social.Remove:
		action, entry = "remove", graph.EntryOff(tap.Edge, store.Minor, "")
		if !e.Type.IsUser() && act.MustAsk() && view == graph.Shown { // Whoever leaves a group is an outsider.
			view = graph.Hidden
		}
	case act.MustAsk():
		action, entry = "request", entryOfRequest(tap.Edge)
		use = graph.UseOf(social.Request, e.Type)
	case !e.Type.IsUser():
		action = "bookmark"
	}
	var room string
	if r.isLimited(tap) && r.store.PartitionOfUser(tap.User) == p {
		room = store.Number(r.maxFollowing)
	} else if r.isLimited(tap) {
		room = store.Number(r.maxFollowing - followed)
	}
	encoded := r.store.Encode(*entry) // Even a bookmark has one, since its entity may become a group.

	call := &store.Call{Partition: p, Script: followScript, Basis: act.Basis(r.store.Types)}
	call.Keys = append(graph.AppendPair(nil, p, social.Follow, tap.User, e), p.Board(social.Follow, e.Type))
	call.Keys = graph.AppendPair(call.Keys, p, social.Request, tap.User, e)
	call.Args = append(act.Ends().AppendArgs(nil, r.store), action, scope.Arg(), string(view), tap.Token(), room, encoded, string(use))
	return call
}

// canAdmit reports whether a follow of an entity gives access. A bookmark does not.
func canAdmit(e social.Entity, record social.Record) bool {
	return e.Type.IsUser() || access.TakesRequests(record)
}

// entryOfRequest returns the journal's entry for a new request. It stops a write that found none, and says nothing of
// the follow that the request may become.
func entryOfRequest(e social.Edge) *store.Entry {
	return graph.EntryOn(social.Edge{Kind: social.Request, User: e.User, Entity: e.Entity}, store.Minor)
}

// resultOf reads follow.lua's reply.
func resultOf(e social.Edge, fields social.Fields) social.Result {
	result := social.Result{Created: fields.Bool()}
	result.Entity = e.Entity
	result.Version = fields.Stamp()
	result.Changed = fields.Bool()
	view := graph.View(fields.Text())
	result.HasFollowed, result.FollowerCount = fields.Bool(), fields.Int()
	result.HasRequested = fields.Bool()
	result.Unfollowed = fields.Bool()
	view.Apply(&result.State)
	return result
}
