package behaviour

import (
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// mention is the body of a notification for Ann, with a text as its data.
func mention(actor string, e Entity, text string) map[string]any {
	body := map[string]any{"userId": "ann", "type": "mention", "entityType": e.Type, "entityId": e.ID, "data": map[string]any{"text": text}}
	if actor != "" {
		body["actorId"] = actor
	}
	return body
}

func invitation(actor string, e Entity, text string) map[string]any {
	body := mention(actor, e, text)
	body["type"] = "invite"
	body["isInvitation"] = true
	return body
}

// hiding is one way to hide Bob's post from Ann, and its undoing.
type hiding struct {
	name       string
	isAudience bool
	hide, show func(s site)
}

// The suspension comes first, while the store hides nothing.
var hidings = []hiding{
	{
		name: "a suspension",
		hide: func(s site) { s.backend.Suspend("bob", time.Now().Add(time.Hour)).OK() },
		show: func(s site) { s.backend.Unsuspend("bob").OK() },
	},
	{
		name: "an audience", isAudience: true,
		hide: func(s site) { s.backend.SetAudience(post, "close_friends").OK() },
		show: func(s site) { s.User("bob").AddCloseFriend("ann").OK() },
	},
	{
		name: "leaving the close friends", isAudience: true,
		hide: func(s site) { s.User("bob").RemoveCloseFriend("ann").OK() },
		show: func(s site) { s.backend.SetAudience(post, "").OK() },
	},
	{
		name: "a private owner", isAudience: true,
		hide: func(s site) { s.backend.SetPrivate("bob", true).OK() },
		show: func(s site) { s.backend.SetPrivate("bob", false).OK() },
	},
	{
		name: "a deactivation",
		hide: func(s site) { s.backend.SetDeactivated("bob", true).OK() },
		show: func(s site) { s.backend.SetDeactivated("bob", false).OK() },
	},
	{
		name: "a block",
		hide: func(s site) { s.User("bob").Block("ann").OK() },
		show: func(s site) { s.User("bob").Unblock("ann").OK() },
	},
}

func TestTheAppsNotificationsShowOnlyWhileTheirEntityDoes(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		const (
			unregistered = `*mention post:unregistered 1 cy {"text":"a"}`
			mentioned    = `*mention post:42 1 cy {"text":"b"}`
			invited      = `*invite post:42 1 cy {"text":"c"}`
		)
		ann := s.User("ann")
		s.backend.SetOwner(post, "bob").OK()
		s.backend.PostNotification(mention("cy", Post("unregistered"), "a")).OK()
		s.backend.PostNotification(mention("cy", post, "b")).OK()
		s.backend.PostNotification(invitation("cy", post, "c")).OK()
		pushes := s.pushed()
		same(t, "the number of pushes", len(pushes), 3)

		for _, h := range hidings {
			t.Log(h.name)
			h.hide(s)
			if h.isAudience {
				sameInbox(t, ann, invited, unregistered)
			} else {
				sameInbox(t, ann, unregistered)
				same(t, "an invitation changed something", s.backend.PostNotification(invitation("di", post, "d")).OK().Changed, false)
			}
			for _, actor := range []string{"di", ""} {
				same(t, "a mention changed something", s.backend.PostNotification(mention(actor, post, "d")).OK().Changed, false)
			}
			filtered := ann.Notifications("types=mention&limit=1").OK()
			same(t, "a filtered page's count and cursor", []any{filtered.UnreadCount, filtered.NextCursor}, []any{1, ""})
			same(t, "the count after a marking", ann.MarkRowRead("absent").OK().UnreadCount, ann.Unread().OK().UnreadCount)
			h.show(s)
			sameInbox(t, ann, invited, mentioned, unregistered)
		}
		same(t, "pushes", s.pushed(), pushes)
	}, "--notification-events")
}

func TestAnInvitationShowsNothingElseOfItsRow(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.backend.SetOwner(post, "bob").OK()
		invite := invitation("cy", post, "come")
		invite["type"] = "mention"
		for _, body := range []any{mention("cy", post, "hello"), mention("ed", post, "secret"), mention("", post, "secret")} {
			s.backend.PostNotification(body).OK()
		}
		s.backend.SetAudience(post, "owner").OK()
		sameInbox(t, ann)

		same(t, "an invitation from a hidden actor is news", s.backend.PostNotification(invite).OK().Changed, true)
		same(t, "its repeat is", s.backend.PostNotification(invite).OK().Changed, false)
		sameInbox(t, ann, `*mention post:42 1 cy {"text":"come"}`)

		same(t, "what is hidden can be taken back", s.backend.Retract("ann", "mention", "ed", post).OK().Changed, true)
		s.backend.SetAudience(post, "public").OK()
		s.backend.PostNotification(mention("di", post, "secret")).OK()
		s.backend.SetAudience(post, "owner").OK()
		sameInbox(t, ann, `*mention post:42 1 cy`)
		s.RequireClean()
	})
}

func TestASocketsUnreadCountFollowsAccess(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.SetOwner(post, "bob").OK()
		s.backend.PostNotification(mention("cy", post, "a")).OK()
		socket := s.User("ann").Socket()
		same(t, "the first count", socket.Expect("unread").UnreadCount, 1)
		for _, h := range hidings {
			h.hide(s)
			same(t, "the count after "+h.name, socket.Expect("unread").UnreadCount, 0)
			h.show(s)
			same(t, "the count after the end of "+h.name, socket.Expect("unread").UnreadCount, 1)
		}
	})
}

func TestANotificationAboutACommentFollowsItsPost(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, comment := s.User("ann"), Entity{Type: "comment", ID: "7"}
		s.backend.SetOwner(post, "bob").OK()
		s.backend.PutEntity(comment, map[string]any{"ownerId": "di", "parent": "post:42"}).OK()
		s.backend.PostNotification(mention("cy", comment, "a")).OK()
		s.backend.PostNotification(invitation("cy", comment, "b")).OK()
		socket := ann.Socket()
		awaitUnread(socket, 2)

		s.backend.SetAudience(post, "members").OK()
		sameInbox(t, ann, `*invite comment:7 1 cy {"text":"b"}`)
		awaitUnread(socket, 1)
		s.User("di").Block("ann").OK() // The post's audience refuses first, and must not mask the block.
		sameInbox(t, ann)
		awaitUnread(socket, 0)
	})
}
