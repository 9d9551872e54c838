package behaviour

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

func TestTheManualsSQLiteRecipeWorks(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip(err)
	}
	page, err := os.ReadFile("../../docs/importing.md")
	must(t, err)
	recipe := regexp.MustCompile(`(?m)^sqlite3 (.*) \| socialsvc import (.*) -$`).FindStringSubmatch(string(page))
	if recipe == nil {
		t.Fatal("the manual has no recipe for SQLite")
	}
	dir := t.TempDir()
	sqlite := func(args ...string) string {
		command := exec.Command("sqlite3", args...)
		command.Dir = dir
		output, err := command.Output()
		must(t, err)
		return string(output)
	}
	sqlite("app.db", `CREATE TABLE likes (user_id TEXT, post_id INTEGER, created_at, deleted_at);
		INSERT INTO likes VALUES ('007', 9007199254740993, '2024-05-01 09:00:00.25', NULL), ('a\b,"é"', 1, 1714554000, NULL), ('gone', 1, 1714554000, 1);`)

	store := Options{DataDir: t.TempDir()}
	sameSummary(t, importInto(t, store, sqlite(shellWords(recipe[1])...), strings.Fields(recipe[2])...), 0, "2 created")
	same(t, "the edges", sorted(store.Command("export", "--format", "csv").Run(t).Lines("like")), []string{
		`like,"a\b,""é""",post,1,2024-05-01T09:00:00.000000Z` + "\n", "like,007,post,9007199254740993,2024-05-01T09:00:00.250000Z\n",
	})
}
