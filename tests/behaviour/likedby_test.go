package behaviour

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

func likedBy(caller Client, n int, e Entity) []string {
	return IDs(caller.StateWithLikers(n, e).OK().Items[0].Likers)
}

func TestLikedByPutsTheFollowedFirst(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.PutUser("bob", `{"name": "Bob"}`).OK()
		s.User("bob").React(post, "love").OK()
		s.likeInTurn(post, "cy", "dee", "eve", "muted", "blocked", "fay", "ann")
		for _, user := range []string{"dee", "bob", "muted", "absent"} {
			ann.Follow(User(user)).OK()
		}
		same(t, "before the mute", likedBy(ann, 10, post), []string{"muted", "dee", "bob", "fay", "blocked", "eve", "cy"})
		ann.Mute("muted").OK()
		ann.Block("blocked").OK()

		all := []string{"dee", "bob", "fay", "eve", "cy"}
		for n := 1; n <= 6; n++ {
			same(t, fmt.Sprint(n, " likers"), likedBy(ann, n, post), all[:min(n, len(all))])
		}
		same(t, "for a visitor", likedBy(s.visitor, 3, post), []string{"ann", "fay", "blocked"})
		same(t, "for the backend", likedBy(s.backend, 3, post), []string{"ann", "fay", "blocked"})

		rows := ann.StateWithLikers(2, post, Post("unliked"), post).OK().Items
		listed := ann.Walk(Likers(post) + "?known=true")
		same(t, "the rows of the likers' own route", rows[0].Likers, listed[1:])
		same(t, "bob's row", []string{rows[0].Likers[1].Name, rows[0].Likers[1].Reaction}, []string{"Bob", "love"})
		same(t, "an entity with no likes", rows[1].Likers, nil)
		same(t, "an entity named twice", rows[2], rows[0])
		same(t, "when not asked for", ann.State(post).OK().Items[0].Likers, nil)

		for _, likers := range []string{"0", "11", "-1", "1.5", `"3"`, "true"} {
			problem := ann.Do("POST", "/v1/state", `{"entities": [], "likers": `+likers+`}`).Refused(400, "invalid_request")
			mentions(t, problem.Detail, "likers")
		}
	})
}

func TestLikedByIsBehindTheGate(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		forFollowers, byDefault, comment, gone := Post("followers"), Post("default"), Entity{Type: "comment", ID: "1"}, Post("gone")
		entities := []Entity{post, forFollowers, byDefault, bob, comment, gone}
		for _, e := range entities {
			s.backend.SetOwner(e, "bob").OK()
			s.likeInTurn(e, "liker")
		}
		s.User("fan").Follow(bob).OK()
		s.User("outsider").Follow(User("liker")).OK()
		s.backend.SetPrivate("bob", true).OK()
		s.backend.SetAudience(post, "public").OK()
		s.backend.SetAudience(comment, "public").OK()
		s.backend.SetAudience(forFollowers, "followers").OK()
		s.backend.DeleteEntity(gone).OK()

		for name, c := range map[string]struct {
			caller Client
			want   []Entity
		}{
			"a visitor": {s.visitor, entities[:1]}, "an outsider": {s.User("outsider"), entities[:1]}, "a follower": {s.User("fan"), entities[:4]},
			"the owner": {s.User("bob"), entities[:5]}, "the backend": {s.backend, entities[:5]},
		} {
			var shown []Entity
			for _, row := range c.caller.StateWithLikers(3, entities...).OK().Items {
				if len(row.Likers) > 0 {
					shown = append(shown, row.Entity)
				}
			}
			same(t, "what has likers for "+name, shown, c.want)
		}
	}, "--private-likers", "comment")
}

// Each caller and post is within the limits in which the answer is exact, or has its followed likers
// among the newest. Times are often tied, and the likers' own route gives the order.
func TestLikedByAgreesWithTheWholeList(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		random, users := rand.New(rand.NewPCG(1, 2)), numbered("u", 450)
		pick := func(n int) (picked []string) {
			for _, i := range random.Perm(len(users))[:n] {
				picked = append(picked, users[i])
			}
			return picked
		}
		var file strings.Builder
		file.WriteString("kind,userId,entityType,entityId,createdAt\n")
		var entities []Entity
		for _, size := range []int{1, 4, 30, 199, 200, 201, 450} {
			entities = append(entities, Post(fmt.Sprint(size)))
			for _, user := range pick(size) {
				fmt.Fprintf(&file, "like,%s,post,%d,2024-01-%02d\n", user, size, 1+random.IntN(9))
			}
		}
		callers := map[string]struct{ follows, mutes int }{
			"none": {0, 0}, "few": {3, 0}, "edge": {200, 0}, "many": {201, 0}, "muter": {40, 60}, "recluse": {5, 445}, "both": {300, 100},
		}
		for _, name := range []string{"none", "few", "edge", "many", "muter", "recluse", "both"} {
			for _, user := range pick(callers[name].follows) {
				fmt.Fprintf(&file, "follow,%s,user,%s,2024-01-01\n", name, user)
			}
			for _, user := range pick(callers[name].mutes) {
				fmt.Fprintf(&file, "mute,%s,user,%s,2024-01-01\n", name, user)
			}
		}
		s.load(t, file.String())

		for name := range callers {
			caller := s.User(name)
			for _, row := range caller.StateWithLikers(10, entities...).OK().Items {
				var followed, others []Row
				for _, liker := range caller.Walk(Likers(row.Entity) + "?limit=1000") {
					if liker.HasFollowed && !liker.HasMuted {
						followed = append(followed, liker)
					} else if !liker.HasMuted {
						others = append(others, liker)
					}
				}
				want := slices.Concat(followed, others)
				same(t, fmt.Sprintf("the likers of %s for %s", row.ID, name), row.Likers, want[:min(len(want), 10)])
			}
		}
	})
}
