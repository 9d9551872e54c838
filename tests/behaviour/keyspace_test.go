package behaviour

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// keys returns the site's keys whose names, after the hash tag and the prefix, match a pattern.
func (s site) keys(t *testing.T, pattern string) []string {
	t.Helper()
	var mu sync.Mutex
	var keys []string
	scan := func(ctx context.Context, server *redis.Client) error {
		tag := "*"
		if s.prefix == "" { // Only a lone server has none, and the star would match inside other names.
			tag = ""
		}
		found, err := server.Keys(ctx, tag+s.prefix+pattern).Result()
		mu.Lock()
		defer mu.Unlock()
		keys = append(keys, found...)
		return err
	}
	if masters, ok := s.redis.(*redis.ClusterClient); ok {
		must(t, masters.ForEachMaster(context.Background(), scan))
	} else {
		must(t, scan(context.Background(), s.redis.(*redis.Client)))
	}
	slices.Sort(keys)
	return keys
}

// key returns the one key of that name, in whichever partition it is.
func (s site) key(t *testing.T, name string) string {
	t.Helper()
	keys := s.keys(t, name)
	if len(keys) != 1 {
		t.Fatalf("the keys named %s are %q, want one", name, keys)
	}
	return keys[0]
}

// beside returns the key of that name in the partition of another key.
func (s site) beside(key, name string) string {
	tag, _, _ := strings.Cut(key, s.prefix)
	return tag + s.prefix + name
}

// contents returns everything under a key as text, without scores.
func (s site) contents(t *testing.T, key string) []string {
	t.Helper()
	var command []any
	switch kind := s.redis.Type(t.Context(), key).Val(); kind {
	case "zset":
		command = []any{"ZRANGE", key, 0, -1}
	case "hash":
		var pairs []string
		for field, value := range s.redis.HGetAll(t.Context(), key).Val() {
			pairs = append(pairs, field+"="+value)
		}
		return pairs
	case "stream":
		command = []any{"XRANGE", key, "-", "+"}
	case "none":
		return nil
	default:
		t.Fatalf("the key %s has the unexpected type %q", key, kind)
	}
	var texts []string
	for _, item := range s.do(t, command...).([]any) {
		texts = append(texts, fmt.Sprint(item))
	}
	return texts
}

// do runs a Redis command behind the service's back.
func (s site) do(t *testing.T, command ...any) any {
	t.Helper()
	reply, err := s.redis.Do(t.Context(), command...).Result()
	must(t, err)
	return reply
}

// dropKeys keeps the shared servers small, since check scans all that they hold.
func (s site) dropKeys(t *testing.T) {
	pipeline := s.redis.Pipeline()
	for _, key := range s.keys(t, "*") {
		pipeline.Del(context.Background(), key)
	}
	_, err := pipeline.Exec(context.Background())
	must(t, err)
}

func TestAFollowIsAPairOfSortedSets(t *testing.T) {
	onEach(t, []store{oneRedis}, func(t *testing.T, _ store) {
		server := storetest.Redis(t)
		service := Start(t, Options{Store: server.Flags()})
		s := site{redis: server.Client()}.with(service)
		s.User("111").Follow(User("222")).OK()

		same(t, "keys", s.keys(t, "follow:*"), []string{"follow:fans:3:222", "follow:target:111:3"})
		micros := float64(timeOf(t, s.visitor.Walk(Followers(User("222")))[0].CreatedAt).UnixMicro())
		for key, member := range map[string]string{"follow:fans:3:222": "111", "follow:target:111:3": "222"} {
			same(t, key, s.redis.ZRangeWithScores(t.Context(), key, 0, -1).Val(), []redis.Z{{Score: micros, Member: member}})
		}

		s.User("111").Unfollow(User("222")).OK()
		same(t, "keys after the unfollow", s.keys(t, "follow:*"), nil)
	})
}

func TestKeyPrefixesKeepSitesApart(t *testing.T) {
	onEach(t, []store{oneRedis, cluster}, func(t *testing.T, kind store) {
		one, other := kind.start(t), kind.start(t)
		one.User("111").Follow(User("222")).OK()

		same(t, "home", one.contents(t, one.key(t, "follow:fans:3:222")), []string{"111"})
		same(t, "mirror", one.contents(t, one.key(t, "follow:target:111:3")), []string{"222"})
		same(t, "followers on the other site", other.visitor.Follows(User("222")).OK().FollowerCount, 0)
		same(t, "events on the other site", other.changesAfter(""), nil)
	})
}
