package behaviour

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	. "socialsvc/internal/servicetest"
)

// inboxLine is a row as tests write it: a * if it is unread, its type and entity, its count and its actors.
func inboxLine(row Notification) string {
	line := fmt.Sprintf("%s %s:%s %d %s", row.What, row.Type, row.ID, row.ActorCount, strings.Join(IDs(row.Actors), ","))
	if row.Data != nil {
		line += " " + string(row.Data)
	}
	if row.IsUnread {
		return "*" + line
	}
	return line
}

// walkInbox reads a whole inbox in pages of a size, and gives the last page's count of unread rows.
func walkInbox(user Client, size int) (lines []string, unread int) {
	for cursor := ""; ; {
		page := user.Notifications(fmt.Sprintf("limit=%d&cursor=%s", size, cursor)).OK()
		for _, row := range page.Items {
			lines = append(lines, inboxLine(row))
		}
		if cursor = page.NextCursor; cursor == "" {
			return lines, page.UnreadCount
		}
	}
}

// sameInbox compares a whole inbox with want, and both of its counts with the unread rows among those.
func sameInbox(t T, user Client, want ...string) {
	t.Helper()
	lines, unread := walkInbox(user, 100)
	same(t, "the inbox", lines, want)
	stars := min(100, strings.Count(strings.Join(want, ""), "*"))
	same(t, "the counts of unread rows", []int{unread, user.Unread().OK().UnreadCount}, []int{stars, stars})
}

// awaitInbox is sameInbox for news that is on its way.
func awaitInbox(t T, user Client, want ...string) {
	t.Helper()
	deadline := time.Now().Add(Patience / 2) // Then sameInbox says what differs.
	Eventually(t, "the news", func() bool {
		lines, _ := walkInbox(user, 100)
		return slices.Equal(lines, want) || time.Now().After(deadline)
	})
	sameInbox(t, user, want...)
}

// awaitQuiet waits until all that has been done has had its chance to make news. One partition's news keeps
// its order, so there it is enough to see some later news arrive.
func (s site) awaitQuiet(t *testing.T) {
	t.Helper()
	if _, isCluster := s.redis.(*redis.ClusterClient); isCluster {
		for _, key := range s.keys(t, "socialsvc:partition") {
			Eventually(t, "the log to be followed", func() bool {
				positions := s.redis.HMGet(t.Context(), key, "followed", "last").Val()
				return positions[0] == positions[1] || positions[1] == nil
			})
		}
		return
	}
	for range 2 { // A round shows its news before it ends, so only the next one proves that it has.
		witness := rand.Text()
		s.User("caller-of-witnesses").Follow(User(witness)).OK()
		Eventually(t, "a later piece of news", func() bool { return s.User(witness).Unread().OK().UnreadCount == 1 })
	}
}

// startSmall is start with few partitions on a cluster, whose outboxes are then tidied often.
func (kind store) startSmall(t *testing.T, flags ...string) site {
	t.Helper()
	options, s := kind.reserve(t)
	if options.Flags = flags; kind.name == cluster.name {
		options.Store = append(options.Store, "--partitions", "6")
	}
	return s.with(Start(t, options))
}

// awayFromMidnight waits out the last minutes of a UTC day, when follows would fall into two rows.
func awayFromMidnight() {
	if left := time.Until(time.Now().Truncate(24 * time.Hour).Add(24 * time.Hour)); left < 2*time.Minute {
		time.Sleep(left)
	}
}

func TestLikesOfOneEntityShareARowThatIsNeverStale(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "ann").OK()
		s.backend.PutUser("eve", `{"name": "Eve"}`).OK()
		sameInbox(t, ann)
		s.likeInTurn(post, "bob", "cy", "dee", "ann")
		s.User("eve").React(post, "love").OK()
		awaitInbox(t, ann, "*like post:42 4 eve,dee,cy")
		first := ann.Notifications("").OK().Items[0]
		same(t, "the newest actor", []string{first.Actors[0].Name, first.Actors[0].Reaction}, []string{"Eve", "love"})

		same(t, "unread after marking", ann.MarkRead("").OK().UnreadCount, 0)
		s.User("eve").Unlike(post).OK()
		sameInbox(t, ann, "like post:42 3 dee,cy,bob")
		s.User("fay").Like(post).OK()
		awaitInbox(t, ann, "*like post:42 4 fay,dee,cy")
		same(t, "the row's id", ann.Notifications("").OK().Items[0].RowID, first.RowID)

		s.User("fay").Unlike(post).OK()
		sameInbox(t, ann, "like post:42 3 dee,cy,bob")
		s.User("fay").Like(post).OK()
		sameInbox(t, ann, "*like post:42 4 fay,dee,cy") // Her news was never read.
		ann.MarkRead("").OK()

		s.User("eve").Like(post).OK()
		s.User("bob").React(post, "wow").OK()
		s.User("gus").Follow(post).OK()
		s.User("hal").Dislike(post).OK()
		s.awaitQuiet(t)
		sameInbox(t, ann, "like post:42 5 eve,fay,dee")

		for _, user := range []string{"bob", "cy", "dee", "eve", "fay"} {
			s.User(user).Unlike(post).OK()
		}
		sameInbox(t, ann)
		s.RequireClean()
	}, "--dislikes", "post")
}

