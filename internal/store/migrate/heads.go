package migrate

import (
	"context"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"
)

// latest is format 3's sorted set of the users who have a timeline.
const latest = "socialsvc:latest"

// heads gives each of those timelines its head, and in the same step takes its user out of latest.
func (c conversion) heads(ctx context.Context) error {
	return c.inSteps(ctx, redis.Cmdable.ZScan, latest, func(pairs []string) error {
		var users []string
		var tops []*redis.ZSliceCmd
		pipe := c.Conn.Pipeline()
		for pair := range slices.Chunk(pairs, 2) {
			users = append(users, pair[0])
			tops = append(tops, pipe.ZRevRangeWithScores(ctx, c.Prefix+"socialsvc:timeline:"+pair[0], 0, 1))
		}
		_, _ = pipe.Exec(ctx) // Each command keeps its own error.

		set := write{"HSET", "socialsvc:heads:" + c.Types.UserType().Code}
		for i, user := range users {
			top, err := tops[i].Result()
			if err != nil && !isWrongType(err) {
				return err
			}
			if len(top) > 0 {
				set = append(set, user, headOf(top))
			}
		}
		return c.apply(ctx, set, append(write{"ZREM", latest}, users...))
	})
}

// headOf joins with tabs the time of a timeline's newest entry, that of the one before it or 0, a 0 for when it
// last changed, and the newest entry.
func headOf(top []redis.Z) string {
	var previous float64
	if len(top) > 1 {
		previous = top[1].Score
	}
	return fmt.Sprintf("%d\t%d\t0\t%s", int64(top[0].Score), int64(previous), top[0].Member)
}
