//go:build unix

package faults

import (
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

func TestLiveCountsWaitForTheOwnersShard(t *testing.T) {
	t.Parallel()
	cluster := storetest.Cluster(t, 0)
	svc := serve(t, cluster)
	where, away := layoutOf(t, cluster), cluster.Masters[2]
	owner, fan := where.on(away, "user").ID, svc.User(where.on(cluster.Masters[1], "user").ID)
	owned, unowned := where.on(cluster.Masters[1], "post"), where.on(cluster.Masters[1], "comment")
	svc.Backend().SetOwner(owned, owner).OK()
	fan.Follow(servicetest.User(owner)).OK()
	svc.Backend().SetPrivate(owner, true).OK()
	fan.Like(owned).OK()
	stream := fan.Watch(owned, unowned)
	expect := func(e servicetest.Entity, likes int) {
		t.Helper()
		if got := stream.Counts(); got.Entity != e || got.LikeCount != likes || got.IsHidden {
			t.Fatalf("got %+v, want %d likes of %v", got, likes, e)
		}
	}
	expect(owned, 1)
	expect(unowned, 0)

	must(t, away.Stall())
	fan.Unlike(owned).OK() // An undo needs nothing of the owner's shard.
	for i := range 4 {
		fan.Toggle(unowned).OK()
		expect(unowned, 1-i%2)
	}
	must(t, away.Resume())
	expect(owned, 0)
}
