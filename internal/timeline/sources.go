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
	// maxSources is how many of the newest follows a home timeline draws on, unless --max-following is higher.
	maxSources = 10_000
	// followsStep is how many follows one step reads. Without their times they are cheap.
	followsStep = store.MaxMembers
	// maxRestarts bounds how often the reading of those starts over.
	maxRestarts = 20
)

// findSources gives the merge the heads of the viewer and of those whom they follow, unless they are muted.
func (r *reading) findSources() error {
	s := r.screen
	caller := s.Caller()
	s.WantCircle()
	if r.Likers > 0 {
		s.WantCircleForLikers()
	}
	if err := s.Fetch(); err != nil {
		return err
	}
	if err := r.screens.RequireCaller(s.Viewer.User, caller.Val().Status); err != nil {
		return err
	}
	users, isWhole := s.Members(screen.Follows)
	if !isWhole {
		var err error
		if users, err = r.allFollows(users); err != nil {
			return err
		}
	}
	users = append(slices.Clip(users), string(s.Viewer.User))

	heads := make([]head, 0, len(users))
	for _, step := range r.inSteps(users) {
		var err error
		if heads, err = r.readHeads(heads, step); err != nil {
			return err
		}
	}
	r.merge.setHeads(heads)
	return nil
}

// group is some users of one partition.
type group struct {
	partition *store.Partition
	users     []string
	heads     *redis.StringSliceCmd
	muted     []screen.Tie
}

// inSteps groups users by their partitions, and the groups into steps of a bounded size.
func (r *reading) inSteps(users []string) (steps [][]group) {
	byPartition := [][]string{users}
	if len(r.store.Partitions) > 1 {
		byPartition = make([][]string, len(r.store.Partitions))
		for _, id := range users {
			i := r.store.PartitionOfUser(social.ID(id)).Index
			byPartition[i] = append(byPartition[i], id)
		}
	}
	room := 0
	for i, users := range byPartition {
		for some := range slices.Chunk(users, screen.FollowsRead) {
			if len(some) > room {
				steps = append(steps, nil)
				room = screen.FollowsRead
			}
			room -= len(some)
			steps[len(steps)-1] = append(steps[len(steps)-1], group{partition: r.store.Partitions[i], users: some})
		}
	}
	return steps
}

// readHeads adds the heads of one step's users who have published anything recent enough, and are not muted.
func (r *reading) readHeads(heads []head, step []group) ([]head, error) {
	s := r.screen
	mutes, knowsMutes := s.Members(screen.Mutes)
	for i, g := range step {
		step[i].heads = s.Reads.FieldsOf(g.partition, g.partition.Heads(r.store.Types.UserType()), g.users)
		for j := 0; !knowsMutes && j < len(g.users); j++ {
			step[i].muted = append(step[i].muted, s.Has(screen.Mutes, social.ID(g.users[j])))
		}
	}
	if err := s.Fetch(); err != nil {
		return nil, err
	}
	for _, g := range step {
		for i, stored := range g.heads.Val() {
			h := parseHead(social.ID(g.users[i]), stored)
			isMuted := knowsMutes && slices.Contains(mutes, g.users[i]) || !knowsMutes && g.muted[i].Val()
			if h.time > r.Since && !isMuted {
				heads = append(heads, h)
			}
		}
	}
	return heads, nil
}

// allFollows returns the users whom the viewer follows, newest first, given the first of them.
func (r *reading) allFollows(newest []string) ([]string, error) {
	s := r.screen
	follows := graph.Targets(r.store, social.Follow, s.Viewer.User, r.store.Types.UserType())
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
