package behaviour

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// sampleFile returns a file in the shape that another program gave it.
func sampleFile(t T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "import", name))
	must(t, err)
	return string(text)
}

// importInto imports a file into a store without a service.
func importInto(t *testing.T, store Options, file string, flags ...string) Result {
	t.Helper()
	command := store.Command(append([]string{"import", "-"}, flags...)...)
	command.Stdin = strings.NewReader(file)
	return command.Run(t)
}

// storedEdges lists a store's edges, sorted, as "like 11 post 500; like 12 post 500".
func storedEdges(t *testing.T, store Options) string {
	t.Helper()
	var edges []string
	for line := range strings.Lines(store.Command("export", "--format", "csv").Run(t).Stdout) {
		if edge := line[:strings.LastIndexByte(line, ',')]; !strings.HasPrefix(edge, "kind,") {
			edges = append(edges, strings.ReplaceAll(edge, ",", " "))
		}
	}
	slices.Sort(edges)
	return strings.Join(edges, "; ")
}

const (
	asLikes   = "--kind like"
	asFollows = "--kind follow --type user"
	asPairs   = asFollows + " --columns userId,entityId"

	likesOf11And13 = "like 11 post 500; like 13 post 500"
	twoFollows     = "follow 11 user 12; follow 12 user 13"
	votes          = "like 11 post 500; like 13 comment 500"
	myFollows      = "follow me user first@one.example; follow me user second@two.example"
	voteColumns    = " --header --columns=-,entityType,entityId,-,userId,-,-,-,createdAt,-"
)

// filesOfOtherPrograms gives the status, the edges and what standard error says, in parts between bars.
var filesOfOtherPrograms = []struct {
	file, flags string
	status      int
	edges, says string
}{
	{"soft-deleted.csv", asLikes, 1, likesOf11And13, `line 3: "deleted_at"|--where|--ignore|--lenient`},
	{"soft-deleted.csv", asLikes + " --where deleted_at=", 0, likesOf11And13, `select rows: "deleted_at"`},
	{"downvotes.csv", asLikes, 1, likesOf11And13, `line 3: "value"|--lenient`},
	{"downvotes.csv", "--kind dislike --where value=-1", 0, "dislike 12 post 500", "1 dislike of post"},
	{"points-assigned.csv", asLikes + " --type post --header --columns entityId,userId,createdAt,-,-", 1,
		"like v1 post track:aa1; like v1 post track:bb2", `line 3: "Points Assigned"|line 5: "Points Assigned"`},
	{"votable.csv", asLikes, 1, votes, `line 3: "vote_flag"`},
	{"votable.csv", asLikes + voteColumns, 1, votes, `line 3: "vote_flag"`},
	{"morph.csv", asLikes, 0, "like 11 post 500; like 12 comment 500", `'App\Models\Post' as post`},
	{"own-codes.csv", asLikes, 0, "like 11 post 500; like 12 comment 500; like 13 comment 500", "1 as post, 2 as comment"},
	{"own-codes.csv", asLikes + " --map 1=comment --map 2=post", 0, "like 11 comment 500; like 12 post 500; like 13 post 500", "1 as comment, 2 as post"},
	{"one-account.csv", asFollows, 1, "", "no column gives the user|--user"},
	{"one-account.csv", asFollows + " --header --columns userId,entityId,-,-", 1, "", "true and false|--user|--lenient"},
	{"one-account.csv", asFollows + " --user me", 0, myFollows, `"Account address" as entityId`},
	{"header-as-edge.csv", asPairs, 1, twoFollows, "line 1: |likely a header|--header|--lenient"},
	{"header-as-edge.csv", asFollows, 0, twoFollows, `"FOLLOWS_ID" as entityId`},
	{"title-line.txt", asPairs, 1, twoFollows, "line 1: |unlike every row after it|--lenient"},
	{"future.csv", asLikes, 1, "like 11 post 500", "line 3: |line 4: |at most a day ahead|--lenient"},
	{"rounded-ids.csv", asLikes, 1, "like 11 post 500", "line 2: |line 3: |rounded|--lenient"},
	{"stray-quotes.csv", asLikes, 0, "like 11 post 500", "lines 2 to 4 were read as one row"},
	{"photo.csv", asLikes, 1, "", `"photo" is not a type here|--entity-types|--type`},
	{"psql-table.txt", asLikes, 1, "", `as psql prints it|TO STDOUT CSV HEADER`},
	{"pg-dump.sql", asLikes, 1, "", `an SQL dump|TO STDOUT CSV HEADER`},
	{"json-array.json", asLikes, 1, "", "not a table|pick the fields"},
	{"flat-array.json", asLikes, 1, "", "a JSON array|jq -r"},
	{"nested.json", "--kind follow", 1, "", "not a table|userId|entityId|pick the fields"},
	{"archive.js", "--kind follow --user me", 1, "", "JavaScript|not a table"},
	{"list-in-a-cell.csv", asLikes + " --type post --header --columns userId,entityId", 1, "like 3 post 11", "line 2: |line 3: |list of ids|--lenient"},
}

