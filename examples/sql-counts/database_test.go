package main

import (
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newPosts makes a database whose posts have the ids 0 to n-1, and returns it with its path.
func newPosts(t *testing.T, n int) (database, string) {
	path := filepath.Join(t.TempDir(), "app.db")
	db, err := openDatabase(t.Context(), path)
	check(t, err)
	t.Cleanup(func() { check(t, db.Close()) })
	_, err = db.Exec(`WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?)
		INSERT INTO posts (id) SELECT i FROM n`, n)
	check(t, err)
	return db, path
}

func storedCount(t *testing.T, db database, post int) (count int64) {
	check(t, db.QueryRow(`SELECT like_count FROM posts WHERE id = ?`, strconv.Itoa(post)).Scan(&count))
	return count
}

func storedCursor(t *testing.T, db database) string {
	cursor, err := db.cursor(t.Context())
	check(t, err)
	return cursor
}

func TestAnOlderEventDoesNotUndoANewerCount(t *testing.T) {
	db, _ := newPosts(t, 1)
	check(t, db.overwrite(t.Context(), []likeCount{{PostID: "0", Count: 5, Version: 20}}))
	check(t, db.apply(t.Context(), []likeCount{{PostID: "0", Count: 4, Version: 19}}, "next"))
	if count, cursor := storedCount(t, db, 0), storedCursor(t, db); count != 5 || cursor != "next" {
		t.Errorf("the count is %d at %q; want 5 at next", count, cursor)
	}
}

func TestCountsAndCursorAreStoredTogether(t *testing.T) {
	for _, refused := range []string{"INSERT ON feed", "UPDATE ON posts WHEN old.id = '1'"} {
		db, _ := newPosts(t, 2)
		_, err := db.Exec(`CREATE TRIGGER refuse BEFORE ` + refused + ` BEGIN SELECT raise(ABORT, 'refused'); END`)
		check(t, err)
		err = db.apply(t.Context(), []likeCount{{PostID: "0", Count: 1, Version: 1}, {PostID: "1", Count: 1, Version: 2}}, "next")
		if count, cursor := storedCount(t, db, 0), storedCursor(t, db); err == nil || count != 0 || cursor != "" {
			t.Errorf("refusing %s gave %v, and left the count %d at %q", refused, err, count, cursor)
		}
	}
}

func TestIntegerKeysAreListedAndUpdated(t *testing.T) {
	db, _ := newPosts(t, 1)
	_, err := db.Exec(`DROP TABLE posts;
		CREATE TABLE posts (id INTEGER PRIMARY KEY, like_count INTEGER DEFAULT 0, like_version BIGINT DEFAULT 0);
		INSERT INTO posts (id) VALUES (10), (-1), (9), (0)`)
	check(t, err)
	first, err := db.postIDs(t.Context(), "", 3)
	check(t, err)
	rest, err := db.postIDs(t.Context(), "9", 3)
	check(t, err)
	if !slices.Equal(first, []string{"-1", "0", "9"}) || !slices.Equal(rest, []string{"10"}) {
		t.Errorf("the pages are %q and %q", first, rest)
	}
	check(t, db.apply(t.Context(), []likeCount{{PostID: "10", Count: 3, Version: 1 << 50}}, "next"))
	if count := storedCount(t, db, 10); count != 3 {
		t.Errorf("the count is %d; want 3", count)
	}
}
