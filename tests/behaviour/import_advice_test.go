package behaviour

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// shellWords splits advice as the shell that it is pasted into would, for the quoting that import writes.
func shellWords(text string) (words []string) {
	for _, word := range regexp.MustCompile(`'[^']*'|\S+`).FindAllString(text, -1) {
		words = append(words, strings.Trim(word, "'"))
	}
	return words
}

func TestEveryAdviceGivesTheRightEdges(t *testing.T) {
	t.Parallel()
	const (
		one, two = "like 11 post 500", "like 11 post 500; like 12 post 500"
		three    = two + "; like 13 post 500"
		types    = "post=1,comment=2,user=3,question=4"
		bareType = "user_id,post_id,type\n11,500,like\n12,500,bookmark\n"
		photos   = "user_id,target_type,target_id\n11,Post,500\n12,App\\Photo,500\n"
		updated  = "id,user_id,post_id,updated_at\n1,11,500,2024-05-01\n"
	)
	file := func(name string) string { return sampleFile(t, name) }
	fillIn := strings.NewReplacer("--user ID", "--user me", "TYPE", "post", "VALUE", "like", "KIND", "like")
	for _, c := range []struct{ file, flags, advice, edges string }{
		{file("soft-deleted.csv"), asLikes, "--ignore deleted_at", three},
		{file("future.csv"), asLikes, "--lenient", three},
		{file("one-account.csv"), asFollows, "--user ID", myFollows},
		{file("header-as-edge.csv"), asPairs, "--header", twoFollows},
		{"user_id,followee_id\n11,12\n12,13\n", asPairs, "--header", twoFollows},
		{file("title-line.txt"), asPairs, "--header", twoFollows},
		{"Our followers\nuser_id,follower_id\n12,11\n13,12\n", asFollows, "--header --columns entityId,userId", twoFollows},
		{"followee_id,to_user_id\n11,12\n12,13\n", "--kind follow", "--header --columns userId,target_user_id", twoFollows},
		{file("user-and-follower.csv"), "--kind follow", "--header --columns target_user_id,userId", "follow bob user ann"},
		{"user_id,follower_id,liker_id\n11,12,13\n", "", "--header --columns userId,target_user_id,- --kind KIND", "like 11 user 12"},
		{"user_id,post_id,entity_id\n11,500,\n", asLikes, "--ignore entity_id", one},
		{"user_id,entity_id,updated_at\n11,500,2024-05-01\n", asLikes, "--header --columns userId,entityId,createdAt --type TYPE", one},
		{"user_id,entity_id,updated_at\n11,500,2024-05-01\n", "", "--ignore updated_at --kind KIND --type TYPE", one},
		{updated, asLikes, "--header --columns=-,userId,post_id,createdAt", one},
		{updated, asLikes, "--ignore updated_at", one},
		{bareType, asLikes, "--header --columns userId,post_id,kind", "follow 12 post 500; " + one},
		{bareType, asLikes, "--where type=VALUE", one},
		{bareType, asLikes, "--ignore type", two},
		{"user_id,post_id,type\n11,500,post\n", asLikes, "--header --columns userId,post_id,entityType", one},
		{"user_id,post_id,type\n11,500,love\n", asLikes, "--header --columns userId,post_id,reaction", one},
		{file("photo.csv"), asLikes, "--entity-types " + types + ",photo=5", "like 11 photo 500"},
		{file("photo.csv"), asLikes, "--type TYPE", one},
		{photos, asLikes, `--map 'App\Photo=TYPE'`, two},
		{photos, asLikes, "--entity-types " + types + ",photo=5", one + "; like 12 photo 500"},
		{photos, asLikes, `--where 'target_type!=App\Photo'`, one},
	} {
		t.Run(c.advice, func(t *testing.T) {
			t.Parallel()
			store := Options{DataDir: t.TempDir()}
			refused := importInto(t, store, c.file, strings.Fields(c.flags+" --dry-run")...)
			if refused.Status != 1 || !regexp.MustCompile(regexp.QuoteMeta(c.advice)+`([,;.]? |\n)`).MatchString(refused.Stderr) {
				t.Fatalf("got status %d and %s\nwant the advice %s", refused.Status, refused.Stderr, c.advice)
			}
			followed := importInto(t, store, c.file, shellWords(c.flags+" "+fillIn.Replace(c.advice))...)
			same(t, "the status after "+followed.Stderr, followed.Status, 0)
			same(t, "the edges", storedEdges(t, store), c.edges)
		})
	}
}

