package behaviour

import (
	"slices"
	"time"

	"pgregory.net/rapid"

	. "socialsvc/internal/servicetest"
)

// start makes what random steps would take long to: posts, a group, a thread of the greatest depth, follows and reposts.
// Entities are published at a few times, so that most have a time in common.
func (r *timelineRun) start(t *rapid.T) {
	group := Entity{Type: "group", ID: r.users[0]}
	topics := []Entity{{Type: "topic", ID: r.users[0]}, {Type: "topic", ID: r.users[1]}}
	r.entities = slices.Concat(r.entities, []Entity{group}, topics)
	r.owners[group], r.audiences[group] = r.users[0], "members"
	r.register(t, group)

	for i, id := range numbered(r.users[0]+"p", 14) {
		e := Entity{Type: []string{"post", "comment", "post"}[i%3], ID: id}
		r.owners[e], r.publishedAt[e] = r.users[i%4], minute(1+i%3)
		switch {
		case i > 13-modelMaxAncestors:
			r.parents[e] = r.entities[len(r.entities)-1]
		case i < 3:
			r.parents[e] = group
		}
		if i%2 == 0 {
			r.topics[e] = [][]Entity{topics[:1], topics, topics[1:]}[i%3]
		}
		r.entities = append(r.entities, e)
		r.register(t, e)
	}
	thread := r.entities[len(r.entities)-modelMaxAncestors-1:]
	r.threadTop = thread[0]
	r.hubs = []Entity{group, topics[0], thread[0], topics[1], thread[2], thread[5]}

	for range 4 {
		r.followUser(t)
		r.followHub(t)
		r.repost(t)
		r.repost(t)
		r.vote(t)
	}
}

func (r *timelineRun) vote(t *rapid.T) {
	r.tap(t, rapid.SampledFrom([]string{"like", "like", "dislike"}).Draw(t, "kind"), r.drawListed(t))
}

func (r *timelineRun) repost(t *rapid.T) { r.tap(t, "repost", r.drawListed(t)) }

// repostAgain has an entity reposted by several users, so that one repost can take the place of another.
func (r *timelineRun) repostAgain(t *rapid.T) { r.tap(t, "repost", r.drawExisting(t, "repost").entity) }

func (r *timelineRun) unrepost(t *rapid.T) { r.write(t, "DELETE", r.drawExisting(t, "repost")) }

func (r *timelineRun) followUser(t *rapid.T) { r.tap(t, "follow", User(r.drawUser(t))) }

func (r *timelineRun) followHub(t *rapid.T) { r.tap(t, "follow", r.drawHub(t)) }

// tap is a write that can follow another in one step.
func (r *timelineRun) tap(t *rapid.T, kind string, e Entity) {
	r.write(t, "PUT", modelEdge{kind, r.drawUser(t), e})
	r.compareEvents(t)
}

// register tells the service all that the model has of an entity.
func (r *timelineRun) register(t *rapid.T, e Entity) {
	body := map[string]any{"ownerId": r.owners[e]}
	if r.audiences[e] != "" {
		body["audience"] = r.audiences[e]
	}
	if at, published := r.publishedAt[e]; published {
		body["publishedAt"] = at
	}
	parent, topics := r.placeRefs(e)
	body["topics"] = topics
	if parent != "" {
		body["parent"] = parent
	}
	r.site.backend.For(t).PutEntity(e, body).OK()
	r.registered[e] = true
	r.noteArrivals()
}

func (r *timelineRun) drawHub(t *rapid.T) Entity { return rapid.SampledFrom(r.hubs).Draw(t, "hub") }

// drawListed draws any entity but a user. Draws favour the start of a list, so the published ones come first.
func (r *timelineRun) drawListed(t *rapid.T) Entity {
	const published = 11
	at := len(r.entities) - published
	return rapid.SampledFrom(slices.Concat(r.entities[at:], r.entities[len(r.users):at])).Draw(t, "entity")
}

func (r *timelineRun) drawLiveEntity(t *rapid.T) Entity {
	e := r.drawListed(t)
	if r.deleted[e] {
		t.Skip("deleted")
	}
	return e
}

// drawExisting draws an edge of some kinds to anything but a user.
func (r *timelineRun) drawExisting(t *rapid.T, kinds ...string) modelEdge {
	edges := slices.DeleteFunc(slices.Clone(r.edges), func(e modelEdge) bool { return !slices.Contains(kinds, e.kind) || e.entity.Type == "user" })
	if len(edges) == 0 {
		t.Skip("no such edge")
	}
	return edges[rapid.IntRange(0, len(edges)-1).Draw(t, "edge")]
}

