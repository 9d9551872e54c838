package access

import (
	"math/bits"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

const (
	// MaxSummaries is the most entities that one call of Summaries may ask for.
	MaxSummaries = 100
	// readsPerWrite is about how many entities can be read for the cost of writing one edge.
	readsPerWrite = 5
)

// Summary is an entity as one viewer may see it, all at one version.
type Summary struct {
	States  []edge.State // one for each kind asked for
	Version social.Stamp
	Status  edge.Status
	// An Outsider may not read the entity's lists. Unless it is a user, its counts are Hidden too.
	Outsider, Hidden bool
}

// View reads one kind and its partner, for an entity that exists.
func (g *Gate) View(viewer social.Viewer, name social.Kind, e social.Entity) (edge.View, error) {
	kind := g.edges.Kind(name)
	kinds := []*edge.Kind{kind, g.edges.Kind(kind.Partner)}
	if kinds[1] == nil {
		kinds = kinds[:1]
	}
	reply, err := g.edges.Run(runner.Call{Partition: g.edges.PartitionOf(e), Function: readState, Args: []string{Argument(viewer), planOf(kinds), e.Ref()}})
	if err != nil {
		return edge.View{}, err
	}
	var states [2]edge.State
	s := g.summaryAt(reply, 0, e, kinds, states[:])
	return edge.View{State: states[0], Partner: states[1], Version: s.Version, Hidden: s.Hidden}, g.edges.Require(e, s.Status)
}

// planOf is some kinds as gate.states takes them.
func planOf(kinds []*edge.Kind) string {
	plan := make([]byte, 0, 64)
	for _, kind := range kinds {
		if plan = append(plan, kind.Name...); kind.Rare {
			plan = append(plan, '?')
		}
		if kind.Valued {
			plan = append(plan, '=')
		}
		plan = append(plan, ',')
	}
	return string(plan)
}

// summaryAt reads the nth entity of a reply of gate.states. It fills in states, which has room for each kind.
func (g *Gate) summaryAt(reply runner.Reply, n int, e social.Entity, kinds []*edge.Kind, states []edge.State) Summary {
	held := uint64(reply.Int(1))
	at := 2 + n*(1+bits.OnesCount64(held))
	s := Summary{States: states, Version: social.Stamp(reply.Int(0)), Status: edge.Status(reply.Int(at) & 3), Outsider: reply.Int(at)&4 != 0}
	if s.Hidden = s.Outsider && !e.Type.IsUser(); g.edges.Require(e, s.Status) != nil {
		return s
	}
	for k, kind := range kinds {
		if held&(1<<k) != 0 {
			at++
			states[k] = kind.StateAt(reply, at)
		}
	}
	return s
}

// Summaries reads entities in one round trip to each server, and one more if any of their owners has to
// be asked about. One that does not exist reads as zeros.
func (g *Gate) Summaries(viewer social.Viewer, entities []social.Entity, kinds ...social.Kind) ([]Summary, error) {
	return g.SummariesBy(g.edges.Do, viewer, entities, kinds...)
}

// SummariesBy is Summaries with another way to run its calls, such as the costly lane.
func (g *Gate) SummariesBy(do func(...*runner.Call) error, viewer social.Viewer, entities []social.Entity, kinds ...social.Kind) ([]Summary, error) {
	declared := make([]*edge.Kind, len(kinds))
	for k, name := range kinds {
		declared[k] = g.edges.Kind(name)
	}
	type place struct {
		call *runner.Call
		n    int // among its entities
	}
	var calls []*runner.Call
	plan, places, byPartition := planOf(declared), make([]place, len(entities)), make([]*runner.Call, len(g.edges.Partitions))
	for i, e := range entities {
		p := g.edges.PartitionOf(e)
		call := byPartition[p.Index]
		if call == nil {
			args := append(make([]string, 0, 3+len(entities)/len(g.edges.Partitions)), Argument(viewer), plan)
			call = &runner.Call{Partition: p, Function: readStates, Args: args}
			byPartition[p.Index], calls = call, append(calls, call)
		}
		places[i] = place{call, len(call.Args) - 2}
		call.Args, call.Cost = append(call.Args, e.Ref()), (len(call.Args)-1)/readsPerWrite
	}
	if err := do(calls...); err != nil {
		return nil, err
	}

	summaries, states := make([]Summary, len(entities)), make([]edge.State, len(entities)*len(kinds))
	for i, p := range places {
		summaries[i] = g.summaryAt(p.call.Reply, p.n, entities[i], declared, states[i*len(kinds):][:len(kinds)])
	}
	return summaries, nil
}
