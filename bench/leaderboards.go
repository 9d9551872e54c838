package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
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
