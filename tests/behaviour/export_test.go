package behaviour

import (
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

func (s site) export(t T, flags ...string) string {
	t.Helper()
	result := s.Run("", append([]string{"export"}, flags...)...)
	if result.Status != 0 {
		t.Fatalf("export ended with status %d: %s", result.Status, result.Stderr)
	}
	return result.Stdout
}

// withoutTimes gives an export's lines, with each edge's time left out.
func withoutTimes(export string) (lines []string) {
	for line := range strings.Lines(export) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), `,"createdAt"`)
		lines = append(lines, line)
	}
	return lines
}

func TestExportCarriesEverythingFromStoreToStore(t *testing.T) {
	t.Parallel()
	s := embedded.start(t, "--entity-types", "user=1,post=2,video=7")
	s.backend.PutUser("bob", map[string]any{"name": "<b>Bob</b>\n", "avatarUrl": "https://example.com/b.png?a=1&b=2"}).OK()
	s.backend.PutUser("ann", nil).OK()
	s.backend.SetOwner(post, "bob").OK()
	s.backend.SetOwner(Post("orphan"), "gone").OK()
	s.likeInTurn(post, "ann", "{a}:b", "gone")
	s.User("ann").Follow(Entity{Type: "video", ID: "007"}).OK()
	s.User("{a}:b").Follow(bob).OK()
	s.User("bob").Block("ann").OK()
	s.erase(User("gone"))
	s.erase(Post("removed"))

	exported := s.export(t)
	same(t, "the export", withoutTimes(exported), []string{
		`{"kind":"header","format":4,"entityTypes":"user=1,post=2,video=7"}`,
		`{"kind":"user","userId":"ann"}`,
		`{"kind":"user","userId":"bob","name":"<b>Bob</b>\n","avatarUrl":"https://example.com/b.png?a=1&b=2"}`,
		`{"kind":"block","userId":"bob","entityType":"user","entityId":"ann"`,
		`{"kind":"entity","entityType":"post","entityId":"42","ownerId":"bob"}`,
		`{"kind":"entity","entityType":"post","entityId":"orphan"}`,
		`{"kind":"like","userId":"ann","entityType":"post","entityId":"42"`,
		`{"kind":"like","userId":"{a}:b","entityType":"post","entityId":"42"`,
		`{"kind":"follow","userId":"{a}:b","entityType":"user","entityId":"bob"`,
		`{"kind":"follow","userId":"ann","entityType":"video","entityId":"007"`,
		`{"kind":"deletion","entityType":"post","entityId":"removed"}`,
		`{"kind":"deletion","entityType":"user","entityId":"gone"}`,
		`{"kind":"end"}`,
	})

	for _, kind := range []store{oneRedis, cluster} {
		options, next := kind.reserve(t)
		command := options.Command("import", "-")
		command.Stdin = strings.NewReader(exported)
		sameSummary(t, command.Run(t), 0, "11 created, 0 already there, 0 refused")

		next = next.with(Start(t, options))
		same(t, "the export of "+kind.name, next.export(t), exported)
		exported = next.export(t)
		sameSummary(t, next.Run(exported, "import", "-"), 0, "0 created, 11 already there, 0 refused")
		same(t, "likes received", next.visitor.Profile("bob").OK().LikesReceived, 2)
		next.User("gone").Like(post).Refused(410, "account_deleted")
		next.User("ann").Follow(bob).Refused(403, "blocked")
		same(t, "events", next.changesAfter(""), []string{countsReload})
		next.RequireClean()
	}
}

func TestAnExportLoadsIntoAStoreWithOtherCodes(t *testing.T) {
	t.Parallel()
	from, to := embedded.start(t, "--entity-types", "user=1,post=2,video=7"), embedded.start(t)
	video := Entity{Type: "video", ID: "1"}
	from.likeInTurn(post, "ann")
	from.likeInTurn(video, "bob")
	to.load(t, from.export(t))
	sameList(t, to.visitor, Likers(post), "ann")
	sameList(t, to.visitor, Likers(video), "bob")
}

func TestExportOfOnePerson(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.PutUser("bob", map[string]any{"name": "Bob"}).OK()
		s.backend.PutUser("ann", map[string]any{"name": "Ann"}).OK()
		s.backend.SetOwner(post, "bob").OK()
		s.backend.SetOwner(Post("43"), "bobby").OK()
		s.likeInTurn(post, "ann", "bob")
		s.User("bob").Follow(User("ann")).OK()
		s.User("bob").Block("cy").OK()
		s.User("dee").Block("bob").OK()
		same(t, "bob's data", withoutTimes(s.export(t, "--user", "bob"))[1:], []string{
			`{"kind":"user","userId":"bob","name":"Bob"}`,
			`{"kind":"block","userId":"bob","entityType":"user","entityId":"cy"`,
			`{"kind":"entity","entityType":"post","entityId":"42","ownerId":"bob"}`,
			`{"kind":"like","userId":"bob","entityType":"post","entityId":"42"`,
			`{"kind":"follow","userId":"bob","entityType":"user","entityId":"ann"`,
			`{"kind":"end"}`,
		})
		same(t, "the status for an empty --user", s.Run("", "export", "--user", "").Status, 1)
	})
}

func TestCSVKeepsFormulasAsTextAndComesBackExact(t *testing.T) {
	t.Parallel()
	from, to := embedded.start(t), embedded.start(t)
	ids := []string{"=1+1", "'=1+1", "@x", "-1", `a,"b"`, " pad ", "NULL", "#go"}
	from.likeInTurn(Post("+1"), ids...)
	exported := from.export(t, "--format", "csv")
	mentions(t, exported, "\nlike,'=1+1,post,'+1,")
	to.load(t, exported)
	sameList(t, to.visitor, Earliest(Post("+1")), ids...)
	same(t, "the second export", to.export(t, "--format", "csv"), exported)
}

func TestExportPagesThroughLongLists(t *testing.T) {
	t.Parallel()
	s := oneRedis.start(t)
	file := "kind,userId,entityType,entityId,createdAt\n"
	for _, user := range numbered("u", 2500) {
		file += "like," + user + ",post,42,2024-01-31T10:00:00.000000Z\n"
	}
	for _, id := range numbered("p", 200) {
		file += "like,ann,post," + id + ",2024-01-31T10:00:00.000000Z\n"
	}
	s.load(t, file)
	same(t, "the export", s.export(t, "--format", "csv"), file)
}