func TestFollowsRequestsAndAcceptancesMakeNews(t *testing.T) {
	awayFromMidnight()
	onEveryStore(t, func(t *testing.T, s site) {
		ann, cy := s.User("ann"), s.User("cy")
		s.User("bob").Follow(User("ann")).OK()
		awaitInbox(t, ann, "*follow user:ann 1 bob")
		ann.MarkRead("").OK()

		s.backend.SetPrivate("ann", true).OK()
		cy.Follow(User("ann")).OK()
		s.User("dee").Follow(User("ann")).OK()
		awaitInbox(t, ann, "*request user:ann 2 dee,cy", "follow user:ann 1 bob")
		ann.Accept("cy").OK()
		ann.RemoveFollower("dee").OK()
		awaitInbox(t, cy, "*accepted user:ann 1 ann")
		sameInbox(t, ann, "follow user:ann 2 cy,bob")
		sameInbox(t, s.User("dee"))

		s.backend.SetPrivate("ann", false).OK()
		cy.Unfollow(User("ann")).OK()
		sameInbox(t, cy)
		cy.Follow(User("ann")).OK()
		awaitInbox(t, ann, "*follow user:ann 2 cy,bob")
		sameInbox(t, cy)
		s.RequireClean()
	})
}

func TestTheAppPostsItsOwnNotifications(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		notify := func(actor string) bool { return s.backend.Notify("ann", "comment", actor, post).OK().Changed }
		retract := func(actor string) bool { return s.backend.Retract("ann", "comment", actor, post).OK().Changed }
		ann.Mute("pest").OK()
		same(t, "changed", []bool{notify("bob"), notify("bob"), notify("ann"), notify("pest"), notify("cy")}, []bool{true, false, false, false, true})
		sameInbox(t, ann, "*comment post:42 2 cy,bob")
		ann.MarkRead("").OK()
		same(t, "changed", []bool{retract("bob"), retract("bob"), retract("dee"), notify("bob")}, []bool{true, false, false, true})
		sameInbox(t, ann, "comment post:42 2 bob,cy")

		keyed := s.backend.With("Idempotency-Key", "once")
		same(t, "the first reply", keyed.Notify("ann", "comment", "dee", post).OK().Changed, true)
		retract("dee")
		same(t, "the reply again", keyed.Notify("ann", "comment", "dee", post).OK().Changed, true)
		sameInbox(t, ann, "comment post:42 2 bob,cy")

		for _, actor := range numbered("u", 101) {
			notify(actor)
		}
		sameInbox(t, ann, "*comment post:42 100 u0100,u0099,u0098")
		s.erase(User("u0050"))
		sameInbox(t, ann, "*comment post:42 99 u0100,u0099,u0098")
		s.backend.Notify("ann", "comment", "u0050", post).Refused(410, "deleted")
		s.backend.Notify("u0050", "comment", "bob", post).Refused(410, "deleted")
		s.erase(post)
		sameInbox(t, ann)
		s.backend.Notify("ann", "comment", "bob", post).Refused(410, "deleted")

		for _, what := range []string{"", "like", "follow", "request", "accepted", "Comment", "a b", strings.Repeat("a", 33)} {
			s.backend.Notify("ann", what, "bob", Post("1")).Refused(400, "invalid_request")
			s.backend.Retract("ann", what, "bob", Post("1")).Refused(400, "invalid_request")
		}
		s.backend.Notify("ann", "comment", "a\tb", Post("1")).Refused(400, "invalid_id")
		s.backend.Notify("ann", "comment", "bob", Entity{Type: "planet", ID: "1"}).Refused(400, "unknown_entity_type")
		s.RequireClean()
	})
}
