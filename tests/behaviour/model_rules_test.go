package behaviour

import (
	"maps"
	"slices"
	"time"

	. "socialsvc/internal/servicetest"
)

// modelEdge is an edge without its time.
type modelEdge struct {
	kind, user string
	entity     Entity
}

// model is the plainest thing that behaves as the API says.
type model struct {
	edges       []modelEdge // oldest first
	reactions   map[modelEdge]string
	owners      map[Entity]string
	audiences   map[Entity]string
	deleted     map[Entity]bool
	private     map[string]bool
	suspended   map[string]bool
	deactivated map[string]bool
	registered  map[Entity]bool
	publishedAt map[Entity]time.Time
	parents     map[Entity]Entity
	topics      map[Entity][]Entity
	arrivedAt   map[Entity]time.Time // when each entity that is listed somewhere came to be
	repostedAt  map[modelEdge]time.Time
	events      []string // since the last comparison, as reasoned describes them

	tombstones      map[Entity]tombstone
	hadDeletedChild map[Entity]bool
}

func newModel() model {
	return model{
		reactions: map[modelEdge]string{}, owners: map[Entity]string{}, audiences: map[Entity]string{},
		deleted: map[Entity]bool{}, private: map[string]bool{}, suspended: map[string]bool{},
		deactivated: map[string]bool{}, registered: map[Entity]bool{}, publishedAt: map[Entity]time.Time{},
		parents: map[Entity]Entity{}, topics: map[Entity][]Entity{}, arrivedAt: map[Entity]time.Time{}, repostedAt: map[modelEdge]time.Time{},
		tombstones: map[Entity]tombstone{}, hadDeletedChild: map[Entity]bool{},
	}
}

// as returns the edge of another kind between the same two.
func (e modelEdge) as(kind string) modelEdge { return modelEdge{kind, e.user, e.entity} }

// back returns the edge in the other direction between two users.
func (e modelEdge) back() modelEdge { return modelEdge{e.kind, e.entity.ID, User(e.user)} }

const modelMaxFollowing = 2

func (m *model) has(e modelEdge) bool { return slices.Contains(m.edges, e) }

func (m *model) fans(kind string, entity Entity) []string {
	var users []string
	for _, e := range m.edges {
		if e.kind == kind && e.entity == entity {
			users = append(users, e.user)
		}
	}
	return users
}

func (m *model) targets(kind, user, entityType string) []string {
	var ids []string
	for _, e := range m.edges {
		if e.kind == kind && e.user == user && e.entity.Type == entityType {
			ids = append(ids, e.entity.ID)
		}
	}
	return ids
}

func (m *model) owner(entity Entity) string {
	if entity.Type == "user" {
		return entity.ID
	}
	return m.owners[entity]
}

func (m *model) likesReceived(user string) int {
	n := 0
	for _, e := range m.edges {
		if e.kind == "like" && m.owner(e.entity) == user {
			n++
		}
	}
	return n
}

func (m *model) eitherBlocks(a, b string) bool {
	return m.has(modelEdge{"block", a, User(b)}) || m.has(modelEdge{"block", b, User(a)})
}

// state is an entity's row for a user, or for the backend if that is empty.
func (m *model) state(user string, entity Entity) State {
	e := modelEdge{"like", user, entity}
	state := State{
		Entity: entity, HasLiked: m.has(e), Reaction: m.reactions[e], HasDisliked: m.has(e.as("dislike")),
		HasFollowed: m.has(e.as("follow")), HasRequested: m.has(e.as("request")), HasReposted: m.has(e.as("repost")),
		IsHidden: user != "" && entity.Type != "user" && m.outsiderCode(user, entity) != "" || user != "" && m.isAway(entity, user),
	}
	if state.IsHidden {
		return state
	}
	state.RepostCount = len(m.fans("repost", entity))
	if entity.Type != "user" && !m.deleted[entity] {
		state.ChildCount = m.childCount(entity)
	}
	state.LikeCount, state.DislikeCount, state.FollowerCount = len(m.fans("like", entity)), len(m.fans("dislike", entity)), len(m.fans("follow", entity))
	for like, reaction := range m.reactions {
		if like.entity == entity && reaction != "" {
			if state.Reactions == nil {
				state.Reactions = map[string]int{}
			}
			state.Reactions[reaction]++
		}
	}
	return state
}

