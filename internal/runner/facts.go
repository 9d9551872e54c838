package runner

import (
	"strconv"
	"strings"
	"time"
)

// optionalPatience is how long a call waits for a fact that it can do without, so that a dead shard
// does not hold up the others.
const optionalPatience = 500 * time.Millisecond

// question is one that facts.lua has asked of another partition.
type question struct {
	call     *Call
	fallback string // "" if there is none
}

// answer fetches the facts that some calls have asked for, side by side and each once. It returns the
// calls that now have theirs, and fails the others.
func (r *Runner) answer(asking []*Call) (ready []*Call) {
	questions := map[string]question{}
	var required, optional []*Call
	for _, asker := range asking {
		for _, text := range asker.questions {
			if _, asked := questions[text]; asked {
				continue
			}
			fields := strings.Split(text, "\t")
			index, _ := strconv.Atoi(fields[0]) // Go gave the script this number.
			function := &Function{module: asker.Function.module, name: fields[1], mode: answering}
			q := question{&Call{Partition: r.Partitions[index], Function: function, Args: fields[2:4]}, fields[4]}
			if questions[text] = q; q.fallback == "" {
				required = append(required, q.call)
			} else {
				optional = append(optional, q.call)
			}
		}
	}

	inTime := r.doWithin(optionalPatience, optional)
	_ = r.Do(required...) // Each call keeps its own error.
	hasOptional := inTime()

	for _, asker := range asking {
		for _, text := range asker.questions {
			q := questions[text]
			if (q.fallback == "" || hasOptional) && q.call.Err == nil {
				q.fallback = q.call.Reply.Text(0)
			} else if q.fallback == "" {
				asker.Err = q.call.Err
			}
			asker.facts = append(asker.facts, text, q.fallback)
		}
		if asker.Err == nil {
			ready = append(ready, asker)
		}
	}
	return ready
}

// doWithin starts some calls. The function that it returns waits, and reports whether they finished
// in time. If not they are still running, and must not be looked at.
func (r *Runner) doWithin(patience time.Duration, calls []*Call) func() bool {
	if calls == nil {
		return func() bool { return true }
	}
	finished, timeout := make(chan struct{}), time.After(patience)
	go func() {
		defer close(finished)
		_ = r.Do(calls...) // Each call keeps its own error.
	}()
	return func() bool {
		select {
		case <-finished:
			return true
		case <-timeout:
			return false
		}
	}
}
