package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"math"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	fewRanked  = 1000
	manyRanked = 1_000_000
)

// leaderboards compares reading the boards of a million posts with those of a thousand comments.
func (l *lab) leaderboards() {
	store, many := l.redis(), manyRanked/l.shrink
	took, _ := l.load(store.Flags(), func(w io.Writer) {
		writeRow(w, edgeHeader)
		for entityType, size := range map[string]int{"comment": fewRanked, "post": many} {
			for id := range size {
				for user := range max(1, 100-id) {
					writeRow(w, "like,%d,%s,%d\n", (id+user)%userCount, entityType, id)
				}
			}
		}
	})
	fmt.Printf("importing a new like for each of %d posts: %.1f s\n", many, took.Seconds())
	ours := l.socialsvc(append(store.Flags(), "--public-leaderboards", "post,comment"))

	for _, query := range []string{"?limit=10", "?limit=10&window=hour", "?limit=100&window=week"} {
		var series [][]string
		for _, entityType := range []string{"comment", "post"} {
			path := "/v1/leaderboards/" + entityType + query
			ours.requireRanking(path)
			series = append(series, []string{"GET " + path + l.callers[0] + "\r\n"})
		}
		times := l.timeInTurn(ours, series...)
		fmt.Printf("%-24s %.3f ms at %d, %.3f ms at %d: %.2fx\n", query, millis(times[0]), fewRanked, millis(times[1]), many, millis(times[1])/millis(times[0]))
	}
}

func (s server) requireRanking(path string) {
	var board struct{ Items []json.RawMessage }
	if s.ask(http.MethodGet, path, &board); len(board.Items) == 0 {
		log.Panicf("%s is empty", path)
	}
}

// trending measures what the boards of windows cost toggles of owned posts, against a build that lacks
// their hooks and so never has their jobs.
func (l *lab) trending() {
	var trials []trial
	var windows []int64
	for _, program := range []string{l.buildWithout("internal/board/trending.lua"), l.program} {
		store := l.redis()
		command := l.command(l.withOwners(store.Flags())...)
		command.Path, command.Env = program, append(command.Env, "SOCIALSVC_NO_NOTIFICATIONS=true")
		s := l.start("", command)
		s.redisPID = store.PID()
		trials = append(trials, trial{l.warmed(s), toggles})
		time.Sleep(4 * time.Second) // The last of those toggles are counted before anything is measured.
		windows = append(windows, must(store.Client().Exists(context.Background(), "socialsvc:trending:like:1:hour").Result()))
	}
	if windows[0] != 0 || windows[1] != 1 {
		log.Panic("only the second build should have a board of the hour")
	}

	sums := l.compareAlone(trials...)
	for i, name := range []string{"without windows", "with windows"} {
		sum := sums[i]
		each := func(d time.Duration) float64 { return millis(d) * 1000 / float64(sum.requests) }
		fmt.Printf("toggles of owned posts, %-16s %6.0f/s %5.3fx  CPU %5.1f µs + Redis %4.1f µs\n",
			name, sum.perSecond(), sum.perSecond()/sums[0].perSecond(), each(sum.serviceTime), each(sum.redisTime))
	}
}

// compareAlone is compare for services with background work. Each is stopped outside its own rounds, so
// that its jobs cannot slow another's, and the rounds are summed, since a job falls in only some of them.
func (l *lab) compareAlone(trials ...trial) []round {
	sums, clients := make([]round, len(trials)), make([][]client, len(trials))
	for i, t := range trials {
		clients[i] = l.connect(t.server, connections)
		check(syscall.Kill(t.pid, syscall.SIGSTOP))
	}
	for range l.rounds {
		for i, t := range trials {
			check(syscall.Kill(t.pid, syscall.SIGCONT))
			r, sum := t.drive(clients[i], l.round, math.MaxInt), sums[i]
			check(syscall.Kill(t.pid, syscall.SIGSTOP))
			sums[i] = round{requests: sum.requests + r.requests, took: sum.took + r.took, serviceTime: sum.serviceTime + r.serviceTime, redisTime: sum.redisTime + r.redisTime}
		}
	}
	return sums
}

// buildWithout builds socialsvc with one Lua module left empty.
func (l *lab) buildWithout(module string) string {
	root := strings.TrimSpace(string(must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}").Output())))
	empty, overlay, program := filepath.Join(l.folder, "empty.lua"), filepath.Join(l.folder, "overlay.json"), filepath.Join(l.folder, "without")
	check(os.WriteFile(empty, []byte("return {}\n"), 0o600))
	check(os.WriteFile(overlay, must(json.Marshal(map[string]any{"Replace": map[string]string{filepath.Join(root, module): empty}})), 0o600))
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-overlay", overlay, "-o", program, "socialsvc/cmd/socialsvc").CombinedOutput(); err != nil {
		log.Panicf("cannot build socialsvc without %s: %v\n%s", module, err, output)
	}
	return program
}