func (r *timelineRun) publish(t *rapid.T) {
	e, owner, at := r.drawLiveEntity(t), r.drawLiveUser(t), minute(rapid.IntRange(1, 4).Draw(t, "minute"))
	if rapid.Bool().Draw(t, "a moment ago") {
		at = time.Now().UTC().Add(-10 * time.Second).Truncate(time.Microsecond)
	}
	r.owners[e], r.publishedAt[e] = owner, at
	r.compareEntity(t, e, r.site.backend.For(t).Publish(e, owner, at))
}

func (r *timelineRun) unpublish(t *rapid.T) {
	e := r.drawLiveEntity(t)
	reply := r.site.backend.For(t).PutEntity(e, `{"publishedAt": null}`)
	if r.isChild(e) {
		reply.Refused(400, "invalid_request")
		return
	}
	delete(r.publishedAt, e)
	r.compareEntity(t, e, reply)
}

func (r *timelineRun) move(t *rapid.T) { r.moveUnder(t, r.drawLiveEntity(t), r.drawListed(t)) }

func (r *timelineRun) moveToHub(t *rapid.T) { r.moveUnder(t, r.drawLiveEntity(t), r.drawHub(t)) }

// moveThread takes the last replies past the greatest depth, unless the thread has lost them.
func (r *timelineRun) moveThread(t *rapid.T) {
	r.moveUnder(t, r.threadTop, rapid.SampledFrom(r.entities[len(r.entities)-14:]).Draw(t, "parent"))
}

func (r *timelineRun) moveUnder(t *rapid.T, e, parent Entity) {
	reply := r.site.backend.For(t).PutEntity(e, map[string]any{"parent": parent.Ref()})
	above := r.ancestors(parent)
	switch {
	case e == parent:
		reply.Refused(400, "invalid_request")
	case r.deleted[e] || r.deleted[parent]:
		reply.Refused(410, "deleted")
	case !r.registered[parent]:
		reply.Refused(404, "not_found")
	case len(above) >= modelMaxAncestors || slices.Contains(above, e):
		reply.Refused(422, "too_deep")
	default:
		r.parents[e] = parent
		if r.publishedAt[e].IsZero() {
			r.publishedAt[e] = timeOf(t, reply.OK().PublishedAt)
			same(t, "a new child has the present time", time.Since(r.publishedAt[e]).Abs() < Patience, true)
		}
		r.compareEntity(t, e, reply)
	}
}

func (r *timelineRun) clearParent(t *rapid.T) {
	e := r.drawLiveEntity(t)
	delete(r.parents, e)
	r.compareEntity(t, e, r.site.backend.For(t).PutEntity(e, `{"parent": null}`))
}

func (r *timelineRun) setTopics(t *rapid.T) {
	e := r.drawLiveEntity(t)
	topics := rapid.SliceOfNDistinct(rapid.SampledFrom(r.hubs), 0, 3, rapid.ID).Draw(t, "topics")
	r.topics[e] = slices.DeleteFunc(topics, func(topic Entity) bool { return topic == e })
	_, refs := r.placeRefs(e)
	r.compareEntity(t, e, r.site.backend.For(t).PutEntity(e, map[string]any{"topics": refs}))
}

func (r *timelineRun) setHubsAudience(t *rapid.T) { r.setAudienceOf(t, r.drawHub(t)) }

func (r *timelineRun) deleteHub(t *rapid.T) {
	if len(r.deleted) > 0 {
		t.Skip("something is deleted")
	}
	r.deleteOne(t, r.drawHub(t))
}

func (r *timelineRun) acceptMember(t *rapid.T) {
	e := r.drawExisting(t, "request")
	r.accept(e)
	sameState(t, "reply", r.site.backend.For(t).AcceptMember(e.entity, e.user), State{Changed: true, FollowerCount: len(r.fans("follow", e.entity))})
}

func (r *timelineRun) removeMember(t *rapid.T) {
	e := r.drawExisting(t, "request", "follow")
	r.end(e.as("follow"), "removed")
	sameState(t, "reply", r.site.backend.For(t).RemoveMember(e.entity, e.user), State{Changed: true, FollowerCount: len(r.fans("follow", e.entity))})
}
