package timeline

import (
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// maxSources is how many of the newest follows of each type a home timeline draws on, unless --max-following is higher.
	maxSources = 10_000
	// followsStep is how many follows one step reads. Without their times they are cheap.
	followsStep = store.MaxMembers
	// maxRestarts bounds how often the reading of those starts over.
	maxRestarts = 20
)

// sources is the places whose timelines a reading draws on.
type sources struct {
	lists []sourceList
	set   map[social.Entity]bool // is made when it is first needed; its types have no names
}

// sourceList is the sources of one type.
type sourceList struct {
	social.Type
	ids []string
}

func (s *sources) add(t social.Type, ids []string) { s.lists = append(s.lists, sourceList{t, ids}) }

// users returns those of the sources that are users.
func (s *sources) users() []string {
	for _, l := range s.lists {
		if l.IsUser() {
			return l.ids
		}
	}
	return nil
}

func (s *sources) has(place social.Entity) bool {
	if s.set == nil {
		s.set = map[social.Entity]bool{}
		for _, l := range s.lists {
			for _, id := range l.ids {
				s.set[social.Entity{Type: social.Type{Code: l.Code}, ID: social.ID(id)}] = true
			}
		}
	}
	place.Type.Name = ""
	return s.set[place]
}

// count returns how many sources there are.
func (s *sources) count() (count int) {
	for _, l := range s.lists {
		count += len(l.ids)
	}
	return count
}

// readNewestFollows reads the start of each list of what the viewer follows, in the order of the query's Sources. It also
// returns a stamp that is before every later write.
func (r *reading) readNewestFollows() (newest [][]string, readAt social.Stamp, _ error) {
	s, viewer := r.screen, r.screen.Viewer.User
	home := r.store.PartitionOfUser(viewer)
	caller, now := s.Caller(), s.Reads.Time(home)
	reads := make([]*redis.StringSliceCmd, len(r.Sources))
	for i, t := range r.Sources {
		if !t.IsUser() { // The screen has the users.
			reads[i] = r.follows(t).Newest(s.Reads, screen.FollowsRead)
		}
	}
	if err := s.Step(); err != nil {
		return nil, 0, err
	}

	newest = make([][]string, len(r.Sources))
	for i, t := range r.Sources {
		if t.IsUser() {
			newest[i], _ = s.Members(screen.Follows)
		} else {
			newest[i] = reads[i].Val()
		}
	}
	return newest, max(now.Val(), s.Clock(home)), r.screens.RequireCaller(viewer, caller.Val().Status)
}

func (r *reading) follows(t social.Type) graph.List {
	return graph.Targets(r.store, social.Follow, r.screen.Viewer.User, t)
}

// findSources reads the rest of those lists.
func (r *reading) findSources(newest [][]string) (err error) {
	for i, t := range r.Sources {
		ids := newest[i]
		if len(ids) == screen.FollowsRead {
			if ids, err = r.allFollows(r.follows(t), ids); err != nil {
				return err
			}
			if t.IsUser() && r.Likers > 0 && len(ids) < r.maxSources {
				r.screen.KnowFollows(ids)
			}
		}
		if t.IsUser() {
			ids = append(slices.Clip(ids), string(r.screen.Viewer.User))
		}
		r.sources.add(t, ids)
	}
	return nil
}

// readHeads gives the merge the heads of the sources that have anything recent enough, and have changed after a stamp.
// It leaves out muted users.
func (r *reading) readHeads(changedAfter social.Stamp) error {
	heads := make([]head, 0, r.sources.count())
	for _, step := range r.inSteps() {
		var err error
		if heads, err = r.appendHeads(heads, step); err != nil {
			return err
		}
	}
	if changedAfter != 0 {
		heads = slices.DeleteFunc(heads, func(h head) bool { return graph.ParseHead(h.stored).ChangedAt <= changedAfter })
	}
	r.merge.setHeads(heads)
	return nil
}

// group is some sources of one type in one partition.
type group struct {
	partition *store.Partition
	placeType *social.Type
	ids       []string
	heads     *redis.StringSliceCmd
	muted     []screen.Tie
}

