package notify

import (
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// edgesMark starts the key of a row of edges whose type the app may use too. No type has it.
const edgesMark = "+"

// rowID names one row of one inbox. Its key is the row's type, a space, and its entity as TYPE:ID. A follow row has its
// UTC day in the entity's place, the row of requests to the user has nothing, and a notice with no entity has a random name.
type rowID struct {
	user social.ID
	key  string
}

// rowFor returns the row in which an edge's news goes. isOfUser is whether the ref is of a user.
func rowFor(user social.ID, rowType, ref string, isOfUser bool, at social.Stamp) rowID {
	if rowType == requestAccepted || rowType == requestRejected {
		rowType = typeRequest
	}
	switch {
	case rowType == typeFollow:
		ref = store.Number(at / day)
	case rowType == typeRequest && isOfUser:
		ref = ""
	case !isReserved(rowType):
		rowType = edgesMark + rowType
	}
	return rowID{user, rowType + " " + ref}
}

// rowOfEdge returns the row that shows an edge, made at a time, to its entity's owner.
func rowOfEdge(owner social.ID, kind social.Kind, e social.Entity, at social.Stamp) rowID {
	return rowFor(owner, string(kind), e.Ref(), e.Type.IsUser(), at)
}

// ringsOwner reports whether a new edge of a kind is news for its entity's owner.
func ringsOwner(kind social.Kind, isOfUser bool) bool {
	return kind.Info().Notifies || kind == social.Request || kind == social.Follow && isOfUser
}

// ownersRows returns the rows that an owner can have of an entity's edges, unless that is a user.
func ownersRows(owner social.ID, e social.Entity) (rows []rowID) {
	for _, kind := range social.AllKinds {
		if ringsOwner(kind.Name, false) {
			rows = append(rows, rowOfEdge(owner, kind.Name, e, 0))
		}
	}
	return rows
}

// field is the row's name in store.Notifications.
func (id rowID) field() string { return string(id.user) + "\t" + id.key }

// publicID is the row's id in the API.
func (id rowID) publicID() string {
	sum := sha256.Sum256([]byte(id.field()))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

func (id rowID) rowType() string {
	rowType, _, _ := strings.Cut(id.key, " ")
	return strings.TrimPrefix(rowType, edgesMark)
}

// edgeKind returns the kind of the edges whose users are the row's actors, or "" if it is not such a row.
func (id rowID) edgeKind() social.Kind {
	rowType := id.rowType()
	if strings.HasPrefix(id.key, edgesMark) || isReserved(rowType) && rowType != typeAccepted {
		return social.Kind(rowType)
	}
	return ""
}

func parseField(field string) rowID {
	user, key, _ := strings.Cut(field, "\t")
	return rowID{social.ID(user), key}
}