func TestFilesOfOtherProgramsAreNotMisread(t *testing.T) {
	t.Parallel()
	for _, c := range filesOfOtherPrograms {
		t.Run(c.file+" "+c.flags, func(t *testing.T) {
			t.Parallel()
			store := Options{DataDir: t.TempDir()}
			result := importInto(t, store, sampleFile(t, c.file), strings.Fields(c.flags)...)
			same(t, "the status", result.Status, c.status)
			same(t, "the edges", storedEdges(t, store), c.edges)
			for part := range strings.SplitSeq(c.says, "|") {
				mentions(t, result.Stderr, part)
			}
		})
	}
}

func TestLenientLoadsWhatTheReleaseLoaded(t *testing.T) {
	t.Parallel()
	for file, flags := range map[string]string{
		"soft-deleted.csv": asLikes, "downvotes.csv": asLikes, "votable.csv": asLikes + voteColumns, "future.csv": asLikes,
		"stray-quotes.csv": asLikes, "psql-table.txt": asLikes, "header-as-edge.csv": asPairs, "title-line.txt": asPairs,
		"one-account.csv": asFollows + " --header --columns userId,entityId,-,-", "rounded-ids.csv": asLikes,
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			then, now := Options{DataDir: t.TempDir(), Program: Release(t, 1)}, Options{DataDir: t.TempDir()}
			released := importInto(t, then, sampleFile(t, file), strings.Fields(flags)...)
			lenient := importInto(t, now, sampleFile(t, file), strings.Fields(flags+" --lenient")...)
			same(t, "the totals", lenient.Stdout, released.Stdout)
			same(t, "the status", lenient.Status, released.Status)
			same(t, "the edges", strings.ReplaceAll(storedEdges(t, now), `"`, ""), storedEdges(t, then))
		})
	}
}

func TestImportSaysHowTheFileWasRead(t *testing.T) {
	t.Parallel()
	const report = `columns read: "user_id" as userId, "entity_type" as entityType, "entity_id" as entityId, "created_at" as createdAt
columns ignored: "id"
types read: 1 as post
first edge (line 2): like of post "500" by "11" at 2024-05-01T09:00:00.000000Z
edges read: 1 like of post, 2 like of comment
`
	const file = "id,user_id,entity_type,entity_id,created_at\n1,11,1,500,2024-05-01 09:00\n2,12,comment,7,1714554000\n3,13,Comment,7,1714554000\n"
	store := Options{DataDir: t.TempDir()}
	same(t, "a dry run", importInto(t, store, file, "--kind", "like", "--dry-run"),
		Result{Stderr: report, Stdout: "dry run, nothing written: 3 created, 0 already there, 0 refused\n"})
	same(t, "an import", importInto(t, store, file, "--kind", "like"), Result{Stderr: report, Stdout: "3 created, 0 already there, 0 refused\n"})
	same(t, "the totals with --where", importInto(t, store, file, "--kind", "like", "--where", "id!=2").Stdout, "0 created, 2 already there, 0 refused, 1 skipped\n")
}

func TestOtherFormatsAreNamed(t *testing.T) {
	t.Parallel()
	for file, name := range map[string]string{
		"\x1f\x8b\x08\x00":    "gzip -dc",
		"PK\x03\x04\x14":      "workbook",
		"SQLite format 3\x00": "sqlite3 -header -csv",
		"PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n":                      "dump of SQLite",
		"-- MySQL dump 10.13\n--\n":                                           "dump of MySQL",
		"--\n-- PostgreSQL database dump\n--\n\n\\restrict x\n\nSET a = 0;\n": "an SQL dump",
		"INSERT INTO likes (id, user_id, post_id, n) VALUES\n(1,2,3,4);\n":    "an SQL dump",
		"+---------+---------+\n| user_id | post_id |\n":                      "as mysql or sqlite3 draws it",
		"| user_id | post_id |\n|---|---|\n| 1 | 2 |\n":                       "drawn for people",
		"user_id,post_id\r\n-------,-------\r\n1,2\r\n":                       "drawn for people",
		`[{"userId":1,"postId":2}]`:                                           "a JSON array",
		"{\n  \"likes\": [\n":                                                 "pick the fields",
		"<?xml version=\"1.0\"?>":                                             "XML",
	} {
		result := importInto(t, Options{DataDir: t.TempDir()}, file, "--kind", "like")
		mentions(t, result.Stderr, name)
		same(t, "the status and the messages", []int{result.Status, strings.Count(result.Stderr, "\n")}, []int{1, 1})
	}
}

