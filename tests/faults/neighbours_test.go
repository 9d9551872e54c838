//go:build unix

package faults

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// mistype gives a key another type.
func mistype(t *testing.T, redis *storetest.Server, key string) {
	do(t, redis, "EVAL", `redis.call("DEL", KEYS[1]); return redis.call("SET", KEYS[1], "foreign")`, 1, key)
}

func awaitMistyped(t *testing.T, svc *servicetest.Service, count float64) {
	t.Helper()
	servicetest.Eventually(t, fmt.Sprint(count, " mistyped keys in the metric"), func() bool { return svc.Metric("socialsvc_mistyped_keys") == count })
}

func awaitUnread(t *testing.T, user servicetest.Client, count int) {
	t.Helper()
	servicetest.Eventually(t, fmt.Sprint(count, " unread rows"), func() bool { return user.Unread().OK().UnreadCount == count })
}

// erase deletes a user or an entity to the end.
func erase(svc *servicetest.Service, e servicetest.Entity) {
	if e.Type == "user" {
		svc.Backend().DeleteUser(e.ID).OK()
	} else {
		svc.Backend().DeleteEntity(e).OK()
	}
	svc.Backend().AwaitDeletion(e)
}

func TestAMistypedKeyOfOneUserStopsOnlyTheirInbox(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"socialsvc:inbox:ann", "mute:target:ann:3"} {
		redis := storetest.Single(t)
		svc := servicetest.Start(t, servicetest.Options{Store: redis.Flags(), Flags: []string{"--notification-events"}})
		for i, owner := range []string{"ann", "ann", "ann", "bob", "bob"} {
			svc.Backend().SetOwner(post(i), owner).OK()
		}
		like := func(user string, posts ...int) {
			var changes []servicetest.Change // They come in one round, and so share a batch.
			for _, i := range posts {
				changes = append(changes, servicetest.Change{Kind: "like", Entity: post(i), On: true})
			}
			svc.User(user).Changes(changes...).OK()
		}
		like("leaver", 0)
		awaitUnread(t, svc.User("ann"), 1)

		mistype(t, redis, key)
		like("cy", 0, 3) // One is news for a row that ann has, and the next for a new one.
		awaitUnread(t, svc.User("bob"), 1)
		like("cy", 1, 4)
		awaitUnread(t, svc.User("bob"), 2)
		erase(svc, servicetest.User("leaver"))
		erase(svc, post(0))
		same(t, "rows that are stored", redis.Client().HLen(t.Context(), "socialsvc:notifications").Val(), 2)
		awaitMistyped(t, svc, 1)
		awaitLog(t, svc, "a key has another type.*"+regexp.QuoteMeta(key))
		same(t, "the foreign value", redis.Client().Get(t.Context(), key).Val(), "foreign")

		do(t, redis, "DEL", key)
		awaitMistyped(t, svc, 0)
		like("di", 2)
		awaitUnread(t, svc.User("ann"), 1)
		svc.RequireClean()
	}
}

func TestAUserWhoseInboxIsMistypedIsErased(t *testing.T) {
	t.Parallel()
	redis := storetest.Single(t)
	svc := serve(t, redis)
	for _, user := range []string{"ann", "anne"} {
		svc.Backend().Notify(user, "comment", "bob", post(0)).OK()
	}
	mistype(t, redis, "socialsvc:inbox:ann")
	erase(svc, servicetest.User("ann"))
	same(t, "the rows", redis.Client().HKeys(t.Context(), "socialsvc:notifications").Val(), []string{"anne\tcomment 1:post-0"})
	do(t, redis, "DEL", "socialsvc:inbox:ann")
	svc.RequireClean()
}

