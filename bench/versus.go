package main

import (
	"fmt"

	"socialsvc/internal/store/storetest"
)

// versus holds this build to the plain recipe and to another build, both with default settings and an owner for every post.
func (l *lab) versus() {
	if l.other == "" {
		fmt.Println("skipped: name another build with -versus")
		return
	}
	asOther := func(start func() server) server {
		defer func(own string) { l.program = own }(l.program)
		l.program = l.other
		s := start()
		s.name = "the other build"
		return s
	}
	l.scoped(func() {
		baseline, ours := l.pair()
		other := asOther(func() server { return l.ours() })
		results := l.compare(connections, trial{baseline, toggles}, trial{other, toggles}, trial{ours, toggles})
		results[0].report("toggles, baseline", results[0])
		results[1].report("toggles, the other build", results[0])
		results[2].report("toggles, socialsvc", results[0])
		results[2].report("the same, against the other", results[1])
		l.contest("reads", connections, reads, other, ours)
		l.contest("/v1/state", connections, states, other, ours)
		fmt.Printf("peak resident memory: socialsvc %.0f MB, the other build %.0f MB\n", peakMemoryMB(ours.pid), peakMemoryMB(other.pid))
	})

	onThreeMasters := func() server {
		cluster := must(storetest.StartCluster(0))
		l.closers = append(l.closers, cluster.Close)
		return l.warmed(l.socialsvc(l.withOwners(cluster.Flags())))
	}
	other, ours := asOther(onThreeMasters), onThreeMasters()
	l.contest("toggles, 3 masters", connections, toggles, other, ours)
	l.contest("reads, 3 masters", connections, reads, other, ours)
	fmt.Printf("peak resident memory: socialsvc %.0f MB, the other build %.0f MB\n", peakMemoryMB(ours.pid), peakMemoryMB(other.pid))
}
