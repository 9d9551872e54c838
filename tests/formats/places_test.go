package formats

import (
	"testing"

	. "socialsvc/internal/servicetest"
)

// What came with format 4, on users and entities of its own.

var (
	club, birds          = Entity{Type: "group", ID: "club"}, Entity{Type: "topic", ID: "birds"}
	minutes, remark      = Entity{Type: "video", ID: "minutes"}, Entity{Type: "video", ID: "remark"}
	withdrawn, retort    = Entity{Type: "video", ID: "withdrawn"}, Entity{Type: "video", ID: "retort"}
	earlyBird, laterBird = Entity{Type: "video", ID: "early-bird"}, Entity{Type: "video", ID: "later-bird"}
)

func populatePlaces(t *testing.T, svc *Service) {
	backend, member := svc.Backend(), svc.User("member")
	backend.PutEntity(club, `{"ownerId": "chair", "audience": "members"}`).OK()
	member.Follow(club).OK()
	svc.User("applicant").Follow(club).OK()
	backend.AcceptMember(club, "member").OK()
	backend.PublishUnder(minutes, club, "chair").OK()
	backend.PublishUnder(remark, minutes, "member").OK()
	backend.PublishUnder(withdrawn, minutes, "chair").OK()
	backend.PublishUnder(retort, withdrawn, "chair").OK()
	backend.DeleteEntity(withdrawn).OK()
	backend.AwaitDeletion(withdrawn)

	backend.PutEntity(earlyBird, `{"ownerId": "birder", "topics": ["topic:birds"], "publishedAt": "2026-01-01T00:00:00Z"}`).OK()
	backend.PutEntity(laterBird, `{"ownerId": "birder", "topics": ["topic:birds"], "publishedAt": "2026-01-02T00:00:00Z"}`).OK()
	member.Follow(birds).OK()
	member.Like(earlyBird).OK()
	member.Repost(laterBird).OK()
	awaitTop(t, svc)
}

func awaitTop(t *testing.T, svc *Service) {
	t.Helper()
	Eventually(t, "the liked post to lead", func() bool {
		return svc.Visitor().WalkTimeline(TimelineUnder(birds) + "?order=top")[0] == earlyBird
	})
}

// requirePlaces holds a store to what populatePlaces made.
func requirePlaces(t *testing.T, svc *Service) {
	t.Helper()
	backend, member := svc.Backend(), svc.User("member")
	same(t, "a member's timeline", member.WalkTimeline(Home+"?sources=topic,group"), []Entity{minutes, laterBird, earlyBird})
	same(t, "a thread", member.WalkTimeline(TimelineUnder(minutes)), []Entity{remark})
	same(t, "why a reply is hidden", backend.Access("member", retort).OK().Items[0].Reason, "deleted")
	same(t, "who is waiting", IDs(svc.User("chair").Walk(RequestsTo(club))), []string{"applicant"})
	svc.User("applicant").Like(remark).Refused(403, "private")

	awaitTop(t, svc)
	same(t, "what is hot", svc.Visitor().WalkTimeline(TimelineUnder(birds)+"?order=hot"), []Entity{laterBird, earlyBird})
	same(t, "a profile with a repost", svc.Visitor().WalkTimeline(TimelineOf("member")), []Entity{laterBird})
	same(t, "reposters", IDs(svc.Visitor().Walk(Reposters(laterBird))), []string{"member"})
}
