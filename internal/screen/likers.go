package screen

import (
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// MaxLikers is the most likers that AddLikers gives one entity.
	MaxLikers = 10
	// exactUpTo is how many of the viewer's follows are looked up among an entity's likers and, if they have
	// more, how many of the likers are looked up among their follows.
	exactUpTo = 200
	// maxDepth is how far down an entity's likers the search goes to pass those who are unwanted.
	maxDepth = 1000
	// membersPerStep bounds one round trip of the search. It is well over store.CostlyStep, since these are read
	// without their times.
	membersPerStep = 4000
)

// standing is how the viewer stands to a liker.
type standing int

const (
	stranger standing = iota
	followed
	unwanted // silenced, absent, or the viewer
)

// likerSearch chooses the likers that one viewer is shown.
type likerSearch struct {
	*Screen
	wanted  int
	follows []string // the viewer's newest
	// screens is whether each candidate's record is read. Few are absent, so that begins only once a chosen one was.
	screens bool
	// asked has the standings that could not be told from memory.
	asked map[string]standing
}

// candidates are some of one entity's likers.
type candidates struct {
	*Entity
	key    string
	depth  int                   // how many of the newest were asked for
	newest *redis.StringSliceCmd // newest first
	lookup *redis.StringSliceCmd // the time of each of the search's follows; nil if newest has them all
	chosen []string
	times  *redis.StringSliceCmd // of the chosen
}

// AddLikers gives up to so many Likers to each of some entities that have been fetched with their Counts and
// CircleForLikers: those whom the viewer follows and then others, each group newest first. It leaves out the viewer, whoever they
// have muted or are in a block with, and those who are suspended or deactivated. An entity whose likers they may not
// read gets none. The cost does not grow with an entity's likes.
func (s *Screen) AddLikers(entities []*Entity, wanted int) error {
	if wanted == 0 {
		return nil
	}
	pending := make([]*candidates, 0, len(entities))
	for _, e := range entities {
		if e.State.LikeCount > 0 && s.MayRead(&e.Facts, s.LikerReaders(e.Entity.Type)) == nil {
			pending = append(pending, &candidates{Entity: e, key: e.partition.Fans(social.Like, e.Entity)})
		}
	}
	follows, _ := s.Members(Follows)
	search := likerSearch{Screen: s, wanted: wanted, follows: follows[:min(len(follows), exactUpTo)]}
	depth := 2 * (wanted + 1) // The viewer and a few unwanted may be among them.
	if len(follows) > exactUpTo {
		depth = exactUpTo
	}
	for len(pending) > 0 {
		wasScreening := search.screens
		if err := search.pass(pending, depth); err != nil {
			return err
		}
		pending = slices.DeleteFunc(pending, func(c *candidates) (isSettled bool) {
			hadAbsent := search.dropAbsent(c)
			mayHaveMore := len(c.Likers) < wanted && len(c.newest.Val()) == c.depth && c.depth < maxDepth
			return !mayHaveMore && (!hadAbsent || wasScreening)
		})
		depth = min(8*depth, maxDepth)
	}
	return s.addReactions(entities)
}

// pass chooses among so many of each entity's newest likers and those whom the viewer follows.
func (s *likerSearch) pass(pending []*candidates, depth int) error {
	if err := s.find(pending, depth); err != nil {
		return err
	}
	if err := s.askStandings(pending); err != nil {
		return err
	}
	for _, c := range pending {
		c.chosen = s.choose(c)
		c.Likers = make([]Row, len(c.chosen))
		for i, id := range c.chosen {
			c.Likers[i] = Row{Row: social.Row{ID: social.ID(id)}, User: s.User(social.ID(id))}
		}
		if len(c.chosen) > 0 {
			c.times = s.Reads.Scores(c.partition, c.key, c.chosen)
		}
	}
	if err := s.Fetch(); err != nil {
		return err
	}
	for _, c := range pending {
		for i := range c.Likers {
			c.Likers[i].Time = store.ParseScore(c.times.Val()[i])
		}
	}
	return nil
}

// find reads all of an entity's likers if that is cheaper than looking up the viewer's follows. Else it does that, and
// reads only the newest.
func (s *likerSearch) find(pending []*candidates, depth int) error {
	whole, members := max(depth, 2*len(s.follows)), 0
	for _, c := range pending {
		c.depth, c.lookup = depth, nil
		cost := depth + 2*len(s.follows)
		if c.State.LikeCount < int64(whole) {
			c.depth, cost = whole, int(c.State.LikeCount)
		}
		if members+cost > membersPerStep {
			s.BeCostly()
			if err := s.Fetch(); err != nil {
				return err
			}
			members = 0
		}
		members += cost
		c.newest = s.Reads.Texts(c.partition, min(cost, c.depth)/4, "zrevrange", c.key, 0, c.depth-1)
		if c.State.LikeCount >= int64(whole) && len(s.follows) > 0 {
			c.lookup = s.Reads.Scores(c.partition, c.key, s.follows)
		}
	}
	return s.Fetch()
}

