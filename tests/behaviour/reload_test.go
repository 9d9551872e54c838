package behaviour

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// countsReload is how described gives that event.
const countsReload = "counts.reload  :"

// reloadsAfter returns the reason of each counts.reload after a cursor.
func (s site) reloadsAfter(cursor string) (reasons []string) {
	events, _ := s.backend.EventsAfter(cursor)
	for _, event := range events {
		if event.Change == "counts.reload" {
			reasons = append(reasons, event.Reason)
		}
	}
	return reasons
}

// likeLines are n likes to import, each of another post.
func likeLines(n int) string {
	var lines strings.Builder
	for i := range n {
		fmt.Fprintf(&lines, `{"kind":"like","userId":"u%[1]d","entityType":"post","entityId":"p%[1]d"}`+"\n", i)
	}
	return lines.String()
}

func TestAnImportLogsOneReloadIfItChangesCounts(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		for _, step := range []struct {
			name, file string
			flags      []string
			want       []string
		}{
			{"a dry run", likeLines(50), []string{"--dry-run"}, nil},
			{"new likes", likeLines(50), nil, []string{"import"}},
			{"the same likes", likeLines(50), nil, nil},
			{"a name", `{"kind":"user","userId":"ann","name":"Ann"}`, nil, nil},
			{"an owner", `{"kind":"entity","entityType":"post","entityId":"p1","ownerId":"ann"}`, nil, []string{"import"}},
			{"the same owner", `{"kind":"entity","entityType":"post","entityId":"p1","ownerId":"ann"}`, nil, nil},
			{"a deletion", `{"kind":"deletion","entityType":"post","entityId":"p2"}`, nil, []string{"import"}},
			{"the same deletion", `{"kind":"deletion","entityType":"post","entityId":"p2"}`, nil, nil},
		} {
			cursor := s.latest()
			s.load(t, step.file, step.flags...)
			same(t, "reloads after "+step.name, s.reloadsAfter(cursor), step.want)
		}

		cursor := s.latest()
		same(t, "the status of a repair with nothing to fix", s.Run("", "check", "--repair", "--pace", "0").Status, 0)
		same(t, "its events", s.changesAfter(cursor), nil)
		same(t, "the status of an import with a bad line", s.Run(likeLines(51)+"{\n", "import", "-").Status, 1)
		same(t, "its reloads", s.reloadsAfter(cursor), []string{"import"})
	})
}

func TestReadersOfTheLogGoOnPastAReload(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newReceiver(t, 200)
		s := kind.start(t, r.flags()...)
		s.load(t, `{"kind":"like","userId":"ann","entityType":"post","entityId":"42"}`)
		event := firstItem(s.backend.Do("GET", "/v1/events", nil)).(map[string]any)
		same(t, "the event's fields", slices.Sorted(maps.Keys(event)), []string{"createdAt", "id", "reason", "type", "version"})
		Eventually(t, "the first webhook", func() bool { return len(r.accepted()) > 0 })
		s.backend.SetOwner(post, "bob").OK()

		stream := s.visitor.Watch(post)
		same(t, "the first live count", stream.Counts().LikeCount, 1)
		if kind.name != embedded.name { // An import stops a service on the embedded store.
			s.load(t, likeLines(1))
		}
		s.likeInTurn(post, "cy")
		for stream.Counts().LikeCount != 2 {
			continue
		}
		Eventually(t, "a notification", func() bool { return len(s.User("bob").Notifications("").OK().Items) == 1 })
		Eventually(t, "trending", func() bool {
			top := s.backend.Leaderboard("post?window=hour").OK().Items
			return len(top) > 0 && top[0].Entity == post
		})
		r.awaitFeed(t, s)
		same(t, "the first webhook's event", r.accepted()[0].Change, "counts.reload")
	})
}

func TestAnImportThatIsStoppedStillGetsItsReload(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(*Process){
		"interrupted": func(p *Process) { p.Signal(os.Interrupt); p.Wait() },
		"killed":      (*Process).Kill,
	} {
		t.Run(name, func(t *testing.T) {
			onRealRedis(t, func(t *testing.T, s site) {
				command := s.Command("import", "-")
				input, writer, err := os.Pipe()
				must(t, err)
				defer func() { _, _ = input.Close(), writer.Close() }()
				command.Stdin = input
				importing := command.Start(t)
				_, err = io.WriteString(writer, likeLines(3000)) // The input stays open, so the import waits for more.
				must(t, err)
				Eventually(t, "two batches", func() bool { return s.visitor.Likes(Post("p2047")).OK().LikeCount == 1 })
				same(t, "reloads while it runs", s.reloadsAfter(""), nil)

				stop(importing)
				if name == "killed" {
					Eventually(t, "the service to log the event", func() bool { return s.reloadsAfter("") != nil })
				}
				same(t, "reloads", s.reloadsAfter(""), []string{"import"})
			})
		})
	}
}

func TestEachWebhookNamesTheLastOneAccepted(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newReceiver(t, 200)
		s := kind.start(t, r.flags()...)
		s.likeInTurn(post, "ann")
		r.awaitFeed(t, s)

		r.status.Store(500)
		s.likeInTurn(post, "cy")
		Eventually(t, "a refusal", func() bool { return slices.ContainsFunc(r.seen(), func(a attempt) bool { return !a.accepted }) })
		s.likeMany("di", posts(numbered("p", 40)))
		s.Restart()
		r.maxBody.Store(3000)
		r.status.Store(200)
		r.awaitFeed(t, s)
		same(t, "a batch was halved", strings.Contains(s.Stderr(), "answered 413"), true)

		var accepted string
		for i, a := range r.seen() {
			var body struct{ PreviousID *string }
			must(t, json.Unmarshal([]byte(a.body), &body))
			if accepted == "" {
				same(t, "the first previousId", body.PreviousID, nil)
			} else {
				same(t, fmt.Sprint("the previousId of attempt ", i), body.PreviousID, &accepted)
			}
			if a.accepted {
				accepted = a.id
			}
		}
	})
}

func TestAWebhookThatTheReleaseBeganKeepsItsIDAndBody(t *testing.T) {
	onEach(t, releasedStores, func(t *testing.T, kind store) {
		r := newReceiver(t, 200)
		options, s := kind.reserve(t)
		options.Program, options.Flags = Release(t, 2), r.flags()
		s = s.with(Start(t, options))
		s.likeInTurn(post, "ann")
		r.awaitFeed(t, s)
		r.status.Store(500)
		s.likeInTurn(post, "cy")
		Eventually(t, "a refusal", func() bool { return len(r.seen()) > 1 })

		s.Stop()
		begun := r.seen()[1]
		r.status.Store(200)
		s.Options.Program = ""
		s.Restart()
		s.likeInTurn(post, "di")
		r.awaitFeed(t, s)
		attempts := r.seen()
		retry, next := attempts[len(attempts)-2], attempts[len(attempts)-1]
		same(t, "the id and body of the retry", retry.id+retry.body, begun.id+begun.body)
		mentions(t, next.body, `"previousId":"`+begun.id+`"`)
	})
}