// inSteps puts the sources in groups, and the groups into steps of a bounded size.
func (r *reading) inSteps() (steps [][]group) {
	room := 0
	for l := range r.sources.lists {
		list := &r.sources.lists[l]
		for i, ids := range r.byPartition(*list) {
			for some := range slices.Chunk(ids, screen.FollowsRead) {
				if len(some) > room {
					steps = append(steps, nil)
					room = screen.FollowsRead
				}
				room -= len(some)
				steps[len(steps)-1] = append(steps[len(steps)-1], group{partition: r.store.Partitions[i], placeType: &list.Type, ids: some})
			}
		}
	}
	return steps
}

func (r *reading) byPartition(l sourceList) [][]string {
	if len(r.store.Partitions) == 1 {
		return [][]string{l.ids}
	}
	ids := make([][]string, len(r.store.Partitions))
	for _, id := range l.ids {
		i := r.store.PartitionOf(social.Entity{Type: l.Type, ID: social.ID(id)}).Index
		ids[i] = append(ids[i], id)
	}
	return ids
}

func (r *reading) appendHeads(heads []head, step []group) ([]head, error) {
	s := r.screen
	mutes, knowsMutes := s.Members(screen.Mutes)
	for i, g := range step {
		step[i].heads = s.Reads.FieldsOf(g.partition, g.partition.Heads(*g.placeType), g.ids)
		for j := 0; !knowsMutes && g.placeType.IsUser() && j < len(g.ids); j++ {
			step[i].muted = append(step[i].muted, s.Has(screen.Mutes, social.ID(g.ids[j])))
		}
	}
	if err := s.Fetch(); err != nil {
		return nil, err
	}
	for _, g := range step {
		isOfUsers := g.placeType.IsUser()
		for i, stored := range g.heads.Val() {
			fields := social.Fields(stored)
			h := head{time: fields.Stamp(), stored: stored, placeType: g.placeType, placeID: social.ID(g.ids[i])}
			isMuted := isOfUsers && (knowsMutes && slices.Contains(mutes, g.ids[i]) || !knowsMutes && g.muted[i].Val())
			if h.time > r.merge.since && !isMuted {
				heads = append(heads, h)
			}
		}
	}
	return heads, nil
}

// allFollows returns the whole of one of the viewer's lists of follows, newest first, given the first of them.
func (r *reading) allFollows(follows graph.List, newest []string) ([]string, error) {
	s := r.screen
	for range maxRestarts {
		if users, err := r.olderFollows(follows, slices.Clone(newest)); users != nil || err != nil {
			return users, err
		}
		read := follows.Newest(s.Reads, screen.FollowsRead)
		if err := s.Fetch(); err != nil || len(read.Val()) < screen.FollowsRead {
			return read.Val(), err
		}
		newest = read.Val()
	}
	return nil, social.Errorf(social.Unavailable, "the list of follows kept changing")
}

// olderFollows reads the rest of a list by rank, which on Redis is much cheaper than by time. A follow or an unfollow between
// two steps shifts the ranks, so each step starts a little early and looks for the last member of the one before. It
// returns nil if that is not there.
func (r *reading) olderFollows(follows graph.List, users []string) ([]string, error) {
	const overlap = 20
	for next := len(users); len(users) < r.maxSources; {
		if next > followsStep { // Many users need one more step. Only those who need several take turns.
			r.screen.BeCostly()
		}
		start := next - overlap
		read := r.screen.Reads.Texts(follows.Partition, followsStep, "zrevrange", follows.Key, start, start+followsStep-1)
		if err := r.screen.Fetch(); err != nil {
			return nil, err
		}
		step := read.Val()
		last := slices.Index(step, users[len(users)-1])
		if last < 0 {
			return nil, nil
		}
		users = append(users, step[last+1:]...)
		next = start + len(step)
		if len(step) < followsStep {
			break
		}
	}
	return users[:min(len(users), r.maxSources)], nil
}
