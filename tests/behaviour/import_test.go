package behaviour

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	. "socialsvc/internal/servicetest"
)

const table = `kind,userId,entityType,entityId,createdAt
follow,ann,user,bob,2024-01-31T10:00:00Z
follow,007,3,bob,2024-01-30 10:00:00.25
follow,7,user,bob,1706500000000
bookmark,ann,post,42,1706695200
like,ann,post,42,
like,cy,POST,42,
like,al,post,42,
`

// sameSummary holds an import to its exit status and the start of its summary.
func sameSummary(t T, result Result, status int, summary string) {
	t.Helper()
	if result.Status != status || len(result.Lines(summary)) != 1 {
		t.Errorf("got status %d and\n%s%s\nwant status %d and %q", result.Status, result.Stdout, result.Stderr, status, summary)
	}
}

func TestImportKeepsTimesLogsOneEventAndCanBeRepeated(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.SetOwner(post, "bob").OK()
		cursor := s.latest()
		first := s.Run(table, "import", "-")
		sameSummary(t, first, 0, "7 created, 0 already there, 0 refused")
		mentions(t, first.Stdout, "3 of the new edges had no time")

		var followers []string
		for _, row := range s.visitor.Walk(Followers(bob)) {
			followers = append(followers, row.UserID+" "+row.CreatedAt)
		}
		same(t, "followers", followers, []string{
			"ann 2024-01-31T10:00:00.000000Z", "007 2024-01-30T10:00:00.250000Z", "7 2024-01-29T03:46:40.000000Z",
		})
		sameList(t, s.visitor, Earliest(post), "ann", "cy", "al")
		sameList(t, s.User("ann"), Following("ann", "post"), "42")
		same(t, "likes received", s.visitor.Profile("bob").OK().LikesReceived, 3)
		same(t, "events", s.changesAfter(cursor), []string{countsReload})

		before := s.export(t)
		sameSummary(t, s.Run(table, "import", "-"), 0, "0 created, 7 already there, 0 refused")
		same(t, "the data after a second import", s.export(t), before)
		s.RequireClean()
	})
}

func TestImportRespectsBlocksAndDeletionsButNoLimits(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.User("bob").Block("ann").OK()
		s.backend.SetOwner(post, "bob").OK()
		s.erase(User("gone"))
		s.erase(Post("removed"))
		file := `kind,user_id,entity_type,entity_id
follow,ann,user,bob
like,ann,post,42
like,gone,post,42
like,cy,post,removed
follow,cy,user,cy
like,cy,video,1
follow,cy,user,ann
follow,cy,user,bob
follow,cy,user,dee
like,dee,post,42
block,dee,user,cy
block,dee,user,bob
follow,dee,user,cy
`
		result := s.Run(file, "import", "-")
		sameSummary(t, result, 1, "6 created, 0 already there, 7 refused")
		for _, reason := range []string{
			"line 2: a block", "line 3: a block", `line 4: the account "gone"`, `line 5: post "removed" has been deleted`,
			`line 6: "cy" cannot follow themselves`, `line 7: `, "line 14: a block",
		} {
			mentions(t, result.Stderr, reason)
		}
		sameList(t, s.visitor, Following("cy", "user"), "bob", "ann")
		sameList(t, s.visitor, Likers(post), "dee")
		s.RequireClean()
	}, "--max-following", "1", "--rate-limit", "1")
}

func TestADryRunReportsAndWritesNothing(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.User("ann").Follow(bob).OK()
		s.User("bob").Block("7").OK()
		awaitInbox(t, s.User("bob"), "*follow user:bob 1 ann") // Its delivery raises the version.
		before, version := s.export(t), s.visitor.Likes(post).OK().Version
		sameSummary(t, s.Run(table, "import", "-", "--dry-run"), 1, "dry run, nothing written: 5 created, 1 already there, 1 refused")
		records := `{"kind":"user","userId":"bob","name":"Bob"}` + "\n" + `{"kind":"deletion","entityType":"user","entityId":"ann"}`
		sameSummary(t, s.Run(records, "import", "-", "--dry-run"), 0, "dry run, nothing written: 2 created")
		same(t, "the data", s.export(t), before)
		same(t, "the version", s.visitor.Likes(post).OK().Version, version)
	})
}

func TestADryRunLeavesANewStoreUnclaimed(t *testing.T) {
	t.Parallel()
	redis := shared.Single(t)
	command := Options{Store: append(redis.Flags(), "--key-prefix", "unclaimed:")}.Command("import", "-", "--dry-run")
	command.Stdin = strings.NewReader(table)
	sameSummary(t, command.Run(t), 0, "dry run, nothing written: 7 created")
	same(t, "keys", redis.Client().Keys(t.Context(), "unclaimed:*").Val(), nil)
}

