package runner

import (
	"context"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"socialsvc/internal/social"
	"socialsvc/internal/store"
	"socialsvc/internal/store/embedded"
	"socialsvc/internal/store/storetest"
)

var sample = NewModule(fstest.MapFS{"sample.lua": {Data: []byte(`local db, partition, facts = require('db'), require('partition'), require('facts')
local sample = {}
function sample.add(first, second)
  db.write('ZADD', keys.list(first), partition.tick(), 'member')
  db.write('ZADD', keys.list(second), 0, 'member')
  return {}
end
function sample.spoil(name)
  db.write('HSET', keys.list(name), 'field', 'value')
  return {}
end
function sample.refuse(name)
  db.write('ZADD', keys.list(name), 0, 'member')
  return 'blocked'
end
function sample.crash()
  return nil + 1
end
function sample.size(name)
  return tostring(db.read('ZCARD', keys.list(name)))
end
function sample.ask(at, name)
  db.write('ZADD', keys.list('asked'), 0, partition.tick())
  return { facts.ask(at, 'sample.size', sample.size, name, '') }
end
function sample.read(name)
  return { sample.size(name) }
end
local names = partition.gather(function(names)
  db.call('ZADD', keys.list('gathered'), 0, table.concat(names, ' '))
end)
function sample.gather(name, outcome)
  names[#names + 1] = name
  db.write('ZADD', keys.list(name), partition.tick(), 'member')
  return outcome == 'done' and {} or outcome
end
function sample.members(name)
  return db.read('ZRANGE', keys.list(name), 0, -1)
end
function sample.echo(...)
  return { ... }
end
return sample
`)}}, "sample.lua", Keys{"list": {Type: store.SortedSet, Pattern: "list:$1"}})

func onBothEngines(t *testing.T, test func(*testing.T, *Runner)) {
	open := func(t *testing.T, url string) {
		s, err := store.Open(t.Context(), store.Config{URL: url, Partitions: 2})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = s.Close() }()
		test(t, New(s, nil))
	}
	t.Run("redis", func(t *testing.T) { open(t, storetest.Redis(t).URL()) })
	t.Run("embedded", func(t *testing.T) {
		engine, err := embedded.Open(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer engine.Close()
		open(t, engine.URL())
	})
}

func write(r *Runner, partition int, function string, args ...string) *Call {
	return &Call{Partition: r.Partitions[partition], Function: sample.Writer(function), Args: args}
}

func sizes(t *testing.T, r *Runner, names ...string) (sizes []string) {
	for _, name := range names {
		reply, err := r.Run(Call{Partition: r.Partitions[0], Function: sample.Reader("read"), Args: []string{name}})
		if err != nil {
			t.Fatal(err)
		}
		sizes = append(sizes, reply.Text(0))
	}
	return sizes
}

func TestACallThatFailsOrRefusesWritesNothingAndSparesItsBatch(t *testing.T) {
	onBothEngines(t, func(t *testing.T, r *Runner) {
		calls := []*Call{write(r, 0, "spoil", "bad"), write(r, 0, "add", "a", "bad"), write(r, 0, "refuse", "b"), write(r, 0, "add", "c", "d")}
		_ = r.Do(calls...)
		if err := calls[1].Err; social.CodeOf(err) != social.Internal || !strings.Contains(err.Error(), "list:bad") {
			t.Errorf("a key of another type gave %v", err)
		}
		if social.CodeOf(calls[2].Err) != social.Blocked || calls[3].Err != nil {
			t.Errorf("the calls after it gave %v and %v", calls[2].Err, calls[3].Err)
		}
		if got := sizes(t, r, "a", "b", "c", "d"); !slices.Equal(got, []string{"0", "0", "1", "1"}) {
			t.Errorf("the lists have %v members", got)
		}
	})
}

func TestABatchEndsWithWhatItsKeptCallsGathered(t *testing.T) {
	onBothEngines(t, func(t *testing.T, r *Runner) {
		_ = r.Do(write(r, 0, "spoil", "bad"))
		_ = r.Do(write(r, 0, "gather", "a", "done"), write(r, 0, "gather", "b", "blocked"), write(r, 0, "gather", "bad", "done"), write(r, 0, "gather", "c", "done"))
		reply, err := r.Run(Call{Partition: r.Partitions[0], Function: sample.Reader("members"), Args: []string{"gathered"}})
		if err != nil || !slices.Equal(reply.Texts(), []string{"a c"}) {
			t.Errorf("the batch ended with %v, %v", reply, err)
		}
	})
}

func TestEachCallOfABatchGetsItsOwnArgumentsAndReply(t *testing.T) {
	onBothEngines(t, func(t *testing.T, r *Runner) {
		var calls []*Call
		for i, count := range []int{0, 0, 1, 8, 8, 9, 30, 2, 0} {
			calls = append(calls, write(r, 0, "echo", slices.Repeat([]string{Number(i)}, count)...))
		}
		_ = r.Do(calls...)
		for _, call := range calls {
			if call.Reply == nil || !slices.Equal(call.Reply.Texts(), call.Args) {
				t.Errorf("%v gave %v, %v", call.Args, call.Reply, call.Err)
			}
		}
	})
}

func TestAnErrorNamesItsFileAndLine(t *testing.T) {
	onBothEngines(t, func(t *testing.T, r *Runner) {
		if err := r.Do(write(r, 0, "crash")); err == nil || !strings.Contains(err.Error(), "sample.lua:17:") {
			t.Errorf("got %v", err)
		}
	})
}

func TestAFactFromAnotherPartitionIsFetchedAndTheCallWritesOnce(t *testing.T) {
	onBothEngines(t, func(t *testing.T, r *Runner) {
		ask := write(r, 0, "ask", "1", "far")
		if err := r.Do(write(r, 1, "add", "far", "far")); err != nil || r.Do(ask) != nil {
			t.Fatal(err, ask.Err)
		}
		if answer, written := ask.Reply.Text(0), sizes(t, r, "asked")[0]; answer != "1" || written != "1" {
			t.Errorf("the answer was %q, and the call wrote %s times", answer, written)
		}
	})
}

func TestACostlyReadStopsWithItsCaller(t *testing.T) {
	onBothEngines(t, func(t *testing.T, r *Runner) {
		ctx, leave := context.WithCancel(t.Context())
		step := func() *Call {
			return &Call{Partition: r.Partitions[0], Function: sample.Reader("read"), Args: []string{"a"}}
		}
		first, second := step(), step()
		err := r.DoCostly(ctx, first)
		leave()
		if err != nil || first.Reply == nil || r.DoCostly(ctx, second) == nil || second.Reply != nil {
			t.Errorf("the steps gave %+v and %+v", first, second)
		}
	})
}
