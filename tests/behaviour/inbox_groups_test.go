package behaviour

import (
	"fmt"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// sameParents compares the types and parents of a user's rows, and then of their pushes, with want.
func (s site) sameParents(t *testing.T, user string, want ...string) {
	t.Helper()
	var rows, pushes []string
	for _, row := range s.User(user).Notifications("").OK().Items {
		rows = append(rows, row.What+" "+row.Parent)
	}
	for _, push := range s.pushesByID() {
		if push["userId"] == user {
			pushes = append(pushes, fmt.Sprint(push["notificationType"], " ", push["parent"]))
		}
	}
	same(t, "the parents of rows", sorted(rows), want)
	same(t, "the parents of pushes", sorted(pushes), want)
}

func TestRequestsToJoinAndAcceptancesMakeNews(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, cy := s.User("ann"), s.User("cy")
		s.foundClub()
		s.ask("ann", "bob")
		awaitInbox(t, ann, "*request user:ann 1 bob")
		s.askToJoin("cy", doomed)
		awaitInbox(t, ann, "*request group:7 2 "+doomed+",cy", "*request user:ann 1 bob")
		s.erase(User(doomed))
		sameInbox(t, ann, "*request group:7 1 cy", "*request user:ann 1 bob")

		ann.AcceptMember(chessClub, "cy").OK()
		awaitInbox(t, cy, "*accepted group:7 1 ann")
		sameInbox(t, ann, "*request user:ann 1 bob")
		same(t, "pushes", sorted(s.pushed()), sorted([]string{
			"ann request user:ann bob", "ann request group:7 cy", "ann request group:7 " + doomed, "cy accepted group:7 ann",
		}))

		s.backend.SetAudience(chessClub, "owner").OK()
		sameInbox(t, cy)
		s.foundClub()
		sameInbox(t, cy, "*accepted group:7 1 ann")
		ann.RemoveMember(chessClub, "cy").OK()
		sameInbox(t, cy)

		s.askToJoin("di")
		awaitInbox(t, ann, "*request group:7 1 di", "*request user:ann 1 bob")
		s.backend.PutEntity(chessClub, `{"ownerId": null}`).OK()
		sameInbox(t, ann, "*request user:ann 1 bob")
		s.backend.AcceptMember(chessClub, "di").OK()
		awaitInbox(t, s.User("di"), "*accepted group:7 0 ")
		s.RequireClean()
	}, clubTypes, "--notification-events")
}

func TestARepostMakesNewsAsALikeDoes(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "ann").OK()
		s.backend.Notify("ann", "repost", "flo", post).OK()
		const own = "repost post:42 1 flo"
		ann.Repost(post).OK()
		s.User("bob").Repost(post).OK()
		awaitInbox(t, ann, "*repost post:42 1 bob", "*"+own)
		s.User("cy").Repost(post).OK()
		awaitInbox(t, ann, "*repost post:42 2 cy,bob", "*"+own)
		same(t, "the rows of that type", len(ann.Notifications("types=repost").OK().Items), 2)
		same(t, "pushes", s.pushed(), []string{"ann repost post:42 flo", "ann repost post:42 bob"})

		ann.MarkRead("").OK()
		s.User("cy").Unrepost(post).OK()
		sameInbox(t, ann, "repost post:42 1 bob", own)
		ann.SetNotifications(map[string]string{"repost": "off"}).OK()
		s.User("di").Repost(post).OK()
		s.awaitQuiet(t)
		sameInbox(t, ann, "repost post:42 2 di,bob", own)

		same(t, "taking back the app's own", s.backend.Retract("ann", "repost", "flo", post).OK().Changed, true)
		sameInbox(t, ann, "repost post:42 2 di,bob")
		s.backend.SetOwner(post, "ed").OK()
		sameInbox(t, ann)
		s.RequireClean()
	}, "--notification-events")
}

func TestRowsOfRepostsAndGroupsAreErased(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		stored := func() (fields []string) {
			for _, key := range s.keys(t, "socialsvc:notifications") {
				fields = append(fields, s.redis.HKeys(t.Context(), key).Val()...)
			}
			return sorted(fields)
		}
		s.foundClub("bob")
		s.askToJoin("cy", doomed)
		s.backend.SetOwner(post, "ann").OK()
		s.User(doomed).Repost(post).OK()
		s.User("bob").Repost(chessClub).OK()
		Eventually(t, "the news", func() bool { return ann.Unread().OK().UnreadCount == 3 && len(stored()) == 4 })
		s.erase(User(doomed))
		for _, key := range s.keys(t, "socialsvc:notifications") {
			same(t, "a row names the deleted user", strings.Contains(fmt.Sprint(s.contents(t, key)), doomed), false)
		}

		s.backend.SetOwner(post, "ed").OK()
		Eventually(t, "the former owner's row to go", func() bool { return len(stored()) == 3 })
		same(t, "the rows", stored(), []string{"ann\t+repost 6:7", "ann\trequest 6:7", "bob\taccepted 6:7"})
		s.erase(chessClub)
		same(t, "the rows of a deleted group", stored(), nil)
	}, clubTypes)
}

func TestRowsAndPushesNameTheParent(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		comment := Entity{Type: "comment", ID: "1"}
		s.backend.SetOwner(post, "ed").OK()
		s.backend.PublishUnder(comment, post, "ann").OK()
		s.backend.PublishUnder(chessClub, post, "ann").OK()
		s.foundClub()
		s.askToJoin("cy", "di")
		s.User("bob").Like(comment).OK()
		s.User("bob").Repost(comment).OK()
		s.backend.Notify("cy", "mention", "ann", comment).OK()
		Eventually(t, "the owner's news", func() bool { return len(s.pushed()) == 5 })
		s.backend.AcceptMember(chessClub, "cy").OK()
		awaitInbox(t, s.User("cy"), "*accepted group:7 1 ann", "*mention comment:1 1 ann")
		s.sameParents(t, "cy", "accepted post:42", "mention post:42")
		for _, row := range s.User("ann").Notifications("").OK().Items {
			same(t, "the parent of the row of "+row.What, row.Parent, "post:42")
		}
		same(t, "the owner's rows", s.User("ann").Unread().OK().UnreadCount, 3)

		s.backend.SetAudience(post, "owner").OK()
		sameInbox(t, s.User("cy"))
	}, clubTypes, "--notification-events")
}
