package edgelist_test

import (
	"testing"

	"socialsvc/internal/transfer/edgelist"
)

func TestAboveTheHeader(t *testing.T) {
	expect(t, "Likes, by user;;\n;;\n# exported today\nuserId;entityId\na;1\n", likes(), "5 like <a> post <1>")
	expect(t, "sep=;\nuserId;entityId\na,b;1\n", likes(), "3 like <a,b> post <1>")
	for _, empty := range []string{"", "\ufeff", "# nothing\n\n", "userId,entityId\n"} {
		expect(t, empty, likes())
	}
}

func TestJoinedFiles(t *testing.T) {
	expect(t, "\ufeffuserId,entityId\na,1\n\ufeffuserId,entityId\nb,2\n", likes(), "2 like <a> post <1>", "4 like <b> post <2>")
}

func TestHeadersOfRealTables(t *testing.T) {
	follow, like := edgelist.Options{Kind: "follow"}, edgelist.Options{Kind: "like"}
	expect(t, "id,followee_id,follower_id\n1,b,a\n", follow, "2 follow <a> user <b>")
	expect(t, "user_id,post_id,liked_at\na,1,1706695200\n", like, "2 like <a> post <1> 2024-01-31T10:00:00.000000Z")
	expect(t, "user_id,likeable_type,likeable_id,candidate\na,Post,1,x\n", like, "2 like <a> post <1>")
	expect(t, "user_id,type,entity_id\na,1,2\n", like, "2 like <a> post <2>")
	expect(t, "kind,user_id,type,entity_id\nlike,a,post,2\n", edgelist.Options{}, "2 like <a> post <2>")
}

func TestAmbiguousHeaders(t *testing.T) {
	const (
		orTime = ` may or may not be createdAt; if it is, pass --header --columns userId,post_id,createdAt, and if not, --ignore `
		orType = "to select rows by it, --where type=VALUE; for none of these, --ignore type"
	)
	for file, want := range map[string]string{
		"user_id,follower_id": `both "user_id" and "follower_id" could be userId; if "user_id" is the user who acts, ` +
			`pass --header --columns userId,entityId, and if "follower_id" is, --header --columns entityId,userId`,
		"user_id,post_id,entity_id": `both "post_id" and "entity_id" could be entityId; if each row has one of them, import each type by itself, as "A column for each type" in docs/import-files.md shows; else leave one out with --ignore entity_id or --ignore post_id`,
		"user_id,post_id,date,time": `both "date" and "time" could be createdAt; leave one out with --ignore time or --ignore date`,
		"user_id,entity_type,entity_id,type": `the column "type" could be kind or entityType; for kind pass --header --columns userId,entityType,entityId,kind; ` +
			"for reaction pass --header --columns userId,entityType,entityId,reaction; " + orType,
		"user_id,post_id,updated_at":            `the column "updated_at"` + orTime + "updated_at",
		"user_id,post_id,modifiedAt":            `the column "modifiedAt"` + orTime + "modifiedAt",
		"user_id,post_id,Datum\na,1,2024-01-31": `the column "Datum"` + orTime + "Datum",
	} {
		expect(t, file, likes(), "stopped: line 1: "+want)
	}
	expectOutline(t, "user_id,post_id,type", likes(), `!could be kind or entityType`)
	expect(t, "follower_id,followee_id\n", likes(),
		`stopped: line 1: the column "followee_id" disagrees with --type post; leave --type out, or call the column entityId`)
}

func TestEdgeListWithoutHeader(t *testing.T) {
	const file = "# Directed graph\r\n% FromNodeId\tToNodeId\r\n30\t1412\r\n30\t3352\r\n"
	expect(t, file, likes("userId", "entityId"), "3 like <30> post <1412>", "4 like <30> post <3352>")
	expectOutline(t, file, likes(), `!line 3: "30\t1412" is not a header that names userId and entityId; name each of its 2 columns`)
}

func TestColumnsOverAHeader(t *testing.T) {
	const file = "# likes\n\nn,post_id,user_id\n1,42,a\n"
	opts := likes("-", "entityId", "userId")
	expect(t, file, opts, `line 3: "n,post_id,user_id" looks like a header; pass --header to skip the first row, or put "# " before it`, "4 like <a> post <42>")
	opts.Header = true
	expect(t, file, opts, "4 like <a> post <42>")
}

func TestSeparatorWithoutHeader(t *testing.T) {
	pair := likes("userId", "entityId")
	expect(t, "  a   1\nb \"x 3\"\nc\t4\n", pair, "1 like <a> post <1>", "2 like <b> post <x 3>", "3 like <c> post <4>")
	expect(t, "a,b\t1\n", pair, "1 like <a,b> post <1>")
	expect(t, "a b,1\n", pair, "1 like <a b> post <1>")
	expect(t, "a,b;1\nc;2\n", pair, "1 like <a,b> post <1>", "2 like <c> post <2>")
	expect(t, "a,b;1\n", pair, `stopped: line 1: the cells of "a,b;1" could be separated by ',' or by ';'; add a first line such as "sep=,"`)
	expect(t, "sep=;\na,b;1\n", pair, "2 like <a,b> post <1>")
	expect(t, "a,1,2024-01-31 10:00\n", pair, `line 1: the table has 2 columns, but "a,1,2024-01-31 10:00" has 3; `+
		"give each column a cell, and put a cell that holds ',' in quotes, or list every column, with - to skip one")
}