func TestAFileAsPeopleSaveItLoadsAsACleanOne(t *testing.T) {
	t.Parallel()
	saved := "Likes by week\r\n\r\n# made by hand\r\nUser ID;Note;Post ID;Created At\r\n007;\"a;b\";é;2024-01-31 10:00:00+00\r\n;;;\r\n"
	encoded := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(saved)) {
		encoded = append(encoded, byte(unit), byte(unit>>8))
	}
	path := filepath.Join(t.TempDir(), "likes.csv")
	must(t, os.WriteFile(path, encoded, 0o600))

	s := embedded.start(t)
	held := s.Command("import", path, "--kind", "like").Run(t)
	same(t, "the status while serve runs", held.Status, 1)
	mentions(t, held.Stderr, "serve, holds the embedded store")

	sameSummary(t, s.Run("", "import", path, "--kind", "like"), 0, "1 created")
	same(t, "the data", s.export(t, "--format", "csv"), "kind,userId,entityType,entityId,createdAt\nlike,007,post,é,2024-01-31T10:00:00.000000Z\n")
}

func TestBadImportsNameTheirCause(t *testing.T) {
	t.Parallel()
	const good = `{"kind":"like","userId":9007199254740993,"entityType":1,"entityId":"42","createdAt":1706695200}` + "\n"
	const header = `{"kind":"header","format":1,"entityTypes":"post=1,user=3"}` + "\n"
	for name, c := range map[string]struct {
		file, flags, cause string
		created            int
	}{
		"no header":       {"1,2\n", "- --kind follow --type user", "--columns", 0},
		"an unclear date": {"userId,post_id,createdAt\n1,2,01/02/2024\n1,3,\n", "- --kind like", `line 2: the time "01/02/2024"`, 1},
		"an unknown type": {"userId,entityId\n1,2\n", "- --kind like --type video", "--type", 0},
		"no source":       {"", "", "name one source", 0},
		"an empty file":   {"", "-", "empty", 0},
		"a bad header":    {`{"kind":"header","format":"1"}` + "\n" + good, "-", "line 1: the header", 0},
		"no such file":    {"", "missing.csv", "missing.csv", 0},
		"broken JSON":     {good + "{\"kind\":\n", "-", "line 2: ", 1},
		"a misspelt name": {`{"kind":"like","userId":"1","entityType":"post","entityId":"2","created_at":1}` + "\n" + good, "-", `"created_at"`, 1},
		"bad bytes":       {good + "{\"kind\":\"user\",\"userId\":\"\xe9\"}\n", "-", "line 2: ", 1},
		"a long line":     {`{"name":"` + strings.Repeat("x", 200_000) + "\"}\n" + good, "-", "line 1: the line is longer than 65536", 1},
		"a misspelt kind": {`{"kind":"entity.","entityType":"post","entityId":"2","audience":"owner"}` + "\n" + good, "-", `line 1: "entity." is not a kind`, 1},
		"a bad avatar":    {`{"kind":"user","userId":"1","avatarUrl":"javascript:1"}` + "\n" + good, "-", "line 1: avatarUrl", 1},
		"a cut export":    {header + good, "-", "cut short", 1},
		"a later format":  {`{"kind":"header","format":5,"more":true}` + "\n" + good, "-", "format 5", 0},
	} {
		t.Run(name, func(t *testing.T) {
			store := Options{DataDir: t.TempDir()}
			command := store.Command(append([]string{"import"}, strings.Fields(c.flags)...)...)
			command.Stdin = strings.NewReader(c.file)
			result := command.Run(t)
			same(t, "the status", result.Status, 1)
			mentions(t, result.Stderr, c.cause)
			same(t, "edges loaded", len(store.Command("export").Run(t).Lines(`{"kind":"like"`)), c.created)
		})
	}
}

func TestAnOldMarkerDoesNotWipeWhatWasRestored(t *testing.T) {
	t.Parallel()
	s := embedded.start(t)
	s.erase(bob)
	old := s.export(t)
	s.backend.PutUser("bob", map[string]any{"restore": true}).OK()
	s.User("ann").Follow(bob).OK()
	sameSummary(t, s.Run(old, "import", "-", "--merge"), 1, "0 created, 0 already there, 1 refused")
	sameList(t, s.visitor, Followers(bob), "ann")
}

func TestImportWorksBesideTraffic(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		users := numbered("u", 3000)
		s.backend.SetOwner(post, "bob").OK()
		stop := repeatUntilStopped(t, 3000, func(round int) { s.User(users[len(users)-1-round]).Like(post).OK() })
		s.load(t, "userId,post_id\n"+strings.Join(users, ",42\n")+",42\n", "--kind", "like")
		stop()
		same(t, "likes", s.visitor.Likes(post).OK().LikeCount, len(users))
		Eventually(t, "likes received", func() bool { return s.visitor.Profile("bob").OK().LikesReceived == len(users) })
		s.RequireClean()
	})
}

func TestAHundredThousandEdgesWithOneTimePageExactly(t *testing.T) {
	t.Parallel()
	s := ownRedis.start(t)
	var file strings.Builder
	users := make([]string, 100_000)
	for i := range users {
		users[i] = fmt.Sprint(i)
		fmt.Fprintln(&file, i, "bob 1706695200")
	}
	s.load(t, file.String(), "--kind", "follow", "--type", "user", "--columns", "userId,entityId,createdAt")
	got := IDs(s.visitor.Walk(Followers(bob) + "?limit=1000&order=oldest"))
	if strings.Join(got, " ") != strings.Join(sorted(users), " ") {
		t.Errorf("the walk gave %d rows, and not each of the %d once in order", len(got), len(users))
	}
}
