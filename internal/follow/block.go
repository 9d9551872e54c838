package follow

import (
	_ "embed"

	"socialsvc/internal/access"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed block.lua
var blockLua string

var blockScript = store.WriteScript("block.lua", access.Lua+blockLua)

// ApplyBlocks is Apply for blocks and mutes. Their Result has only the version and whether anything changed.
func (r *Repository) ApplyBlocks(changes ...*social.Change) {
	var messages []store.Message
	for _, round := range social.InRounds(changes) {
		facts, calls := make([]*access.Facts, len(round)), make([]*store.Call, len(round))
		for i, c := range round {
			facts[i] = new(r.gate.FactsFor(c))
		}
		r.gate.Fetch(facts...)
		for i, c := range round {
			calls[i] = r.blockCall(c, facts[i])
		}
		_ = r.store.Do(calls...) // Each call keeps its own error.
		for i, c := range round {
			c.Result = social.Result{State: social.State{Entity: c.Entity, Version: calls[i].Reply.At(0).Stamp()}, Changed: calls[i].Reply.At(1).Bool()}
			c.Err, messages = r.gate.Explain(facts[i], calls[i].Err), append(messages, calls[i].Messages...)
		}
	}
	r.relay.Send(messages)
}

func (r *Repository) blockCall(c *social.Change, facts *access.Facts) *store.Call {
	user, other, users := r.store.Types.User(c.User), c.Entity, c.Entity.Type
	p, home := r.store.PartitionOf(other), r.store.PartitionOf(user)
	keys, userPartition := []string{p.Fans(c.Kind, other)}, store.Number(home.Index)
	if home == p {
		keys, userPartition = append(keys, p.Targets(c.Kind, user.ID, users)), ""
	}
	if c.Kind == social.Block {
		keys = append(keys, p.Board(social.Follow, users), p.Fans(social.Follow, other), p.Fans(social.Request, other))
	}
	if c.Kind == social.Block && home == p {
		keys = append(keys, p.Targets(social.Follow, user.ID, users), p.Targets(social.Request, user.ID, users),
			p.Fans(social.Follow, user), p.Fans(social.Request, user),
			p.Targets(social.Follow, other.ID, users), p.Targets(social.Request, other.ID, users))
	}
	return &store.Call{Partition: p, Script: blockScript, Keys: keys, Args: []string{
		string(c.Kind), string(c.Action), string(c.User), other.Ref(), userPartition,
		timeOf(c), c.Reason, c.Deletion.Ref, c.Deletion.Tombstone, facts.Args()[0],
	}}
}