func TestImportWritesNothingFromWhatIsNoTable(t *testing.T) {
	t.Parallel()
	store := Options{DataDir: t.TempDir()}
	for _, file := range []string{
		sampleFile(t, "archive.js"), sampleFile(t, "nested.json"),
		`[{"user":{"id":1},"post":2}]`, `[{"a":1},{"a":{"b":2}}]`, `[{"a":1234567890123456789}]`,
		`["ann","bob"]`, "// saved\n{\"a\":1}\n", "[\n1,\n2\n]", "[1,2]\n[3,4]\n", "[[1,2]]", "[{'a': 1}]", "{'a': 1}\n",
		`{"likes":[{"userId":1,"entityId":2}]}`, `{"ann":["bob"]}`, `{"likes":[` + strings.Repeat(`{"a":1},`, 10_000) + "{}]}",
		"{\"count\":1,\"likes\":[\n{\"userId\":1,\"entityId\":2}\n]}", "{\"actor\":{\"id\":1}}\n{\"actor\":{\"id\":2}}\n", `{"userId":1,"postId":2}`,
		"/* saved */\n// today\nconst likes = [\n1\n];", "var d={a:1}", "export default [\n1\n]", `callback({"a":1})`, "Data.part_1 = \n [ {\n", "<?php\nreturn [];",
		"<likes>\n<like>1</like>\n</likes>", `<opml version="1.0">`, "<!-- saved -->\n<html>", "---\n- user: ann\n", "likes:\n  - ann\n", "digraph G {\na\n}",
		"/* dump */\nCREATE DATABASE app;\n", "BEGIN;\nINSERT INTO likes VALUES (1,2);\n", "%PDF-1.7\nann\n", "\xd0\xcf\x11\xe0\nann\n",
	} {
		result := importInto(t, store, file, strings.Fields(asFollows+" --user me --columns entityId --lenient")...)
		if result.Status != 1 || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, "not a table") || strings.Contains(result.Stderr, "jq") {
			t.Errorf("%.80q: got status %d and %s\nwant one message that it is not a table, with no jq command", file, result.Status, result.Stderr)
		}
	}
	sameSummary(t, importInto(t, store, "1,2\n", strings.Fields(asPairs)...), 0, "1 created")
	same(t, "the edges", storedEdges(t, store), "follow 1 user 2")
}

func TestImportTakesNoTableForAnotherFormat(t *testing.T) {
	t.Parallel()
	const rows = "user_id,post_id\n1,2\n"
	for _, title := range []string{"Create table of likes (2024)", "Likes:", "Likes(2024)", "[Likes]", "<Likes>", "USE WITH CARE", "# x = [1, 2]", "-- likes", "graph of likes"} {
		sameSummary(t, importInto(t, Options{DataDir: t.TempDir()}, title+"\n"+rows, "--kind", "like"), 0, "1 created")
	}
	for _, row := range []string{"{3f2b8c1e-7a45-4d09-b6e3-5c1d2e3f4a5b},2", "<ann> <bob>", "<http://a.example/1> <http://a.example/2>", "[deleted],2", "var,const", "a=b,2"} {
		sameSummary(t, importInto(t, Options{DataDir: t.TempDir()}, row+"\n", strings.Fields(asPairs)...), 0, "1 created")
	}
}

func TestJSONLinesAreTakenAtTheirWord(t *testing.T) {
	t.Parallel()
	store := Options{DataDir: t.TempDir()}
	const file = `{"kind":"like","userId":"1.23457E+18","entityType":"post","entityId":"1","createdAt":"2204-05-01"}
{"kind":"like","entityType":"post","entityId":"2"}`
	mentions(t, importInto(t, store, file, "--where", "kind=like").Stderr, "this is JSON Lines")
	sameSummary(t, importInto(t, store, file, "--user", "me"), 0, "2 created")
	same(t, "the edges", storedEdges(t, store), `like "1.23457E+18" post 1; like me post 2`)
}
