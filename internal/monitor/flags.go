package monitor

import (
	"log/slog"

	"socialsvc/internal/runner"
	"socialsvc/internal/store"
)

// Flag says that a partition has lost data, and that check --repair has not run since.
type Flag struct {
	Partition    *store.Partition
	Stamp, Cause string
}

// Flags reads the repair flags. With an error, it still gives those of the partitions that answered.
func Flags(r *runner.Runner) ([]Flag, error) {
	calls := r.Everywhere(readPulse)
	err := r.Do(calls...)
	return flagsOf(calls), err
}

func flagsOf(pulses []*runner.Call) (flags []Flag) {
	for _, call := range pulses {
		if call.Err == nil && call.Reply.Bool(1) {
			cause := call.Reply.Text(2)
			if cause == "" { // Format 1 knew no other.
				cause = "a failover lost messages between partitions"
			}
			flags = append(flags, Flag{call.Partition, call.Reply.Text(1), cause})
		}
	}
	return flags
}

// Lower lowers flags that have not been raised again since they were read.
func Lower(r *runner.Runner, flags []Flag) error {
	calls := make([]*runner.Call, len(flags))
	for i, flag := range flags {
		calls[i] = &runner.Call{Partition: flag.Partition, Function: lowerFlag, Args: []string{flag.Stamp}}
	}
	return r.Do(calls...)
}

// ByCause gives the indexes of the partitions that have each cause.
func ByCause(flags []Flag) map[string][]int {
	partitions := map[string][]int{}
	for _, flag := range flags {
		partitions[flag.Cause] = append(partitions[flag.Cause], flag.Partition.Index)
	}
	return partitions
}

// Log writes an error for each cause.
func Log(flags []Flag) {
	for cause, partitions := range ByCause(flags) {
		slog.Error("the store has lost data; send any lost privacy settings again, then run socialsvc check --repair",
			"partitions", partitions, "cause", cause)
	}
}
