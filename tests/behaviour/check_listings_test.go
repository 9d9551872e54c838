package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

func TestCheckFindsAndRepairsDamagedListings(t *testing.T) {
	onEach(t, []store{oneRedis, cluster}, func(t *testing.T, kind store) {
		s := kind.start(t)
		s.backend.Publish(post, "bob", epoch).OK()
		for i, id := range []string{"absent", "late", "scored", "unranked", "gone"} {
			s.reply(id, "post:42", time.Duration(i)*time.Second, "post:topic")
		}
		s.likeInTurn(Entity{Type: "comment", ID: "absent"}, "ann")
		s.erase(Entity{Type: "comment", ID: "gone"})
		s.User("ann").Repost(post).OK()
		s.User("cy").Repost(post).OK()
		s.awaitOrder(t, post, "top", "absent", "unranked", "scored", "late")
		s.awaitOrder(t, Post("topic"), "top", "absent", "unranked", "scored", "late")
		read := func() (world []any) {
			for _, stem := range []string{"timeline", "listed", "top", "hot", "deleted"} {
				for _, key := range s.keys(t, "socialsvc:"+stem+":*") {
					world = append(world, key, s.redis.ZRangeWithScores(t.Context(), key, 0, -1).Val())
				}
			}
			return world
		}
		before := read()
		s.RequireClean()

		listed, top, hot := s.key(t, "socialsvc:listed:1:42"), s.key(t, "socialsvc:top:1:42"), s.key(t, "socialsvc:hot:1:42")
		code, _, _ := strings.Cut(s.contents(t, listed)[0], ":")
		ranked := func(id string, second time.Duration) string {
			return fmt.Sprintf("%016d %s:%s", epoch.Add(second*time.Second).UnixMicro(), code, id)
		}
		s.do(t, "ZREM", listed, code+":absent")
		s.do(t, "ZINCRBY", listed, 1, code+":late")
		s.do(t, "ZINCRBY", top, 7, ranked("scored", 2))
		s.do(t, "ZREM", hot, ranked("unranked", 3))
		s.do(t, "ZADD", listed, 1, code+":gone")
		s.do(t, "ZADD", hot, 1, ranked("stray", 0))
		s.do(t, "DEL", s.key(t, "socialsvc:deleted:1:42"))
		s.do(t, "DEL", s.key(t, "socialsvc:timeline:ann"))
		s.do(t, "ZADD", s.key(t, "socialsvc:timeline:cy"), 1, "+1:never")
		s.do(t, "HDEL", s.beside(s.key(t, "socialsvc:listed:1:topic"), "socialsvc:heads:1"), "topic")
		for _, meta := range s.keys(t, "socialsvc:partition") {
			s.do(t, "HDEL", meta, "uses")
		}

		faults := strings.Join(s.Run("", "check", "--pace", "0").Lines("fault: "), "\n")
		for _, want := range []string{
			`about comment "absent"`, `about comment "late"`, `about comment "scored"`, `about comment "unranked"`, `about comment "gone"`, ":stray",
			"deleted children", `"ann" is wrong about their repost`, `repost of post "never"`, `the head of post "topic"`, "has timelines", "has listed",
		} {
			mentions(t, faults, want)
		}
		same(t, "the repair's status", s.Run("", "check", "--pace", "0", "--repair").Status, 0)
		s.RequireClean()
		same(t, "the lists after the repair", read(), before)
	})
}

func TestAScoreThatOnlyLagsIsNoFault(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.backend.PutEntity(post, `{}`).OK()
		liked := s.reply("liked", "post:42", 0)
		s.reply("newer", "post:42", time.Second)
		s.User("ann").Like(liked).OK()
		s.awaitOrder(t, post, "top", "liked", "newer")
		s.Stop()

		// It is now as if the service had been killed before it read the like's event.
		top := s.key(t, "socialsvc:top:1:42")
		s.do(t, "ZADD", top, 0, s.contents(t, top)[1])
		s.do(t, "HDEL", s.beside(s.key(t, "like:fans:*:liked"), "socialsvc:partition"), "followed")
		s.RequireClean()
		s.Restart()
		s.awaitOrder(t, post, "top", "liked", "newer")
	})
}
