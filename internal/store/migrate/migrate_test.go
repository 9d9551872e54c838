package migrate_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/embedded"
	"socialsvc/internal/store/storetest"
)

// manualsRule is the ACL rule of docs/stores.md.
const manualsRule = "~app:* ~{*}app:* -@all +@sortedset +@hash +@stream +@transaction +exists +scan +eval +evalsha +eval_ro +evalsha_ro " +
	"+time +select +ping +info +wait +command +cluster|shards"

var servers = map[string]func(testing.TB) store.Config{
	"redis": func(t testing.TB) store.Config {
		server := storetest.Redis(t, append([]string{"--user", "app", "on", ">password"}, strings.Fields(manualsRule)...)...)
		return store.Config{URL: "redis://app:password@" + server.Addr(), Prefix: "app:"}
	},
	"cluster": func(t testing.TB) store.Config {
		return store.Config{URL: storetest.Cluster(t, 0).URL(), Mode: store.Cluster, Partitions: 4}
	},
	"kvrocks": func(t testing.TB) store.Config { return store.Config{URL: storetest.Kvrocks(t).URL()} },
	"embedded": func(t testing.TB) store.Config {
		engine, err := embedded.Open(t.TempDir())
		must(t, err)
		t.Cleanup(engine.Close)
		return store.Config{URL: engine.URL(), Embedded: true}
	},
}

// oldStore is a store of format 3 that a test writes key by key.
type oldStore struct {
	*store.Store
	t       testing.TB
	config  store.Config
	client  redis.UniversalClient
	waiting map[*store.Partition][][]string
}

func newOldStore(t testing.TB, config store.Config) *oldStore {
	client, err := store.Connect(config)
	must(t, err)
	t.Cleanup(func() { _ = client.Close() })
	s := &oldStore{Store: storetest.Open(t, config), t: t, config: config, client: client, waiting: map[*store.Partition][][]string{}}
	record := fmt.Sprint("3 ", len(s.Partitions), " ", s.Types)
	for _, p := range s.Partitions {
		s.add(p, "HSET", p.Key(store.Meta), "store", "3 NAME", "format", record)
		s.add(p, "ZREMRANGEBYSCORE", p.Key(store.MetaCopy), 0, 0)
		s.add(p, "ZADD", p.Key(store.MetaCopy), 0, "store=3 NAME", 0, "format="+record)
	}
	return s
}

func (s *oldStore) add(p *store.Partition, command ...any) {
	words := make([]string, len(command))
	for i, word := range command {
		words[i] = fmt.Sprint(word)
	}
	s.waiting[p] = append(s.waiting[p], words)
}

// addAuthors gives so many users two published posts each, and every post a like.
func (s *oldStore) addAuthors(count int) {
	for i := range count {
		user := author(i)
		home := s.PartitionOfUser(user)
		s.add(home, "ZADD", home.Prefix+"socialsvc:latest", publishedAt(i, 1), string(user))
		for n := range 2 {
			post := s.post(i, n)
			p := s.PartitionOf(post)
			s.add(p, "HSET", p.Key(store.Records), post.Ref(), fmt.Sprintf("\t%d\t%s\t\t\t\t\t%d", home.Index, user, publishedAt(i, n)))
			s.add(p, "ZADD", p.Fans(social.Like, post), 1, string(user))
			s.add(home, "ZADD", home.Timeline(social.DefaultTypes().User(user)), publishedAt(i, n), post.Ref())
			s.add(home, "ZADD", home.Targets(social.Like, user+social.ID(fmt.Sprint("-", n)), post.Type), 1, string(post.ID))
		}
	}
}

func author(i int) social.ID { return social.ID(fmt.Sprint("author", i)) }

func publishedAt(author, n int) int64 { return int64(1767225600000001 + 2*author + n) }

func (s *oldStore) post(author, n int) social.Entity {
	post, err := s.Types.Entity("post", fmt.Sprint(author, "-", n))
	must(s.t, err)
	return post
}

// write makes the waiting commands. The embedded store takes writes only from a script in a transaction.
func (s *oldStore) write() {
	const script = "for i, args in ipairs(cjson.decode(ARGV[1])) do redis.call(args[1], KEYS[i], unpack(args, 3)) end return 1"
	ctx := context.Background()
	for _, commands := range s.waiting {
		for some := range slices.Chunk(commands, 1000) {
			keys := make([]string, len(some))
			for i, command := range some {
				keys[i] = command[1]
			}
			encoded, err := json.Marshal(some)
			must(s.t, err)
			tx := s.client.TxPipeline()
			tx.Eval(ctx, script, keys, encoded)
			_, err = tx.Exec(ctx)
			must(s.t, err)
		}
	}
	clear(s.waiting)
}

func (s *oldStore) migrate() {
	s.write()
	s.Store = storetest.Open(s.t, s.config)
}

