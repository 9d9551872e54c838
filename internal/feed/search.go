package feed

import (
	"context"
	"slices"

	"socialsvc/internal/list"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// exactUpTo is how many of the viewer's follows are looked up among an entity's likers and, if they have
	// more, how many of the likers are looked up among their follows.
	exactUpTo = 200
	// maxDepth is how far down an entity's likers the search goes to pass those who are blocked or muted.
	maxDepth = 1000
	// lookupsPerStep bounds one step of the search. It is well over store.CostlyStep, since a lookup that
	// misses is far cheaper than a row.
	lookupsPerStep = 2000
)

// standing is how the viewer stands to a liker.
type standing int

const (
	stranger standing = iota
	followed
	unwanted // blocked, muted, or the viewer
)

// likerSearch chooses the likers that one viewer is shown.
type likerSearch struct {
	*Service
	viewer social.ID
	wanted int
	chosen map[social.Entity][]social.ID

	follows     []social.ID // the newest that are not muted
	isFollowed  map[social.ID]bool
	followsMore bool
	hasUnwanted bool
	standings   map[social.ID]standing
}

// candidates are some of an entity's likers, each list newest first.
type candidates struct {
	social.State
	followed, newest []social.ID
}

func (s *likerSearch) run(ctx context.Context, liked []social.State) error {
	s.standings = map[social.ID]standing{s.viewer: unwanted}
	if s.viewer != "" && len(liked) > 0 {
		if err := s.loadFollows(); err != nil {
			return err
		}
	}
	depth := s.wanted + 1 // The viewer may be among them.
	if s.followsMore {
		depth = exactUpTo
	} else if s.hasUnwanted {
		depth *= 2
	}

	for ; len(liked) > 0; depth = min(8*depth, maxDepth) {
		found, err := s.find(ctx, liked, depth)
		if err == nil && (s.followsMore || s.hasUnwanted) {
			err = s.loadStandings(ctx, found)
		}
		if err != nil {
			return err
		}
		liked = nil
		for _, c := range found {
			if s.chosen[c.Entity] = s.choose(c); len(s.chosen[c.Entity]) < s.wanted && len(c.newest) == depth && depth < maxDepth {
				liked = append(liked, c.State)
			}
		}
	}
	return nil
}

// own returns the viewer's list of the users whom they follow, block or mute.
func (s *likerSearch) own(kind social.Kind) list.List {
	return s.lists.Targets(kind, s.viewer, s.store.Types.UserType())
}

func (s *likerSearch) loadFollows() error {
	var reads, lookups store.Reads
	newest, muted, blocked := s.own(social.Follow).Newest(&reads, exactUpTo+1), s.own(social.Mute).Length(&reads), s.own(social.Block).Length(&reads)
	if err := s.store.Do(reads.Calls...); err != nil {
		return err
	}
	ids := newest.Reply().IDs()
	s.followsMore, s.hasUnwanted, ids = len(ids) > exactUpTo, muted.Int()+blocked.Int() > 0, ids[:min(len(ids), exactUpTo)]

	isMuted := make([]store.Value, len(ids))
	for i := 0; muted.Int() > 0 && i < len(ids); i++ {
		isMuted[i] = s.own(social.Mute).Score(&lookups, ids[i])
	}
	err := s.store.Do(lookups.Calls...)
	s.isFollowed = make(map[social.ID]bool, len(ids))
	for i, id := range ids {
		if !isMuted[i].Exists() {
			s.follows, s.isFollowed[id] = append(s.follows, id), true
		}
	}
	return err
}

// find reads each entity's newest likers, and those whom the viewer follows. For the second it reads all the
// likers if they are fewer than the follows, and else looks the follows up.
func (s *likerSearch) find(ctx context.Context, liked []social.State, depth int) (found []candidates, _ error) {
	do := s.store.Costly(ctx)
	if (len(s.follows)+depth)*len(liked) <= store.CostlyStep {
		do = s.store.Do
	}
	follows := make([]string, len(s.follows))
	for i, id := range s.follows {
		follows[i] = string(id)
	}
	for step := range slices.Chunk(liked, max(1, lookupsPerStep/(len(s.follows)+3*depth))) {
		var reads store.Reads
		newest, times := make([]store.Value, len(step)), make([]store.Value, len(step))
		for i, state := range step {
			likers := s.lists.Fans(social.Like, state.Entity)
			if state.LikeCount <= int64(len(follows)) {
				newest[i] = likers.Newest(&reads, max(depth, len(follows)))
			} else if newest[i] = likers.Newest(&reads, depth); len(follows) > 0 {
				times[i] = reads.Command(likers.Partition, "ZMSCORE", likers.Key, follows...)
			}
		}
		if err := do(reads.Calls...); err != nil {
			return nil, err
		}
		for i, state := range step {
			read := newest[i].Reply().IDs()
			c := candidates{State: state, newest: read[:min(len(read), depth)], followed: s.newestFirst(times[i].Reply())}
			if !times[i].Exists() {
				c.followed = slices.DeleteFunc(slices.Clone(read), func(id social.ID) bool { return !s.isFollowed[id] })
			}
			found = append(found, c)
		}
	}
	return found, nil
}

// newestFirst returns those of the viewer's follows who have a time.
func (s *likerSearch) newestFirst(times store.Reply) []social.ID {
	var rows []social.Row
	for i := range times.Len() {
		if time := times.At(i); time.Exists() {
			rows = append(rows, social.Row{ID: s.follows[i], Time: time.Stamp()})
		}
	}
	slices.SortFunc(rows, func(a, b social.Row) int { return b.Compare(a) })
	return social.IDs(rows)
}

// loadStandings looks the newest likers up in the viewer's own lists, each once.
func (s *likerSearch) loadStandings(ctx context.Context, found []candidates) error {
	var unknown []social.ID
	for _, c := range found {
		for _, id := range c.newest {
			if _, known := s.standings[id]; !known {
				s.standings[id], unknown = stranger, append(unknown, id)
			}
		}
	}
	follows, blocks, mutes := s.own(social.Follow), s.own(social.Block), s.own(social.Mute)
	for ids := range slices.Chunk(unknown, store.MaxMembers) {
		var reads store.Reads
		scores := make([]struct{ followed, blocked, muted store.Value }, len(ids))
		for i, id := range ids {
			if scores[i].followed = follows.Score(&reads, id); s.hasUnwanted {
				scores[i].blocked, scores[i].muted = blocks.Score(&reads, id), mutes.Score(&reads, id)
			}
		}
		if err := s.store.Costly(ctx)(reads.Calls...); err != nil {
			return err
		}
		for i, id := range ids {
			if scores[i].blocked.Exists() || scores[i].muted.Exists() {
				s.standings[id] = unwanted
			} else if scores[i].followed.Exists() {
				s.standings[id] = followed
			}
		}
	}
	return nil
}

// choose puts the followed first. One who was looked up and is not among the newest is older than them all.
func (s *likerSearch) choose(c candidates) (chosen []social.ID) {
	newestFollowed := slices.DeleteFunc(slices.Clone(c.newest), func(id social.ID) bool { return s.standings[id] != followed })
	for _, id := range slices.Concat(newestFollowed, c.followed, c.newest) {
		if len(chosen) < s.wanted && s.standings[id] != unwanted && !slices.Contains(chosen, id) {
			chosen = append(chosen, id)
		}
	}
	return chosen
}
