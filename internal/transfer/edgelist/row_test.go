package edgelist_test

import (
	"slices"
	"strings"
	"testing"
)

const (
	withNotes = "userId,entityId,note\n"
	fixQuote  = `; put the whole cell in quotes, and write a quote inside it as ""`
)

func TestQuotes(t *testing.T) {
	expect(t, withNotes+"a,1,\"one\n\n# \"\"two\"\"\nx,9,three\"\nb,2,5\" nail\n", likes(), "2 like <a> post <1>", "6 like <b> post <2>")
	expect(t, withNotes+"a,1,\"open\nb,2,x\nc,3,\"y\"\n", likes(),
		`line 2: a quote is never closed in "a,1,\"open"`+fixQuote, "3 like <b> post <2>", "4 like <c> post <3>")
	expect(t, withNotes+"\"a\"b,1,x\n", likes(), `line 2: text follows a closing quote in "\"a\"b,1,x"`+fixQuote)
	expect(t, withNotes+"\"a\nb\",1,x\nc,2,x\n", likes(), `line 2: userId: the id "a\nb" has a control character`, "4 like <c> post <2>")
}

func TestOpenQuoteInALongFile(t *testing.T) {
	got := readAll(strings.NewReader(withNotes+"a,\"1,x\n"+strings.Repeat("b,2,x\n", 50_000)), likes())
	want := []string{`line 2: a quote is never closed in "a,\"1,x"` + fixQuote, "3 like <b> post <2>"}
	if len(got) != 50_001 || !slices.Equal(got[:2], want) {
		t.Errorf("got %d results, starting with %q", len(got), got[:2])
	}
}

func TestWrongWidth(t *testing.T) {
	expect(t, withNotes+"a,1\nDoe,J,1,x\nDoe,J,1,\nb,2,\n", likes(),
		`line 2: the table has 3 columns, but "a,1" has 2; give each column a cell, and put a cell that holds ',' in quotes`,
		`line 3: the table has 3 columns, but "Doe,J,1,x" has 4; give each column a cell, and put a cell that holds ',' in quotes`,
		`line 4: the table has 3 columns, but "Doe,J,1," has 4; give each column a cell, and put a cell that holds ',' in quotes`,
		"5 like <b> post <2>")
}

func TestCommentsAmongRows(t *testing.T) {
	expect(t, "userId,entityId\n# first, second\n#note\n#go,1\n\"#go\",2\na,#3\n", likes(),
		`line 4: "#go,1" could be a comment or an edge; put a space after the #, or the first cell in quotes`,
		"5 like <#go> post <2>", "6 like <a> post <#3>")
	expect(t, "note\tuserId\tentityId\n\t#go\t1\n", likes(), "2 like <#go> post <1>")
}

func TestIDsStayExact(t *testing.T) {
	expect(t, "userId,entityId\n007,1e5\n'tis,-1\n\" a \",\"NULL\"\nnull,=1\nNULL,1\na,\\N\na,\n", likes(),
		"2 like <007> post <1e5>", "3 like <'tis> post <-1>", "4 like < a > post <NULL>", "5 like <null> post <=1>",
		"line 6: userId: NULL is a database's mark for no value; put it in quotes if it is the id",
		`line 7: entityId: \N is a database's mark for no value; put it in quotes if it is the id`,
		"line 8: entityId: an id cannot be empty")
}
