package behaviour

import (
	"fmt"

	. "socialsvc/internal/servicetest"
)

// scene is one owner, its posts, and a user in each relation to it. Its ids are its own.
type scene struct {
	site
	private, deactivated bool
	audience             string
	// depth is how many ancestors the posts have. If they have any, the topmost is the owner's and has the audience,
	// and the rest is by a private user who is nothing to anyone.
	depth   int
	markers map[string]string // of each user's home timeline, from when it was empty
}

// The users of a scene who call. Each calls with its token, and again through the backend. In a group,
// the close friends are the members, the former one has been removed, and the requester is waiting.
var sceneRoles = []string{"stranger", "requester", "follower", "removed", "blocked", "blocker", "close", "former", "owner"}

func (sc scene) String() string {
	return fmt.Sprintf("private=%t,deactivated=%t,audience=%s,depth=%d", sc.private, sc.deactivated, sc.audience, sc.depth)
}

func (sc scene) id(name string) string {
	return fmt.Sprintf("%s.%t.%t.%s.%d", name, sc.private, sc.deactivated, sc.audience, sc.depth)
}

func (sc scene) as(name string) Client { return sc.User(sc.id(name)) }

func (sc scene) owner() Entity { return User(sc.id("owner")) }

// post has edges from none of the callers, but for those that a probe makes and undoes.
func (sc scene) post() Entity { return Post(sc.id("post")) }

// top is the entity whose audience decides who sees the post.
func (sc scene) top() Entity {
	switch {
	case sc.depth == 0:
		return sc.post()
	case sc.isGroup():
		return Entity{Type: "group", ID: sc.id("top")}
	}
	return Post(sc.id("top"))
}

func (sc scene) isGroup() bool { return sc.audience == "members" }

// topic lists the post, and has no say in who sees it.
func (sc scene) topic() Entity { return Entity{Type: "topic", ID: sc.id("topic")} }

// comment is under the post, and has no audience.
func (sc scene) comment() Entity { return Entity{Type: "comment", ID: sc.id("secret-comment")} }

// shared is someone else's public post, which the owner has reposted.
func (sc scene) shared() Entity { return Post(sc.id("secret-shared")) }

func (sc scene) isPublic() bool { return sc.audience == "public" || sc.audience == "" && !sc.private }

// build makes every edge while all is public, and then hides it. An id that starts with "secret"
// shows only in lists that are guarded. Everyone follows the friend, which is what known=true and
// suggestions go by.
func (sc scene) build() {
	owner, friend := sc.as("owner"), User(sc.id("friend"))
	for _, role := range sceneRoles {
		sc.markers[role] = sc.as(role).Timeline(Home).OK().Marker
	}
	owned := []Entity{sc.post()}
	for _, way := range []string{"token", "backend"} {
		liked, disliked := Post(sc.id("liked-"+way)), Post(sc.id("disliked-"+way))
		owned = append(owned, liked, disliked)
		for _, role := range sceneRoles {
			sc.as(role).React(liked, "wow").OK()
			sc.as(role).Follow(liked).OK()
			sc.as(role).Repost(liked).OK()
			sc.as(role).Dislike(disliked).OK()
		}
	}
	for _, e := range owned {
		sc.as("secret-liker").React(e, "love").OK()
		sc.as("secret-liker").Follow(e).OK()
		sc.as("secret-liker").Repost(e).OK()
		sc.as("secret-critic").Dislike(e).OK()
	}
	guarded := sc.place(owned)
	for _, role := range sceneRoles {
		sc.as(role).Follow(friend).OK()
		if role != "owner" {
			sc.as(role).Follow(sc.topic()).OK()
		}
	}
	sc.as("friend").Repost(sc.post()).OK()
	sc.backend.Publish(sc.shared(), sc.id("outsider"), epoch).OK()
	owner.Repost(sc.shared()).OK()
	for _, e := range []Entity{sc.post(), sc.owner()} {
		sc.as("friend").Like(e).OK()
		sc.as("friend").Follow(e).OK()
	}
	sc.as("secret-fan").Like(sc.owner()).OK()
	for _, name := range []string{"secret-fan", "follower", "removed"} {
		sc.as(name).Follow(sc.owner()).OK()
	}
	for _, name := range []string{"secret-confidant", "close", "former", "blocked", "blocker"} {
		owner.AddCloseFriend(sc.id(name)).OK()
	}
	if sc.isGroup() {
		for _, name := range []string{"secret-member", "close", "former", "blocked", "blocker"} {
			sc.as(name).Follow(sc.top()).OK()
		}
	}
	sc.as("stranger").AddCloseFriend(sc.owner().ID).OK() // That gives them nothing.
	owner.Follow(User(sc.id("secret-idol"))).OK()
	owner.Follow(Post(sc.id("secret-bookmark"))).OK()
	owner.Follow(Entity{Type: "comment", ID: sc.id("secret-note")}).OK()
	sc.backend.SetPrivate(sc.id("secret-idol"), true).OK() // This keeps it off the leaderboard.
	sc.backend.SetAudience(Post(sc.id("secret-bookmark")), "owner").OK()

	sc.backend.SetPrivate(sc.owner().ID, sc.private).OK()
	for _, e := range guarded {
		sc.backend.SetAudience(e, sc.audience).OK()
	}
	owner.RemoveFollower(sc.id("removed")).OK()
	owner.Block(sc.id("blocked")).OK()
	sc.as("blocker").Block(sc.owner().ID).OK()
	owner.Mute(sc.id("stranger")).OK()
	owner.RemoveCloseFriend(sc.id("former")).OK()
	if sc.private {
		sc.as("requester").Follow(sc.owner()).OK()
	}
	if sc.isGroup() {
		owner.RemoveMember(sc.top(), sc.id("former")).OK()
		sc.as("requester").Follow(sc.top()).OK()
	}
	sc.backend.PutUser(sc.owner().ID, map[string]any{"name": sc.id("secret-name"), "isDeactivated": sc.deactivated}).OK()
}

// place registers the posts with their ancestors, topic and comment. It returns those that are to have the audience.
func (sc scene) place(owned []Entity) (guarded []Entity) {
	guarded = owned
	if sc.depth > 0 {
		guarded = []Entity{sc.top()}
	}
	for _, e := range guarded {
		sc.backend.SetOwner(e, sc.owner().ID).OK()
	}
	if sc.depth > 0 {
		sc.backend.SetPrivate(sc.id("author"), true).OK()
		parent := sc.top()
		for _, between := range posts(numbered(sc.id("between"), sc.depth-1)) {
			sc.backend.PublishUnder(between, parent, sc.id("author")).OK()
			parent = between
		}
		for _, e := range owned {
			sc.backend.PublishUnder(e, parent, sc.id("author")).OK()
		}
	}
	sc.backend.PutEntity(sc.post(), map[string]any{"publishedAt": epoch, "topics": []string{sc.topic().Ref()}}).OK()
	sc.backend.PublishUnder(sc.comment(), sc.post(), sc.id("commenter")).OK()
	return guarded
}
