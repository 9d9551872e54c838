package behaviour

import (
	"fmt"
	"testing"
	"time"

	. "socialsvc/internal/servicetest"
)

// fieldsAfter describes each event after a cursor by all its fields, apart from those that every event has.
func (s site) fieldsAfter(cursor string) (lines []string) {
	for _, item := range s.backend.Do("GET", "/v1/events?after="+cursor, nil).OK()["items"].([]any) {
		event := item.(map[string]any)
		change := event["type"]
		for _, name := range []string{"type", "id", "version", "createdAt"} {
			delete(event, name)
		}
		lines = append(lines, fmt.Sprint(change, " ", event))
	}
	return sorted(lines)
}

func TestEachBackendWriteThatChangesSomethingHasOneEvent(t *testing.T) {
	onEach(t, everyStore, func(t *testing.T, kind store) {
		r := newReceiver(t, 200)
		s := kind.start(t, r.flags()...)
		const (
			ofAnn  = "user.updated map[userId:ann]"
			ofPost = "entity.updated map[entityId:42 entityType:post ownerId:ann]"
		)
		putAnn := func(body string) func() { return func() { s.backend.PutUser("ann", body).OK() } }
		putPost := func(body string) func() { return func() { s.backend.PutEntity(post, body).OK() } }
		now := time.Now()
		for _, step := range []struct {
			write func()
			want  []string
		}{
			{putAnn(`{}`), []string{ofAnn}},
			{putAnn(`{"name": "Ann"}`), []string{ofAnn}},
			{putAnn(`{"isPrivate": true}`), []string{ofAnn}},
			{putAnn(`{"suspendedUntil": "2100-01-01T00:00:00Z"}`), []string{ofAnn}},
			{putPost(`{}`), []string{"entity.updated map[entityId:42 entityType:post]"}},
			{putPost(`{"ownerId": "ann"}`), []string{ofPost}},
			{putPost(`{"audience": "followers"}`), []string{ofPost}},
			{func() { s.backend.Publish(post, "ann", now).OK() }, []string{ofPost}},
			{func() { s.erase(post) }, []string{"entity.deleted map[entityId:42 entityType:post ownerId:ann]"}},
			{putPost(`{"restore": true, "ownerId": "ann"}`), []string{ofPost}},
			{func() { s.erase(User("ann")) }, []string{
				"entity.updated map[entityId:42 entityType:post reason:deletion]", "user.deleted map[userId:ann]",
			}},
			{putAnn(`{"restore": true}`), []string{ofAnn}},
			{putPost(`{"ownerId": "bob"}`), []string{"entity.updated map[entityId:42 entityType:post ownerId:bob]"}},
			{func() {
				s.backend.Do("DELETE", "/v1/users/bob?entities=true", nil).OK()
				s.backend.AwaitDeletion(bob)
			}, []string{"entity.deleted map[entityId:42 entityType:post ownerId:bob reason:deletion]", "user.deleted map[userId:bob]"}},
		} {
			cursor := s.latest()
			step.write()
			same(t, "the events", s.fieldsAfter(cursor), step.want)
			step.write()
			same(t, "the events after a repeat", s.fieldsAfter(cursor), step.want)
		}
		r.awaitFeed(t, s)
	})
}

func TestImportedRecordsHaveNoEventsOfTheirOwn(t *testing.T) {
	onEveryStore(t, func(t *testing.T, s site) {
		s.load(t, `{"kind":"user","userId":"ann","name":"Ann"}
{"kind":"entity","entityType":"post","entityId":"42","ownerId":"ann"}
{"kind":"deletion","entityType":"post","entityId":"43"}
{"kind":"deletion","entityType":"user","entityId":"bob"}
`)
		events, _ := s.backend.FeedAfter("")
		same(t, "events", described(events), []string{countsReload})
	})
}
