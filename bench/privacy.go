package main

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"
)

const waitingRequests = 100_000

// privacy compares a feed of private posts with one of public ones, and a page of requests with one of
// followers. Then the user with those requests goes public.
func (l *lab) privacy() {
	store, waiting := l.redis(), waitingRequests/l.shrink
	l.load(store.Flags(), func(w io.Writer) {
		writeRow(w, `{"kind":"user","userId":"0","isPrivate":true}`+"\n")
		for n := range stateSize {
			writeRow(w, `{"kind":"user","userId":"private-%d","isPrivate":true}`+"\n", n)
		}
		for _, who := range []string{"public", "private"} {
			for n := range stateSize {
				writeRow(w, `{"kind":"entity","entityType":"post","entityId":"%s-%d","ownerId":"%[1]s-%[2]d"}`+"\n", who, n)
			}
			for n := range stateSize {
				writeRow(w, `{"kind":"follow","userId":"0","entityType":"user","entityId":"%s-%d"}`+"\n", who, n)
				writeRow(w, `{"kind":"like","userId":"1","entityType":"post","entityId":"%s-%d"}`+"\n", who, n)
			}
		}
		for n := range waiting {
			writeRow(w, `{"kind":"request","userId":"asker-%d","entityId":"0"}`+"\n", n)
			writeRow(w, `{"kind":"follow","userId":"fan-%d","entityType":"user","entityId":"0"}`+"\n", n)
		}
	})
	ours := l.socialsvc(store.Flags())

	feed := func(who string) []string {
		var names []string
		for n := range stateSize {
			names = append(names, fmt.Sprintf(`{"entityType":"post","entityId":"%s-%d"}`, who, n))
		}
		body := `{"entities":[` + strings.Join(names, ",") + "]}"
		return []string{fmt.Sprintf("POST /v1/state%sContent-Length: %d\r\n\r\n%s", l.callers[0], len(body), body)}
	}
	get := func(path string) []string { return []string{"GET " + path + l.callers[0] + "\r\n"} }
	times := l.timeInTurn(ours, feed("public"), feed("private"), get("/v1/follows/user/0/followers"), get("/v1/me/requests"))
	fmt.Printf("/v1/state of %d posts: %.2f ms by public owners, %.2f ms by private ones, %.2fx\n",
		stateSize, millis(times[0]), millis(times[1]), float64(times[1])/float64(times[0]))
	fmt.Printf("a page of %d: %.2f ms of followers, %.2f ms of requests\n", waiting, millis(times[2]), millis(times[3]))

	request := must(http.NewRequest(http.MethodPut, "http://"+ours.address+"/v1/users/0", strings.NewReader(`{"isPrivate":false}`)))
	request.Header.Set("X-API-Key", apiKey)
	started := time.Now()
	check(must(http.DefaultClient.Do(request)).Body.Close())
	for profile := (struct{ FollowerCount int }{}); profile.FollowerCount < 2*waiting; ours.ask(http.MethodGet, "/v1/users/0", &profile) {
		if time.Sleep(50 * time.Millisecond); time.Since(started) > 5*time.Minute {
			check(fmt.Errorf("only %d follow", profile.FollowerCount))
		}
	}
	fmt.Printf("going public accepted %d requests in %.1f s\n", waiting, time.Since(started).Seconds())
}
