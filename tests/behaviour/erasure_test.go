package behaviour

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// everything returns all that the store holds: each key with its contents, or the embedded store's file.
func (s site) everything(t *testing.T) string {
	t.Helper()
	if s.redis == nil {
		journal, err := os.ReadFile(filepath.Join(s.Options.DataDir, "journal"))
		must(t, err)
		return string(journal)
	}
	var all strings.Builder
	for _, key := range s.keys(t, "*") {
		fmt.Fprintln(&all, key, s.contents(t, key))
	}
	return all.String()
}

// holds returns those of some texts that are anywhere in the store.
func (s site) holds(t *testing.T, texts ...string) []string {
	t.Helper()
	all := s.everything(t)
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(all, text) })
}

// pushesByID returns every notification.created, as it is sent.
func (s site) pushesByID() map[any]map[string]any {
	pushes := map[any]map[string]any{}
	for query := ""; ; {
		page := s.backend.Do("GET", "/v1/events?limit=1000"+query, nil).OK()
		items := page["items"].([]any)
		if len(items) == 0 {
			return pushes
		}
		for _, item := range items {
			if e := item.(map[string]any); e["type"] == "notification.created" {
				pushes[e["id"]] = e
			}
		}
		query = "&after=" + page["nextCursor"].(string)
	}
}

// textsOf are the name, the picture and the data that speak stores of a user.
func textsOf(user string) []string {
	return []string{"Name of " + user, "picture-of-" + user, "words of " + user, "notice of " + user}
}

// speak has a user like Ann's post, and make so many rows in her inbox and one in each of some others.
func (s site) speak(t *testing.T, user string, rows int) {
	t.Helper()
	texts := textsOf(user)
	s.backend.PutUser(user, map[string]any{"name": texts[0], "avatarUrl": "https://example.com/" + texts[1]}).OK()
	s.backend.SetOwner(Post("for-"+user), "ann").OK()
	s.User(user).Like(Post("for-" + user)).OK()
	for _, e := range posts(numbered(user, rows)) {
		s.backend.PostNotification(mention(user, e, texts[2])).OK()
	}
	for _, other := range []string{"bob", "cy", "di"} {
		s.backend.PostNotification(map[string]any{"userId": other, "type": "wave", "actorId": user, "data": map[string]any{"text": texts[3]}}).OK()
	}
	Eventually(t, "the like's push", func() bool { return slices.Contains(s.pushed(), "ann like post:for-"+user+" "+user) })
}

// withoutTextsOf takes the names and the data of some actors out of the pushes.
func withoutTextsOf(pushes map[any]map[string]any, actors ...any) map[any]map[string]any {
	for _, push := range pushes {
		if slices.Contains(actors, push["actorId"]) {
			delete(push, "actorName")
			delete(push, "data")
		}
	}
	return pushes
}

func TestADeletedUsersNameAndDataAreGoneFromTheStore(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.speak(t, "leaver", 120) // More than one step erases.
		s.speak(t, "leaver2", 1)
		pushes := s.pushesByID()
		same(t, "the number of pushes", len(pushes), 129)
		same(t, "what is stored at first", s.holds(t, textsOf("leaver")...), textsOf("leaver"))

		s.erase(User("leaver"))
		all := strings.ReplaceAll(s.everything(t), "leaver2", "another")
		for _, text := range textsOf("leaver") {
			same(t, "the store holds "+text, strings.Contains(all, text), false)
		}
		same(t, "the pushes", s.pushesByID(), withoutTextsOf(pushes, "leaver"))
		sameInbox(t, s.User("bob"), `*wave : 1 leaver2 {"text":"notice of leaver2"}`)
		s.RequireClean()
	}, "--notification-events")
}

func TestNotificationsThatRaceWithADeletionLeaveNoData(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.PutUser("leaver", map[string]any{"name": "Name of leaver"}).OK()
		notify := func(round int) {
			okOr(t, s.backend.PostNotification(mention("leaver", Post(fmt.Sprint(round)), "words of leaver")), "deleted")
		}
		stop := repeatUntilStopped(t, 400, notify, notify)
		s.erase(User("leaver"))
		stop()
		same(t, "what is stored", s.holds(t, textsOf("leaver")...), nil)
	}, "--notification-events")
}

