package formats

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// recordPushes has the release log enough pushes for two steps of a migration. It returns a file for load, and the feed.
func recordPushes(t *testing.T) (file string, feed any) {
	server := storetest.Redis(t)
	svc := Start(t, Options{Store: server.Flags(), Flags: []string{"--notification-events"}, Program: Release(t, 3)})
	svc.Backend().PutUser("bob", map[string]any{"name": "Bob <b>"}).OK()
	for i := range 510 {
		data := map[string]any{"text": fmt.Sprint("words\t", i)}
		svc.Backend().PostNotification(map[string]any{"userId": fmt.Sprint("u", i%9), "type": "wave", "actorId": "bob", "data": data}).OK()
	}
	feed = feedOf(svc)
	svc.Stop()
	file = filepath.Join(t.TempDir(), "pushes")
	must(t, os.WriteFile(file, dump(t, server), 0o600))
	return file, feed
}

func feedOf(svc *Service) any { return svc.Backend().Do("GET", "/v1/events?limit=1000", nil).OK() }

// requireErasable holds a migrated store to its feed, and deletes the actor of its pushes.
func requireErasable(t *testing.T, server *storetest.Server, feed any) {
	t.Helper()
	svc := Start(t, Options{Store: server.Flags()})
	same(t, "the feed", feedOf(svc), feed)
	svc.Backend().DeleteUser("bob").OK()
	svc.Backend().AwaitDeletion(User("bob"))
	svc.Kill()
	stored := string(dump(t, server))
	for _, text := range []string{"Bob ", "words", "socialsvc:log:new"} { // Without the space, an id could spell it.
		same(t, "the store holds "+text, strings.Contains(stored, text), false)
	}
}

func TestTheMigrationOfALogWithPushes(t *testing.T) {
	t.Parallel()
	file, feed := recordPushes(t)
	server := storetest.Redis(t)
	reload := func() {
		must(t, server.Client().FlushAll(t.Context()).Err())
		load(t, server.Client(), file)
	}
	serve := func(options Options) *Process { return options.Command("serve", "--listen", "127.0.0.1:0").Start(t) }

	t.Run("is killed after each write", func(t *testing.T) {
		wasHalfMoved := false
		for steps, finished := 1, false; !finished && !t.Failed(); steps++ {
			reload()
			gate := newGate(t, server, steps)
			process := serve(Options{Store: []string{"--redis-url", "redis://" + gate.Addr().String()}})
			Eventually(t, "the migration to get so far", func() bool { return gate.isShut() || isListening(process) })
			finished = isListening(process)
			process.Kill()
			gate.shut()
			wasHalfMoved = wasHalfMoved || server.Client().Exists(t.Context(), "socialsvc:log:new").Val() == 1
			requireErasable(t, server, feed)
		}
		same(t, "a kill came in the middle of the log", wasHalfMoved, true)
	})

	t.Run("has rivals", func(t *testing.T) {
		reload()
		must(t, server.Client().Do(t.Context(), "CLIENT", "PAUSE", 300, "WRITE").Err()) // This lines them up at their first write.
		options := Options{Store: server.Flags()}
		for _, rival := range []*Process{serve(options), serve(options), serve(options)} {
			Eventually(t, "a rival to listen or end", func() bool { return isListening(rival) || !rival.Running() })
			same(t, "the rival listens", isListening(rival), true)
			rival.Kill()
		}
		requireErasable(t, server, feed)
	})

	t.Run("changes nothing without RENAME", func(t *testing.T) {
		reload()
		must(t, server.Client().Do(t.Context(), "ACL", "SETUSER", "default", "-rename").Err())
		before := dump(t, server)
		if result := serve(Options{Store: server.Flags()}).Wait(); result.Status != 1 || !strings.Contains(result.Stderr, "+rename") {
			t.Errorf("serve gave %+v", result)
		}
		same(t, "the store", string(dump(t, server)), string(before))
	})
}