// followedLikers returns those of the search's follows whom a lookup has found, newest first.
func (s *likerSearch) followedLikers(c *candidates) []string {
	if c.lookup == nil {
		return nil
	}
	var rows []social.Row
	for i, time := range c.lookup.Val() {
		if time != "" {
			rows = append(rows, social.Row{ID: social.ID(s.follows[i]), Time: store.ParseScore(time)})
		}
	}
	slices.SortFunc(rows, func(a, b social.Row) int { return b.Compare(a) })
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = string(row.ID)
	}
	return ids
}

// knowsAllStandings reports whether each list that decides a standing is in memory.
func (s *likerSearch) knowsAllStandings() bool {
	return !s.screens && !slices.ContainsFunc([]List{Follows, Mutes, Blocks, Blockers}, func(l List) bool {
		_, isWhole := s.Members(l)
		return !isWhole
	})
}

// askStandings looks each candidate up once, if one of the viewer's lists is long or the search screens.
func (s *likerSearch) askStandings(pending []*candidates) error {
	if s.knowsAllStandings() {
		return nil
	}
	if s.asked == nil {
		s.asked = map[string]standing{}
	}
	var unknown []string
	for _, c := range pending {
		for _, id := range slices.Concat(c.newest.Val(), s.followedLikers(c)) {
			if _, known := s.asked[id]; !known {
				s.asked[id] = stranger
				unknown = append(unknown, id)
			}
		}
	}
	if len(unknown) > store.MaxMembers {
		s.BeCostly()
	}
	for ids := range slices.Chunk(unknown, store.MaxMembers) {
		reads := make([]standingReads, len(ids))
		for i, id := range ids {
			reads[i] = s.readStanding(social.ID(id))
			if s.screens {
				reads[i].record = s.Store.ReadRecord(s.Reads, s.Store.Types.User(social.ID(id)))
			}
		}
		if err := s.Fetch(); err != nil {
			return err
		}
		for i, id := range ids {
			s.asked[id] = s.standingBy(reads[i], id)
		}
	}
	return nil
}

type standingReads struct {
	followed Tie
	silenced Silenced
	record   store.Record
}

func (s *likerSearch) readStanding(id social.ID) standingReads {
	return standingReads{followed: s.Has(Follows, id), silenced: s.Silenced(id)}
}

func (s *likerSearch) standingBy(reads standingReads, id string) standing {
	switch {
	case id == string(s.Viewer.User) || reads.silenced.Val() || s.isAbsent(reads.record.Val()):
		return unwanted
	case reads.followed.Val():
		return followed
	}
	return stranger
}

func (s *likerSearch) standingOf(id string) standing {
	if s.asked != nil {
		return s.asked[id]
	}
	return s.standingBy(s.readStanding(social.ID(id)), id)
}

func (s *likerSearch) isAbsent(liker social.Record) bool {
	return liker.IsSuspended() || access.IsAbsent(liker) && !s.Viewer.Backend
}

// choose puts the followed first. One who was looked up and is not among the newest is older than them all.
func (s *likerSearch) choose(c *candidates) []string {
	chosen := make([]string, 0, s.wanted)
	take := func(ids []string, wanted standing) {
		for _, id := range ids {
			if len(chosen) == s.wanted {
				return
			}
			if s.standingOf(id) == wanted && !slices.Contains(chosen, id) {
				chosen = append(chosen, id)
			}
		}
	}
	take(s.mayBeFollowed(c.newest.Val()), followed)
	take(s.followedLikers(c), followed)
	take(c.newest.Val(), stranger)
	return chosen
}

// mayBeFollowed leaves out the likers who are quickly known not to be followed, as most are not.
func (s *likerSearch) mayBeFollowed(likers []string) (ids []string) {
	if s.asked != nil {
		return likers
	}
	if len(s.follows) == 0 {
		return nil
	}
	isFollowed := s.followed()
	for _, id := range likers {
		if isFollowed[id] {
			ids = append(ids, id)
		}
	}
	return ids
}

// dropAbsent removes the chosen whose like has just gone or who turn out to be absent, and reports whether any was absent.
func (s *likerSearch) dropAbsent(c *candidates) (hadAbsent bool) {
	c.Likers = slices.DeleteFunc(c.Likers, func(row Row) bool {
		isAbsent := s.isAbsent(row.User.Record)
		hadAbsent = hadAbsent || isAbsent
		return isAbsent || row.Time == 0
	})
	if hadAbsent && !s.screens {
		s.screens = true
		s.asked = nil
	}
	return hadAbsent
}

func (s *Screen) addReactions(entities []*Entity) error {
	var likes []social.Edge
	var rows []*Row
	for _, e := range entities {
		for i := 0; e.State.Reactions != nil && i < len(e.Likers); i++ {
			likes = append(likes, social.Edge{User: e.Likers[i].ID, Entity: e.Entity})
			rows = append(rows, &e.Likers[i])
		}
	}
	if likes == nil {
		return nil
	}
	reactions, err := graph.ReactionsOf(s.ctx, s.Store, likes)
	for i, reaction := range reactions {
		rows[i].Reaction = s.Reactions.Spell(reaction)
	}
	return err
}
