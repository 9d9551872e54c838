package screen

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// MaxStates is the most entities whose counts one call may ask for.
	MaxStates = 100
	// maxRecounts bounds how often an entity is counted again because it has gained a reaction.
	maxRecounts = 20
)

// State reads some of the counts of one entity that exists.
func (r *Reader) State(ctx context.Context, viewer social.Viewer, e social.Entity, want Want) (social.State, error) {
	s := r.Open(ctx, viewer)
	fetched := s.Entity(e, want|OnlyCounts)
	if err := s.Fetch(); err != nil {
		return social.State{}, err
	}
	return fetched.State, r.Require(e, fetched.Record.Status)
}

// States reads the State of up to MaxStates entities, each with up to so many Likers. One that does not exist reads as
// zeros, and one that has been deleted is also hidden.
func (r *Reader) States(ctx context.Context, viewer social.Viewer, entities []social.Entity, likers int) ([]*Entity, error) {
	s := r.Open(ctx, viewer)
	want := Counts | OnlyCounts
	if likers > 0 {
		want = Counts
		s.WantLists(CircleForLikers...)
	}
	fetched := s.Entities(entities, want)
	if err := s.Fetch(); err != nil {
		return nil, err
	}
	return fetched, s.AddLikers(fetched, likers)
}

// Facts reads what decides whether a viewer may see each of some entities, and whether they may act on what they see.
func (r *Reader) Facts(ctx context.Context, viewer social.Viewer, entities []social.Entity) (_ []*Entity, isActive bool, _ error) {
	s := r.Open(ctx, viewer)
	fetched := s.Entities(entities, 0)
	var caller store.Record
	if viewer.User != "" {
		caller = s.Caller()
	}
	err := s.Fetch()
	return fetched, viewer.User != "" && r.IsActive(caller.Val()), err
}

// tally is the read of one list's length, and of whether the viewer is in it. The zero tally is of an empty list.
type tally struct {
	length *redis.IntCmd
	own    store.Score
}

func (t tally) val() (count int64, hasViewer bool) {
	if t.length == nil {
		return 0, false
	}
	return t.length.Val(), t.own.Exists()
}

// countReads are the reads of one entity's counts. They are a snapshot, so the counts, the viewer's own edges and the
// version are of one moment.
type countReads struct {
	// byMirror is whether the viewer's own edges are looked up in their lists, where one command serves many entities.
	byMirror bool
	uses     store.Uses // that the partition was thought to have
	attempts int

	likes, dislikes, followers, reposts, children tally
	request                                       store.Score
	inUse                                         *redis.StringSliceCmd // the names of its reactions; nil where there are none
	reactions                                     []string              // whose lists are read
	reactors                                      []tally
}

func (c *countReads) queue(s *Screen, e *Entity) {
	p := e.partition
	s.Reads.Snapshot = true
	c.uses = p.Uses()
	if e.want&Following != 0 {
		c.followers = c.tally(s, e, social.Follow)
		if s.Viewer.User != "" && (e.Entity.Type.IsUser() || c.uses.Has(store.Joining)) {
			c.request = s.Reads.Score(p, p.Fans(social.Request, e.Entity), string(s.Viewer.User))
		}
	}
	if e.want&others != 0 {
		c.reposts = c.tally(s, e, social.Repost)
	}
	if e.want&others != 0 && c.uses.Has(store.Timelines) && !e.Entity.Type.IsUser() {
		c.children.length = s.Reads.Length(p, p.Timeline(e.Entity))
	}
	if e.want&Likes == 0 {
		return
	}
	c.likes = c.tally(s, e, social.Like)
	c.dislikes = c.tally(s, e, social.Dislike)
	if c.uses.Has(store.Reactions) {
		c.inUse = graph.ReactionsInUse(s.Reads, p, e.Entity)
	}
	c.reactors = make([]tally, len(c.reactions))
	for i, reaction := range c.reactions {
		c.reactors[i] = s.tallyOf(p, p.Reactors(e.Entity, reaction))
	}
}

func (c *countReads) tally(s *Screen, e *Entity, kind social.Kind) tally {
	p := e.partition
	if use := graph.UseOf(kind, e.Entity.Type); use != "" && !c.uses.Has(use) {
		return tally{}
	}
	if !c.byMirror || s.Viewer.User == "" {
		return s.tallyOf(p, p.Fans(kind, e.Entity))
	}
	length := s.Reads.Length(p, p.Fans(kind, e.Entity))
	return tally{length, s.Reads.Score(p, p.Targets(kind, s.Viewer.User, e.Entity.Type), string(e.Entity.ID))}
}

func (s *Screen) tallyOf(p *store.Partition, key string) tally {
	t := tally{length: s.Reads.Length(p, key)}
	if s.Viewer.User != "" {
		t.own = s.Reads.Score(p, key, string(s.Viewer.User))
	}
	return t
}

// take fills in the entity's state and reports true. If the entity turns out to have lists that were not read, it
// queues all its counts again instead.
func (c *countReads) take(s *Screen, e *Entity) (done bool) {
	if err := s.last.Err(e.partition); err != nil {
		e.Err = err
		return true
	}
	var inUse []string
	if c.inUse != nil {
		inUse = c.inUse.Val()
	}
	hasUnread := slices.ContainsFunc(inUse, func(name string) bool { return !slices.Contains(c.reactions, name) })
	if !hasUnread && e.partition.Uses() == c.uses {
		c.fill(s, e)
		return true
	}
	c.attempts++
	if c.attempts == maxRecounts {
		e.Err = store.ErrKeptChanging
		return true
	}
	c.reactions = slices.Compact(slices.Sorted(slices.Values(slices.Concat(inUse, c.reactions))))
	c.queue(s, e)
	return false
}

func (c *countReads) fill(s *Screen, e *Entity) {
	state := &e.State
	state.Entity, state.Version = e.Entity, s.Clock(e.partition)
	state.FollowerCount, state.HasFollowed = c.followers.val()
	state.HasRequested = c.request.Exists()
	state.RepostCount, state.HasReposted = c.reposts.val()
	state.ChildCount, _ = c.children.val()
	state.LikeCount, state.HasLiked = c.likes.val()
	state.DislikeCount, state.HasDisliked = c.dislikes.val()
	for i, reaction := range c.reactions {
		spelled := s.Reactions.Spell(reaction)
		count, isOwn := c.reactors[i].val()
		state.AddReaction(spelled, count)
		if isOwn {
			state.Reaction = spelled
		}
	}
}