func TestAMistypedKeyOfTrendingStopsOnlyItsBoards(t *testing.T) {
	t.Parallel()
	for key, othersWork := range map[string]bool{
		"socialsvc:trending:like:1:hour": true, "socialsvc:trending:like:1:week": true, "socialsvc:aging": false, "socialsvc:changed": false,
	} {
		redis := storetest.Single(t)
		svc := serve(t, redis)
		backend := svc.Backend()
		mistype(t, redis, key)
		for i := range 2 {
			backend.SetOwner(post(i), "ann").OK()
			svc.User("bob").Like(post(i)).OK()
		}
		svc.User("bob").Follow(servicetest.User("ann")).OK()
		awaitUnread(t, svc.User("ann"), 3)
		erase(svc, post(1))
		awaitMistyped(t, svc, 1)
		awaitLog(t, svc, "a key has another type.*"+regexp.QuoteMeta(key))
		same(t, "the status of its board", backend.Leaderboard("post?window=week").Status, 500)
		same(t, "rows of all time", len(backend.Leaderboard("post").OK().Items), 1)
		if othersWork {
			same(t, "rows of another board", len(backend.Leaderboard("user?window=week&by=followers").OK().Items), 1)
		}

		do(t, redis, "DEL", key)
		awaitMistyped(t, svc, 0)
		repair(t, svc)
		same(t, "rows after the repair", len(backend.Leaderboard("post?window=week").OK().Items), 1)
	}
}

func TestAMistypedLeaderboardStopsOnlyItself(t *testing.T) {
	t.Parallel()
	redis := storetest.Single(t)
	svc := serve(t, redis)
	backend, bob := svc.Backend(), svc.User("bob")
	boards := []string{"socialsvc:board:like:1", "socialsvc:board:follow:3"}
	for _, key := range boards {
		mistype(t, redis, key)
	}

	for i := range 3 {
		same(t, "likes", bob.Like(post(i)).OK().LikeCount, 1)
	}
	awaitMistyped(t, svc, 1) // Nobody has read the board.
	same(t, "likes after an undo", bob.Toggle(post(2)).OK().LikeCount, 0)
	erase(svc, post(1))
	bob.Follow(servicetest.User("ann")).OK()
	bob.Follow(servicetest.User("cy")).OK()
	svc.User("cy").Block("bob").OK()
	awaitMistyped(t, svc, 2)
	same(t, "the status of the board", backend.Leaderboard("post").Status, 500)
	awaitUnread(t, svc.User("ann"), 1)

	for _, key := range boards {
		same(t, "the foreign value", redis.Client().GetDel(t.Context(), key).Val(), "foreign")
	}
	repair(t, svc)
	same(t, "posts after the repair", len(backend.Leaderboard("post").OK().Items), 1)
	same(t, "users after the repair", len(backend.Leaderboard("user?by=followers").OK().Items), 1)
}

func TestAMistypedListHoldsUpNoMessageBetweenPartitions(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 0)
	svc := serve(t, cluster)
	where := layoutOf(t, cluster)
	ann, pest, topic := servicetest.User("ann"), servicetest.User("pest"), servicetest.Post("topic")
	lists := map[string]servicetest.Entity{
		"like:target:ann:1": ann, "socialsvc:timeline:ann": ann, "request:fans:3:ann": ann, "socialsvc:listed:1:topic": topic,
	}
	svc.User("pest").Follow(ann).OK()
	for name, of := range lists {
		same(t, "the writes' partitions differ from that of "+name, where.prefix(of) != where.prefix(post(0)) && where.prefix(of) != where.prefix(pest), true)
		mistype(t, where.master(of), where.prefix(of)+name)
	}

	svc.User("ann").Like(post(0)).OK()
	svc.Backend().PutEntity(post(0), `{"ownerId": "ann", "topics": ["post:topic"], "publishedAt": "2020-01-01T00:00:00Z"}`).OK()
	svc.User("ann").Block("pest").OK()
	servicetest.Eventually(t, "every message to arrive", func() bool {
		return where.master(post(0)).Client().Exists(t.Context(), where.prefix(post(0))+"socialsvc:outbox").Val() == 0
	})
	same(t, "ann's followers", where.master(ann).Client().ZCard(t.Context(), where.prefix(ann)+"follow:fans:3:ann").Val(), 0)
	awaitMistyped(t, svc, float64(len(lists)))

	for name, of := range lists {
		same(t, "the foreign value", where.master(of).Client().GetDel(t.Context(), where.prefix(of)+name).Val(), "foreign")
	}
	repair(t, svc)
	same(t, "ann's likes after the repair", servicetest.IDs(svc.Backend().Walk(servicetest.Liked("ann", "post"))), []string{"post-0"})
}

