package edge

import (
	"strconv"
	"strings"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
)

// State is an entity's count of one kind of edge, and whether one user's is among them.
type State struct {
	Has    bool
	Count  int64
	Value  string           // of that user's edge
	Counts map[string]int64 // of each value in use; nil if there is none
}

// View is an entity as one user may see it, for a kind and its partner, all at one version.
type View struct {
	State
	Partner State
	Version social.Stamp
	Hidden  bool // whether the counts are withheld, and so zero
}

// StateAt reads the state of an edge of this kind from a script's reply. That is twice the count, plus one if
// the user is counted; or text that starts with that number, as values.encode makes it.
func (k *Kind) StateAt(reply runner.Reply, i int) State {
	var state State
	packed, isNumber := reply[i].(int64)
	if !isNumber {
		words := strings.Split(reply.Text(i), "\t")
		packed, _ = strconv.ParseInt(words[0], 10, 64) // The script wrote these numbers.
		if len(words) > 1 {
			state.Value = k.Spelled(words[1])
		}
		for at := 2; at < len(words); at += 2 {
			if count, _ := strconv.ParseInt(words[at+1], 10, 64); count > 0 {
				if state.Counts == nil {
					state.Counts = map[string]int64{}
				}
				state.Counts[k.Spelled(words[at])] = count
			}
		}
	}
	state.Has, state.Count = packed%2 == 1, packed/2
	return state
}
