package edge

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

var applyChange = ChangeModule.Writer("apply")

// Action is what a Change does to its edge.
type Action string

// The actions. Add and Remove may be repeated with no further effect.
const (
	Add    Action = "add"
	Remove Action = "remove"
	Toggle Action = "toggle"
	Try    Action = "try" // decides as Add does, and writes nothing
)

// Change is one write to an edge. Apply fills in its outcome.
type Change struct {
	social.Edge
	Action         Action
	Value          *string // for the edge to carry; nil keeps the one that it has, and "" clears it
	IdempotencyKey string
	Reason         string       // of a removal that is not its user's own act
	Imported       bool         // it keeps Time as its time, has no event, and ignores limits and settings
	Time           social.Stamp // of an imported edge

	Result Result
	Err    error

	call runner.Call
}

// Result is what a Change ended in: its own edge, its partner's, or neither.
type Result struct {
	View
	Changed bool
	// Signals hold its messages to other partitions, for the relay.
	Signals []runner.Signal
}

// Apply decides and writes changes, each in one atomic step, and sets the Result or Err of each. It
// passes over those that already have an Err. One user's changes to one entity keep their order.
func (r *Repository) Apply(changes ...*Change) {
	for _, c := range changes {
		if c.Err == nil {
			c.Err = r.prepare(c)
		}
	}
	for _, calls := range r.inRounds(changes) {
		_ = r.Do(calls...) // Each call keeps its own error.
	}
	for _, c := range changes {
		switch {
		case c.Err != nil:
		case c.call.Err != nil:
			c.Err = r.explain(c)
		default:
			c.Result = r.resultOf(c)
		}
	}
}

// inRounds returns the calls of the changes that have no Err. A change that waits for another partition's facts
// would be overtaken within its round, so a user's next change to that entity is in the next.
func (r *Repository) inRounds(changes []*Change) (rounds [][]*runner.Call) {
	var earlier map[social.Edge]int
	if len(changes) > 1 && len(r.Partitions) > 1 {
		earlier = map[social.Edge]int{}
	}
	for _, c := range changes {
		if c.Err != nil {
			continue
		}
		round := 0
		if ends := (social.Edge{User: c.User, Entity: c.Entity}); earlier != nil {
			round = earlier[ends]
			earlier[ends]++
		}
		if round == len(rounds) {
			rounds = append(rounds, make([]*runner.Call, 0, len(changes)))
		}
		rounds[round] = append(rounds[round], &c.call)
	}
	return rounds
}

func (r *Repository) prepare(c *Change) error {
	kind := r.Kind(c.Kind)
	switch {
	case kind.UsersOnly && !c.Entity.Type.IsUser():
		return social.Errorf(social.InvalidRequest, "a %s is only of a user, not of %s", c.Kind, c.Entity)
	case c.Value != nil && *c.Value != "" && !kind.Valued:
		return social.Errorf(social.InvalidRequest, "a %s carries no reaction", c.Kind)
	case kind.Prepare != nil:
		if err := kind.Prepare(c); err != nil {
			return err
		}
	}

	var away, value, time string
	home := r.PartitionOf(c.Entity)
	if p := r.PartitionOfUser(c.User); p != home {
		away = runner.Number(p.Index)
	}
	if c.Value != nil {
		value = "=" + *c.Value
	}
	if c.Imported {
		time = runner.Number(c.Time)
	}
	args := []string{string(c.Kind), string(c.Action), string(c.User), c.Entity.Ref(), c.token(), away, value, time, c.Reason}
	for args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	c.call = runner.Call{Partition: home, Function: applyChange, Args: args}
	return nil
}

func (r *Repository) resultOf(c *Change) Result {
	kind, reply := r.Kind(c.Kind), c.call.Reply
	view := View{State: kind.StateAt(reply, 2), Version: social.Stamp(reply.Int(0)), Hidden: reply.Int(1)&2 != 0}
	if kind.Partner != "" && len(reply) > 3 {
		view.Partner = r.Kind(kind.Partner).StateAt(reply, 3)
	}
	return Result{View: view, Changed: reply.Int(1)&1 != 0, Signals: c.call.Signals}
}

// explain puts a script's refusal into words.
func (r *Repository) explain(c *Change) error {
	code, user := social.CodeOf(c.call.Err), r.Types.User(c.User)
	switch code {
	case social.AccountDeleted:
		return AsCaller(c.User, r.Require(user, Deleted))
	case social.CallerNotRegistered:
		return AsCaller(c.User, r.Require(user, Unknown))
	case social.Deleted:
		return r.Require(c.Entity, Deleted)
	case social.NotFound:
		return r.Require(c.Entity, Unknown)
	}
	if explain := r.Kind(c.Kind).Explain; explain != nil {
		return cmp.Or(explain(c.Edge, code), c.call.Err)
	}
	return c.call.Err
}

// NotOfSelf is the Prepare of a kind whose edges cannot join a user to itself.
func NotOfSelf(code social.Code, verb string) func(*Change) error {
	return func(c *Change) error {
		if c.Action != Remove && c.Entity.Type.IsUser() && c.Entity.ID == c.User {
			return social.Errorf(code, "%q cannot %s itself", c.User, verb)
		}
		return nil
	}
}

// token is a digest of the idempotency key and what it was sent with, so no id is stored under it.
func (c *Change) token() string {
	if c.IdempotencyKey == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(string(c.Kind) + "\t" + string(c.Action) + "\t" + string(c.User) + "\t" +
		c.Entity.Ref() + "\t" + c.IdempotencyKey))
	return base64.RawStdEncoding.EncodeToString(sum[:18])
}
