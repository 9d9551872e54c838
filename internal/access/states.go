package access

import (
	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

const (
	// MaxSummaries is the most entities that one call of Summaries may ask for.
	MaxSummaries = 100
	// readsPerWrite is about how many entities can be read for the cost of writing one edge.
	readsPerWrite = 2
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
	partner, plan := g.edges.Kind(kind.Partner), planOf(kind)
	if partner != nil {
		plan += planOf(partner)
	}
	reply, err := g.edges.Run(runner.Call{Partition: g.edges.PartitionOf(e), Function: readState, Args: []string{Argument(viewer), plan, e.Ref()}})
	if err != nil {
		return edge.View{}, err
	}
	s := summaryAt(reply, 1, e)
	view := edge.View{State: kind.StateAt(reply, 2), Version: s.Version, Hidden: s.Hidden}
	if partner != nil {
		view.Partner = partner.StateAt(reply, 3)
	}
	return view, g.edges.Require(e, s.Status)
}

// planOf is a kind as gate.states takes it.
func planOf(kind *edge.Kind) string {
	var rare, valued string
	if kind.Rare {
		rare = "?"
	}
	if kind.Valued {
		valued = "="
	}
	return string(kind.Name) + rare + valued + ","
}

// summaryAt reads all but the states of an entity from gate.states's reply.
func summaryAt(reply runner.Reply, at int, e social.Entity) Summary {
	outsider := reply.Int(at)&4 != 0
	return Summary{Version: social.Stamp(reply.Int(0)), Status: edge.Status(reply.Int(at) & 3), Outsider: outsider, Hidden: outsider && !e.Type.IsUser()}
}

// Summaries reads entities in one round trip to each server, and one more if any of their owners has to
// be asked about. One that does not exist reads as zeros.
func (g *Gate) Summaries(viewer social.Viewer, entities []social.Entity, kinds ...social.Kind) ([]Summary, error) {
	return g.SummariesBy(g.edges.Do, viewer, entities, kinds...)
}

// SummariesBy is Summaries with another way to run its calls, such as the costly lane.
func (g *Gate) SummariesBy(do func(...*runner.Call) error, viewer social.Viewer, entities []social.Entity, kinds ...social.Kind) ([]Summary, error) {
	plan, declared := "", make([]*edge.Kind, len(kinds))
	for k, name := range kinds {
		declared[k] = g.edges.Kind(name)
		plan += planOf(declared[k])
	}
	type place struct {
		call *runner.Call
		at   int // in its reply
	}
	var calls []*runner.Call
	places, byPartition := make([]place, len(entities)), map[*store.Partition]*runner.Call{}
	for i, e := range entities {
		p := g.edges.PartitionOf(e)
		call := byPartition[p]
		if call == nil {
			args := append(make([]string, 0, 3+len(entities)/len(g.edges.Partitions)), Argument(viewer), plan)
			call = &runner.Call{Partition: p, Function: readStates, Args: args}
			byPartition[p], calls = call, append(calls, call)
		}
		places[i] = place{call, 1 + (1+len(kinds))*(len(call.Args)-2)}
		call.Args, call.Cost = append(call.Args, e.Ref()), (len(call.Args)-1)/readsPerWrite
	}
	if err := do(calls...); err != nil {
		return nil, err
	}

	summaries, states := make([]Summary, len(entities)), make([]edge.State, len(entities)*len(kinds))
	for i, p := range places {
		reply, e := p.call.Reply, entities[i]
		s := summaryAt(reply, p.at, e)
		if s.States = states[i*len(kinds):][:len(kinds)]; g.edges.Require(e, s.Status) == nil {
			for k, kind := range declared {
				s.States[k] = kind.StateAt(reply, p.at+1+k)
			}
		}
		summaries[i] = s
	}
	return summaries, nil
}
