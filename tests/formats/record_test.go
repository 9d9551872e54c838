package formats

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

var record = flag.String("record", "", "first fill this empty folder of testdata, such as format-2, with the present code")

// On the cluster, the last master has the latecomer's partition, and not the leaver's or bob's.
const latecomer, leaver = "late", "leaver"

// record stores every kind of record. The cluster is stored with a deletion running and messages
// in its outboxes.
func (set dataSet) record(t *testing.T, file string) {
	if _, err := os.Stat(file); err == nil {
		t.Fatalf("%s exists, and released data never changes", file)
	}
	options := Options{DataDir: t.TempDir(), Env: []string{"SOCIALSVC_ENTITY_TYPES=post=1,user=3,topic=5,group=6,video=7", "SOCIALSVC_DISLIKES=video", "SOCIALSVC_REACTIONS=love,🎉"}}
	var deployment storetest.Deployment
	if set.deploy != nil {
		deployment = set.deploy(t)
		options.Store = deployment.Flags()
	}
	cluster, sharded := deployment.(*storetest.ClusterNodes)
	if sharded {
		options.Store = append(options.Store, "--partitions", "8")
	}
	run(t, options, strings.NewReader("kind,userId,entityType,entityId,createdAt\nlike,old,post,42,2020-02-29T12:00:00.123456Z\n"), "import", "-")
	webhook, delivered := newReceiver(t)
	options.Flags = webhook
	svc := Start(t, options)
	populatePrivacy(t, svc)
	populateTimelines(svc)
	populatePlaces(t, svc)
	populate(svc)
	for nextOfPost(t, delivered).UserID != oddID {
		continue
	}
	Eventually(t, "the webhooks' position", func() bool { return svc.Metric("socialsvc_webhook_lag_events") == 0 })
	svc.Options.Flags = nil
	svc.Restart() // The journal now has a snapshot, and what follows is appended to it.

	if sharded {
		cluster.Masters[2].Kill()
	}
	svc.User(latecomer).Follow(User("bob")).OK()
	svc.Backend().DeleteUser(leaver).OK()
	svc.Kill()

	if sharded {
		must(t, cluster.Masters[2].Restart())
		must(t, cluster.AwaitHealth())
		must(t, os.WriteFile(file, dump(t, cluster.Masters...), 0o644))
	} else if deployment != nil {
		must(t, os.WriteFile(file, dump(t, deployment.(*storetest.Server)), 0o644))
	} else {
		must(t, os.WriteFile(file, []byte(read(t, filepath.Join(options.DataDir, "journal"))), 0o644))
	}
	svc.Restart()
	settle(t, svc)
	must(t, os.WriteFile(file+".export", []byte(svc.Run("", "export").Stdout), 0o644))
}

func populate(svc *Service) {
	backend, ann := svc.Backend(), svc.User("ann")
	backend.PutUser("bob", map[string]any{"name": "Bob\t<b>", "avatarUrl": "https://example.com/bob.png"}).OK()
	backend.PutUser("ann", nil).OK()
	backend.SetOwner(post, "bob").OK()
	backend.SetOwner(clip, leaver).OK()
	ann.With("Idempotency-Key", "tap").Toggle(post).OK()
	ann.Follow(User("bob")).OK()
	ann.Follow(clip).OK()
	ann.Like(clip).OK()
	ann.Like(Post("removed")).OK()
	svc.User(leaver).Follow(User("ann")).OK()
	svc.User("bob").Block("pest").OK()
	svc.User("gone").Like(post).OK()
	backend.DeleteUser("gone").OK()
	backend.DeleteEntity(Post("removed")).OK()
	backend.AwaitDeletion(User("gone"))
	backend.AwaitDeletion(Post("removed"))
	svc.User(oddID).Like(post).OK()
}

