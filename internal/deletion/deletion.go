// Package deletion removes users and entities: a marker at once, then a job in bounded batches that
// any instance can resume.
package deletion

import (
	"context"
	"embed"

	"socialsvc/internal/edge"
	"socialsvc/internal/jobs"
	"socialsvc/internal/relay"
	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

//go:embed *.lua
var files embed.FS

var (
	// RunningKey has TYPE:ID for each running deletion, by its start.
	RunningKey = store.Key{Type: store.SortedSet, Pattern: "socialsvc:deletions"}
	// Module is the Lua of a deletion's steps.
	Module = runner.NewModule(files, "deletion.lua", runner.Keys{"running": RunningKey}, edge.PairModule, edge.MarkerModule, jobs.Module)

	beginDeletion  = Module.Writer("begin")
	readDeletion   = Module.Reader("status")
	removeEdge     = Module.Writer("edge")
	removeOwner    = Module.Writer("disown")
	abandonJob     = Module.Writer("abandon")
	finishDeletion = Module.Writer("finish")
)

const (
	// quietSuffix ends the marker of an imported deletion, whose job has no events whoever runs it.
	quietSuffix = "q"
	// maxJobs run at once on one instance, so that a large deletion does not hold up small ones.
	maxJobs = 4
)

// Purger is an edge.Part that keeps more of an entity than its hooks can remove in one step.
type Purger interface {
	// Purge removes it, once the entity's edges have gone. It must bear being repeated.
	Purge(ctx context.Context, edges *edge.Repository, d Deletion) error
}

// Service deletes.
type Service struct {
	edges *edge.Repository
	relay *relay.Relay
}

// New returns a Service.
func New(edges *edge.Repository, relay *relay.Relay) *Service { return &Service{edges, relay} }

// Deletion is one deletion of one entity.
type Deletion struct {
	edge.Record
	Entity  social.Entity
	Running bool
}

// Delete marks an entity and leaves the rest to a job. It reports whether that is still running.
// Deleting again does nothing more.
func (s *Service) Delete(e social.Entity) (running bool, err error) {
	call := s.begin(e, "")
	if call.Err != nil {
		return false, call.Err
	}
	s.relay.TryDeliver(call.Signals)
	return call.Reply.Bool(1), nil
}

func (s *Service) begin(e social.Entity, suffix string) *runner.Call {
	call := &runner.Call{Partition: s.edges.PartitionOf(e), Function: beginDeletion, Args: []string{e.Ref(), suffix}}
	if e.Type.IsUser() {
		call.Cost = len(s.edges.Partitions)
	}
	_ = s.edges.Do(call) // It keeps its error.
	return call
}

// Find returns an entity's deletion, or social.NotFound.
func (s *Service) Find(e social.Entity) (Deletion, error) {
	reply, err := s.edges.Run(runner.Call{Partition: s.edges.PartitionOf(e), Function: readDeletion, Args: []string{e.Ref()}})
	if err != nil {
		return Deletion{}, err
	}
	record := edge.ParseRecord(reply.Text(0))
	if record.Status != edge.Deleted {
		return Deletion{}, social.Errorf(social.NotFound, "%s has not been deleted", e)
	}
	return Deletion{Record: record, Entity: e, Running: reply.Bool(1)}, nil
}

// Jobs is the queue of running deletions, whichever instance began them.
func (s *Service) Jobs() jobs.Queue {
	return jobs.Queue{Name: "deletions", Key: RunningKey, AtOnce: maxJobs, Run: func(ctx context.Context, _ *store.Partition, ref string) error {
		types, err := s.edges.LoadTypes(ctx)
		if err != nil {
			return err
		}
		e, err := types.ParseRef(ref)
		if err != nil {
			return err
		}
		return s.finish(ctx, e)
	}}
}
