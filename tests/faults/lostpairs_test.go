//go:build unix

package faults

import (
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// Healing makes each value again by itself. In these cases the result also depends on the write before it.

func TestTwoLostWritesHealToWhatTheyLedTo(t *testing.T) {
	t.Parallel()
	for _, partitions := range []string{"1", "8"} {
		t.Run(partitions, func(t *testing.T) {
			t.Parallel()
			redis := storetest.Redis(t)
			svc := servicetest.Start(t, servicetest.Options{Store: append(redis.Flags(), "--partitions", partitions)})
			backend := svc.Backend()
			returned, regrouped, rejected, disowned := newScene(svc, "returned"), newScene(svc, "regrouped"), newScene(svc, "rejected"), newScene(svc, "disowned")
			backend.PutUser(returned.owner.ID, `{"name": "Erased"}`).OK()
			svc.User(regrouped.fan.ID).Follow(regrouped.post).OK()
			backend.SetPrivate(rejected.owner.ID, true).OK()
			backend.SetAudience(rejected.post, "followers").OK()
			svc.User("asker").Follow(rejected.owner).OK()
			do(t, redis, "SAVE")

			backend.Do("DELETE", "/v1/users/"+returned.owner.ID+"?entities=true", nil).OK()
			backend.DeleteEntity(regrouped.post).OK()
			backend.AwaitDeletion(returned.owner)
			backend.AwaitDeletion(regrouped.post)
			backend.PutUser(returned.owner.ID, `{"restore": true}`).OK()
			backend.PutEntity(regrouped.post, `{"restore": true, "audience": "members"}`).OK()
			svc.User(rejected.owner.ID).RemoveFollower("asker").OK()
			backend.SetPrivate(rejected.owner.ID, false).OK()
			backend.PutEntity(disowned.post, `{"ownerId": null}`).OK()
			backend.SetPrivate(disowned.owner.ID, true).OK()

			must(t, redis.Restart())
			reason := func(user string, e servicetest.Entity) (reason string) {
				servicetest.Eventually(t, "an answer", func() bool {
					page, err := backend.Access(user, e).Try()
					if err == nil {
						reason = page.Items[0].Reason
					}
					return err == nil
				})
				return reason
			}
			same(t, "a post that went with its restored owner", reason("stranger", returned.post), "deleted")
			same(t, "that owner", reason("stranger", returned.owner), "public")
			same(t, "a restored group, to an old follower", reason(regrouped.fan.ID, regrouped.post), "private")
			same(t, "a post that lost its owner while they were public", reason("stranger", disowned.post), "public")
			same(t, "a post for followers, to one who was rejected", reason("asker", rejected.post), "private")
			same(t, "the erased name", backend.Profile(returned.owner.ID).OK().Name, "")
			same(t, "the rejected user's request", svc.User("asker").Follows(rejected.owner).OK().HasRequested, false)
			repair(t, svc)
		})
	}
}
