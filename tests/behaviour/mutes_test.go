package behaviour

import (
	"testing"

	. "socialsvc/internal/servicetest"
)

func TestAMuteChangesNothingElseAndIsNotTold(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, muted := s.User("ann"), s.User("bob")
		ann.Follow(bob).OK()
		s.backend.SetOwner(post, "ann").OK()
		cursor := s.latest()
		same(t, "muting", ann.Mute("bob").OK(), Mute{UserID: "bob", HasMuted: true, Changed: true})
		same(t, "again", ann.Mute("bob").OK(), Mute{UserID: "bob", HasMuted: true})
		ann.Mute("ann").Refused(422, "self_mute")
		ann.Mute("cy").OK()
		sameList(t, ann, Mutes+"?limit=1", "cy", "bob")
		sameList(t, muted, Mutes)
		same(t, "unmuting", ann.Unmute("cy").OK(), Mute{UserID: "cy", Changed: true})
		sameFields(t, "a repeated unmute", ann.Do("DELETE", Mutes+"/cy", nil).OK(), "userId hasMuted changed")
		same(t, "events", s.changesAfter(cursor), []string{"mute.created ann user:bob", "mute.created ann user:cy", "mute.deleted ann user:cy"})
		sameFields(t, "a mute's event", firstItem(s.backend.Do("GET", "/v1/events?after="+cursor, nil)), "id type userId entityType entityId ownerId version createdAt")

		muted.Follow(User("ann")).OK()
		muted.Like(post).OK()
		mutual := Profile{FollowerCount: 1, FollowingCount: 1, HasFollowed: true, FollowsYou: true}
		toAnn, toBob := mutual, mutual
		toAnn.UserID, toAnn.HasMuted, toBob.UserID, toBob.LikesReceived = "bob", true, "ann", 1
		sameProfile(t, "bob, to ann", ann.Profile("bob"), toAnn)
		sameProfile(t, "ann, to bob", muted.Profile("ann"), toBob)

		s.erase(User("gone"))
		ann.Mute("gone").Refused(410, "deleted")
		s.User("gone").Mute("ann").Refused(410, "account_deleted")
		s.User("gone").Page(Mutes).Refused(410, "account_deleted")
		s.RequireClean()
	})
}

func TestUserRowsShowTheCallersOwnRelations(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann := s.User("ann")
		s.likeInTurn(post, "fan", "asked", "blocked", "muted", "hostile")
		s.User("fan").Follow(User("ann")).OK()
		s.ask("asked", "ann")
		ann.Block("blocked").OK()
		ann.Mute("muted").OK()
		s.User("hostile").Block("ann").OK()
		s.User("hostile").Mute("ann").OK()
		rowsFor := func(caller Client) []Row {
			rows := caller.Walk(Earliest(post))
			for i := range rows {
				rows[i].CreatedAt = ""
			}
			return rows
		}
		same(t, "to ann", rowsFor(ann), []Row{
			{UserID: "fan", FollowsYou: true}, {UserID: "asked", IsPrivate: true, HasRequested: true},
			{UserID: "blocked", HasBlocked: true}, {UserID: "muted", HasMuted: true}, {UserID: "hostile"},
		})
		same(t, "to a visitor", rowsFor(s.visitor), []Row{{UserID: "fan"}, {UserID: "asked", IsPrivate: true}, {UserID: "blocked"}, {UserID: "muted"}, {UserID: "hostile"}})
		sameFields(t, "a plain row", firstItem(ann.Do("GET", Likers(post), nil)), "userId createdAt hasFollowed")
	})
}

func TestRegisteredOnlyCoversMutesAndDislikes(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		ann, stranger := s.User("ann"), s.User("stranger")
		s.backend.PutUser("ann", `{}`).OK()
		ann.Mute("bob").Refused(404, "not_found")
		ann.Dislike(post).Refused(404, "not_found")
		s.backend.Page(Dislikers(post)).Refused(404, "not_found")
		s.backend.Export("bob").Refused(404, "not_found")
		same(t, "in a batch", statuses(ann.Changes(Change{Kind: "like", Entity: post, On: true}).OK().Items), []string{"404not_found"})
		s.backend.PutEntity(post, `{}`).OK()
		stranger.Mute("ann").Refused(403, "caller_not_registered")
		stranger.Dislike(post).Refused(403, "caller_not_registered")
		stranger.Page(Requests).Refused(403, "caller_not_registered")
		ann.Dislike(post).OK()
	}, "--registered-only", "--dislikes", "post")
}
