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
	function   Function
	program    *program
	calls      []*Call
	withSource bool // send the script itself, not its hash

	cmd     *redis.Cmd
	clock   int64
	signals []Signal // those of the batch as a whole, and of its calls
}

// group gathers the calls that have a partition and a function in common, and keeps their order.
func (r sender) group(batch []*Call) []*eval {
	var evals []*eval
	for _, call := range batch {
		i := slices.IndexFunc(evals, func(e *eval) bool {
			return e.partition == call.Partition && e.function == *call.Function
		})
		if i < 0 {
			i, evals = len(evals), append(evals, &eval{partition: call.Partition, function: *call.Function, program: r.programFor(call.Function, call.Partition.Format)})
		}
		evals[i].calls = append(evals[i].calls, call)
	}
	return evals
}

// command lays the calls out as batch.lua reads them.
func (r sender) command(ctx context.Context, e *eval) *redis.Cmd {
	p, name, script := e.partition, "evalsha", e.program.hash
	if e.withSource {
		name, script = "eval", e.program.source
	}
	mode := "write"
	if e.function.mode != writing {
		name, mode = name+"_ro", ""
	} else if r.WaitReplicas > 0 {
		mode = "wait"
	}
	size := 14
	for _, call := range e.calls {
		size += len(call.facts) + len(call.Args)
	}
	declared := r.declared[p.Index]
	words := append(make([]any, 0, size), name, script, len(declared), &declared[0], &declared[1],
		p.Index, &p.Prefix, r.Identity(p), p.Seen.Load(), 1000+rand.IntN(9000), mode)
	for calls := e.calls; len(calls) > 0; {
		run, first := 1, calls[0]
		for run < len(calls) && len(calls[run].Args) == len(first.Args) && first.facts == nil && calls[run].facts == nil {
			run++
		}
		words = appendEach(append(words, run, len(first.Args), len(first.facts)), first.facts)
		for _, call := range calls[:run] {
			words = appendEach(words, call.Args)
		}
		calls = calls[run:]
	}
	e.cmd = redis.NewCmd(ctx, words...)
	return e.cmd
}

func appendEach(words []any, texts []string) []any {
	for i := range texts {
		words = append(words, &texts[i]) // A pointer, unlike a string, is not copied to the heap.
	}
	return words
}

// distribute gives each call its reply or its failure, and returns the failure of the round trip.
func (r sender) distribute(e *eval) error {
	value, err := e.cmd.Result()
	replies, _ := value.([]any)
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
	rest := replies[3:]
	for _, call := range e.calls {
		first := rest[0]
		rest = rest[1:]
		switch reply := first.(type) {
		case int64:
			call.Reply, rest = rest[:reply:reply], rest[reply:]
		case []any:
			call.Reply = reply
		case string:
			if questions, asks := strings.CutPrefix(reply, "?"); asks {
				call.questions = strings.Split(questions, "\n")
			} else {
				call.Err = e.failureOf(reply)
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
	if e.function.mode == writing && !turnedAway(err) && !strings.Contains(err.Error(), "(HMGET ") {
		return outcomeUnknown(err)
	}
	return unavailable(err)
}
