//go:build unix

package faults

import (
	"fmt"
	"testing"
	"time"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

func TestALostParentIsHealed(t *testing.T) {
	t.Parallel()
	for _, partitions := range []string{"1", "4"} {
		t.Run(partitions+" partitions", func(t *testing.T) {
			t.Parallel()
			redis := storetest.Redis(t)
			svc := serveWithBoards(t, redis, "--partitions", partitions)
			backend, hidden, moved := svc.Backend(), post(0), newScene(svc, "moved")
			oldReply, newParent, newReply := post(1), post(2), post(3)
			backend.PutEntity(hidden, `{"ownerId": "ann", "audience": "owner"}`).OK()
			backend.PublishUnder(oldReply, moved.post, "bob").OK()
			do(t, redis, "SAVE")

			// The post's new parent is itself lost, and so is a reply's first registration.
			backend.PublishUnder(newParent, hidden, "ann").OK()
			backend.PublishUnder(moved.post, newParent, moved.owner.ID).OK()
			backend.PutEntity(newReply, map[string]any{"parent": moved.post.Ref(), "publishedAt": time.Now().Add(time.Second)}).OK()
			registration := backend.Registration(newReply).OK()
			must(t, redis.Restart())

			stranger := svc.User("stranger")
			for _, e := range []servicetest.Entity{newReply, oldReply, moved.post} {
				same(t, "the first answer for the likers of "+e.ID, awaitAnswer(t, func() string { return fmt.Sprint(stranger.Page(servicetest.Likers(e)).Status) }), "403")
			}
			awaitLog(t, svc, "have been made again")
			for _, instance := range []*servicetest.Service{svc, serveWithBoards(t, redis)} {
				for _, e := range []servicetest.Entity{newReply, oldReply, moved.post} {
					requireHidden(t, instance.User("stranger"), e)
				}
				ann := instance.User("ann")
				same(t, "under the new parent", ann.WalkTimeline(servicetest.TimelineUnder(newParent)), []servicetest.Entity{moved.post})
				same(t, "the replies", ann.WalkTimeline(servicetest.TimelineUnder(moved.post)), []servicetest.Entity{newReply, oldReply})
				same(t, "the owner's profile", ann.WalkTimeline(servicetest.TimelineOf(moved.owner.ID)), nil)
			}
			same(t, "the reply's time", backend.Registration(newReply).OK().PublishedAt, registration.PublishedAt)
			repair(t, svc)
		})
	}
}
