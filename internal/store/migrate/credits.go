package migrate

import (
	"context"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

const credits = "socialsvc:credits"

// credits removes those of the entities that are in their owner's partition, where the likes themselves can be counted.
func (c conversion) credits(ctx context.Context) error {
	return c.inSteps(ctx, redis.Cmdable.HScan, credits, func(pairs []string) error {
		removal := write{"HDEL", credits}
		for pair := range slices.Chunk(pairs, 2) {
			if _, ref, _ := strings.Cut(pair[0], "\t"); c.PartitionOf(ref) == c.index {
				removal = append(removal, pair[0])
			}
		}
		return c.apply(ctx, removal)
	})
}
