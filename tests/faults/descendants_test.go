//go:build unix

package faults

import (
	"fmt"
	"strings"
	"testing"

	"socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// loadThread gives post 42 so many comments, each with a reply that ann likes.
func loadThread(t *testing.T, svc *servicetest.Service, comments int) {
	var file strings.Builder
	file.WriteString(`{"kind":"entity","entityType":"post","entityId":"42"}` + "\n")
	for _, format := range []string{
		`{"kind":"entity","entityType":"comment","entityId":"c%d","parent":"post:42"}`,
		`{"kind":"entity","entityType":"comment","entityId":"r%d","parent":"comment:c%[1]d"}`,
		`{"kind":"like","userId":"ann","entityType":"comment","entityId":"r%d"}`,
	} {
		for i := range comments {
			fmt.Fprintf(&file, format+"\n", i)
		}
	}
	succeed(t, svc, file.String(), "import", "-")
}

func likedReplies(svc *servicetest.Service) int {
	return svc.Backend().Page(servicetest.Liked("ann", "comment")).OK().Total
}

func TestDescendantsAreDeletedThroughAKill(t *testing.T) {
	t.Parallel()
	const comments = 1100 // more than one batch
	svc := serve(t, storetest.Single(t), "--partitions", "4")
	loadThread(t, svc, comments)

	svc.Backend().Do("DELETE", "/v1/entities/post/42?children=true", nil).OK()
	servicetest.Eventually(t, "the deletion to reach a reply", func() bool { return likedReplies(svc) < comments })
	kill(svc)
	same(t, "entities in an export", strings.Count(svc.Run("", "export").Stdout, `"kind":"entity"`), 0)
	svc.Restart()
	same(t, "the status after the kill", svc.Backend().Do("GET", "/v1/deletions/post/42", nil).OK()["status"], any("running"))

	svc.Backend().AwaitDeletion(servicetest.Post("42"))
	same(t, "likes", likedReplies(svc), 0)
	same(t, "tombstones", strings.Count(svc.Run("", "export").Stdout, `"kind":"deletion"`), 2*comments+1)
	svc.RequireClean()
}

func TestALostDeletionOfDescendantsIsMadeAgainThoughThePostWasRestored(t *testing.T) {
	t.Parallel()
	redis := storetest.Redis(t)
	svc := serve(t, redis, "--partitions", "4")
	loadThread(t, svc, 10)
	do(t, redis, "SAVE")
	root := servicetest.Post("42")
	svc.Backend().Do("DELETE", "/v1/entities/post/42?children=true", nil).OK()
	svc.Backend().AwaitDeletion(root)
	svc.Backend().PutEntity(root, `{"restore": true}`).OK()

	must(t, redis.Restart())
	awaitLoss(t, svc)
	for i := range 10 {
		servicetest.Eventually(t, "a comment's deletion", func() bool {
			status, _ := svc.Backend().Do("GET", fmt.Sprint("/v1/deletions/comment/c", i), nil).Try()
			return status["status"] == "done"
		})
	}
	same(t, "likes", likedReplies(svc), 0)
	repair(t, svc)
}
