package runner

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// replicaWait is how long a commit waits for its replicas.
const replicaWait = time.Second

// errReplicasLate is a timeout, so the writes that queued meanwhile are refused, not each made to wait.
var errReplicasLate = fmt.Errorf("too few replicas are keeping up: %w", os.ErrDeadlineExceeded)

// sender is the side of a Runner that talks to go-redis. It is apart for the reason given in store.Store.
type sender struct{ *Runner }

type committer interface {
	Pipeline() redis.Pipeliner
	TxPipelined(context.Context, func(redis.Pipeliner) error) ([]redis.Cmder, error)
	Wait(ctx context.Context, replicas int, timeout time.Duration) *redis.IntCmd
}

// commit runs one server's waiting writes. Every write of every feature comes through here.
func (r sender) commit(master *redis.Client, batch []*Call) error {
	ctx, started := context.Background(), time.Now()

	// WAIT confirms only what was written on its own connection.
	var server committer = master
	if r.WaitReplicas > 0 {
		conn := master.Conn()
		defer func() { _ = conn.Close() }()
		server = conn
	}

	evals := r.group(batch)
	err := r.evaluate(ctx, evals, func(evals []*eval) { r.transact(ctx, server, evals) })
	if r.WaitReplicas > 0 && !r.awaitReplicas(ctx, server, batch) {
		return errReplicasLate
	}
	for _, e := range evals {
		e.partition.Confirmed.Raise(e.clock)
		for _, signal := range e.signals {
			if listen := r.listeners[signal.Topic]; listen != nil {
				listen(signal)
			}
		}
	}
	r.commitSeconds.Observe(time.Since(started).Seconds())
	r.commitSize.Observe(float64(len(batch)))
	return err
}

// transact sends MULTI, an EVALSHA for each function, and EXEC. A transaction cannot span slots, so for
// several partitions it sends one for each eval, all in one round trip. Each eval keeps its own error.
func (r sender) transact(ctx context.Context, server committer, evals []*eval) {
	if !slices.ContainsFunc(evals, func(e *eval) bool { return e.partition != evals[0].partition }) {
		_, _ = server.TxPipelined(ctx, func(tx redis.Pipeliner) error {
			for _, e := range evals {
				_ = tx.Process(ctx, r.command(ctx, e))
			}
			return nil
		})
		return
	}

	pipe, execs := server.Pipeline(), make([]*redis.Cmd, len(evals))
	for i, e := range evals {
		pipe.Do(ctx, "multi")
		_ = pipe.Process(ctx, r.command(ctx, e))
		execs[i] = pipe.Do(ctx, "exec")
	}
	_, _ = pipe.Exec(ctx)
	for i, e := range evals {
		results, err := execs[i].Slice()
		if err == nil {
			err, _ = results[0].(error)
			e.cmd.SetVal(results[0])
		}
		e.cmd.SetErr(cmp.Or(e.cmd.Err(), err))
	}
}

// awaitReplicas reports whether enough replicas hold a batch's calls, and if not withdraws their success.
func (r sender) awaitReplicas(ctx context.Context, server committer, batch []*Call) bool {
	if !slices.ContainsFunc(batch, func(call *Call) bool { return !IsFailure(call.Err) }) {
		return true
	}
	held, err := server.Wait(ctx, r.WaitReplicas, replicaWait).Result()
	if err == nil && held >= int64(r.WaitReplicas) {
		return true
	}
	r.ReloadClusterState(ctx)
	detail := fmt.Sprintf("the write reached %d of the %d replicas that must hold it", held, r.WaitReplicas)
	for _, call := range batch {
		if call.Reply != nil {
			call.Reply, call.Signals, call.Err = nil, nil, &social.Error{Code: social.OutcomeUnknown, Detail: detail, Cause: err}
		}
	}
	return false
}

// read runs one server's waiting reads in one pipeline.
func (r sender) read(master *redis.Client, batch []*Call) error {
	ctx, evals := context.Background(), r.group(batch)
	err := r.evaluate(ctx, evals, func(evals []*eval) {
		_, _ = master.Pipelined(ctx, func(pipe redis.Pipeliner) error { // Each eval keeps its own error.
			for _, e := range evals {
				_ = pipe.Process(ctx, r.command(ctx, e))
			}
			return nil
		})
	})
	if r.WaitReplicas == 0 { // Otherwise a read can show a write that was never acknowledged.
		for _, e := range evals {
			e.partition.Confirmed.Raise(e.clock)
		}
	}
	return err
}

// evaluate sends evals and hands out the replies. It sends again only an eval whose script Redis had
// forgotten, and which therefore did nothing.
func (r sender) evaluate(ctx context.Context, evals []*eval, send func([]*eval)) (failure error) {
	for len(evals) > 0 {
		send(evals)
		var forgotten []*eval
		for _, e := range evals {
			if !e.withSource && hasPrefix(e.cmd.Err(), "NOSCRIPT") {
				e.withSource = true
				forgotten = append(forgotten, e)
			} else if err := r.distribute(e); err != nil {
				failure = err
			}
		}
		evals = forgotten
	}
	if failure != nil {
		r.ReloadClusterState(ctx)
	}
	return failure
}