// populatePrivacy adds what came with format 2, on users and entities of its own.
func populatePrivacy(t *testing.T, svc *Service) {
	backend, hermit := svc.Backend(), svc.User("hermit")
	backend.SetOwner(diary, "hermit").OK()
	backend.PutEntity(draft, `{"ownerId": "hermit", "audience": "owner"}`).OK()
	svc.User("critic").Dislike(diary).OK()
	backend.Suspend("critic", time.Date(2200, 1, 1, 0, 0, 0, 0, time.UTC)).OK()
	backend.SetPrivate("hermit", true).OK()
	svc.User("fan").Follow(User("hermit")).OK()
	svc.User("asker").Follow(User("hermit")).OK()
	hermit.Accept("fan").OK()
	svc.User("fan").React(diary, "love").OK()
	hermit.React(diary, "🎉").OK()
	hermit.Mute("critic").OK()
	hermit.Dismiss("bore").OK()
	backend.Notify("hermit", "comment", "fan", diary).OK()
	Eventually(t, "a like, a request and a comment in the inbox", func() bool { return len(hermit.Notifications("").OK().Items) == 3 })
	hermit.MarkRead("").OK()
}

// populateTimelines adds what came with format 3, on users and entities of its own.
func populateTimelines(svc *Service) {
	backend, author, pal := svc.Backend(), svc.User("author"), svc.User("pal")
	backend.PutEntity(story, `{"ownerId": "author", "audience": "close_friends", "publishedAt": "2026-01-02T00:00:00.000001Z"}`).OK()
	backend.PutEntity(talk, `{"ownerId": "author", "publishedAt": "2026-01-01T00:00:00Z"}`).OK()
	backend.PutEntity(oldTalk, `{"ownerId": "sleeper", "publishedAt": "2025-01-01T00:00:00Z"}`).OK()
	author.AddCloseFriend("pal").OK()
	author.Block("troll").OK()
	pal.Follow(User("author")).OK()
	pal.Follow(User("sleeper")).OK()
	backend.SetDeactivated("sleeper", true).OK()
	pal.Changes(bookmark(true, 8)).OK()

	author.SetNotifications(map[string]string{"like": "silent", "digest": "off"}).OK()
	notice := backend.PostNotification(`{"userId": "author", "type": "notice", "data": {"text": "Hello"}}`).OK()
	author.MarkRowRead(notice.ID).OK()
}

// bookmark is one of pal's numbered taps.
func bookmark(on bool, sequence int64) Change {
	return Change{Kind: "follow", Entity: talk, On: on, Source: "phone", Sequence: sequence}
}

// dump gives the commands that rebuild the servers' keys, one JSON array on each line.
func dump(t *testing.T, servers ...*storetest.Server) []byte {
	var lines bytes.Buffer
	encoder, ctx := json.NewEncoder(&lines), t.Context()
	for _, server := range servers {
		client := server.Client()
		for _, key := range slices.Sorted(slices.Values(client.Keys(ctx, "*").Val())) {
			for _, command := range rebuild(t, client, key) {
				must(t, encoder.Encode(command))
			}
		}
	}
	return lines.Bytes()
}

func rebuild(t *testing.T, client redis.UniversalClient, key string) (commands [][]any) {
	ctx := t.Context()
	switch kind := client.Type(ctx, key).Val(); kind {
	case "zset":
		for _, z := range client.ZRangeWithScores(ctx, key, 0, -1).Val() {
			commands = append(commands, []any{"ZADD", key, z.Score, z.Member})
		}
	case "hash":
		for _, field := range slices.Sorted(slices.Values(client.HKeys(ctx, key).Val())) {
			commands = append(commands, []any{"HSET", key, field, client.HGet(ctx, key, field).Val()})
		}
	case "stream":
		for _, entry := range client.XRange(ctx, key, "-", "+").Val() {
			command := []any{"XADD", key, entry.ID}
			for field, value := range entry.Values {
				command = append(command, field, value)
			}
			commands = append(commands, command)
		}
	default:
		t.Fatalf("%s is a %s", key, kind)
	}
	return commands
}
