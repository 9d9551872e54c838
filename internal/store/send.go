package store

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

// sendWrites commits one server's waiting writes, and waits for its replicas.
func (s *Store) sendWrites(master *redis.Client, commit Commit, calls []*Call) error {
	ctx, started := context.Background(), time.Now()
	var conn Conn = master
	if s.WaitReplicas > 0 { // WAIT confirms only what was written on its own connection.
		own := master.Conn()
		defer func() { _ = own.Close() }()
		conn = own
	}

	batches := s.batchesOf(calls)
	err := evaluate(batches, func(batches []*Batch) { _ = commit(ctx, conn, batches) }) // Each batch keeps its own error.
	if err != nil {
		s.reloadClusterState()
	}
	if s.WaitReplicas > 0 && !s.awaitReplicas(ctx, conn, calls) {
		return errReplicasLate
	}
	for _, b := range batches {
		b.partition.Confirmed.Raise(b.clock)
		if b.clock > b.partition.woken.Load() {
			b.partition.woken.Raise(b.clock)
			s.Written.Add(b.partition)
		}
	}
	s.commitSeconds.Observe(time.Since(started).Seconds())
	s.commitSize.Observe(float64(len(calls)))
	return err
}

// awaitReplicas reports whether enough replicas hold some calls' writes, and if not withdraws their success.
func (s *Store) awaitReplicas(ctx context.Context, conn Conn, calls []*Call) bool {
	if !slices.ContainsFunc(calls, func(call *Call) bool { return !social.IsFailure(call.Err) }) {
		return true
	}
	confirmed, err := conn.Wait(ctx, s.WaitReplicas, replicaWait).Result()
	if err == nil && confirmed >= int64(s.WaitReplicas) {
		return true
	}
	s.reloadClusterState()
	detail := fmt.Sprintf("the write reached %d of the %d replicas that must hold it", confirmed, s.WaitReplicas)
	for _, call := range calls {
		if call.Err == nil {
			call.Reply, call.Messages, call.Err = Reply{}, nil, &social.Error{Code: social.OutcomeUnknown, Detail: detail, Cause: err}
		}
	}
	return false
}

// sendReads runs one server's waiting reads, scripts and commands alike, in one pipeline.
func (s *Store) sendReads(master *redis.Client, calls []*Call) error {
	ctx, pipe := context.Background(), master.Pipeline()
	batches, commands := s.batchesOf(calls), s.queueCommands(ctx, pipe, calls)
	err := evaluate(batches, func(batches []*Batch) {
		for _, b := range batches {
			b.EvalSha(ctx, pipe)
		}
		_, _ = pipe.Exec(ctx) // Each command keeps its own error.
	})
	if len(batches) == 0 {
		_, _ = pipe.Exec(ctx)
	}
	for _, c := range commands {
		err = cmp.Or(err, s.distributeCommands(c))
	}
	if err != nil {
		s.reloadClusterState()
	}
	if s.WaitReplicas == 0 { // Otherwise a read can show a write that was never acknowledged.
		for _, call := range calls {
			call.Partition.Confirmed.Raise(call.Status.Clock)
		}
	}
	return err
}

// commands are the plain reads of one partition in a pipeline. A read of the meta hash follows them, and makes
// the check for lost data that read.lua makes for a script.
type commands struct {
	partition *Partition
	calls     []*Call
	cmds      []*redis.Cmd

	seen       int64
	meta       *redis.Cmd
	hasRecords *redis.BoolCmd // nil unless privacy is enabled
}

func (s *Store) queueCommands(ctx context.Context, pipe redis.Pipeliner, calls []*Call) (all []*commands) {
	for _, call := range calls {
		if call.Script != nil {
			continue
		}
		i := slices.IndexFunc(all, func(c *commands) bool { return c.partition == call.Partition })
		if i < 0 {
			i, all = len(all), append(all, &commands{partition: call.Partition, seen: call.Partition.Seen.Load()})
		}
		words := append(make([]any, 0, 1+len(call.Keys)+len(call.Args)), &call.Command)
		if call.Command == "XREAD" { // Its key comes just before the last argument.
			last := len(call.Args) - 1
			words = append(appendEach(words, call.Args[:last]), call.Keys[0], call.Args[last])
		} else {
			words = appendEach(appendEach(words, call.Keys), call.Args)
		}
		all[i].calls, all[i].cmds = append(all[i].calls, call), append(all[i].cmds, pipe.Do(ctx, words...))
	}
	for _, c := range all {
		c.meta = pipe.Do(ctx, "HMGET", c.partition.Key(Meta), "clock", "privacy", "repair", "reactions", "store")
		if s.privacy.Load() {
			c.hasRecords = pipe.HExists(ctx, c.partition.Key(Records), "")
		}
	}
	return all
}

// distributeCommands gives each call its Reply or its Err, and returns the failure of the round trip.
func (s *Store) distributeCommands(c *commands) error {
	meta := Reply{c.meta.Val()}
	status, failure := statusOf(meta), c.meta.Err()
	if failure == nil && c.hasRecords != nil {
		failure = c.hasRecords.Err()
	}
	lost := meta.At(4).Text() != *s.identity.Load() || status.Clock < c.seen ||
		status.PrivacyEnabled && (c.hasRecords == nil || !c.hasRecords.Val())
	if failure == nil && meta.At(4).Text() == *s.identity.Load() {
		s.note(c.partition, status)
	}
	for i, call := range c.calls {
		value, err := c.cmds[i].Result()
		switch {
		case err != nil && err != redis.Nil: //nolint:errorlint // go-redis returns that very value.
			call.Err = commandFailure(call, err)
		case failure != nil:
			call.Err = unavailable(fmt.Errorf("%s: %w", c.partition.Key(Meta), failure))
		case lost:
			call.Err = errLost
		default:
			call.Reply, call.Status = Reply{value}, status
		}
	}
	return failure
}
