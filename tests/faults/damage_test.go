//go:build unix

package faults

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// edgeData returns the stored form of every list, board and log, and of the owners' sums.
func edgeData(t *testing.T, redis *storetest.Server) map[string]string {
	t.Helper()
	data, client := map[string]string{}, redis.Client()
	for _, pattern := range []string{"*:fans:*", "*:target:*", "socialsvc:board:like:?", "socialsvc:log", "socialsvc:received"} {
		for _, key := range client.Keys(t.Context(), pattern).Val() {
			data[key] = client.Dump(t.Context(), key).Val()
		}
	}
	return data
}

// isFollowed reports whether a partition's events have all been handed to notifications and trending.
func isFollowed(t *testing.T, server *storetest.Server, prefix string) bool {
	positions, err := server.Client().HMGet(t.Context(), prefix+"socialsvc:partition", "followed", "last").Result()
	return err == nil && positions[0] == positions[1]
}

func TestAWriteThatMeetsAKeyOfAnotherTypeChangesNothing(t *testing.T) {
	t.Parallel()
	redis := storetest.Single(t)
	svc := serve(t, redis)
	ann := svc.User("ann")
	svc.Backend().SetOwner(post(0), "bob").OK()
	svc.User("cy").With("Idempotency-Key", "first").Like(post(0)).OK()
	ann.Like(post(1)).OK()
	ann.Block("pest").OK()
	svc.User("di").Block("bob").OK()
	ann.Follow(servicetest.User("bob")).OK()
	toggle := func() int { return ann.With("Idempotency-Key", "tap").Toggle(post(0)).Status }
	block := func() int { return ann.Block("bob").Status }

	for key, write := range map[string]func() int{
		"like:fans:1:post-0": toggle, "like:target:ann:1": toggle, "socialsvc:log": toggle,
		"socialsvc:entities": toggle, "socialsvc:received": toggle,
		"socialsvc:replies": toggle, "socialsvc:expiries": toggle,
		"block:target:ann:3": block, "follow:fans:3:bob": block, "follow:target:ann:3": block,
	} {
		do(t, redis, "EVAL", `redis.call("RENAME", KEYS[1], "aside"); return redis.call("SET", KEYS[1], "foreign")`, 1, key)
		before := edgeData(t, redis)
		for range 2 {
			same(t, "a write with "+key+" damaged failed", write() >= 500, true)
		}
		same(t, "with "+key+" damaged, nothing changed", maps.Equal(edgeData(t, redis), before), true)
		awaitLog(t, svc, regexp.QuoteMeta(key))
		if result := svc.Run("", "check", "--pace", "0"); result.Status != 1 || !strings.Contains(result.Stdout+result.Stderr, key) {
			t.Errorf("with %s damaged, check gave %+v", key, result)
		}
		do(t, redis, "RENAME", "aside", key)
		if t.Failed() {
			return
		}
	}
	same(t, "the writes at last", []int{toggle(), toggle(), block()}, []int{200, 200, 200})
	same(t, "likes", svc.User("cy").Likes(post(0)).OK().LikeCount, 2)
	repair(t, svc)
}

func TestAnOutboxThatCannotBeReadIsLogged(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 0)
	svc := serve(t, cluster)
	where := layoutOf(t, cluster)
	outbox := where.prefix(post(0)) + "socialsvc:outbox"
	do(t, where.master(post(0)), "SET", outbox, "foreign")
	awaitLog(t, svc, "cannot read the outbox.*WRONGTYPE.*"+regexp.QuoteMeta(outbox))
}

func TestAPartitionThatLostItsOwnRecord(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc, l := serve(t, redis), newLedger(t)
	l.expect(acknowledged, svc, write{"ann", like, post(0)})
	do(t, redis, "DEL", "socialsvc:partition")

	l.insist(write{"bob", toggle, post(0)}, svc)
	l.insist(write{"bob", follow, star(0)}, svc)
	awaitLog(t, svc, lossInPartition0)
	awaitLoss(t, svc)
	repair(t, svc)
	l.verify(svc)
}

func TestAMissingPermissionStopsTheStartAndSpoilsNoWrite(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	do(t, redis, "ACL", "SETUSER", "social", "on", ">password", "~*", "+@all")
	svc := servicetest.Start(t, servicetest.Options{Store: []string{"--redis-url", "redis://social:password@" + redis.Addr()}})
	ann := svc.User("ann")
	ann.Follow(servicetest.User("bob")).OK()

	servicetest.Eventually(t, "the follow's jobs", func() bool {
		return isFollowed(t, redis, "")
	})
	before := edgeData(t, redis)
	// A store's first block also enables privacy, with another script, which needs HSET. So that goes first.
	for _, c := range [][2]string{{"hset", "hset"}, {"@stream", "xadd|xlen"}, {"zrem", "zrem"}} {
		denied, named := c[0], c[1]
		do(t, redis, "ACL", "SETUSER", "social", "+@all", "-"+denied)
		same(t, "a block failed", ann.Block("bob").Status >= 500, true)
		same(t, "nothing changed", maps.Equal(edgeData(t, redis), before), true)
		awaitLog(t, svc, named)

		result := svc.Command("serve", "--listen", "127.0.0.1:0").Run(t)
		if result.Status != 1 || !regexp.MustCompile("(?i)"+named).MatchString(result.Stderr) {
			t.Errorf("without %s, serve gave %+v", denied, result)
		}
	}
	do(t, redis, "ACL", "SETUSER", "social", "+@all")
	ann.Block("bob").OK()
	svc.RequireClean()
}

func TestAWriteIsWholeOrNothingWhicheverCommandTheACLLoses(t *testing.T) {
	t.Parallel()
	for _, partitions := range []string{"1", "4"} {
		redis := storetest.Redis(t)
		do(t, redis, "ACL", "SETUSER", "social", "on", ">password", "~*", "+@all")
		svc := servicetest.Start(t, servicetest.Options{Store: []string{"--redis-url", "redis://social:password@" + redis.Addr(), "--partitions", partitions}})
		svc.Backend().SetOwner(post(0), "bob").OK()
		liked := 0
		for i, denied := range strings.Fields("hget hmget hlen hset hincrby zcard zscore zrange zadd zrem exists time xlen xadd hexists ping") {
			do(t, redis, "ACL", "SETUSER", "social", "-"+denied)
			if svc.User(fmt.Sprint("fan", i)).With("Idempotency-Key", strings.Repeat("k", i%2)).React(post(0), "love").Status == 200 {
				liked++
			}
			do(t, redis, "ACL", "SETUSER", "social", "+@all")
			events, _ := svc.Backend().EventsAfter("")
			same(t, "likes and events without "+denied, []int{svc.Visitor().Likes(post(0)).OK().LikeCount, len(events)}, []int{liked, liked})
		}
		same(t, "some writes failed and some did not", liked > 0 && liked < 10, true)
		svc.RequireClean()
	}
}