func TestAMistypedListOfLikersHoldsUpNoOtherNews(t *testing.T) {
	t.Parallel()
	redis := storetest.Single(t)
	svc := servicetest.Start(t, servicetest.Options{Store: redis.Flags(), Flags: []string{"--notification-events"}})
	mistype(t, redis, "socialsvc:leases") // The follower cannot begin a round.
	for i, owner := range []string{"ann", "bob"} {
		svc.Backend().SetOwner(post(i), owner).OK()
		svc.User("cy").Like(post(i)).OK()
	}
	mistype(t, redis, "like:fans:1:post-0")
	do(t, redis, "DEL", "socialsvc:leases")
	awaitUnread(t, svc.User("bob"), 1)
	erase(svc, servicetest.User("di"))
	same(t, "trending posts", len(svc.Backend().Leaderboard("post?window=hour").OK().Items), 1)
}

func TestNewsThatCannotBeWrittenShowsAsLagAndArrivesLater(t *testing.T) {
	t.Parallel()
	redis := storetest.Single(t)
	svc := serve(t, redis)
	mistype(t, redis, "socialsvc:notifications") // All the partition's inboxes need it.
	svc.User("bob").Follow(servicetest.User("ann")).OK()
	followed := time.Now()
	servicetest.Eventually(t, "the news to be put aside", func() bool { return isFollowed(t, redis, "") })
	if least, lag := time.Since(followed).Seconds(), svc.Metric("socialsvc_follower_lag_seconds"); lag < least {
		t.Errorf("the lag is %v s, and the news has waited %v s", lag, least)
	}
	svc.Backend().DeleteUser("cy").OK()
	awaitLog(t, svc, "deletions.*waiting for notifications and trending")

	do(t, redis, "DEL", "socialsvc:notifications")
	awaitUnread(t, svc.User("ann"), 1)
	svc.Backend().AwaitDeletion(servicetest.User("cy"))
	same(t, "the lag at last", svc.Metric("socialsvc_follower_lag_seconds"), 0)
}

func TestADeletionResendsATombstoneThatAPartitionHasLost(t *testing.T) {
	t.Parallel()
	redis := storetest.Single(t)
	svc := serve(t, redis, "--partitions", "4")
	for i := range 12 {
		svc.User("ann").Like(post(i)).OK()
	}
	var prefixes []string
	for _, key := range redis.Client().Keys(t.Context(), "*socialsvc:partition").Val() {
		prefixes = append(prefixes, strings.TrimSuffix(key, "socialsvc:partition"))
	}
	home := strings.TrimSuffix(redis.Client().Keys(t.Context(), "*like:target:ann:1").Val()[0], "like:target:ann:1")

	mistype(t, redis, home+"socialsvc:leases") // The job cannot begin.
	svc.Backend().DeleteUser("ann").OK()
	for _, prefix := range prefixes {
		if prefix != home {
			servicetest.Eventually(t, "a copy of the tombstone to remove", func() bool {
				return redis.Client().HDel(t.Context(), prefix+"socialsvc:entities", "3:ann").Val() == 1
			})
		}
	}
	released := time.Now()
	do(t, redis, "DEL", home+"socialsvc:leases")

	svc.Backend().AwaitDeletion(servicetest.User("ann"))
	same(t, "it paused", time.Since(released) >= time.Second, true)
	same(t, "how often it said why", strings.Count(svc.Stderr(), "a partition has lost its copy of a user's tombstone"), 1)
	same(t, "lists of likers that are left", redis.Client().Keys(t.Context(), "*like:fans:*").Val(), []string{})
	svc.RequireClean()
}

func TestADeletionThatMakesNoProgressPausesAndSaysWhy(t *testing.T) {
	t.Parallel()
	redis := storetest.Single(t)
	svc := serve(t, redis)
	const damaged = "ann\tpost:42" // The service would write the type's code, so it cannot remove this.
	do(t, redis, "ZADD", "socialsvc:owned", 0, damaged)
	svc.Backend().DeleteUser("ann").OK()
	awaitLog(t, svc, "deletions.*is still listed")
	do(t, redis, "ZREM", "socialsvc:owned", damaged)
	svc.Backend().AwaitDeletion(servicetest.User("ann"))
}
