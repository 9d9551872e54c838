package formats

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store"
	"socialsvc/internal/store/storetest"
)

// oldStore is a store that holds a data set of an older format.
type oldStore struct {
	Options
	format  int
	file    string
	masters []*storetest.Server // none for the embedded store
}

func onEachOldStore(t *testing.T, test func(*testing.T, oldStore)) {
	onEachOldFormat(t, func(t *testing.T, format int, folder string) { onEachStoreOf(t, format, folder, test) })
}

func onEachOldFormat(t *testing.T, test func(t *testing.T, format int, folder string)) {
	t.Parallel()
	for format := 1; format < store.Format; format++ {
		name := fmt.Sprint("format-", format)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, format, filepath.Join("testdata", name))
		})
	}
}

func onEachStoreOf(t *testing.T, format int, folder string, test func(*testing.T, oldStore)) {
	onRedis := func(t *testing.T, name string, deployment storetest.Deployment, masters ...*storetest.Server) oldStore {
		file := filepath.Join(folder, name)
		load(t, deployment.Client(), file)
		return oldStore{Options{Store: deployment.Flags()}, format, file, masters}
	}
	for name, open := range map[string]func(*testing.T) oldStore{
		"embedded": func(t *testing.T) oldStore {
			file := filepath.Join(folder, "journal")
			return oldStore{Options: dataSet{}.restore(t, file), format: format, file: file}
		},
		"redis": func(t *testing.T) oldStore {
			server := storetest.Redis(t)
			return onRedis(t, "redis", server, server)
		},
		"sentinel": func(t *testing.T) oldStore {
			group := storetest.Sentinel(t)
			return onRedis(t, "redis", group, group.Master)
		},
		"cluster": func(t *testing.T) oldStore {
			cluster := storetest.Cluster(t, 0)
			return onRedis(t, "cluster", cluster, cluster.Masters...)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, open(t))
		})
	}
}

// released gives the options that run the released program on the store.
func (s oldStore) released(t *testing.T) Options {
	s.Program = Release(t, s.format)
	return s.Options
}

func TestOnlyServeAndImportStopTheRelease(t *testing.T) {
	onEachOldStore(t, func(t *testing.T, s oldStore) {
		old := Start(t, s.released(t))
		settle(t, old)
		if s.masters == nil {
			old.Stop()
		}
		newLike := `{"kind":"like","userId":"new","entityType":"video","entityId":"007"}` + "\n"
		for _, args := range []string{"export", "export --user ann", "check", "check --repair", "import --dry-run -"} {
			command := s.Command(strings.Fields(args)...)
			command.Stdin = strings.NewReader(newLike)
			if result := command.Run(t); result.Status != 1 || result.Stdout != "" || !strings.Contains(result.Stderr, "Start socialsvc serve once") {
				t.Errorf("%s gave %+v", args, result)
			}
		}
		same(t, "the release's export", run(t, s.released(t), nil, "export").Stdout, read(t, s.file+".export"))

		if s.masters == nil {
			old.Restart()
		}
		same(t, "the release's readiness", old.Visitor().Do("GET", "/readyz", nil).OK()["status"], "ok")
		cursor := old.Backend().Events("after=latest").OK().NextCursor
		page := old.Visitor().Page(Likers(post) + "?limit=2").OK()
		last := old.User("last").With("Idempotency-Key", "tap").Toggle(clip).OK()
		same(t, "the release's last write", last.LikeCount, 2)
		same(t, "the release's own check", old.Run("", "check").Status, 0)
		if s.masters == nil {
			old.Stop()
		}

		run(t, s.Options, strings.NewReader(newLike), "import", "-")
		if s.masters != nil {
			requireStopped(t, old, s)
			old.Kill()
		}
		for _, command := range []string{"serve --listen 127.0.0.1:0", "export", "check --repair"} {
			if result := s.released(t).Command(strings.Fields(command)...).Run(t); result.Status == 0 {
				t.Errorf("the release ran %s on the migrated store: %+v", command, result)
			}
		}

		svc := Start(t, s.Options)
		events := svc.Backend().Events("after=" + url.QueryEscape(cursor)).OK().Items
		same(t, "events after the release's cursor", []any{len(events), events[0].Version, events[len(events)-1].Change}, []any{2, last.Version, "counts.reload"})
		same(t, "the page after the release's cursor", IDs(svc.Visitor().Page(After(Likers(post), page.NextCursor)).OK().Items), []string{"old"})
		same(t, "a replay of the release's write", svc.User("last").With("Idempotency-Key", "tap").Toggle(clip).OK(), last)
		now := svc.Visitor().Likes(clip).OK()
		same(t, "the count, and a later version", []any{now.LikeCount, now.Version > last.Version}, []any{3, true})
		same(t, "a loss was reported", svc.Metric("socialsvc_repair_needed")+svc.Metric("socialsvc_data_loss_total"), 0)
		svc.RequireClean()
	})
}

// requireStopped expects a released instance that is still running to be of no more use or harm.
func requireStopped(t *testing.T, old *Service, s oldStore) {
	t.Helper()
	before := dump(t, s.masters...)
	Eventually(t, "the release to fail /readyz", func() bool { return old.Visitor().Do("GET", "/readyz", nil).Status >= 500 })
	ann, backend := old.User("ann"), old.Backend()
	statuses := []int{
		ann.Unlike(post).Status, ann.Like(Post("new")).Status, ann.Follow(User("late")).Status, ann.Block("bob").Status, ann.RemoveFollower("bob").Status,
		backend.PutUser("ann", `{"name": "Ann"}`).Status, backend.SetOwner(post, "ann").Status, backend.DeleteUser("ann").Status,
		ann.Likes(post).Status, ann.State(post).Status, ann.Profile("bob").Status, backend.Do("GET", Live(post), nil).Status,
	}
	for _, target := range []string{Likers(post), Earliest(post), Likers(post) + "?known=true", Followers(User("bob")), Following("ann", "user"), Liked("ann", "post"), "/v1/blocks"} {
		statuses = append(statuses, ann.Page(target).Status)
	}
	if formatOf(s.file) >= 3 {
		pal := old.User("pal")
		statuses = append(statuses,
			pal.Timeline(Home).Status, pal.Timeline(TimelineOf("author")).Status, pal.Notifications("").Status, pal.Suggestions("").Status,
			pal.Follow(story).Status, backend.Access("pal", story).Status, backend.Events("after=latest").Status)
	}
	if slices.Min(statuses) < 500 {
		t.Errorf("the release answered %v", statuses)
	}
	for _, entityType := range []string{"post", "video"} {
		board, _ := backend.Leaderboard(entityType).Try()
		same(t, "rows of the release's leaderboard", len(board.Items), 0)
	}
	same(t, "the store", string(dump(t, s.masters...)), string(before))
}
