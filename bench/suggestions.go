package main

import (
	"fmt"
	"io"
	"strconv"
)

// suggestions measures how good suggestions are, on a graph of its own and on any that is given, and how
// long they take.
func (l *lab) suggestions() {
	l.scoped(func() {
		l.recall("communities, 40% followed back", communityGraph(1, max(4000/l.shrink, 1000), 25, 0.6, 0.4))
	})
	l.scoped(func() {
		l.recall("communities, none followed back", communityGraph(2, max(4000/l.shrink, 1000), 20, 0.8, 0))
	})
	if *edgeList == "" {
		fmt.Println("recall on a real graph: skipped, since -edges names no file")
	} else {
		l.scoped(func() { l.recall(*edgeList, readFollows(*edgeList)) })
	}
	l.suggestionTimes()
}

// suggestionTimes times callers whose every list is long enough to use up its share of a call's reading.
// Caller 0 follows 50, caller 1 follows 10,000, and caller 2 the same 50 and a user with a million followers.
func (l *lab) suggestionTimes() {
	const users, active, followsEach = 20_000, 1000, 200
	store, most, random := l.redis(), manyFans/l.shrink, newDice(1, nil)
	l.load(store.Flags(), func(w io.Writer) {
		writeRow(w, edgeHeader)
		for user := range active {
			for i := range followsEach { // Half are of other active users, and half of anyone.
				if followed := random.IntN([]int{active, users}[i%2]); followed != user {
					writeRow(w, "follow,u%d,user,u%d\n", user, followed)
				}
			}
		}
		for i := range 10_000 {
			writeRow(w, "follow,1,user,u%d\n", 9999-i)
		}
		for i := range 50 {
			writeRow(w, "follow,0,user,u%d\nfollow,2,user,u%[1]d\n", i)
		}
		for fan := range most {
			writeRow(w, "follow,u%d,user,star\n", fan)
		}
		writeRow(w, "follow,2,user,star\n")
	})
	ours := l.socialsvc(append(store.Flags(), "--public-leaderboards", "user"))
	for caller, who := range []string{"follows 50", "follows 10,000", fmt.Sprintf("follows one with %d followers", most), "follows nobody"} {
		request := func(limit int) []string {
			return []string{"GET /v1/me/suggestions?limit=" + strconv.Itoa(limit) + l.callers[caller] + "\r\n"}
		}
		took := l.timeInTurn(ours, request(20), request(100))
		fmt.Printf("%-36s median %5.1f ms for 20 suggestions, %5.1f ms for 100\n", who, millis(took[0]), millis(took[1]))
	}
}
