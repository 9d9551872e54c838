package formats

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// The recorded data sets have no cursor, no deletion of a user with their entities and no imported deletion.
func TestFormatThreeKeepsItsTimelineCursorsAndEveryKindOfTombstone(t *testing.T) {
	t.Parallel()
	for _, partitions := range []string{"1", "4"} {
		t.Run(partitions, func(t *testing.T) {
			t.Parallel()
			svc := Start(t, Options{Store: append(storetest.Single(t).Flags(), "--partitions", partitions), Program: Release(t, 3)})
			backend := svc.Backend()
			for i, owner := range []string{"ann", "ann", "bob", "ann", "leaver"} {
				backend.Publish(Post(fmt.Sprint(i)), owner, time.Now().Add(time.Duration(i-10)*time.Minute)).OK()
				svc.User("cy").Follow(User(owner)).OK()
			}
			backend.Do("DELETE", "/v1/users/leaver?entities=true", nil).OK()
			backend.AwaitDeletion(User("leaver"))
			run(t, svc.Options, strings.NewReader(`{"kind":"deletion","entityType":"user","entityId":"imported"}`), "import", "-")
			cursor := svc.User("cy").Timeline(Home + "?limit=2").OK().NextCursor
			secondPage := svc.User("cy").Timeline(After(Home, cursor)).OK().Items
			export := svc.Run("", "export").Stdout
			svc.Kill()

			svc.Options.Program = ""
			svc.Restart()
			same(t, "the export", svc.Run("", "export").Stdout, upgraded(export))
			same(t, "the timeline", svc.User("cy").WalkTimeline(Home), []Entity{Post("3"), Post("2"), Post("1"), Post("0")})
			same(t, "the page after the release's cursor", svc.User("cy").Timeline(After(Home, cursor)).OK().Items, secondPage)
			same(t, "the length of that page", len(secondPage), 2)
			svc.User("leaver").Like(Post("0")).Refused(410, "account_deleted")
			svc.User("imported").Like(Post("0")).Refused(410, "account_deleted")
			svc.RequireClean()
		})
	}
}

func TestAnUncertainPartitionIsClosedUntilItsLossIsAccepted(t *testing.T) {
	t.Parallel()
	server := storetest.Redis(t)
	load(t, server.Client(), filepath.Join("testdata", "format-3", "redis"))
	must(t, server.Client().HSet(t.Context(), "socialsvc:partition", "uncertain", "605bf1fb", "repair", "1", "cause", "a loss").Err())
	must(t, server.Client().Do(t.Context(), "ZADD", "socialsvc:meta", 0, "uncertain=605bf1fb").Err())

	svc := Start(t, Options{Store: server.Flags()})
	svc.User("ann").Likes(post).Refused(503, "unavailable")
	run(t, svc.Options, nil, "check", "--accept-loss")
	same(t, "the count", svc.User("ann").Likes(post).OK().LikeCount, 3)
}
