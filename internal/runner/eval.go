package runner

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/store"
)

// eval is one EVALSHA that carries several calls, which batch.lua runs one after another.
type eval struct {
	partition  *store.Partition
	program    *program
	calls      []*Call
	withSource bool // send the script itself, not its hash

	cmd     *redis.Cmd
	clock   int64
	signals []Signal // those of the batch as a whole, and of its calls
}

// group gathers the calls that have a partition and a module in common, and keeps their order.
func (r sender) group(batch []*Call) []*eval {
	var evals []*eval
	for _, call := range batch {
		i := slices.IndexFunc(evals, func(e *eval) bool {
			return e.partition == call.Partition && e.calls[0].Function.module == call.Function.module
		})
		if i < 0 {
			i, evals = len(evals), append(evals, &eval{partition: call.Partition, program: r.programFor(call.Function.module, call.Partition.Format)})
		}
		evals[i].calls = append(evals[i].calls, call)
	}
	return evals
}

// command lays the calls out as batch.lua reads them.
func (r sender) command(ctx context.Context, e *eval) *redis.Cmd {
	p, writes := e.partition, e.calls[0].Function.writes
	name, script := "evalsha", e.program.hash
	if e.withSource {
		name, script = "eval", e.program.source
	}
	mode := "write"
	if !writes {
		name, mode = name+"_ro", ""
	} else if r.WaitReplicas > 0 {
		mode = "wait"
	}
	size := 11
	for _, call := range e.calls {
		size += 4 + len(call.facts) + len(call.Args)
	}
	declared := r.declared[p.Index]
	words := append(make([]any, 0, size), name, script, len(declared), &declared[0], &declared[1],
		p.Index, &p.Prefix, r.Identity(p), p.Seen.Load(), 1000+rand.IntN(9000), mode)
	add := func(name *string, args []string) {
		words = append(words, name, len(args))
		for i := range args {
			words = append(words, &args[i]) // A pointer, unlike a string, is not copied to the heap.
		}
	}
	for _, call := range e.calls {
		if call.facts != nil {
			add(new("="), call.facts)
		}
		add(&call.Function.name, call.Args)
	}
	e.cmd = redis.NewCmd(ctx, words...)
	return e.cmd
}

// distribute gives each call its reply or its failure, and returns the failure of the round trip.
func (r sender) distribute(e *eval) error {
	value, err := e.cmd.Result()
	replies, _ := value.([]any)
	if err == nil && len(replies) != 3+len(e.calls) && value != "lost" {
		err = fmt.Errorf("a script gave %d values for %d calls", len(replies), len(e.calls))
	}
	if err != nil || replies == nil {
		for _, call := range e.calls {
			call.Err = e.failure(err)
		}
		return err
	}

	header := Reply(replies)
	e.clock = header.Int(0)
	e.partition.Seen.Raise(e.clock)
	if header.Bool(1) {
		r.NoteGuarded()
	}
	for i, call := range e.calls {
		switch reply := replies[3+i].(type) {
		case []any:
			call.Reply = reply
		case string:
			if questions, asks := strings.CutPrefix(reply, "?"); asks {
				call.questions = strings.Split(questions, "\n")
			} else {
				call.Err = e.program.failureOf(reply)
			}
		default:
			call.Err = fmt.Errorf("%s returned %v", call.Function.name, reply)
		}
	}
	for i, signals := 0, header.List(2); i < len(signals); i++ {
		fields := signals.List(i)
		signal := Signal{e.partition, fields.Text(1), fields.Text(2)}
		if e.signals = append(e.signals, signal); fields.Int(0) > 0 {
			call := e.calls[fields.Int(0)-1]
			call.Signals = append(call.Signals, signal)
		}
	}
	return nil
}

// failure is what each call gets when the whole eval fails, or with no error finds its partition lost.
func (e *eval) failure(err error) error {
	if err == nil {
		return errLost
	}
	_, fromRedis := errors.AsType[redis.Error](err)
	if fromRedis && !turnedAway(err) {
		err = errors.New(e.program.locate(err.Error()))
	}
	// Only the first read of the meta hash can meet a key of another type outside a call.
	if e.calls[0].Function.writes && !turnedAway(err) && !strings.Contains(err.Error(), "(HMGET ") {
		return outcomeUnknown(err)
	}
	return unavailable(err)
}
