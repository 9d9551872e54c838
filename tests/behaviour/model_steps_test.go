package behaviour

import (
	"encoding/json"
	"flag"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	. "socialsvc/internal/servicetest"
)

// The random runs are the same every time, unless -rapid.seed, -rapid.checks or -rapid.steps say otherwise.
func init() {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "8", "rapid.steps": "60", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}

func TestRandomRunsAgreeWithAModel(t *testing.T) {
	agreeWithTheModel(t, func(_ *rapid.T, r *run) map[string]func(*rapid.T) {
		return map[string]func(*rapid.T){
			"follow": r.adding("follow"), "follow a user": r.followUser, "like": r.adding("like"), "like more": r.adding("like"),
			"toggle": r.toggle, "block": r.adding("block"), "undo": r.undo, "undo what exists": r.undoExisting,
			"remove a follower": r.removeFollower, "name an owner": r.setOwner, "delete": r.delete, "restore": r.restore,
		}
	})
}

func agreeWithTheModel(t *testing.T, stepsOf func(*rapid.T, *run) map[string]func(*rapid.T)) {
	onEveryStore(t, func(t *testing.T, s site) {
		runs := 0
		rapid.Check(t, func(t *rapid.T) {
			runs++
			r := newRun(t, s, fmt.Sprint("run", runs, ":"))
			defer r.clear()
			steps := stepsOf(t, r)
			steps[""] = r.compareEvents
			t.Repeat(steps)
			r.compareEverything(t)
		})
		s.RequireClean()
	}, "--max-following", strconv.Itoa(modelMaxFollowing), "--dislikes", "post,user", everyType)
}

// run sends each random step to the service and to a model. Its ids are its own.
type run struct {
	model
	site     site
	users    []string
	entities []Entity // the users, and then the rest
	cursor   string
	counts   map[modelEdge]int // by kind and entity, as the events have told them
}

func newRun(t *rapid.T, s site, stem string) *run {
	r := &run{
		model: newModel(),
		site:  s, users: numbered(stem, 4), counts: map[modelEdge]int{},
		cursor: s.backend.For(t).Events("after=latest").OK().NextCursor,
	}
	for _, user := range r.users {
		r.entities = append(r.entities, User(user))
	}
	r.entities = append(r.entities, Post(r.users[0]), Post(r.users[1]), Entity{Type: "comment", ID: r.users[0]})
	return r
}

// clear takes the run's likes away, so that the leaderboards are the next run's alone.
func (r *run) clear() {
	for _, e := range r.entities {
		if reply := r.site.backend.Page(Likers(e)); reply.Code() != "deleted" {
			for _, user := range IDs(reply.OK().Items) {
				r.site.User(user).Unlike(e).OK()
			}
		}
	}
}

func (r *run) drawUser(t *rapid.T) string { return rapid.SampledFrom(r.users).Draw(t, "user") }

// userEdges are the kinds that lead only to users, with their routes and the field of their replies.
var userEdges = map[string]struct{ path, field string }{
	"block": {"/v1/blocks", "hasBlocked"}, "mute": {Mutes, "hasMuted"}, "close_friend": {CloseFriends, "isCloseFriend"},
}

func (r *run) drawEdge(t *rapid.T, kind string) modelEdge {
	if userEdges[kind].path != "" {
		return modelEdge{kind, r.drawUser(t), User(r.drawUser(t))}
	}
	return modelEdge{kind, r.drawUser(t), rapid.SampledFrom(r.entities).Draw(t, "entity")}
}

func (r *run) adding(kind string) func(*rapid.T) {
	return func(t *rapid.T) { r.write(t, "PUT", r.drawEdge(t, kind)) }
}

func (r *run) followUser(t *rapid.T) {
	r.write(t, "PUT", modelEdge{"follow", r.drawUser(t), User(r.drawUser(t))})
}

func (r *run) toggle(t *rapid.T) { r.write(t, "POST", r.drawEdge(t, "like")) }

func (r *run) undo(t *rapid.T) {
	r.write(t, "DELETE", r.drawEdge(t, rapid.SampledFrom([]string{"follow", "like", "block", "dislike", "mute", "close_friend"}).Draw(t, "kind")))
}

func (r *run) undoExisting(t *rapid.T) {
	if len(r.edges) == 0 {
		t.Skip("no edges")
	}
	e := r.edges[rapid.IntRange(0, len(r.edges)-1).Draw(t, "edge")]
	if e.kind == "request" {
		e.kind = "follow"
	}
	r.write(t, "DELETE", e)
}

// write adds, removes or toggles an edge, and compares the reply.
func (r *run) write(t *rapid.T, method string, e modelEdge) {
	path := "/v1/" + e.kind + "s/" + e.entity.Path()
	if userEdges[e.kind].path != "" {
		path = userEdges[e.kind].path + "/" + url.PathEscape(e.entity.ID)
	} else if method == "POST" {
		path += "/toggle"
	}
	reply := r.site.User(e.user).For(t).Do(method, path, nil)

	wanted := method == "PUT" || method == "POST" && !r.has(e)
	switch refusals := r.refusals(e, false); {
	case wanted && len(refusals) > 0:
		same(t, fmt.Sprintf("%s refused as one of %v", reply.Body, refusals), slices.Contains(refusals, reply.Code()), true)
		return
	case r.deleted[User(e.user)]:
		reply.Refused(410, "account_deleted")
		return
	case wanted:
		r.put(e)
	default:
		r.end(e, "")
	}
	got := reply.OK()
	same(t, "changed", got["changed"], any(len(r.events) > 0))
	if field := userEdges[e.kind].field; field != "" {
		same(t, field, got[field], any(wanted))
		return
	}
	var state State
	must(t, json.Unmarshal(reply.Body, &state))
	r.compareReply(t, e, state)
}