func (s *oldStore) hash(key string) map[string]string {
	fields, err := s.client.HGetAll(context.Background(), key).Result()
	must(s.t, err)
	return fields
}

func TestRecordsAndHeadsTakeManySteps(t *testing.T) {
	const authors = 2600
	for name, start := range servers {
		t.Run(name, func(t *testing.T) {
			s := newOldStore(t, start(t))
			s.addAuthors(authors)
			s.migrate()

			records, heads := map[string]string{}, map[string]string{}
			for _, p := range s.Partitions {
				maps.Copy(records, s.hash(p.Key(store.Records)))
				maps.Copy(heads, s.hash(p.Heads(s.Types.UserType())))
				same(t, "latest times that are left", s.client.Exists(t.Context(), p.Prefix+"socialsvc:latest").Val(), 0)
				same(t, "uses", s.hash(p.Key(store.Meta))["uses"], "")
			}
			same(t, "records", len(records), 2*authors+1)
			same(t, "heads", len(heads), authors)
			for i := 0; i < authors && !t.Failed(); i++ {
				for n := range 2 {
					want := social.Record{Status: social.StatusRegistered, Owner: author(i), PublishedAt: social.Stamp(publishedAt(i, n))}
					same(t, "a record", records[s.post(i, n).Ref()], want.Encode())
				}
				same(t, "a head", heads[string(author(i))], fmt.Sprint(publishedAt(i, 1), "\t", publishedAt(i, 0), "\t0\t", s.post(i, 1).Ref()))
			}
		})
	}
}

func TestEachPartitionKeepsItsOwnFlagsAndCopies(t *testing.T) {
	s := newOldStore(t, servers["cluster"](t))
	post, user := s.post(0, 0), s.Types.User("ann")
	first, second, third, fourth := s.Partitions[0], s.Partitions[1], s.Partitions[2], s.Partitions[3]
	s.add(first, "HSET", first.Key(store.Meta), "reactions", "1", "reactions:3", "1", "narrowed", "5")
	s.add(first, "ZADD", first.Prefix+"socialsvc:touched", 5, "digest")
	s.add(first, "ZADD", first.Prefix+"socialsvc:narrowings", 5, "0 5 digest")
	s.add(first, "ZADD", first.Fans(social.Follow, user), 1, "bob")
	s.add(second, "ZADD", second.Fans(social.Dislike, post), 1, "bob")
	s.add(second, "ZADD", second.Fans(social.Follow, post), 1, "bob")
	s.add(third, "HSET", third.Key(store.Meta), "uncertain", "digest")
	s.add(third, "ZADD", third.Key(store.MetaCopy), 0, "uncertain=digest")
	s.add(fourth, "HDEL", fourth.Key(store.Meta), "store", "format", "clock", "padding") // Only the copy is left.
	s.add(fourth, "ZADD", fourth.Key(store.MetaCopy), 0, "uncertain=*")
	for _, p := range s.Partitions {
		s.add(p, "HSET", p.Key(store.Records), user.Ref(), "7e\t\t\t\t\t\tdeactivated")
	}
	s.migrate()

	for i, want := range []struct{ uses, closed string }{{"reactions ", ""}, {"dislikes bookmarks ", ""}, {"", "1"}, {"*", "1"}} {
		p := s.Partitions[i]
		meta := s.hash(p.Key(store.Meta))
		same(t, "uses", meta["uses"], want.uses)
		same(t, "closed", meta["closed"], want.closed)
		for _, field := range []string{"reactions", "reactions:3", "narrowed", "uncertain", "older"} {
			same(t, field, meta[field], "")
		}
		copied := []string{"format=" + meta["format"], "store=4 NAME"}
		if want.closed != "" {
			copied = slices.Insert(copied, 0, "closed")
		}
		same(t, "the copy", fmt.Sprint(s.client.ZRange(t.Context(), p.Key(store.MetaCopy), 0, -1).Val()), fmt.Sprint(copied))
		same(t, "old keys", s.client.Exists(t.Context(), p.Prefix+"socialsvc:touched", p.Prefix+"socialsvc:narrowings").Val(), 0)

		record := social.Record{Status: social.StatusDeleted, DeletedAt: 7, Deactivated: true, DeletesOwned: true}
		if p != s.PartitionOf(user) {
			record = record.Copy()
		}
		same(t, "the user's record", s.hash(p.Key(store.Records))[user.Ref()], record.Encode())
	}
}

// BenchmarkMigration has 100,000 records, 50,000 timelines and 250,000 keys.
func BenchmarkMigration(b *testing.B) {
	for name, start := range servers {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				s := newOldStore(b, start(b))
				s.addAuthors(50_000)
				s.write()
				b.StartTimer()
				s.migrate()
			}
		})
	}
}

func same[V comparable](t testing.TB, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
