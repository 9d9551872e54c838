package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	fewRanked  = 1000
	manyRanked = 1_000_000

	trendingHooks = "internal/board/trending.lua"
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
	for _, program := range []string{l.buildWithout(trendingHooks), l.program} {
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

	results := l.compare(connections, trials...)
	results[0].report("toggles, without windows", results[0])
	results[1].report("toggles, with windows", results[0])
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