// compareReply holds the reply to a follow, repost, like or dislike to the fields that such a reply has.
func (r *run) compareReply(t *rapid.T, e modelEdge, got State) {
	want := r.state(e.user, e.entity)
	want.Changed = len(r.events) > 0
	switch e.kind {
	case "repost":
		want = State{Entity: e.entity, Changed: want.Changed, IsHidden: want.IsHidden, RepostCount: want.RepostCount, HasReposted: want.HasReposted}
	case "follow":
		want = State{
			Entity: e.entity, Changed: want.Changed, IsHidden: want.IsHidden,
			FollowerCount: want.FollowerCount, HasFollowed: want.HasFollowed, HasRequested: want.HasRequested,
		}
	default:
		want.FollowerCount, want.HasFollowed, want.HasRequested = 0, false, false
		want.RepostCount, want.HasReposted, want.ChildCount = 0, false, 0
	}
	same(t, "reply", unversioned(got), []State{want})
}

func (r *run) removeFollower(t *rapid.T) {
	e := modelEdge{"follow", r.drawUser(t), User(r.drawUser(t))}
	reply := r.site.User(e.entity.ID).For(t).RemoveFollower(e.user)
	if r.deleted[e.entity] {
		reply.Refused(410, "account_deleted")
		return
	}
	if r.has(e) {
		r.remove(modelEdge{"close_friend", e.entity.ID, User(e.user)}, "")
	}
	r.end(e, "removed")
	sameState(t, "reply", reply, State{Changed: len(r.events) > 0, FollowerCount: len(r.fans("follow", e.entity))})
}

func (r *run) setOwner(t *rapid.T) {
	e := rapid.SampledFrom(r.entities[len(r.users):]).Draw(t, "entity")
	owner, body := "", any(`{"ownerId": null}`)
	if rapid.IntRange(0, 4).Draw(t, "cleared if 4") < 4 {
		owner = r.drawUser(t)
		body = map[string]any{"ownerId": owner}
	}
	reply := r.site.backend.For(t).PutEntity(e, body)
	if r.deleted[e] || r.deleted[User(owner)] {
		reply.Refused(410, "deleted")
		return
	}
	if owner == "" {
		r.loseOwner(e)
	}
	r.owners[e] = owner
	r.compareEntity(t, e, reply)
}

func (r *run) compareEntity(t *rapid.T, e Entity, reply Reply[State]) {
	want := r.state("", e)
	want.OwnerID, want.Audience = r.owners[e], r.audiences[e]
	if at, published := r.publishedAt[e]; published {
		want.PublishedAt = at.Format("2006-01-02T15:04:05.000000Z")
	}
	want.Parent, want.Topics = r.placeRefs(e)
	sameState(t, "reply", reply, want)
	sameState(t, "the registration", r.site.backend.For(t).Registration(e), want)
	r.registered[e] = true
	r.noteArrivals()
	r.dropRequests(t)
}

// dropRequests waits until nobody is left waiting to join what is no longer a group.
func (r *run) dropRequests(t *rapid.T) {
	for _, e := range slices.Clone(r.edges) {
		if e.kind == "request" && e.entity.Type != "user" && r.audiences[e.entity] != "members" {
			r.remove(e, "dropped")
			Eventually(t, "the requests to go", func() bool { return r.site.backend.For(t).Page(RequestsTo(e.entity)).OK().Total == 0 })
		}
	}
}

func (r *run) delete(t *rapid.T) {
	if len(r.deleted) > 0 || len(r.edges) < 4 {
		t.Skip("too little is left to act on")
	}
	r.deleteOne(t, rapid.SampledFrom(r.entities).Draw(t, "entity"))
}

func (r *run) deleteOne(t *rapid.T, e Entity) {
	backend := r.site.backend.For(t)
	backend.DeleteEntity(e).OK()
	backend.AwaitDeletion(e)
	r.erase(e)
	r.dropRequests(t)
	r.compareEverything(t)
}

// listsOthers reports whether an entity has children, or has ever had deleted ones, or is the topic of something published.
func (m *model) listsOthers(place Entity) bool {
	for e := range m.registered {
		isTagged := slices.Contains(m.topics[e], place) && !m.publishedAt[e].IsZero()
		if m.parents[e] == place || m.hadDeletedChild[place] || isTagged {
			return true
		}
	}
	return false
}

func (r *run) restore(t *rapid.T) {
	if len(r.deleted) == 0 {
		t.Skip("nothing is deleted")
	}
	for e := range r.deleted {
		restored := r.site.backend.For(t).PutEntity(e, `{"restore": true}`).OK()
		r.registered[e] = true
		if !r.listsOthers(e) {
			continue
		}
		had := r.tombstones[e]
		r.audiences[e] = had.audience
		if had.parent != (Entity{}) {
			r.parents[e], r.publishedAt[e] = had.parent, timeOf(t, restored.PublishedAt)
		}
	}
	clear(r.deleted)
	r.noteArrivals()
}
