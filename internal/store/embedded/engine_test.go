package embedded

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// opened is an engine with a client, which writes as the repository does.
type opened struct {
	*Engine
	t      *testing.T
	client *redis.Client
	close  func()
}

func open(t *testing.T, dir string) *opened {
	t.Helper()
	engine, err := Open(dir)
	must(t, err)
	options, err := redis.ParseURL(engine.URL())
	must(t, err)
	options.MaxRetries, options.DialerRetries, options.Protocol = -1, 1, 2
	o := &opened{Engine: engine, t: t, client: redis.NewClient(options)}
	o.close = sync.OnceFunc(func() {
		_ = o.client.Close()
		engine.Close()
	})
	t.Cleanup(o.close)
	return o
}

// transact runs the scripts in one transaction.
func (o *opened) transact(scripts ...string) error {
	tx := o.client.TxPipeline()
	for _, script := range scripts {
		tx.Eval(o.t.Context(), script+"\nreturn 1", nil)
	}
	_, err := tx.Exec(o.t.Context())
	return err
}

// like is one transaction that touches a key of each type.
func (o *opened) like(n int) error {
	return o.transact(
		fmt.Sprintf(`redis.call('ZADD', 'fans', '179000000000%04d', 'user %[1]d')`, n),
		fmt.Sprintf(`redis.call('HINCRBY', 'totals', 'likes', 1); redis.call('XADD', 'log', '%d-1', 'e', 'like')`, n),
	)
}

// contents describes every key, as a client reads it.
func (o *opened) contents() string {
	ctx, text := o.t.Context(), ""
	for _, key := range o.client.Keys(ctx, "*").Val() {
		switch o.client.Type(ctx, key).Val() {
		case "zset":
			text += fmt.Sprintln(key, o.client.ZRangeWithScores(ctx, key, 0, -1).Val())
		case "hash":
			text += fmt.Sprintln(key, o.client.HGetAll(ctx, key).Val())
		default:
			text += fmt.Sprintln(key, o.client.XRange(ctx, key, "-", "+").Val())
		}
	}
	return text
}

func (o *opened) require(want string) {
	o.t.Helper()
	if got := o.contents(); got != want {
		o.t.Fatalf("the store holds\n%.2000s\nwant\n%.2000s", got, want)
	}
}

func readJournal(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, "journal"))
	must(t, err)
	return data
}

// folderWith returns a new folder with this journal, as a crash would leave it.
func folderWith(t *testing.T, journal []byte) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "journal"), journal, 0o600))
	return dir
}

func TestEveryKindOfWriteIsOnDiskWhenAcknowledged(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	for n := 1; n <= 4; n++ {
		must(t, store.like(n))
	}
	must(t, store.transact(
		`redis.call('ZREM', 'fans', 'user 2'); redis.call('XTRIM', 'log', 'MAXLEN', 2)`,
		`redis.call('HSET', 'names', 'a\r\n\0\255', '', 'gone', 'x'); redis.call('HDEL', 'names', 'gone')`,
		`redis.call('HSET', 'emptied', 'a', 'b'); redis.call('HDEL', 'emptied', 'a')`,
	))
	want := "fans [{1.790000000000001e+15 user 1} {1.790000000000003e+15 user 3} {1.790000000000004e+15 user 4}]\n" +
		"log [{3-1 map[e:like] 0 0} {4-1 map[e:like] 0 0}]\nnames map[a\r\n\x00\xff:]\ntotals map[likes:4]\n"
	store.require(want)

	// The first start replays the records, and the second the snapshot that the first one made.
	crashed := folderWith(t, readJournal(t, dir))
	for range 2 {
		store = open(t, crashed)
		store.require(want)
		store.close()
	}
}

func TestAFailedScriptKeepsOnlyWhatItWrote(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	if store.transact(`redis.call('HSET', 'names', 'a', 'b'); redis.call('ZADD', 'names', 1, 'wrong type')`) == nil {
		t.Fatal("a write to a key of the wrong type succeeded")
	}
	open(t, folderWith(t, readJournal(t, dir))).require("names map[a:b]\n")
}

func TestConcurrentTransactionsReplayInTheirOrder(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	var writers sync.WaitGroup
	for writer := range 8 {
		writers.Go(func() {
			for range 10 {
				script := fmt.Sprintf(`redis.call('XADD', 'log', redis.call('HINCRBY', 'meta', 'clock', 1) .. '-0', 'by', %d)`, writer)
				if err := store.transact(script); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	open(t, folderWith(t, readJournal(t, dir))).require(store.contents())
}

func TestAWriteThatWouldMissTheJournalIsRefused(t *testing.T) {
	store := open(t, t.TempDir())
	for name, err := range map[string]error{
		"a plain command":        store.client.HSet(t.Context(), "names", "a", "b").Err(),
		"a script outside MULTI": store.client.Eval(t.Context(), `return redis.call('HSET', 'names', 'a', 'b')`, nil).Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), "inside MULTI") {
			t.Errorf("%s gave %v", name, err)
		}
	}
	store.require("")
}

func TestAClientNeedsThePassword(t *testing.T) {
	store := open(t, t.TempDir())
	stranger := redis.NewClient(&redis.Options{Addr: store.redis.Addr(), Protocol: 2})
	defer func() { must(t, stranger.Close()) }()
	if err := stranger.EvalRO(t.Context(), "return 1", nil).Err(); !redis.IsAuthError(err) {
		t.Errorf("a read without the password gave %v", err)
	}
}

func TestOneEngineAtATimeHoldsAFolder(t *testing.T) {
	dir := t.TempDir()
	first := open(t, dir)
	must(t, first.like(1))
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), "another socialsvc") {
		t.Fatalf("a second engine gave %v", err)
	}
	if _, err := Open(dir); err == nil {
		t.Fatal("the refused engine released the lock of the first")
	}
	must(t, first.like(2))
	want := first.contents()
	first.close()
	open(t, dir).require(want)
}

func TestClosingBesideCommandsKeepsWhatWasAcknowledged(t *testing.T) {
	for range 20 {
		dir := t.TempDir()
		store := open(t, dir)
		var acknowledged int64
		var clients sync.WaitGroup
		clients.Go(func() {
			for store.transact(`redis.call('HINCRBY', 'counts', 'n', 1)`) == nil {
				acknowledged++
			}
		})
		clients.Go(func() {
			for store.client.HLen(t.Context(), "counts").Err() == nil {
				continue
			}
		})
		time.Sleep(5 * time.Millisecond)
		store.Close()
		clients.Wait()
		if kept, _ := open(t, dir).client.HGet(t.Context(), "counts", "n").Int64(); kept < acknowledged {
			t.Fatalf("%d writes were acknowledged, and %d kept", acknowledged, kept)
		}
	}
}
