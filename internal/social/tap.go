package social

import (
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"
)

// Action is what a Tap does to its edge.
type Action string

// The actions. Repeating Add or Remove has no further effect.
const (
	Add    Action = "add"
	Remove Action = "remove"
	Toggle Action = "toggle" // only of a like
)

// Tap is a change that a user makes to an edge of their own. The repository of its kind sets its Result or its Err.
type Tap struct {
	Edge
	Action         Action
	Reaction       *string // of a like; nil keeps the one that it has, and "" clears it
	IdempotencyKey string
	Order          *Order // a tap has at most one of these two
	OverLimit      error  // if it is set, the tap fails with it rather than make a new edge
	// OverRequestLimit is OverLimit for a follow that would become a request, which only the entity's record can tell.
	OverRequestLimit error

	Result Result
	Err    error
}

// Result is the state after a Tap.
type Result struct {
	State
	Changed    bool
	Created    bool // whether this very call made an edge, which the repeat of an idempotency key never does
	Unfollowed bool // whether it undid a follow, and not just a request
}

// Token returns what a script needs to recognise a repeated or a late tap, or "" for a tap with no idempotency key and
// no Order. It is the name under which the first reply or the highest sequence is stored, and then any sequence.
func (t *Tap) Token() string {
	switch {
	case t.Order != nil:
		return t.Order.token(t.Edge) + " " + strconv.FormatInt(t.Order.Sequence, 10)
	case t.IdempotencyKey != "":
		return IdempotencyToken(string(t.Kind), string(t.Action), string(t.User), t.Entity.Ref(), t.IdempotencyKey)
	}
	return ""
}

// IdempotencyToken is a digest of an idempotency key and the request that it came with, so that no id is stored under it.
func IdempotencyToken(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\t")))
	return base64.RawStdEncoding.EncodeToString(sum[:18])
}
