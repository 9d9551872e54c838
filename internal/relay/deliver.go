// Package relay carries messages between partitions, such as the mirrors of edges and the markers of
// deleted users. Each is applied once, and each route's in order, whoever delivers them.
package relay

import (
	"cmp"
	"embed"
	"slices"
	"strconv"
	"sync"

	"socialsvc/internal/edge"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

// The Lua modules.
var (
	TopicsModule = runner.NewModule(files, "topics.lua", runner.Keys{"findings": {Type: store.Hash, Pattern: "socialsvc:findings"}},
		edge.KindsModule, edge.MirrorModule)
	Module = runner.NewModule(files, "relay.lua", runner.Keys{"outbox": edge.OutboxKey}, TopicsModule)

	takeMessages    = Module.Writer("take")
	receiveMessages = Module.Writer("receive")
	forgetMessages  = Module.Writer("forget")
	readBacklog     = Module.Reader("backlog")
)

const (
	// parcelSize is the most messages that one step carries on one route.
	parcelSize = 100
	// routesAtOnce keeps a delivery on every route of a large store from flooding the queues.
	routesAtOnce = 1024
)

// Route is the way that messages take from one partition to another.
type Route struct{ From, To *store.Partition }

// Relay delivers messages. Any number of them can work on one store.
type Relay struct {
	runner *runner.Runner

	mu        sync.Mutex
	delivered map[*store.Partition][]string // by TryDeliver, and still in that outbox
}

// New returns a Relay.
func New(r *runner.Runner) *Relay {
	return &Relay{runner: r, delivered: map[*store.Partition][]string{}}
}

// parcel is the progress of one route.
type parcel struct {
	Route
	until    int64    // the source's clock at the start; later messages need not be waited for
	messages []string // taken from the source, and not yet removed there
	position string   // the destination's, after the messages
	last     bool     // whether these messages finish the delivery
	call     *runner.Call
}

// Deliver returns once everything now waiting on the routes has arrived. A route that fails does
// not stop the others.
func (r *Relay) Deliver(routes ...Route) (failure error) {
	for chunk := range slices.Chunk(routes, routesAtOnce) {
		parcels := make([]*parcel, len(chunk))
		for i, route := range chunk {
			parcels[i] = &parcel{Route: route, position: "0"}
		}
		for len(parcels) > 0 {
			var takeErr, receiveErr error
			parcels, takeErr = r.step(parcels, r.take, (*parcel).taken)
			parcels, receiveErr = r.step(parcels, r.receive, (*parcel).received)
			failure = cmp.Or(failure, takeErr, receiveErr)
		}
	}
	return failure
}

// Enforce is Deliver for a write that must not be acknowledged until the other partitions obey it.
func (r *Relay) Enforce(routes ...Route) error {
	if err := r.Deliver(routes...); err != nil {
		return &social.Error{Code: social.OutcomeUnknown, Detail: "the change is stored but not yet enforced everywhere; repeat it", Cause: err}
	}
	return nil
}

// From returns every route that leaves a partition.
func (r *Relay) From(p *store.Partition) []Route {
	var routes []Route
	for _, other := range r.runner.Partitions {
		if other != p {
			routes = append(routes, Route{From: p, To: other})
		}
	}
	return routes
}

// step runs one call for each parcel, and returns the parcels that have further to go.
func (r *Relay) step(parcels []*parcel, call func(*parcel) *runner.Call, goesOn func(*parcel) bool) ([]*parcel, error) {
	calls := make([]*runner.Call, len(parcels))
	for i, p := range parcels {
		p.call = call(p)
		calls[i] = p.call
	}
	err := r.runner.Do(calls...)
	return slices.DeleteFunc(parcels, func(p *parcel) bool { return p.call.Err != nil || !goesOn(p) }), err
}

func (r *Relay) take(p *parcel) *runner.Call {
	limit := parcelSize
	if p.last {
		limit = 0
	}
	args := append([]string{strconv.Itoa(p.To.Index), strconv.Itoa(limit), p.position}, p.messages...)
	return &runner.Call{Partition: p.From, Function: takeMessages, Args: args, Cost: 2 + len(p.messages)/10}
}

func (p *parcel) taken() bool {
	p.until = cmp.Or(p.until, p.call.Reply.Int(0))
	p.messages = p.call.Reply.List(1).Texts()
	return len(p.messages) > 0
}

func (r *Relay) receive(p *parcel) *runner.Call { return receiveCall(p.Route, true, p.messages) }

func receiveCall(route Route, fromHead bool, messages []string) *runner.Call {
	args := append([]string{strconv.Itoa(route.From.Index), runner.Flag(fromHead)}, messages...)
	return &runner.Call{Partition: route.To, Function: receiveMessages, Args: args, Cost: len(messages)}
}

func (p *parcel) received() bool {
	p.position = p.call.Reply.Text(0)
	p.last = len(p.messages) < parcelSize || p.call.Reply.Int(0) >= p.until
	return true
}
