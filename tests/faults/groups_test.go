//go:build unix

package faults

import (
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

func TestALostRemovalFromAGroupIsMadeAgain(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serveWithBoards(t, redis)
	backend, group := svc.Backend(), servicetest.Post("club")
	backend.PutEntity(group, map[string]any{"ownerId": "ann", "audience": "members"}).OK()
	for _, user := range []string{"bob", "cy"} {
		svc.User(user).Follow(group).OK()
		backend.AcceptMember(group, user).OK()
	}
	do(t, redis, "SAVE")
	svc.User("ann").RemoveMember(group, "bob").OK()

	must(t, redis.Restart())
	awaitLoss(t, svc)
	servicetest.Eventually(t, "an answer for the removed member", func() bool {
		reply := svc.User("bob").Page(servicetest.Followers(group))
		if reply.Status != 503 {
			reply.Refused(403, "private")
		}
		return reply.Status != 503
	})
	same(t, "the members", servicetest.IDs(svc.User("cy").Walk(servicetest.Followers(group))), []string{"cy"})
}
