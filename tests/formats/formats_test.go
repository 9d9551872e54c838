// Package formats opens data that releases have stored. Each folder of testdata is one format, and
// never changes.
package formats

import (
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

const webhookSecret = "a-webhook-secret-that-only-the-tests-use"

var formatOne = filepath.Join("testdata", "format-1")

var (
	post, clip   = Post("42"), Entity{Type: "video", ID: "007"}
	diary, draft = Entity{Type: "video", ID: "diary"}, Entity{Type: "video", ID: "draft"}
	story, talk  = Entity{Type: "video", ID: "story"}, Entity{Type: "video", ID: "talk"}
	oldTalk      = Entity{Type: "video", ID: "old-talk"}
	// oddID has all that is special in a key, a path or a record.
	oddID = "{é}:a/b c"
)

// dataSet is one kind of store. Its stored form is in the file of that name, and beside it NAME.export
// has what it must come to once its unfinished work is done.
type dataSet struct {
	name   string
	deploy func(t *testing.T) storetest.Deployment // nil for the embedded store
}

var dataSets = []dataSet{
	{"journal", nil},
	{"redis", func(t *testing.T) storetest.Deployment { return storetest.Redis(t) }},
	{"cluster", func(t *testing.T) storetest.Deployment {
		return storetest.Cluster(t, 0, "--appendonly", "yes", "--appendfsync", "always")
	}},
}

func onEachDataSet(t *testing.T, test func(t *testing.T, set dataSet, file string)) {
	folders, err := filepath.Glob("testdata/format-*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("there are no formats to open: %v", err)
	}
	for _, folder := range folders {
		for _, set := range dataSets {
			t.Run(filepath.Base(folder)+"/"+set.name, func(t *testing.T) {
				t.Parallel()
				test(t, set, filepath.Join(folder, set.name))
			})
		}
	}
}

func TestStoredDataOpensWhole(t *testing.T) {
	onEachDataSet(t, func(t *testing.T, set dataSet, file string) {
		if *record != "" && filepath.Base(filepath.Dir(file)) == *record {
			set.record(t, file)
		}
		webhook, delivered := newReceiver(t)
		options := set.restore(t, file)
		options.Flags = webhook
		svc := Start(t, options)
		settle(t, svc)
		requireContents(t, svc, file)

		events, _ := svc.Backend().EventsAfter("")
		var likes []string
		for _, event := range events {
			if event.Entity == post && strings.HasPrefix(event.Change, "like.") {
				likes = append(likes, event.Change+" by "+event.UserID+" for "+event.OwnerID)
			}
		}
		same(t, "the post's events", likes, []string{
			"like.created by ann for bob", "like.created by gone for bob", "like.deleted by gone for bob",
			"like.created by " + oddID + " for bob",
		})
		if set.deploy != nil {
			replay := svc.User("ann").With("Idempotency-Key", "tap").Toggle(post).OK()
			same(t, "a replayed toggle", []any{replay.HasLiked, replay.LikeCount}, []any{true, 2})
		}
		if set.deploy != nil && formatOf(file) >= 3 {
			same(t, "a late tap left the bookmark", svc.User("pal").Changes(bookmark(false, 7)).OK().Items[0].HasFollowed, true)
		}

		unliked := svc.User("ann").Unlike(post).OK()
		same(t, "a new write", []any{unliked.LikeCount, unliked.Version > events[len(events)-1].Version}, []any{2, true})
		same(t, "the post's first webhook after the stored position", nextOfPost(t, delivered).Version, unliked.Version)
		svc.RequireClean()
	})
}

func TestAnExportImportsWhole(t *testing.T) {
	onEachDataSet(t, func(t *testing.T, _ dataSet, file string) {
		options := Options{DataDir: t.TempDir()}
		run(t, options, strings.NewReader(read(t, file+".export")), "import", "-")
		svc := Start(t, options)
		requireContents(t, svc, file)
		svc.RequireClean()
	})
}

// requireContents holds a store to its export, and to what is derived from that.
func requireContents(t *testing.T, svc *Service, file string) {
	t.Helper()
	same(t, "the export", svc.Run("", "export").Stdout, upgraded(read(t, file+".export")))

	bob := svc.User("ann").Profile("bob").OK()
	bob.Version, bob.FollowingByType = 0, nil
	same(t, "a profile", bob, Profile{
		UserID: "bob", Name: "Bob\t<b>", AvatarURL: "https://example.com/bob.png", FollowerCount: 2, LikesReceived: 3, HasFollowed: true,
	})
	likers := svc.Visitor().Walk(Earliest(post))
	same(t, "the earliest likers", IDs(likers), []string{"old", "ann", oddID})
	same(t, "an imported time", likers[0].CreatedAt, "2020-02-29T12:00:00.123456Z")
	same(t, "the leaderboard", svc.Backend().Leaderboard("post").OK().Items, []State{{Entity: post, LikeCount: 3}})
	same(t, "bookmarks", IDs(svc.User("ann").Walk(Following("ann", "video"))), []string{clip.ID})
	same(t, "a follow whose mirror was on its way", IDs(svc.Visitor().Walk(Following(latecomer, "user"))), []string{"bob"})
	svc.User("pest").Follow(User("bob")).Refused(403, "blocked")
	svc.User("gone").Like(post).Refused(410, "account_deleted")
	svc.User("ann").Like(Post("removed")).Refused(410, "deleted")
	if formatOf(file) >= 2 {
		requirePrivacy(t, svc)
	}
	if formatOf(file) >= 3 {
		requireTimelines(t, svc)
	}
	if formatOf(file) >= 4 {
		requirePlaces(t, svc)
	}
}

// upgraded is an export as the present format gives it. Only the header's number and the order of the kinds differ.
func upgraded(export string) string {
	first := []string{"header", "user", "block"}
	rank := func(line string) int {
		for i, kind := range first {
			if strings.HasPrefix(line, `{"kind":"`+kind+`"`) {
				return i
			}
		}
		return len(first)
	}
	lines := slices.SortedStableFunc(strings.Lines(export), func(a, b string) int { return rank(a) - rank(b) })
	lines[0] = regexp.MustCompile(`"format":\d+`).ReplaceAllString(lines[0], `"format":4`)
	return strings.Join(lines, "")
}

// requirePrivacy holds a store to what populatePrivacy made.
func requirePrivacy(t *testing.T, svc *Service) {
	t.Helper()
	reactions := map[string]int{"love": 1, "🎉": 1}
	for user, want := range map[string]State{
		"fan":    {Entity: diary, LikeCount: 2, DislikeCount: 1, Reactions: reactions, HasLiked: true, Reaction: "love"},
		"critic": {Entity: diary, IsHidden: true, HasDisliked: true},
	} {
		got := svc.User(user).Likes(diary).OK()
		got.Version = 0
		same(t, "a private user's video, to the "+user, got, want)
	}
	same(t, "those who love it", IDs(svc.User("fan").Walk(Reactors(diary, "love"))), []string{"fan"})
	same(t, "requests", IDs(svc.User("hermit").Walk(Requests)), []string{"asker"})
	same(t, "sent requests", IDs(svc.User("asker").Walk(SentRequests)), []string{"hermit"})
	same(t, "mutes", IDs(svc.User("hermit").Walk(Mutes)), []string{"critic"})
	same(t, "the most followed", svc.Backend().Leaderboard("user?by=followers").OK().Items[0], State{Entity: User("bob"), FollowerCount: 2})
	svc.User("fan").Like(draft).Refused(403, "private")
	svc.User("critic").Like(post).Refused(403, "account_suspended")
}

func formatOf(file string) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(filepath.Base(filepath.Dir(file)), "format-"))
	return number
}