func TestTheReleasesNamesAndDataAreErasedToo(t *testing.T) {
	onEach(t, releasedStores, func(t *testing.T, kind store) {
		options, s := kind.reserve(t)
		options.Program = Release(t, 3)
		options.Flags = []string{"--notification-events"}
		if kind.name == cluster.name {
			options.Store = append(options.Store, "--partitions", "6")
		}
		s = s.with(Start(t, options))
		for _, user := range []string{"gone", "restored", "leaver", "stayer"} {
			s.speak(t, user, 2)
		}
		for range 6 { // More than one step moves the log.
			s.User("ed").Changes(slices.Repeat([]Change{{Kind: "like", Entity: post, On: true}, {Kind: "like", Entity: post}}, 50)...).OK()
		}
		cursor := s.latest()
		s.erase(User("gone"))
		s.erase(User("restored"))
		s.backend.PutUser("restored", map[string]any{"restore": true}).OK()
		events, _ := s.backend.FeedAfter("")
		later := s.changesAfter(cursor)
		pushes := s.pushesByID()
		inbox, _ := walkInbox(s.User("ann"), 100)
		same(t, "what the release keeps", s.holds(t, "Name of gone", "words of gone"), []string{"Name of gone", "words of gone"})

		s.Options.Program = ""
		s.Restart()
		migrated, _ := s.backend.FeedAfter("")
		same(t, "the events", migrated, events)
		same(t, "the events after the release's cursor", s.changesAfter(cursor), later)
		same(t, "the pushes", s.pushesByID(), withoutTextsOf(pushes, "gone", "restored"))
		sameInbox(t, s.User("ann"), inbox...)
		s.RequireClean()

		s.erase(User("leaver"))
		same(t, "what is stored", s.holds(t, slices.Concat(textsOf("gone"), textsOf("restored"), textsOf("leaver"), textsOf("stayer"))...), textsOf("stayer"))
		same(t, "the pushes at last", s.pushesByID(), withoutTextsOf(pushes, "leaver"))
	})
}

func TestAnEventsTextGoesWithTheEvent(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		stored := func() (texts int) {
			for _, key := range s.keys(t, "socialsvc:texts*") {
				texts += len(s.contents(t, key))
			}
			return texts
		}
		for _, e := range posts(numbered("p", 30)) {
			s.backend.PostNotification(mention("cy", e, "hello")).OK()
		}
		Eventually(t, "the texts of the last eleven events, with their indexes", func() bool { return stored() == 3*11 })
		pushes := s.pushesByID()
		same(t, "the number of events", len(pushes), 10)
		for _, push := range pushes {
			same(t, "the data of an event that is kept", push["data"], any(map[string]any{"text": "hello"}))
		}

		s.Options.Flags = []string{"--event-max-age", "1ms"}
		s.Restart()
		Eventually(t, "the texts to age out", func() bool { return stored() == 0 })
	}, "--notification-events", "--event-retention", "10")
}

func TestNoIndexOfDataOutlivesItsRow(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.backend.PostNotification(mention("replaced", post, "a")).OK()
		s.backend.PostNotification(mention("retracted", post, "b")).OK()
		s.backend.Retract("ann", "mention", "retracted", post).OK()
		same(t, "the index", s.keys(t, "socialsvc:notifications:authors"), nil)

		for _, e := range posts(numbered("p", 502)) {
			s.backend.PostNotification(mention("cy", e, "c")).OK()
		}
		s.RequireClean()
		s.erase(User("ann"))
		s.requireNoTrace(t, "ann")
	})
}

func TestCheckRepairsWhatErasureReliesOn(t *testing.T) {
	onRealRedis(t, func(t *testing.T, s site) {
		s.backend.PostNotification(mention("leaver", post, "words of leaver")).OK()
		keys := s.keys(t, "socialsvc:texts*")
		same(t, "the keys of texts", len(keys), 3)
		for _, key := range []string{s.key(t, "socialsvc:notifications:authors"), keys[1], keys[2]} {
			s.do(t, "DEL", key)
			s.requireRepair(t, "might never be erased")
		}
		s.do(t, "DEL", keys[1], s.key(t, "socialsvc:notifications:authors"))
		s.erase(User("leaver"))
		s.requireRepair(t, "outlived the deletion of its actor")
		same(t, "what is stored", s.holds(t, "words of leaver"), nil)
	}, "--notification-events")
}

func TestItIsTooLateToDeleteADeletedUsersEntities(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.backend.SetOwner(post, "bob").OK()
		s.erase(bob)
		s.backend.Do("DELETE", "/v1/users/bob?entities=true", nil).Refused(410, "deleted")
		s.backend.Registration(post).OK()
		s.backend.DeleteUser("bob").OK()

		s.backend.Do("DELETE", "/v1/users/ann?entities=true", nil).OK()
		s.backend.AwaitDeletion(User("ann"))
		same(t, "a repeat", s.backend.Do("DELETE", "/v1/users/ann?entities=true", nil).OK()["status"], any("done"))
	})
}
