package timeline

import (
	"slices"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/screen"
	"socialsvc/internal/store"
)

// changeSearch is a shortcut for a count of new posts. If fewer timelines have changed since the marker than the viewer
// follows, it is cheaper to look for those among the follows than to read every head.
type changeSearch struct {
	*reading
	since  string // the marker's stamp, as the start of a range
	most   int    // changes of one type that are worth reading
	probes []*redis.StringSliceCmd
}

// probeChanges asks, for each type of source, whether there are too many changes. With several partitions that would cost
// as much as the heads do, so it asks nothing.
func (r *reading) probeChanges(m marker) changeSearch {
	c := changeSearch{reading: r, since: "(" + store.Number(m.readAt), most: min(m.sources, store.MaxMembers)}
	if len(r.store.Partitions) == 1 {
		c.probes = c.read(c.most, 1)
	}
	return c
}

// read queues the read of so many of each type's changes, after an offset.
func (c changeSearch) read(offset, count int) []*redis.StringSliceCmd {
	p := c.store.Partitions[0]
	reads := make([]*redis.StringSliceCmd, len(c.Sources))
	for i, t := range c.Sources {
		reads[i] = c.screen.Reads.Texts(p, count/8, "zrangebyscore", p.HeadChanges(t), c.since, "+inf", "limit", offset, count)
	}
	return reads
}

// isQuiet reports whether it is sure that nothing which the viewer follows has changed, given the newest of their follows.
func (c changeSearch) isQuiet(newest [][]string) (bool, error) {
	if c.probes == nil || slices.ContainsFunc(c.probes, func(probe *redis.StringSliceCmd) bool { return len(probe.Val()) > 0 }) {
		return false, nil
	}
	changes := c.read(0, c.most+1)
	if err := c.screen.Fetch(); err != nil {
		return false, err
	}

	var lookups []store.Score
	for i, t := range c.Sources {
		changed := slices.Sorted(slices.Values(changes[i].Val()))
		hasChanged := func(id string) bool {
			_, found := slices.BinarySearch(changed, id)
			return found
		}
		if len(changed) > c.most || slices.ContainsFunc(newest[i], hasChanged) {
			return false, nil
		}
		if len(newest[i]) < screen.FollowsRead {
			continue
		}
		follows := c.follows(t)
		for _, id := range changed {
			lookups = append(lookups, c.screen.Reads.Score(follows.Partition, follows.Key, id))
		}
	}
	if err := c.screen.Fetch(); err != nil {
		return false, err
	}
	return !slices.ContainsFunc(lookups, store.Score.Exists), nil
}
