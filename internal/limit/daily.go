// Package limit bounds how much each user may write. Each instance counts for itself, in memory.
package limit

import (
	"slices"
	"time"

	"socialsvc/internal/social"
)

const day = 24 * time.Hour

// Daily bounds how many edges each user makes in a day. A nil Daily has no limits.
type Daily struct {
	edges, follows, blocks *Allowance
}

// NewDaily allows so many new edges, of which so many may be follows of users and requests; 0 is no limit.
// Blocks are counted apart, so that a user who has run out of likes can still block someone.
func NewDaily(edges, follows int) *Daily {
	if edges == 0 && follows == 0 {
		return nil
	}
	daily := func(size int, what, flag string) *Allowance {
		return NewAllowance(size, day, social.Errorf(social.RateLimited, "a user may make %d new %s a day (%s)", size, what, flag))
	}
	return &Daily{
		edges:   daily(edges, "edges", "--daily-limit"),
		follows: daily(follows, "follows of users", "--daily-follow-limit"),
		blocks:  daily(edges, "blocks", "--daily-limit"),
	}
}

// allowancesOf returns those that a tap is charged to if it makes an edge, which may be a request.
func (d *Daily) allowancesOf(tap *social.Tap, isRequest bool) []*Allowance {
	switch {
	case tap.Err != nil || tap.Action == social.Remove:
		return nil
	case tap.Kind == social.Block:
		return []*Allowance{d.blocks}
	case tap.Kind == social.Follow && (isRequest || tap.Entity.Type.IsUser()):
		return []*Allowance{d.edges, d.follows}
	}
	return []*Allowance{d.edges}
}

// Apply has write make one user's taps in order, and charges for those that made an edge. A tap that would make
// an edge past a limit gets an *Error. Nothing is reserved, so concurrent calls can overshoot.
func (d *Daily) Apply(taps []*social.Tap, write func(...*social.Tap)) {
	if d == nil {
		write(taps...)
		return
	}
	refusal := d.refusal(taps, true)
	if refusal != nil && len(taps) > 1 { // Only some may fit, and which depends on what the earlier ones do.
		for one := range slices.Chunk(taps, 1) {
			d.Apply(one, write)
		}
		return
	}
	if refusal != nil {
		taps[0].OverLimit = d.refusal(taps, false)
		taps[0].OverRequestLimit = refusal
	}
	write(taps...)
	for _, tap := range taps {
		for _, allowance := range d.allowancesOf(tap, tap.Result.HasRequested) {
			if tap.Result.Created {
				allowance.charge(tap.User)
			}
		}
	}
}

// refusal returns nil if there is room for every tap to make an edge. Else it names the limit with the longest wait.
func (d *Daily) refusal(taps []*social.Tap, areRequests bool) error {
	var longest *Error
	needed := map[*Allowance]int{}
	for _, tap := range taps {
		for _, allowance := range d.allowancesOf(tap, areRequests) {
			needed[allowance]++
		}
	}
	for allowance, edges := range needed {
		if wait := allowance.wait(taps[0].User, edges); wait > 0 && (longest == nil || wait > longest.Wait) {
			longest = &Error{allowance.refusal, wait}
		}
	}
	if longest == nil {
		return nil
	}
	return longest
}
