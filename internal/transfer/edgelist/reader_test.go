package edgelist_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

var (
	post  = social.Type{Name: "post", Code: "1"}
	user  = social.Type{Name: "user", Code: "3"}
	types = social.Types{post, user}
	kinds = social.Kinds{
		{Name: "follow", Aliases: []string{"bookmark"}}, {Name: "like", Valued: true},
		{Name: "block", UsersOnly: true},
		{Name: "request", UsersOnly: true}, {Name: "dislike"}, {Name: "mute", UsersOnly: true},
	}
)

// likes are the options for likes of posts, in the given columns or else under a header.
func likes(columns ...string) edgelist.Options {
	return edgelist.Options{Kind: "like", Type: post, Columns: columns}
}

// readAll gives a line of text for each row and error in a file.
func readAll(file io.Reader, opts edgelist.Options) []string {
	opts.Types, opts.Kinds = types, kinds
	r, err := edgelist.NewReader(edgelist.Text(file), opts)
	if err != nil {
		return []string{"stopped: " + err.Error()}
	}
	var got []string
	err = r.Each(func(row edgelist.Row) error {
		got = append(got, describe(row))
		return nil
	})
	if err != nil {
		return append(got, "stopped: "+err.Error())
	}
	return got
}

func describe(row edgelist.Row) string {
	if row.Fault != nil {
		return fmt.Sprintf("line %d: %v", row.Line, row.Fault)
	}
	text := fmt.Sprintf("%d %s <%s> %s <%s>", row.Line, row.Kind, row.User, row.Entity.Type.Name, row.Entity.ID)
	if row.Value != "" {
		text += " with " + row.Value
	}
	if row.Timed {
		text += " " + row.Time.String()
	}
	return text
}

// expect checks all that a file gives, whether it arrives at once or a byte at a time.
func expect(t *testing.T, file string, opts edgelist.Options, want ...string) {
	t.Helper()
	for _, r := range []io.Reader{strings.NewReader(file), iotest.OneByteReader(strings.NewReader(file))} {
		if got := readAll(r, opts); !slices.Equal(got, want) {
			t.Errorf("reading %.200q\n got: %s\nwant: %s", file, strings.Join(got, "\n      "), strings.Join(want, "\n      "))
			return
		}
	}
}

// expectOutline is expect with less to spell out: an edge without its line and time, or "!" and a part of an error.
func expectOutline(t *testing.T, file string, opts edgelist.Options, want ...string) {
	t.Helper()
	got := readAll(strings.NewReader(file), opts)
	if !slices.EqualFunc(got, want, func(got, want string) bool {
		isEdge := got[0] <= '9'
		if part, isError := strings.CutPrefix(want, "!"); isError {
			return !isEdge && strings.Contains(got, part)
		}
		_, edge, _ := strings.Cut(got, " ")
		return isEdge && stampAtEnd.ReplaceAllString(edge, "") == want
	}) {
		t.Errorf("reading %.200q\n got: %s\nwant: %s", file, strings.Join(got, "\n      "), strings.Join(want, "\n      "))
	}
}

var stampAtEnd = regexp.MustCompile(` \S+Z$`)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "kind,userId,entityType,entityId,createdAt\nlike,007,post,42,2024-01-31T10:00:00Z\nfollow,zoë,user,7,\n"
	swap := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, file := range map[string]string{
		"clean":               clean,
		"semicolons":          swap(",", ";"),
		"tabs":                swap(",", "\t"),
		"bars":                swap(",", "|"),
		"spaces":              swap(",\n", " NULL \n", ",", "   ", "T10", " 10"),
		"padded":              swap(",", " , "),
		"quoted":              strings.TrimSuffix(`"`+swap(",", `","`, "\n", "\"\n\""), `"`),
		"CRLF":                swap("\n", "\r\n"),
		"CR":                  swap("\n", "\r"),
		"no last line end":    strings.TrimSuffix(clean, "\n"),
		"UTF-8 with a mark":   "\ufeff" + clean,
		"UTF-16":              utf16File(clean, false),
		"big-endian UTF-16":   utf16File(clean, true),
		"header spelling":     swap("userId", "User ID", "entityType", "ENTITY_TYPE", "createdAt", "created-at"),
		"codes and case":      swap("like", "LIKE", "post", "1", "user,", "User,"),
		"extra column":        swap("At\n", "At,updated_at\n", "\n", ",x\n"),
		"trailing separators": swap("\n", ",\n"),
		"only in rows":        swap("At\n", "At\n", "\n", ",,\n"),
		"empty rows":          clean + "\n  \n,,,,\n# the end\n",
		"no time as in SQL":   swap("7,\n", "7,\\N\n"),
	} {
		t.Run(name, func(t *testing.T) {
			expect(t, file, edgelist.Options{}, "2 like <007> post <42> 2024-01-31T10:00:00.000000Z", "3 follow <zoë> user <7>")
		})
	}
}

