package feed

import (
	"context"
	"slices"

	"socialsvc/internal/access"
	"socialsvc/internal/edge"
	"socialsvc/internal/like"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// exactUpTo is how many of the viewer's follows are looked up among an entity's likers and, if it has
	// more, how many of the likers are looked up among its follows.
	exactUpTo = 200
	// maxDepth is how far down an entity's likers the search goes to pass those who are blocked or muted.
	maxDepth = 1000
	// lookupsPerStep bounds one step of the search. It is well over runner.CostlyStep, since
	// a lookup that misses is far cheaper than a row, and each step has to send the follows again.
	lookupsPerStep = 2000
)

// standing is how the viewer stands to a liker, as likers.standings numbers it.
type standing int64

const (
	followed standing = 1
	unwanted standing = 2 // blocked, muted, or the viewer itself
)

// likerSearch chooses the likers that one viewer is shown.
type likerSearch struct {
	edges  *edge.Repository
	viewer social.Viewer
	wanted int
	chosen map[social.Entity][]social.ID

	follows     []string // the newest that are not muted, in falling byte order
	followsMore bool
	hasUnwanted bool
	standings   map[social.ID]standing
}

// candidates are some of an entity's likers, each list newest first.
type candidates struct {
	entity           social.Entity
	followed, newest []string
}

func (s *likerSearch) run(ctx context.Context, entities []social.Entity) error {
	s.standings = map[social.ID]standing{s.viewer.User: unwanted}
	if s.viewer.User != "" && len(entities) > 0 {
		reply, err := s.edges.Run(*s.viewerCall(readFollows, exactUpTo, runner.Number(exactUpTo)))
		if err != nil {
			return err
		}
		s.followsMore, s.hasUnwanted, s.follows = reply.Int(0) > exactUpTo, reply.Int(1) > 0, reply.List(2).Texts()
		slices.Sort(s.follows)
		slices.Reverse(s.follows)
	}

	depth := s.wanted + 1 // The viewer may be among them.
	if s.followsMore {
		depth = exactUpTo
	} else if s.hasUnwanted {
		depth *= 2
	}
	for ; len(entities) > 0; depth = min(8*depth, maxDepth) {
		found, err := s.find(ctx, entities, depth)
		if err == nil && (s.followsMore || s.hasUnwanted) {
			err = s.learnStandings(ctx, found)
		}
		if err != nil {
			return err
		}
		entities = nil
		for _, c := range found {
			if s.chosen[c.entity] = s.choose(c); len(s.chosen[c.entity]) < s.wanted && len(c.newest) == depth && depth < maxDepth {
				entities = append(entities, c.entity)
			}
		}
	}
	return nil
}

// find reads candidates through the gate, with one call for each partition in each step.
func (s *likerSearch) find(ctx context.Context, entities []social.Entity, depth int) (found []candidates, err error) {
	each := len(s.follows) + depth
	do := func(calls ...*runner.Call) error { return s.edges.DoCostly(ctx, calls...) }
	if each*len(entities) <= runner.CostlyStep {
		do = s.edges.Do
	}
	for step := range slices.Chunk(entities, max(1, lookupsPerStep/(len(s.follows)+3*depth))) {
		byPartition := map[*store.Partition][]social.Entity{}
		for _, e := range step {
			p := s.edges.PartitionOf(e)
			byPartition[p] = append(byPartition[p], e)
		}
		var calls []*runner.Call
		for p, share := range byPartition {
			args := []string{access.Argument(s.viewer), runner.Number(s.wanted), runner.Number(depth), runner.Number(len(share))}
			for _, e := range share {
				args = append(args, e.Ref(), runner.Flag(access.ReadersOf(s.edges.HomeOf(like.Like, e)) != edge.Insiders))
			}
			calls = append(calls, &runner.Call{Partition: p, Function: findLikers, Args: append(args, s.follows...), Cost: len(share) * each / edge.RowsPerWrite})
		}
		if err := do(calls...); err != nil {
			return nil, err
		}
		for _, call := range calls {
			for i, e := range byPartition[call.Partition] {
				found = append(found, candidates{e, call.Reply.List(2 * i).Texts(), call.Reply.List(2*i + 1).Texts()})
			}
		}
	}
	return found, nil
}

// learnStandings looks the newest likers up in the viewer's own lists, each once.
func (s *likerSearch) learnStandings(ctx context.Context, found []candidates) error {
	var unknown []string
	for _, c := range found {
		for _, id := range c.newest {
			if _, known := s.standings[social.ID(id)]; !known {
				s.standings[social.ID(id)], unknown = 0, append(unknown, id)
			}
		}
	}
	for ids := range slices.Chunk(unknown, edge.MaxPage) {
		call := s.viewerCall(readStandings, len(ids), ids...)
		if err := s.edges.DoCostly(ctx, call); err != nil {
			return err
		}
		for i, id := range ids {
			s.standings[social.ID(id)] = standing(call.Reply.Int(i))
		}
	}
	return nil
}

// choose puts the followed first. One who was looked up and is not among the newest is older than them all.
func (s *likerSearch) choose(c candidates) (chosen []social.ID) {
	newestFollowed := slices.DeleteFunc(slices.Clone(c.newest), func(id string) bool { return s.standings[social.ID(id)] != followed })
	for _, text := range slices.Concat(newestFollowed, c.followed, c.newest) {
		if id := social.ID(text); len(chosen) < s.wanted && s.standings[id] != unwanted && !slices.Contains(chosen, id) {
			chosen = append(chosen, id)
		}
	}
	return chosen
}

func (s *likerSearch) viewerCall(function *runner.Function, members int, args ...string) *runner.Call {
	return &runner.Call{
		Partition: s.edges.PartitionOfUser(s.viewer.User), Function: function,
		Args: append([]string{string(s.viewer.User)}, args...), Cost: members / edge.RowsPerWrite,
	}
}