func TestAdviceToChangeAFlagWorks(t *testing.T) {
	t.Parallel()
	const pairs, follows = "userId,entityId\n11,12\n12,13\n", "follower_id,followee_id\n11,12\n12,13\n"
	for _, c := range []struct{ file, flags, advice, better, edges string }{
		{pairs, "--type user", "pass --kind with one of ", asFollows, twoFollows},
		{pairs, "--kind follow", "pass --type with one of", asFollows, twoFollows},
		{"kind,userId,entityId\n,11,12\nfollow,12,13\n", "--type user", "or pass --kind", asFollows, twoFollows},
		{"userId,entityType,entityId\n11,,12\n12,user,13\n", "--kind follow", "or pass --type", asFollows, twoFollows},
		{follows, "--kind follow --type post", "leave --type out", "--kind follow", twoFollows},
		{pairs, "--kind block --type post", "leave --type out", "--kind block", "block 11 user 12; block 12 user 13"},
		{follows, "--kind follow --map 1=user", "leave --map out", "--kind follow", twoFollows},
		{sampleFile(t, "soft-deleted.csv"), asLikes, "--where deleted_at=VALUE", asLikes + " --where deleted_at=", likesOf11And13},
		{sampleFile(t, "votable.csv"), asLikes + voteColumns, "--where vote_flag=VALUE", asLikes + voteColumns + " --where vote_flag=t", votes},
		{"user_id,post_id,status\n12,500,pending\n11,500,ok\n13,500,active\n", asLikes, "--where status=VALUE",
			asLikes + " --where status=ok --where status=active", likesOf11And13},
		{"11 12 1\n11 13 -1\n12 13 1\n", asPairs + ",-", "--where 3=VALUE", asPairs + ",- --where 3=1", twoFollows},
		{"11 12 2024-05-01 09:00\n12 13 2024-05-01 09:05\n", asFollows, "each of its 3 columns", asPairs + ",createdAt", twoFollows},
		{"id;wer;wen\n7;11;12\n9;12;13\n", asFollows, "Add --header", asFollows + " --header --columns=-,userId,entityId", twoFollows},
		{"ann\nbob\n", asFollows, "pass --user ID", asFollows + " --user me --columns entityId", "follow me user ann; follow me user bob"},
		{"11,12,x\n12,13,y\n", asPairs, "list every column, with - to skip one", asPairs + ",-", twoFollows},
		{sampleFile(t, "one-account.csv"), asPairs + ",-,- --header", "pass --user ID and name the other column entityId",
			asFollows + " --header --user me --columns entityId,-,-,-", myFollows},
	} {
		store := Options{DataDir: t.TempDir()}
		mentions(t, importInto(t, store, c.file, strings.Fields(c.flags+" --dry-run")...).Stderr, c.advice)
		same(t, "the status with "+c.better, importInto(t, store, c.file, strings.Fields(c.better)...).Status, 0)
		same(t, "the edges with "+c.better, storedEdges(t, store), c.edges)
	}
}

func TestAColumnForEachTypeLeadsToTheManualsRecipe(t *testing.T) {
	t.Parallel()
	store, file := Options{DataDir: t.TempDir()}, sampleFile(t, "column-for-each-type.csv")
	advice := importInto(t, store, file, "--kind", "like").Stderr
	mentions(t, advice, `"A column for each type" in docs/import-files.md`)
	same(t, "whether it advises a flag", strings.Contains(advice, "--"), false)
	mentions(t, importInto(t, store, "user_id,post_id,item_id\na,1,\nb,,2\n", "--kind", "like").Stderr, "A column for each type")

	page, err := os.ReadFile("../../docs/import-files.md")
	must(t, err)
	recipe := regexp.MustCompile("(?s)A column for each type.*?`(--where.*?)`.*?`(--where.*?)`").FindStringSubmatch(string(page))
	for _, flags := range recipe[1:] {
		sameSummary(t, importInto(t, store, file, strings.Fields(asLikes+" "+flags)...), 0, "1 created")
	}
	same(t, "the edges", storedEdges(t, store), "like ann post 10; like bob comment 77")
}

func TestTheAdvisedJQCommandWritesATable(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("jq"); err != nil {
		t.Skip(err)
	}
	store := Options{DataDir: t.TempDir()}
	_, advice, _ := strings.Cut(importInto(t, store, sampleFile(t, "flat-array.json")).Stderr, "with jq ")
	file := filepath.Join("testdata", "import", "flat-array.json")
	csv, err := exec.Command("jq", shellWords(strings.Replace(advice, "FILE", file, 1))...).Output()
	must(t, err)
	sameSummary(t, importInto(t, store, string(csv), "--kind", "like"), 0, "2 created")
	same(t, "the edges", storedEdges(t, store), likesOf11And13)
}

func TestRejectsCanBeCorrectedAndImportedAgain(t *testing.T) {
	t.Parallel()
	store, path := Options{DataDir: t.TempDir()}, filepath.Join(t.TempDir(), "rejects.csv")
	rejects := func() string {
		text, err := os.ReadFile(path)
		must(t, err)
		return string(text)
	}
	const heading, bad = "sep=;\nfollower;followee;note\n", "11;11;\"two\nlines\"\n1.2E+1;13;\n"
	sameSummary(t, importInto(t, store, heading+"1;2;\n"+bad, "--kind", "follow", "--rejects", path), 1, "1 created, 0 already there, 2 refused")
	same(t, "the rejects, of which the store refused the first", rejects(), heading+bad)

	mentions(t, store.Command("import", path, "--kind", "follow", "--rejects", path).Run(t).Stderr, "is the file being imported")
	corrected := strings.NewReplacer("11;11", "11;12", "1.2E+1", "12").Replace(rejects())
	sameSummary(t, importInto(t, store, corrected, "--kind", "follow", "--rejects", path), 0, "2 created")
	same(t, "the edges", storedEdges(t, store), "follow 1 user 2; "+twoFollows)
	same(t, "the rejects of a good file", rejects(), heading)

	const line = `{"kind":"poke","userId":"1"}` + "\n"
	result := importInto(t, store, line+strings.Repeat("x", 70_000), "--rejects", path)
	mentions(t, result.Stderr, "1 of the refused lines are too long to copy")
	same(t, "the rejects of JSON Lines", rejects(), line)
}
