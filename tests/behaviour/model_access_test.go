package behaviour

import (
	"slices"

	. "socialsvc/internal/servicetest"
)

const modelMaxAncestors = 6

func (m *model) isChild(entity Entity) bool { return m.parents[entity] != Entity{} }

// ancestors starts with the parent.
func (m *model) ancestors(entity Entity) (chain []Entity) {
	for m.isChild(entity) {
		entity = m.parents[entity]
		chain = append(chain, entity)
	}
	return chain
}

// isAway reports whether an entity's owner is deactivated, and is not that user.
func (m *model) isAway(entity Entity, user string) bool {
	return m.deactivated[m.owner(entity)] && m.owner(entity) != user
}

// admission is how an entity's own audience admits a user, whatever blocks and deactivations there are.
func (m *model) admission(user string, entity Entity) string {
	owner, audience := m.owner(entity), m.audiences[entity]
	switch {
	case user == owner:
		return "owner"
	case audience == "public" || audience == "" && (!m.private[owner] || m.isChild(entity)):
		return "public"
	case (audience == "" || audience == "followers") && m.has(modelEdge{"follow", user, User(owner)}):
		return "follower"
	case audience == "close_friends" && m.has(modelEdge{"close_friend", owner, User(user)}):
		return "close_friend"
	case audience == "members" && m.has(modelEdge{"follow", user, entity}):
		return "member"
	}
	return "private"
}

func admits(reason string) bool {
	return slices.Contains([]string{"owner", "public", "follower", "close_friend", "member"}, reason)
}

// decide returns why a user may see an entity or may not, and the entity or ancestor that this is true of.
func (m *model) decide(user string, entity Entity) (reason string, by Entity) {
	if user == m.owner(entity) && !m.deleted[entity] {
		return "owner", entity
	}
	return m.decideAsParent(user, entity)
}

// decideAsParent is decide without the exception that lets an owner past the ancestors.
func (m *model) decideAsParent(user string, entity Entity) (reason string, by Entity) {
	switch {
	case m.deleted[entity]:
		return "deleted", entity
	case entity.Type != "user" && !m.registered[entity]:
		return "unregistered", entity
	case len(m.ancestors(entity)) > modelMaxAncestors:
		return "private", entity
	}
	if m.isChild(entity) {
		if reason, by := m.decideAsParent(user, m.parents[entity]); !admits(reason) {
			return reason, by
		}
	}
	switch {
	case m.isAway(entity, user):
		return "deactivated", entity
	case m.eitherBlocks(user, m.owner(entity)):
		return "blocked", entity
	}
	return m.admission(user, entity), entity
}

// outsiderCode is the refusal of a user who asks for one of an entity's lists, or "" for an insider. A block is named only
// to someone whom the audience would admit.
func (m *model) outsiderCode(user string, entity Entity) string {
	reason, by := m.decide(user, entity)
	switch {
	case admits(reason) || reason == "unregistered" || m.deleted[entity]:
		return ""
	case reason == "blocked" && admits(m.admission(user, by)) && admits(m.admission(user, entity)):
		return "blocked"
	}
	return "private"
}

func (m *model) access(user string, entity Entity) Access {
	reason, by := m.decide(user, entity)
	access := Access{Entity: entity, Reason: reason, CanView: admits(reason)}
	asParent, _ := m.decideAsParent(user, entity)
	access.CanAct = admits(asParent) && !m.suspended[user] && !m.deactivated[user]
	if by != entity {
		access.Ancestor = by.Ref()
	}
	return access
}
