package store

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// errReplicasLate is a timeout, so the writes that queued meanwhile are refused, not each made to wait.
var errReplicasLate = fmt.Errorf("too few replicas are keeping up: %w", os.ErrDeadlineExceeded)

// sendWrites commits one server's waiting writes, and waits for its replicas.
func (s *Store) sendWrites(m *master, commit Commit, jobs []job) error {
	ctx, started := context.Background(), time.Now()
	if s.waits {
		if err := m.lookIfDue(ctx); err != nil {
			s.reloadClusterState()
			for _, j := range jobs {
				j.fail(unavailable(err))
			}
			return err
		}
	}
	var conn Conn = m.client
	var own *redis.Conn
	replicas := m.replicas.Quorum()
	if replicas.Size > 0 { // WAIT confirms only what was written on its own connection.
		own = m.client.Conn()
		defer func() { _ = own.Close() }()
		conn = own
	}
	batches := s.batchesOf(jobs, replicas.Size > 0)
	err := evaluate(ctx, conn, commit, batches)
	if err != nil {
		s.reloadClusterState()
	}

	var calls []*Call
	for _, b := range batches {
		calls = append(calls, b.calls...)
	}
	m.noteRefusals(calls)
	answered := slices.ContainsFunc(batches, func(b *Batch) bool { return b.answered })
	if replicas.Size > 0 && answered {
		if unconfirmed := m.replicas.Await(ctx, own, replicas); unconfirmed != nil {
			s.reloadClusterState()
			withdrawSuccess(calls, unconfirmed)
			return errReplicasLate
		}
	}
	for _, b := range batches {
		if answered {
			b.partition.confirm(b.status)
		}
		if clock := int64(b.status.Clock); clock > b.partition.woken.Load() {
			b.partition.woken.Raise(clock)
			s.Written.Add(b.partition)
		}
	}
	s.commitSeconds.Observe(time.Since(started).Seconds())
	s.commitSize.Observe(float64(len(jobs)))
	return err
}

func withdrawSuccess(calls []*Call, err error) {
	for _, call := range calls {
		if call.Err == nil {
			call.fail(err)
		}
	}
}

// Batch is the waiting calls of one script in one partition. They share one EVALSHA.
type Batch struct {
	store      *Store
	partition  *Partition
	known      knowledge
	script     *Script
	calls      []*Call
	horizon    social.Stamp // that all its calls have
	awaited    bool         // whether a WAIT follows
	withSource bool         // whether to send the script itself, because Redis has forgotten it

	cmd      *redis.Cmd
	aborted  bool // whether Redis discarded its transaction
	answered bool // whether any call succeeded, or was refused by a rule
	status   Status
}

// batchesOf groups the calls that may be sent, and fails the others. Those with the same Order stay as they were given.
func (s *Store) batchesOf(jobs []job, awaited bool) (batches []*Batch) {
	for _, j := range jobs {
		call := j.(*Call)
		i := slices.IndexFunc(batches, func(b *Batch) bool {
			return b.partition == call.Partition && b.script == call.Script && b.horizon == call.horizon
		})
		if i < 0 {
			i = len(batches)
			batches = append(batches, &Batch{
				store: s, partition: call.Partition, known: call.Partition.knowledge(), script: call.Script, horizon: call.horizon, awaited: awaited,
			})
		}
		switch b := batches[i]; {
		case b.known.paused && !call.healing:
			call.fail(errLost)
		case call.wasLost && call.Basis.digests != nil:
			call.fail(call.conflict())
		default:
			b.calls = append(b.calls, call)
		}
	}
	for _, b := range batches {
		slices.SortStableFunc(b.calls, func(x, y *Call) int { return cmp.Compare(x.Order, y.Order) })
	}
	return slices.DeleteFunc(batches, func(b *Batch) bool { return b.calls == nil })
}

// EvalSha queues the batch's script, with the keys and arguments that write.lua describes.
func (b *Batch) EvalSha(ctx context.Context, pipe redis.Pipeliner) {
	s, p := b.store, b.partition
	name, script := "evalsha", b.script.hash
	if b.withSource {
		name, script = "eval", b.script.source
	}
	keys, args := len(b.script.shared), 0
	for _, call := range b.calls {
		keys += len(call.Keys)
		args += 4 + len(call.Args)
	}

	words := append(make([]any, 0, 11+keys+args), name, script, keys)
	for _, key := range b.script.shared {
		words = append(words, p.Key(key))
	}
	for _, call := range b.calls {
		words = appendEach(words, call.Keys)
	}
	nonce := 1000 + rand.IntN(9000)
	words = append(words, s.identity.Load(), int64(b.known.clock), int64(b.known.journal), len(b.script.shared), nonce, Flag(b.awaited), b.horizon.Digits())
	for _, call := range b.calls {
		args := withoutTrailingEmpty(call.Args)
		words = append(words, len(call.Keys), len(args), (*int64)(&call.Basis.since), call.Basis.digests)
		words = appendEach(words, args)
	}
	b.cmd = redis.NewCmd(ctx, words...)
	_ = pipe.Process(ctx, b.cmd) // It only queues.
}

