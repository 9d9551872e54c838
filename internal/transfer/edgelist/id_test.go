package edgelist_test

import (
	"strings"
	"testing"
	"time"

	"socialsvc/internal/transfer/edgelist"
)

func TestIDsThatAToolRewrote(t *testing.T) {
	lenient := likes()
	lenient.Lenient = true
	const next = "like <11> post <1>"
	for cause, ids := range map[string][]string{
		"rounded":              {"1.23457E+18", "1,23457E+18", "1e+05", "1.234567E7", "1234567890123450000"},
		"decimal":              {"7.0", "7,00"},
		"thousands":            {"1,234,567", "1.234", "1 234", "1\u00a0234"},
		"date":                 {"1-Mar"},
		"mark for an error":    {"#N/A", "#REF!", "#######"},
		"value that it lacked": {"NaN", "nan", "None", "undefined", "[object Object]"},
		"bytes":                {"b'7'"},
		"totals":               {"Total"},
	} {
		for _, id := range ids {
			file := "userId;entityId\n" + id + ";1\n11;1\n"
			expectOutline(t, file, likes(), "!"+cause, next)
			expectOutline(t, "kind;userId;entityId\nlike;\""+id+"\";1\n;11;1\n", likes(), "like <"+id+"> post <1>", next)
			expectOutline(t, "userId;entityId\n1;"+id+"\n11;1\n", lenient, "like <1> post <"+id+">", next)
		}
	}
	expectOutline(t, "#N/A,1\n11,1\n", likes("userId", "entityId"), "!mark for an error", next)
	expectOutline(t, "userId\tentityId\n192.168.100.200\t1\n", likes(), "like <192.168.100.200> post <1>")
	expectOutline(t, "userId,entityId\n\"1,234\",1\n", likes(), "!thousands")
	for _, id := range []string{"1e5", "12E45", "1.5", "1.234", "10.0.0.1", "nan", "2024-05-01", "1234567890123456000x"} {
		expectOutline(t, "userId,entityId\n"+id+",1\n", likes(), "like <"+id+"> post <1>")
	}
	expectOutline(t, "userId,entityId\n1234567890123450000,1\n1234567890123456789,1\n", likes(),
		"like <1234567890123450000> post <1>", "like <1234567890123456789> post <1>")
}

func TestListsOfIDsAreRefused(t *testing.T) {
	const a, b = "3f2b8c1e-7a45-4d09-b6e3-5c1d2e3f4a5b", "663200aa-7a45-4d09-b6e3-5c1d2e3f4a5c"
	lenient := likes()
	lenient.Lenient = true
	quoted := func(cell string) string { return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"` }
	for _, list := range []string{
		"10,11,12", "10,11", "10, 11", "10;11", "10|11", "10 11 12", ",10,11,", "[10, 11]", "[10 11]", "{10,11}", "(10, 11)", "c(10, 11)",
		"[10]", "{10}", "[]", "['a','b']", `["a"]`, "{a,b}", a + "," + b, a + " " + b, "[" + a + "]", "p7|p42", "ann,bob,cy", "ann, bob9, cy",
		"ann|bob|cy", "a@x.example;b@y.example", "dQw4w9WgXcQ,9bZkp7q19f0", strings.Repeat("12,", 200),
	} {
		expectOutline(t, "userId\tentityId\n1\t"+list+"\n", likes(), "!list of ids; give each id a row of its own, or pass --lenient")
		expectOutline(t, "kind,user_id,post_id\nlike,"+quoted(list)+",1\n", likes(), "!list of ids")
	}
	expectOutline(t, "userId,entityId\n1,\"100,200\"\n", likes(), "!list of ids")
	expectOutline(t, "userId;entityId\n1;10,11\n", lenient, "like <1> post <10,11>")
	expectOutline(t, "userId;entityId\n1;ann,bob,cy\n2;ann,bob\n3;Smith, John\n", likes(), "!list of ids", "!list of ids", "like <3> post <Smith, John>")

	for _, id := range []string{
		"Smith, John", "Smith, John, Jr.", "Smith,John", "Ann Marie Lee", "auth0|5f7c8ec7c33c6c004bbafe82", "google-oauth2|103456789012345678901",
		"samlp|acme|ann@acme.example", "{" + a + "}", "[deleted]", "Heat (1995)", "Apollo 13", "2024-05-01 10:00",
	} {
		expectOutline(t, "userId,entityId\n"+quoted(id)+",1\n", likes(), "like <"+id+"> post <1>")
	}
}

func TestWrappedIDsAreRestored(t *testing.T) {
	const oid = "663200000000000000000001"
	const file = "userId,entityId\n=\"007\",ObjectId(" + oid + ")\n\"=\"\"008\"\"\",1\n"
	expectOutline(t, file, likes(), "like <007> post <"+oid+">", "like <008> post <1>")
	expectOutline(t, file, edgelist.Options{Kind: "like", Type: post, Lenient: true}, `like <="007"> post <ObjectId(`+oid+")>", `like <="008"> post <1>`)
}

func TestATimeIsAtMostADayAhead(t *testing.T) {
	in := func(d time.Duration) string { return "a,1," + time.Now().Add(d).Format(time.RFC3339) + "\n" }
	const edge = "like <a> post <1>"
	file, opts := in(23*time.Hour)+in(25*time.Hour)+"a,1,2224050109\n", likes("userId", "entityId", "createdAt")
	expectOutline(t, file, opts, edge, "!at most a day ahead", "!at most a day ahead")
	opts.Lenient = true
	expectOutline(t, file, opts, edge, edge, edge)
}

func TestTypeCells(t *testing.T) {
	file := func(cell string) string { return "user_id,target_type,target_id\na," + cell + ",1\n" }
	for cell := range strings.FieldsSeq(`App\Models\Post App\\Post Forum::Post blog.Post posts 1`) {
		expectOutline(t, file(cell), likes(), "like <a> post <1>")
	}
	for cell := range strings.FieldsSeq(`2.1 -1 Post\Draft`) {
		expectOutline(t, file(cell), likes(), "!is not an entity type")
	}
	opts := likes()
	opts.Map = []string{"1=user", "3=1", "Member=user"}
	expectOutline(t, file("1")+"a,3,1\na,App\\Member,1\n", opts, "like <a> user <1>", "like <a> post <1>", "like <a> user <1>")
	expectOutline(t, "user_id,post_id\n", opts, "!no entityType column for --map")
	for want, pairs := range map[string][]string{"not CELL=TYPE": {"1"}, "not an entity type": {"1=video"}, "two types": {"1=post", "1=user"}} {
		opts.Map = pairs
		expectOutline(t, file("1"), opts, "!"+want)
	}
}