func TestMissingKindsAndTypes(t *testing.T) {
	const file = "kind,userId,entityType,entityId\nblock,a,,b\n,a,post,1\nbookmark,a,NULL,2\nblock,a,post,3\nlike,a,video,4\npoke,a,user,b\n"
	const (
		blockedPost = "line 5: a block is always of a user, not of a post; correct the kind or the type"
		badType     = `line 6: "video" is not an entity type; the types are post=1,user=3. Read it as one of them with --map video=TYPE, ` +
			"add it with --entity-types post=1,user=3,video=4, or skip such rows with --where entityType!=video"
		badKind = `line 7: "poke" is not a kind of edge; the kinds are follow, like, block, request, dislike and mute`
	)
	expect(t, file, likes(), "2 block <a> user <b>", "3 like <a> post <1>", "4 follow <a> post <2>", blockedPost, badType, badKind)
	expect(t, file, edgelist.Options{}, "2 block <a> user <b>",
		"line 3: the row has no kind; fill it in, or pass --kind",
		"line 4: the row has no entityType; fill it in, or pass --type", blockedPost, badType, badKind)
	expect(t, "userId,entityId\na,b\n", edgelist.Options{Kind: "block"}, "2 block <a> user <b>")
	expect(t, "userId,post_id\na,1\n", edgelist.Options{Kind: "block"},
		`line 2: a block is always of a user, not of a post; correct the kind or the type`)
}

func TestBadOptions(t *testing.T) {
	pair := []string{"userId", "entityId"}
	for want, opts := range map[string]edgelist.Options{
		`--kind: "poke" is not a kind of edge; the kinds are follow, like, block, request, dislike and mute`:         {Kind: "poke"},
		`--type: "video" is not an entity type; the types are post=1,user=3, and --entity-types adds more`:           {Type: social.Type{Name: "video", Code: "9"}},
		"a block is always of a user; leave --type out with --kind block":                                            {Kind: "block", Type: post},
		"--columns: there is no kind column; pass --kind with one of follow, like, block, request, dislike and mute": {Columns: pair},
		"--columns: there is no entityType column; pass --type with one of post=1,user=3":                            {Kind: "like", Columns: pair},
		"--columns: no column is entityId":                       likes("userId", "-"),
		`--columns: both "userId" and "user_id" could be userId`: likes("userId", "user_id", "entityId"),
		`--columns: "who" is not a column; the columns are kind, userId, entityType, entityId, createdAt and reaction, and - skips one`: likes("who"),
	} {
		expect(t, "", opts, "stopped: "+want)
	}
}

func TestFailedReadNeverGivesHalfARow(t *testing.T) {
	file := io.MultiReader(strings.NewReader("userId,entityId\na,1\nb,12"), iotest.ErrReader(errors.New("disk failed")))
	if got, want := readAll(file, likes()), []string{"2 like <a> post <1>", "stopped: disk failed"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func BenchmarkRead(b *testing.B) {
	for name, table := range map[string]struct {
		row  string
		opts edgelist.Options
	}{
		"pairs":        {"12345\t67890\n", likes("userId", "entityId")},
		"names":        {"ann_smith,3f2b8c1e-7a45-4d09-b6e3-5c1d2e3f4a5b\n", likes("userId", "entityId")},
		"SQL times":    {"12345,67890,2024-01-31 10:00:00.123456+00\n", likes("userId", "entityId", "createdAt")},
		"five columns": {"like,12345,post,67890,2024-01-31T10:00:00.123456Z\n", likes("kind", "userId", "entityType", "entityId", "createdAt")},
	} {
		b.Run(name, func(b *testing.B) {
			table.opts.Types, table.opts.Kinds = types, kinds
			r, err := edgelist.NewReader(edgelist.Text(&endless{text: strings.Repeat(table.row, 1000)}), table.opts)
			if err != nil {
				b.Fatal(err)
			}
			left := b.N
			err = r.Each(func(row edgelist.Row) error {
				left--
				if left == 0 {
					return io.EOF
				}
				return row.Fault
			})
			if !errors.Is(err, io.EOF) {
				b.Fatal(err)
			}
		})
	}
}

// endless repeats a text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}
