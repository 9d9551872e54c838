package edgelist_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/edgelist"
)

const header = "kind,userId,entityType,entityId,createdAt\n"

func write(t rapid.TB, rows ...edgelist.Row) string {
	var file strings.Builder
	w := edgelist.NewWriter(&file, false)
	for _, row := range rows {
		if err := w.Write(row.Edge, row.Time, row.Value); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestWrittenCells(t *testing.T) {
	if got := write(t); got != header {
		t.Errorf("with no rows: got %q", got)
	}
	for id, cell := range map[social.ID]string{
		"007": "007", "#go": "#go", "'tis": "'tis", "a,b": `"a,b"`, `a"b`: `"a""b"`, " a": `" a"`, "NULL": `"NULL"`,
		"1.23457E+18": `"1.23457E+18"`, "1e5": "1e5",
		"=1+1": "'=1+1", "+1": "'+1", "-1": "'-1", "@x": "'@x", "'=1": "''=1", " =1": `"' =1"`,
	} {
		edge := social.Edge{Kind: "like", User: id, Entity: social.Entity{Type: post, ID: id}}
		want := header + "like," + cell + ",post," + cell + ",1970-01-01T00:00:00.000001Z\n"
		if got := write(t, edgelist.Row{Edge: edge, Time: 1}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnAbandonedTableCannotBeReadToItsEnd(t *testing.T) {
	for _, rows := range []int{0, 1, 100} {
		var file strings.Builder
		w := edgelist.NewWriter(&file, false)
		for n := range rows {
			if err := w.Write(social.Edge{Kind: "like", User: "a", Entity: social.Entity{Type: post, ID: social.ID(fmt.Sprint(n))}}, 1, ""); err != nil {
				t.Fatal(err)
			}
		}
		w.Abandon()

		got := readAll(strings.NewReader(file.String()), edgelist.Options{})
		if len(got) != rows+1 || !strings.Contains(got[rows], "incomplete") {
			t.Errorf("%d rows gave %q", rows, got)
		}
	}
}

func TestReactionsComeBackExact(t *testing.T) {
	var file strings.Builder
	var want []string
	w := edgelist.NewWriter(&file, true)
	for _, value := range []string{"love", "", "👍", "-1", "a,b", "like", "dislike", "null", "NULL"} {
		if err := w.Write(social.Edge{Kind: "like", User: "a", Entity: social.Entity{Type: post, ID: "1"}}, 1, value); err != nil {
			t.Fatal(err)
		}
		want = append(want, strings.TrimSuffix("like <a> post <1> with "+value, " with "))
	}
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	expectOutline(t, file.String(), edgelist.Options{}, want...)
}

func TestFlushReportsAFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	full := errors.New("disk full")
	r.CloseWithError(full)
	if err := edgelist.NewWriter(w, false).Flush(); !errors.Is(err, full) {
		t.Errorf("got %v, want %v", err, full)
	}
}

func TestRoundTrip(t *testing.T) {
	ids := rapid.OneOf(
		rapid.String(),
		rapid.StringOfN(rapid.RuneFrom([]rune(`'"=+-@＝#%,;| \N0a`+"\u00a0\ufeff\ufffd")), 1, 6, -1),
		rapid.SampledFrom([]string{"NULL", `\N`, "userId", "entityId", "1.2E+18", "7.0", "1,234", "#N/A", "NaN", "[10]", "10,11", "null", "true", "11", "1-Mar", `="7"`,
			"1234567890123450000", "ObjectId(663200000000000000000001)",
			strings.Repeat("=", social.MaxIDBytes)}),
	).Filter(func(text string) bool {
		_, err := social.ParseID(text)
		return err == nil
	})
	rapid.Check(t, func(t *rapid.T) {
		var rows []edgelist.Row
		var want []string
		for i := range rapid.IntRange(0, 10).Draw(t, "rows") {
			from, to := ids.Draw(t, "user"), ids.Draw(t, "entity")
			kind := rapid.SampledFrom([]social.Kind{"follow", "like", "block"}).Draw(t, "kind")
			at := social.Stamp(rapid.Int64Range(0, time.Now().UnixMicro()).Draw(t, "time"))
			rows = append(rows, edgelist.Row{Edge: social.Edge{Kind: kind, User: social.ID(from), Entity: types.User(social.ID(to))}, Time: at})
			want = append(want, fmt.Sprintf("%d %s <%s> user <%s> %s", i+2, kind, from, to, at))
		}
		file := write(t, rows...)
		if got := readAll(strings.NewReader(file), edgelist.Options{}); !slices.Equal(got, want) {
			t.Fatalf("%q\ngave %q\nwant %q", file, got, want)
		}
		records, err := csv.NewReader(strings.NewReader(file)).ReadAll()
		if err != nil {
			t.Fatalf("%q is not standard CSV: %v", file, err)
		}
		for _, cell := range slices.Concat(records...) {
			if strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@") == 0 {
				t.Fatalf("the cell %q is a formula", cell)
			}
		}
	})
}
