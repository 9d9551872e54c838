package timeline

import (
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/access"
	"socialsvc/internal/graph"
	"socialsvc/internal/screen"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// exactUpTo is how many of an entity's first reposts are read and, if it has more, how many follows are looked up among
	// them. With more of both, a repost is known to be the first only within one page.
	exactUpTo = 200
	// firstAsked is how many of an entity's reposters are judged at first. The earliest is nearly always shown.
	firstAsked = 2
)

// Repost is one user's repost. The zero Repost is none.
type Repost struct {
	By *screen.User
	At social.Stamp
}

// repostSearch finds the first of an entity's reposts that the viewer is shown.
type repostSearch struct {
	home     graph.List
	earliest *redis.StringSliceCmd
	met      []social.ID // whose entries have led to it

	reposters []social.ID // the sources among them that are still to be judged, earliest first
	times     []store.Score
	asked     []reposter
}

// reposter is what decides whether one user's repost is shown.
type reposter struct {
	*screen.User
	facts *screen.Entity
	time  store.Score
}

// needsRepost reports whether an entity is published, and can reach the viewer only by a repost.
func (r *reading) needsRepost(c candidate) bool { return c.Record.PublishedAt != 0 && !r.isListed(c) }

// findFirstReposts gives each candidate that is a repost the first of its entity's that the viewer is shown, if any. Its
// reads join the round trips that fetch the candidates.
func (r *reading) findFirstReposts(candidates []candidate) error {
	searches := map[social.Entity]*repostSearch{}
	for _, c := range candidates {
		e := c.Entity.Entity
		if !c.isRepost || r.firstReposts[e].By != nil {
			continue
		}
		if searches[e] == nil {
			home := graph.Fans(r.store, social.Repost, e)
			searches[e] = &repostSearch{home: home, earliest: r.screen.Reads.Texts(home.Partition, exactUpTo/8, "zrange", home.Key, 0, exactUpTo)}
		}
		searches[e].met = append(searches[e].met, c.entry.source.place.ID)
	}
	if len(searches) > 0 {
		if err := r.search(searches, candidates); err != nil {
			return err
		}
	}
	for i, c := range candidates {
		if c.isRepost {
			candidates[i].Repost = r.firstReposts[c.Entity.Entity]
		}
	}
	return nil
}

func (r *reading) search(searches map[social.Entity]*repostSearch, candidates []candidate) error {
	if err := r.screen.Step(); err != nil {
		return err
	}
	var pending []*repostSearch
	for _, c := range candidates {
		if s := searches[c.Entity.Entity]; s != nil && r.needsRepost(c) {
			pending = append(pending, s)
		}
		delete(searches, c.Entity.Entity)
	}
	if err := r.findReposters(pending); err != nil {
		return err
	}
	if r.firstReposts == nil {
		r.firstReposts = map[social.Entity]Repost{}
	}
	for count := firstAsked; len(pending) > 0; count *= 4 {
		for _, s := range pending {
			r.askAbout(s, count)
		}
		if err := r.screen.Fetch(); err != nil {
			return err
		}
		pending = slices.DeleteFunc(pending, r.settle)
	}
	return nil
}

// findReposters gives each search the sources who have reposted its entity, earliest first.
func (r *reading) findReposters(searches []*repostSearch) error {
	users := r.sources.users()
	var lookups []*repostSearch
	for _, s := range searches {
		isLong := len(s.earliest.Val()) > exactUpTo
		if isLong && len(users) <= exactUpTo+1 { // The viewer is among them.
			for _, id := range users {
				s.times = append(s.times, s.home.Score(r.screen.Reads, social.ID(id)))
			}
			lookups = append(lookups, s)
			continue
		}
		s.reposters = slices.DeleteFunc(store.IDs(s.earliest), func(id social.ID) bool { return !r.sources.has(r.store.Types.User(id)) })
		if isLong {
			s.reposters = append(s.reposters, s.met...)
		}
	}
	if lookups == nil {
		return nil
	}
	if err := r.screen.Step(); err != nil {
		return err
	}
	for _, s := range lookups {
		var rows []social.Row
		for i, time := range s.times {
			if time.Exists() {
				rows = append(rows, social.Row{ID: social.ID(users[i]), Time: time.Stamp()})
			}
		}
		slices.SortFunc(rows, social.Row.Compare)
		s.reposters = social.IDs(rows)
	}
	return nil
}

// askAbout asks the screen about up to so many more of a search's reposters.
func (r *reading) askAbout(s *repostSearch, count int) {
	count = min(count, len(s.reposters))
	s.asked = make([]reposter, count)
	for i, id := range s.reposters[:count] {
		s.asked[i] = reposter{User: r.screen.User(id), facts: r.screen.Entity(r.store.Types.User(id), 0), time: s.home.Score(r.screen.Reads, id)}
	}
	s.reposters = s.reposters[count:]
}

// settle notes the first repost that is shown among those asked about, and reports whether the search is over. A repost is
// shown to those who may see its user. A home timeline also leaves out those of muted and absent users.
func (r *reading) settle(s *repostSearch) bool {
	for _, by := range s.asked {
		isUnwanted := r.leavesOutMuted && (by.HasMuted || access.IsAbsent(by.Record))
		if by.time.Exists() && by.facts.CanView() && !isUnwanted {
			r.firstReposts[s.home.Subject] = Repost{By: by.User, At: by.time.Stamp()}
			return true
		}
	}
	return len(s.reposters) == 0
}
