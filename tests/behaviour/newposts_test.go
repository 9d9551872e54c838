package behaviour

import (
	"fmt"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// poller is a user who has read the first page of their home timeline.
type poller struct {
	Client
	t             *testing.T
	query, marker string
}

func (s site) startPolling(t *testing.T, user, query string) poller {
	caller := s.User(user)
	return poller{Client: caller, t: t, query: query, marker: caller.Timeline(Home + "?limit=1&" + query).OK().Marker}
}

func (p poller) counts(when string, want int) {
	p.t.Helper()
	same(p.t, "new posts "+when, p.CountNew(p.marker, p.query).OK().Count, want)
}

func TestAPostIsNewByWhenItsWriteArrived(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.User("ann").Follow(bob).OK()
		s.backend.Publish(Post("older"), "bob", minute(0)).OK()
		s.backend.Publish(Post("top"), "bob", minute(5)).OK()
		ann := s.startPolling(t, "ann", "")
		ann.counts("at once", 0)
		s.backend.Publish(Post("a"), "bob", minute(5)).OK()
		s.backend.Publish(Post("z"), "bob", minute(5)).OK()
		ann.counts("with the time of an old top row", 2)
		s.backend.Publish(Post("backdated"), "bob", minute(4)).OK()
		s.backend.PutEntity(Post("top"), `{"audience": "public"}`).OK()
		ann.counts("after a post for further down the walk, and an edit", 2)

		s.backend.Publish(Post("fresh"), "bob", time.Now()).OK()
		ann = s.startPolling(t, "ann", "")
		s.backend.Publish(Post("late"), "bob", time.Now().Add(-time.Minute)).OK()
		ann.counts("after a late PUT", 1)

		s.backend.Publish(Post("ahead"), "bob", time.Now().Add(55*time.Second)).OK()
		ann = s.startPolling(t, "ann", "")
		ann.counts("with a top row dated ahead", 0)
		s.backend.Publish(Post("behind"), "bob", time.Now()).OK()
		ann.counts("behind that row", 1)
	})
}

func TestNewPostsAreOthersAndStillInTheTimeline(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		topic, now := Entity{Type: "topic", ID: "go"}, time.Now()
		for _, source := range []Entity{bob, User("cy"), topic} {
			s.User("ann").Follow(source).OK()
		}
		for id, owner := range map[string]string{"seen": "bob", "reposted": "di", "unseen": "di", "for ann": "di"} {
			s.backend.Publish(Post(id), owner, epoch).OK()
		}
		s.User("bob").Repost(Post("reposted")).OK()
		ann, withTopics, onlyComments := s.startPolling(t, "ann", ""), s.startPolling(t, "ann", "sources=user,topic"), s.startPolling(t, "ann", "types=comment")

		s.backend.PutEntity(Post("own"), map[string]any{"ownerId": "ann", "publishedAt": now, "topics": []string{topic.Ref()}}).OK()
		ann.Repost(Post("for ann")).OK()
		s.User("cy").Repost(Post("seen")).OK()
		s.User("cy").Repost(Post("reposted")).OK()
		s.backend.Publish(Post("a stranger's"), "di", now).OK()
		ann.counts("after her own, a stranger's, and reposts of what she had", 0)
		withTopics.counts("of those in topics", 0)

		s.User("cy").Repost(Post("unseen")).OK()
		s.User("bob").Repost(Post("unseen")).OK()
		for _, owner := range []string{"bob", "di"} {
			s.backend.PutEntity(Post(owner), map[string]any{"ownerId": owner, "publishedAt": now, "topics": []string{topic.Ref()}}).OK()
		}
		ann.counts("after a repost and a post", 2)
		withTopics.counts("with one more in a topic", 3)
		onlyComments.counts("of another type", 0)

		s.backend.SetAudience(Post("unseen"), "owner").OK()
		ann.Mute("bob").OK()
		ann.counts("once they are hidden or muted", 1) // Cy's repost has taken the place of Bob's.
	}, everyType)
}

func TestNewPostsAreCountedUpToAHundred(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.User("ann").Follow(bob).OK()
		ann, many := s.startPolling(t, "ann", ""), posts(numbered("p", 103))
		for _, e := range many[:99] {
			s.backend.Publish(e, "bob", epoch).OK()
		}
		ann.counts("since an empty page", 99)
		for _, e := range many[99:] {
			s.backend.Publish(e, "bob", epoch).OK()
		}
		ann.counts("past the limit", 100)
	})
}

func TestNewPostsAreFoundAmongManyFollowsAndManyChanges(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		authors := numbered("a", 450) // More than the first read of a list of follows has.
		var table strings.Builder
		for i, author := range authors {
			fmt.Fprintf(&table, "ann,%s,%d\n", author, 1_700_000_000+i)
		}
		s.load(t, "userId,entityId,createdAt\n"+table.String(), "--kind", "follow", "--type", "user")
		s.User("cy").Follow(bob).OK()
		ann, cy := s.startPolling(t, "ann", ""), s.startPolling(t, "cy", "")

		for _, stranger := range numbered("s", 3) { // That is more changes than Cy has sources.
			s.backend.Publish(Post(stranger), stranger, time.Now()).OK()
		}
		ann.counts("after strangers' posts", 0)
		cy.counts("after strangers' posts", 0)
		for _, author := range []string{authors[0], "bob"} {
			s.backend.Publish(Post(author), author, time.Now()).OK()
		}
		ann.counts("from her oldest follow", 1)
		cy.counts("from his only one", 1)
	})
}

func TestAMarkerIsForOneUserAndQuery(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		ann.Follow(bob).OK()
		s.backend.Publish(Post("1"), "bob", epoch).OK()
		s.backend.Publish(Post("2"), "bob", epoch).OK()
		first := ann.Timeline(Home + "?limit=1").OK()
		same(t, "a later page's marker", ann.Timeline(After(Home, first.NextCursor)).OK().Marker, "")
		same(t, "a profile's", ann.Timeline(TimelineOf("bob")).OK().Marker, "")

		for _, wrong := range []string{"junk", first.Marker[1:], first.NextCursor} {
			ann.CountNew(wrong, "").Refused(400, "invalid_cursor")
		}
		ann.CountNew(first.Marker, "sources=user,post").Refused(400, "invalid_cursor")
		ann.CountNew(first.Marker, "types=post").Refused(400, "invalid_cursor")
		s.User("cy").CountNew(first.Marker, "").Refused(400, "invalid_cursor")
		ann.Timeline(After(Home, first.Marker)).Refused(400, "invalid_cursor")
		ann.CountNew("", "").Refused(400, "invalid_request")
		ann.CountNew(first.Marker, "sources=pots").Refused(400, "unknown_entity_type")

		s.backend.Publish(Post("3"), "bob", epoch).OK()
		same(t, "on another instance, with the default named", s.anotherInstance(t).User("ann").CountNew(first.Marker, "sources=user").OK().Count, 1)
	})
}