// evaluate sends batches and hands out their replies. It sends a batch again only if Redis had forgotten its
// script, which therefore did nothing. It returns the failure of a round trip.
func evaluate(ctx context.Context, conn Conn, commit Commit, batches []*Batch) (failure error) {
	for len(batches) > 0 {
		aborted := hasPrefix(commit(ctx, conn, batches), "EXECABORT") // Each batch keeps its own error.
		var forgotten []*Batch
		for _, b := range batches {
			b.aborted = aborted
			if !b.withSource && hasPrefix(b.cmd.Err(), "NOSCRIPT") {
				b.withSource = true
				forgotten = append(forgotten, b)
			} else if err := b.distribute(); err != nil {
				failure = err
			}
		}
		batches = forgotten
	}
	return failure
}

// batchReply is what write.lua answers.
type batchReply struct {
	status   Status
	journal  []string
	messages []string // each as its call's number, its destination and its text
	// passedOver is a mistyped key that the script has gone on without, or "".
	passedOver string
	calls      []any
}

// parseBatchReply is false for the answer of a partition that has lost data.
func parseBatchReply(value any) (batchReply, bool) {
	parts, _ := value.([]any)
	if len(parts) < 4 {
		return batchReply{}, false
	}
	passedOver, _ := parts[3].(string)
	return batchReply{
		status: parseStatus(textsOf(parts[0])), journal: textsOf(parts[1]), messages: textsOf(parts[2]),
		passedOver: passedOver, calls: parts[4:],
	}, true
}

// textsOf returns a list of strings and numbers. A nil in it reads as "".
func textsOf(value any) []string {
	list, _ := value.([]any)
	texts := make([]string, len(list))
	for i, item := range list {
		if n, isNumber := item.(int64); isNumber {
			texts[i] = Number(n)
		} else {
			texts[i], _ = item.(string)
		}
	}
	return texts
}

// distribute gives each call its Reply or its Err.
func (b *Batch) distribute() error {
	value, err := b.cmd.Result()
	reply, ok := parseBatchReply(value)
	if err != nil || !ok {
		for _, call := range b.calls {
			call.fail(b.failure(err))
		}
		return err
	}

	b.status = reply.status
	b.store.accept(b.partition, b.known, reply.status, reply.journal) // The script has checked what this does.
	if reply.passedOver != "" {
		b.store.MetMistyped.Add(PlacedKey{b.partition, reply.passedOver})
	}
	for i, call := range b.calls {
		switch own := reply.calls[i].(type) {
		case []any:
			call.Reply = textsOf(own)
		case string:
			if strings.Contains(own, "\t") {
				call.Reply = []string{own}
			} else {
				call.Err = call.refusal(own)
			}
		case error:
			call.Err = scriptFailure(b.script, own)
		default:
			call.Err = fmt.Errorf("%s returned %v", b.script.name, own)
		}
		b.answered = b.answered || !social.IsFailure(call.Err)
	}
	for message := range slices.Chunk(reply.messages, 3) {
		call, to := b.calls[ParseScore(message[0])-1], int(ParseScore(message[1]))
		call.Messages = append(call.Messages, Message{From: b.partition, To: b.store.Partitions[to], Text: message[2]})
	}
	return nil
}

// failure is what each call gets when the whole batch has failed, or with no error has found its partition lost.
func (b *Batch) failure(err error) error {
	// If it is MULTI that the ACL denies, Redis still runs the scripts that follow. A cluster is sent none.
	denied := hasPrefix(err, "NOPERM") && b.store.isCluster()
	switch {
	case err == nil:
		return errLost
	case !b.aborted && !denied && !turnedAway(err):
		return outcomeUnknown(fmt.Errorf("%s: %w", b.script.name, err))
	}
	return unavailable(fmt.Errorf("%s: %w", b.script.name, err))
}

// refusal returns the error for a word that a script has answered with.
func (c *Call) refusal(word string) error {
	switch word {
	case "conflict":
		return ErrConflict
	case "stale":
		return c.conflict()
	}
	return social.Errorf(social.Code(word), "the store refused the call: %s", word)
}

// withoutTrailingEmpty drops the empty arguments from the end of a call, since Lua reads them as nil anyway.
func withoutTrailingEmpty(args []string) []string {
	for len(args) > 0 && args[len(args)-1] == "" {
		args = args[:len(args)-1]
	}
	return args
}