// refusals returns every code that could refuse an edge, or the new reaction that it carries. The
// API ranks only some of them.
func (m *model) refusals(e modelEdge, newReaction bool) []string {
	isNew := newReaction || !m.has(e) && (e.kind != "follow" || !m.has(e.as("request")))
	isSocial, isVote := isNew && e.kind != "block" && e.kind != "mute", e.kind == "like" || e.kind == "dislike"
	followsUser := isNew && e.kind == "follow" && e.entity.Type == "user"
	gone := m.deleted[User(e.user)] || m.deleted[e.entity]
	suspended := isSocial && m.suspended[e.user]
	deactivated, befriends := isSocial && m.deactivated[e.user], isNew && e.kind == "close_friend"
	outsider := m.outsiderCode(e.user, e.entity)
	if (followsUser || befriends) && !m.isAway(e.entity, e.user) { // A private user can be asked.
		outsider = map[bool]string{true: "blocked"}[m.eitherBlocks(e.user, e.entity.ID)]
	}
	if e.kind == "follow" && m.audiences[e.entity] == "members" { // Whoever would see it as a member can ask.
		joined := *m
		joined.edges = append(slices.Clone(m.edges), e)
		outsider = joined.outsiderCode(e.user, e.entity)
	}
	mayAct := isSocial && !gone && !deactivated && !suspended
	var codes []string
	for code, applies := range map[string]bool{
		"account_deleted":     m.deleted[User(e.user)],
		"deleted":             m.deleted[e.entity],
		"account_suspended":   suspended && !gone && !deactivated,
		"account_deactivated": deactivated && !gone,
		"private":             mayAct && outsider == "private",
		"blocked":             mayAct && outsider == "blocked",
		"self_" + e.kind:      !isVote && e.entity == User(e.user),
		"dislikes_off":        e.kind == "dislike" && e.entity.Type != "post" && e.entity.Type != "user",
		"following_limit":     followsUser && len(m.targets("follow", e.user, "user"))+len(m.targets("request", e.user, "user")) >= modelMaxFollowing,
	} {
		if applies {
			codes = append(codes, code)
		}
	}
	return codes
}

// put is what a user's own PUT does once nothing objects.
func (m *model) put(e modelEdge) {
	switch {
	case m.has(e):
	case e.kind == "follow" && e.entity.Type == "user" && m.private[e.entity.ID]:
		m.add(e.as("request"), "")
	case e.kind == "follow" && m.audiences[e.entity] == "members" && m.owners[e.entity] != e.user:
		m.add(e.as("request"), "")
	case e.kind == "follow":
		m.remove(e.as("request"), "dropped") // The asker has become the owner.
		m.add(e, "")
	case e.kind == "repost":
		m.add(e, "")
		m.repostedAt[e] = time.Now()
	case e.kind == "block":
		m.add(e, "")
		for _, kind := range []string{"follow", "request", "close_friend"} {
			m.remove(e.as(kind), "block")
			m.remove(e.back().as(kind), "block")
		}
	case e.kind == "like" || e.kind == "dislike":
		m.remove(e.as(map[string]string{"like": "dislike", "dislike": "like"}[e.kind]), "replaced")
		m.add(e, "")
	default:
		m.add(e, "")
	}
}

// end removes an edge. Ending a follow ends a request too.
func (m *model) end(e modelEdge, reason string) {
	m.remove(e, reason)
	if e.kind == "follow" {
		m.remove(e.as("request"), reason)
	}
}

func (m *model) accept(request modelEdge) {
	m.remove(request, "accepted")
	m.add(request.as("follow"), "accepted")
}

func (m *model) add(e modelEdge, reason string) {
	if !m.has(e) {
		m.edges = append(m.edges, e)
		m.log(e, "created", reason)
	}
}

func (m *model) remove(e modelEdge, reason string) {
	if i := slices.Index(m.edges, e); i >= 0 {
		m.edges = slices.Delete(m.edges, i, i+1)
		delete(m.reactions, e)
		m.log(e, "deleted", reason)
	}
}

func (m *model) log(e modelEdge, what, reason string) {
	m.events = append(m.events, reasoned([]Event{{Change: e.kind + "." + what, UserID: e.user, Entity: e.entity, Reason: reason}})...)
}

// loseOwner keeps hidden what the owner's own settings hid.
func (m *model) loseOwner(entity Entity) {
	if owner := m.owners[entity]; m.deactivated[owner] || m.private[owner] && m.audiences[entity] == "" && !m.isChild(entity) {
		m.audiences[entity] = "owner"
	}
}

// tombstone is what a restore gives back to an entity that has children.
type tombstone struct {
	parent   Entity
	audience string
}

func (m *model) erase(entity Entity) {
	m.deleted[entity] = true
	for _, e := range slices.Clone(m.edges) {
		if e.entity == entity || User(e.user) == entity {
			m.remove(e, "deletion")
		}
	}
	for owned, owner := range m.owners {
		if User(owner) == entity {
			m.loseOwner(owned)
		}
	}
	maps.DeleteFunc(m.owners, func(owned Entity, owner string) bool { return owned == entity || User(owner) == entity })
	m.tombstones[entity] = tombstone{m.parents[entity], m.audiences[entity]}
	m.hadDeletedChild[m.parents[entity]] = true
	delete(m.audiences, entity)
	delete(m.publishedAt, entity)
	delete(m.parents, entity)
	delete(m.topics, entity)
	m.noteArrivals()
	if entity.Type == "user" {
		delete(m.private, entity.ID)
		delete(m.suspended, entity.ID)
		delete(m.deactivated, entity.ID)
	}
}

// takeEvents describes the changes since the last call.
func (m *model) takeEvents() []string {
	changes := m.events
	m.events = nil
	return sorted(changes)
}
