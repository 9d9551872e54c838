package behaviour

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "socialsvc/internal/servicetest"
)

func TestRandomRunsWithPrivacyAgreeWithAModel(t *testing.T) {
	agreeWithTheModel(t, func(_ *rapid.T, r *run) map[string]func(*rapid.T) {
		r.startPrivate()
		return map[string]func(*rapid.T){
			"follow a user": r.followUser, "follow more": r.followUser, "follow": r.adding("follow"), "like": r.adding("like"),
			"accept": r.acceptOne, "remove a follower": r.removeFollower, "block": r.adding("block"), "undo what exists": r.undoExisting,
			"go private or public": r.setPrivate, "set an audience": r.setAudience, "name an owner": r.setOwner, "suspend": r.suspend,
			"delete": r.delete, "restore": r.restore,
		}
	})
}

func TestRandomRunsWithCloseFriendsAndDeactivationAgreeWithAModel(t *testing.T) {
	agreeWithTheModel(t, func(_ *rapid.T, r *run) map[string]func(*rapid.T) {
		r.startPrivate()
		return map[string]func(*rapid.T){
			"add a close friend": r.adding("close_friend"), "add another": r.adding("close_friend"), "block": r.adding("block"),
			"follow a user": r.followUser, "accept": r.acceptOne, "bookmark": r.adding("follow"), "like": r.adding("like"),
			"undo what exists": r.undoExisting, "deactivate": r.deactivate, "go private or public": r.setPrivate, "suspend": r.suspend,
			"set an audience": r.setAudience, "name an owner": r.setOwner, "purge": r.purge, "delete": r.delete, "restore": r.restore,
			"ask about access": r.compareAccess,
		}
	})
}

func TestRandomRunsWithReactionsAgreeWithAModel(t *testing.T) {
	agreeWithTheModel(t, func(_ *rapid.T, r *run) map[string]func(*rapid.T) {
		return map[string]func(*rapid.T){
			"react": r.react, "react more": r.react, "like": r.adding("like"), "toggle": r.toggle, "dislike": r.adding("dislike"),
			"mute": r.adding("mute"), "block": r.adding("block"), "undo": r.undo, "undo what exists": r.undoExisting,
			"set an audience": r.setAudience, "name an owner": r.setOwner, "suspend": r.suspend, "purge": r.purge,
			"delete": r.delete, "restore": r.restore,
		}
	})
}

// startPrivate makes half of the users private owners, which random steps would take long to do.
func (r *run) startPrivate() {
	for _, user := range r.users[:2] {
		r.site.backend.SetPrivate(user, true).OK()
		r.site.backend.SetOwner(Post(user), user).OK()
		r.private[user], r.owners[Post(user)], r.registered[Post(user)] = true, user, true
	}
}

func (r *run) drawLiveUser(t *rapid.T) string {
	user := r.drawUser(t)
	if r.deleted[User(user)] {
		t.Skip("deleted")
	}
	return user
}

func (r *run) react(t *rapid.T) {
	e, reaction := r.drawEdge(t, "like"), rapid.SampledFrom([]string{"love", "wow", ""}).Draw(t, "reaction")
	reply := r.site.User(e.user).For(t).React(e.entity, reaction)
	differs := reaction != r.reactions[e]
	if refusals := r.refusals(e, differs && reaction != ""); len(refusals) > 0 {
		same(t, fmt.Sprintf("%s refused as one of %v", reply.Body, refusals), slices.Contains(refusals, reply.Code()), true)
		return
	}
	if r.has(e) && differs {
		r.log(e, "updated", "")
	}
	r.put(e)
	r.reactions[e] = reaction
	r.compareReply(t, e, reply.OK())
}

func (r *run) acceptOne(t *rapid.T) {
	e := modelEdge{"request", r.drawLiveUser(t), User(r.drawLiveUser(t))}
	if i := slices.IndexFunc(r.edges, func(e modelEdge) bool { return e.kind == "request" && e.entity.Type == "user" }); i >= 0 && rapid.Bool().Draw(t, "the oldest") {
		e = r.edges[i]
	}
	reply := r.site.User(e.entity.ID).For(t).Accept(e.user)
	switch waiting := r.has(e); {
	case waiting && r.deactivated[e.entity.ID]:
		reply.Refused(403, "account_deactivated")
	case waiting && r.suspended[e.entity.ID]:
		reply.Refused(403, "account_suspended")
	case waiting || r.has(e.as("follow")):
		r.accept(e)
		sameState(t, "reply", reply, State{Changed: waiting, FollowerCount: len(r.fans("follow", e.entity))})
	default:
		reply.Refused(404, "not_found")
	}
}

func (r *run) setPrivate(t *rapid.T) {
	user, backend := r.drawLiveUser(t), r.site.backend.For(t)
	r.private[user] = !r.private[user]
	same(t, "isPrivate", backend.SetPrivate(user, r.private[user]).OK().IsPrivate, r.private[user])
	if r.private[user] {
		return
	}
	for _, asker := range r.fans("request", User(user)) {
		r.accept(modelEdge{"request", asker, User(user)})
		Eventually(t, "the acceptance", func() bool {
			return slices.Contains(IDs(backend.Walk(Following(asker, "user"))), user) && !slices.Contains(IDs(r.site.User(asker).Walk(SentRequests)), user)
		})
	}
}

func (r *run) setAudience(t *rapid.T) {
	r.setAudienceOf(t, rapid.SampledFrom(r.entities[len(r.users):]).Draw(t, "entity"))
}

func (r *run) setAudienceOf(t *rapid.T, e Entity) {
	audience := rapid.SampledFrom([]string{"", "public", "followers", "close_friends", "owner", "members"}).Draw(t, "audience")
	reply := r.site.backend.For(t).SetAudience(e, audience)
	if r.deleted[e] {
		reply.Refused(410, "deleted")
		return
	}
	r.audiences[e] = audience
	r.compareEntity(t, e, reply)
}

// suspend keeps at most one user suspended, so that the others go on making edges.
func (r *run) suspend(t *rapid.T) {
	backend := r.site.backend.For(t)
	for user := range r.suspended {
		backend.Unsuspend(user).OK()
		delete(r.suspended, user)
		return
	}
	user := r.drawLiveUser(t)
	backend.Suspend(user, farFuture).OK()
	r.suspended[user] = true
}

// deactivate keeps at most one user deactivated.
func (r *run) deactivate(t *rapid.T) {
	backend := r.site.backend.For(t)
	for user := range r.deactivated {
		backend.SetDeactivated(user, false).OK()
		delete(r.deactivated, user)
		return
	}
	user := r.drawLiveUser(t)
	r.deactivated[user] = backend.SetDeactivated(user, true).OK().IsDeactivated
	same(t, "isDeactivated", r.deactivated[user], true)
}

func (r *run) purge(t *rapid.T) {
	user, kind := r.drawLiveUser(t), rapid.SampledFrom([]string{"like", "dislike", "mute", "close_friend"}).Draw(t, "kind")
	for _, e := range slices.Clone(r.edges) {
		if e.user == user && e.kind == kind {
			r.remove(e, "moderation")
		}
	}
	same(t, "reply", r.site.backend.For(t).RemoveEdges(user, "kind="+kind).OK(), Removal{Removed: len(r.events)})
}
