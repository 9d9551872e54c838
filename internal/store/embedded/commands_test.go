package embedded

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const seed = `
redis.call('ZADD', 'z', 1, 'a', 2, 'b', 3, 'c'); redis.call('HSET', 'h', 'f', 'v')
for i = 1, 3 do redis.call('XADD', 'x', i .. '-0', 'e', i) end`

func TestEachJournalledCommandSurvivesAReplayAndASnapshot(t *testing.T) {
	for _, call := range []string{
		`'RENAME', 'z', 'moved'`, `'RENAME', 'h', 'x'`, `'DEL', 'z', 'h', 'x'`, `'UNLINK', 'z'`,
		`'ZREMRANGEBYSCORE', 'z', '-inf', '(3'`, `'ZREMRANGEBYRANK', 'z', 0, -1`, `'ZREMRANGEBYLEX', 'z', '[b', '+'`,
		`'ZINCRBY', 'z', 0.1, 'a'`, `'HSETNX', 'h', 'g', 'w'`, `'HDEL', 'h', 'f'`, `'XDEL', 'x', '2-0'`,
		`'XTRIM', 'x', 'MINID', '3-0'`, `'XTRIM', 'x', 'MINID', '~', '2', 'LIMIT', 10`, `'XTRIM', 'x', 'MAXLEN', '=', 0`,
		`'XADD', 'x', '*', 'e', '*'`, `'xadd', 'x', 'NOMKSTREAM', 'MAXLEN', '~', 2, '*', 'e', 4`,
	} {
		t.Run(call, func(t *testing.T) {
			dir := t.TempDir()
			store := open(t, dir)
			must(t, store.transact(seed))
			before := store.contents()
			must(t, store.transact("redis.call("+call+")"))
			want := store.contents()
			if want == before {
				t.Fatal("it changed nothing")
			}
			crashed := folderWith(t, readJournal(t, dir))
			for range 2 {
				store = open(t, crashed)
				store.require(want)
				store.close()
			}
		})
	}
}

func TestEveryOtherWriteIsRefused(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, store.transact(seed))
	want := store.contents()
	for _, line := range []string{
		"SET s v", "SADD s v", "LPUSH s v", "INCR s", "EXPIRE z 1", "HMSET h a b", "HEXPIRE h 1 FIELDS 1 f", "ZPOPMIN z",
		"ZUNIONSTORE s 1 z", "XGROUP CREATE x g 0", "COPY z s", "FLUSHALL", "SELECT 1",
	} {
		var args []any
		for word := range strings.FieldsSeq(line) {
			args = append(args, word)
		}
		queued := store.client.TxPipeline()
		refusal := queued.Do(t.Context(), args...)
		queued.Eval(t.Context(), `return redis.call('HSET', 'h', 'beside', 'it')`, nil)
		_, _ = queued.Exec(t.Context())
		for where, err := range map[string]error{
			"alone":       store.client.Do(t.Context(), args...).Err(),
			"in MULTI":    refusal.Err(),
			"in a script": store.transact("redis.call('" + strings.ReplaceAll(line, " ", "', '") + "')"),
		} {
			if err == nil || !strings.Contains(err.Error(), "journal would not keep") {
				t.Errorf("%s %s gave %v", line, where, err)
			}
		}
	}
	store.require(want)
}

func TestMembersCountsTheSortedSetsThatMatch(t *testing.T) {
	store := open(t, t.TempDir())
	must(t, store.transact(seed, `redis.call('ZADD', 'z2', 1, 'a'); redis.call('ZADD', 'other', 1, 'a')`))
	if got := store.Members(func(key string) bool { return key != "other" }); got != 4 {
		t.Errorf("got %d members, want 4", got)
	}
}

func TestExistsCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	if Exists(dir) {
		t.Error("a missing folder holds a journal")
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was created")
	}
	open(t, dir)
	if !Exists(dir) {
		t.Error("an open store holds no journal")
	}
}
