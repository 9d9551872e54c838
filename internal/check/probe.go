package check

import (
	"strconv"
	"strings"

	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

// Probe asks one partition whether it holds what an entity's own partition says that it should. The
// question travels in order with the real messages, so the answer is exact.
type Probe struct {
	To     *store.Partition
	Topic  string // a kind of edge, or a part's module
	User   social.ID
	Entity social.Entity
	Report func(held, truth string)
}

// Ask sends the probes, and reports each that found a difference. A repair has by then fixed it.
func (c *Checker) Ask(probes []Probe) error {
	var questions, answers []*runner.Call
	var routes []relay.Route
	routed := map[relay.Route]bool{}
	for _, p := range probes {
		c.notes++
		from, note := c.Edges.PartitionOf(p.Entity), c.id+strconv.Itoa(c.notes)
		args := []string{runner.Number(p.To.Index), p.Topic, string(p.User), p.Entity.Ref(), note}
		questions = append(questions, &runner.Call{Partition: from, Function: sendProbe, Args: args})
		answers = append(answers, &runner.Call{Partition: p.To, Function: takeFinding, Args: []string{note}})
		if route := (relay.Route{From: from, To: p.To}); from != p.To && !routed[route] {
			routed[route], routes = true, append(routes, route)
		}
	}
	if err := c.Edges.Do(questions...); err != nil {
		return err
	}
	if err := c.relay.Deliver(routes...); err != nil {
		return err
	}
	if err := c.Edges.Do(answers...); err != nil {
		return err
	}
	for i, answer := range answers {
		if held, truth, differs := strings.Cut(answer.Reply.Text(0), "\t"); differs {
			probes[i].Report(held, truth)
		}
	}
	return nil
}
