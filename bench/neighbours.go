package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"sync"
	"time"

	"socialsvc/internal/store/storetest"
)

const (
	costlyLoops   = 16
	costlyFollows = 10_000
)

var scriptCalls = regexp.MustCompile(`cmdstat_eval\w*:calls=(\d+)`)

// neighbours measures what others pay for costly reads, and what a metered host would bill an idle instance.
func (l *lab) neighbours() {
	store := l.redis()
	l.load(store.Flags(), func(w io.Writer) {
		writeRow(w, edgeHeader)
		for n := range costlyFollows {
			writeRow(w, "follow,0,user,star-%d\nlike,star-%[1]d,post,big\n", n)
		}
	})
	ours := l.socialsvc(store.Flags())
	reader, spell := l.connect(ours, 1), 6*l.round
	idle := trial{ours, reads}.drive(reader, spell, math.MaxInt)
	for _, post := range []string{"empty", "big"} {
		var loops sync.WaitGroup
		var costly round
		known := func(dice) string { return "GET /v1/likes/post/" + post + "/likers?known=true" + l.callers[0] + "\r\n" }
		clients := l.connect(ours, costlyLoops)
		loops.Go(func() { costly = trial{ours, known}.drive(clients, spell, math.MaxInt) })
		beside := trial{ours, reads}.drive(reader, spell, math.MaxInt)
		loops.Wait()
		fmt.Printf("beside %d loops of known=true on the %s list (%.1f ms a call): a read's median %.2f ms, %.1fx idle; p99 %.2f ms, %.1fx\n",
			costlyLoops, post, millis(costly.median), millis(beside.median), float64(beside.median)/float64(idle.median),
			millis(beside.p99), float64(beside.p99)/float64(idle.p99))
	}

	cluster := must(storetest.StartCluster(0))
	l.closers = append(l.closers, cluster.Close)
	l.socialsvc(cluster.Flags())
	scripts := func() (count int) {
		for _, master := range cluster.Masters {
			for _, match := range scriptCalls.FindAllStringSubmatch(master.Client().Info(context.Background(), "commandstats").Val(), -1) {
				count += must(strconv.Atoi(match[1]))
			}
		}
		return count
	}
	time.Sleep(spell)
	before, watched := scripts(), 40*l.round
	time.Sleep(watched)
	fmt.Printf("an idle instance on a cluster: %.0f scripts/s\n", float64(scripts()-before)/watched.Seconds())
}