// requireTimelines holds a store to what populateTimelines made.
func requireTimelines(t *testing.T, svc *Service) {
	t.Helper()
	pal, backend := svc.User("pal"), svc.Backend()
	same(t, "a close friend's timeline", pal.WalkTimeline(Home), []Entity{story, talk})
	same(t, "a visitor's view of it", svc.Visitor().WalkTimeline(TimelineOf("author")), []Entity{talk})
	svc.User("troll").Timeline(TimelineOf("author")).Refused(403, "blocked")
	same(t, "why a post is hidden", backend.Access("pal", oldTalk).OK().Items[0].Reason, "deactivated")
	same(t, "notification settings", svc.User("author").NotificationSettings().OK().Types, map[string]string{"like": "silent", "digest": "off"})
	backend.SetDeactivated("sleeper", false).OK()
	same(t, "the timeline after a reactivation", pal.WalkTimeline(Home), []Entity{story, talk, oldTalk})
}

// restore puts a stored data set into a fresh store.
func (set dataSet) restore(t *testing.T, file string) Options {
	t.Helper()
	options := Options{DataDir: t.TempDir(), Env: []string{"SOCIALSVC_EVENT_MAX_AGE=0"}} // Its events only get older.
	if set.deploy == nil {
		must(t, os.WriteFile(filepath.Join(options.DataDir, "journal"), []byte(read(t, file)), 0o600))
		return options
	}
	deployment := set.deploy(t)
	load(t, deployment.Client(), file)
	options.Store = deployment.Flags()
	return options
}

// load replays a stored data set on a Redis.
func load(t *testing.T, client redis.UniversalClient, file string) {
	t.Helper()
	for line := range strings.Lines(read(t, file)) {
		var command []any
		must(t, json.Unmarshal([]byte(line), &command))
		must(t, client.Do(t.Context(), command...).Err())
		if key := command[1].(string); strings.HasSuffix(key, "socialsvc:expiries") { // Its hour is long past.
			must(t, client.ZAdd(t.Context(), key, redis.Z{Score: 9e15, Member: command[3]}).Err())
		}
	}
}

// settle waits for the work that was unfinished when the cluster was stored.
func settle(t *testing.T, svc *Service) {
	t.Helper()
	svc.Backend().AwaitDeletion(User(leaver))
	Eventually(t, "the mirror", func() bool { return svc.Visitor().Profile(latecomer).OK().FollowingCount == 1 })
}

// newReceiver returns the flags that send webhooks to it, and the events that it is sent.
func newReceiver(t *testing.T) ([]string, <-chan Event) {
	delivered := make(chan Event, 100)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var batch Page[Event]
		_ = json.NewDecoder(r.Body).Decode(&batch) // A sender that is killed cuts its body short.
		for _, event := range batch.Items {
			delivered <- event
		}
	}))
	t.Cleanup(server.Close)
	return []string{"--webhook-url", server.URL, "--webhook-secret", webhookSecret}, delivered
}

func nextOfPost(t *testing.T, delivered <-chan Event) Event {
	t.Helper()
	for timeout := time.After(Patience); ; {
		select {
		case event := <-delivered:
			if event.Entity == post {
				return event
			}
		case <-timeout:
			t.Fatal("gave up waiting for a webhook")
		}
	}
}

func run(t *testing.T, options Options, stdin io.Reader, args ...string) Result {
	t.Helper()
	command := options.Command(args...)
	command.Stdin = stdin
	result := command.Run(t)
	if result.Status != 0 {
		t.Fatalf("%q: %+v", args, result)
	}
	return result
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func same[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMain(m *testing.M) {
	// Most tests wait for a lease or a process, so more run at once than a small machine has cores, unless -parallel says otherwise.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0))))
	m.Run()
}
