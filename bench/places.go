package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

const (
	longThread  = 100_000
	wideFollows = 2000
	// The posts of this section are spread over the year after this second.
	yearStart   = 1_700_000_000
	yearSeconds = 365 * 86400
)

// The callers of the section places. Most follow 200 authors.
const (
	plainReader  = iota
	joiner       // also follows 30 topics and is in 5 groups
	repostReader // those authors repost a quarter as much as they publish
	fewReader    // the top row is a post with ten reposts
	viralReader  // it has a million
	wideReader   // follows wideFollows
	unknown      // has no followers
	celebrated   // has a million
)

var placeTypes = []string{"--entity-types", "post=1,comment=2,user=3,topic=5,group=6"}

// places holds each use of threads, topics, groups and reposts to a plain or a small one, on one connection.
func (l *lab) places() {
	store := l.redis()
	l.load(append(store.Flags(), placeTypes...), l.writePlaces)
	s := l.serveOn(store, append(placeTypes, "--rate-limit", "0", "--daily-limit", "0")...)
	get := func(caller int, path string) workload {
		return func(dice) string { return "GET " + path + l.callers[caller] + "\r\n" }
	}
	pair := func(first string, usual workload, second string, other workload) {
		results := l.compare(1, trial{s, usual}, trial{s, other})
		results[0].report(first, results[0])
		results[1].report("  "+second, results[0])
	}

	const home = "/v1/me/timeline"
	pair("a profile's page", get(plainReader, "/v1/users/author-7/timeline"), "a page of comments", get(plainReader, "/v1/entities/post/long/timeline"))
	pair("a home page", get(joiner, home), "with 30 topics and 5 groups", get(joiner, home+"?sources=user,topic,group"))
	for _, order := range []string{"top", "hot"} {
		pair(order+" among 100", get(plainReader, "/v1/entities/topic/few/timeline?order="+order),
			fmt.Sprint("among ", timelineAuthors*postsEach/l.shrink), get(plainReader, "/v1/entities/topic/all/timeline?order="+order))
	}
	pair("a home page", get(plainReader, home), fmt.Sprintf("with %d reposts in 20 rows", s.repostsOnPage(repostReader)), get(repostReader, home))
	pair("a page with a post of 10 reposts", get(fewReader, home), fmt.Sprint("of ", manyFans/l.shrink), get(viralReader, home))
	for caller, follows := range map[int]int{plainReader: 200, wideReader: wideFollows} {
		var first struct{ Marker string }
		s.get(fmt.Sprint(caller), home, &first)
		for stranger := range 20 {
			s.asBackend(http.MethodPut, fmt.Sprintf("/v1/entities/post/new-%d-%d", caller, stranger), fmt.Sprintf(`{"ownerId":"stranger-%d","publishedAt":"2020-01-01T00:00:00Z"}`, stranger))
		}
		pair(fmt.Sprintf("a home page at %d follows", follows), get(caller, home), "no new posts", get(caller, home+"/new?marker="+first.Marker))
	}
	pair("a repost or its undo, no followers", l.reposting(unknown), fmt.Sprint(manyFans/l.shrink, " followers"), l.reposting(celebrated))

	comments := fmt.Sprint(longThread/l.shrink, " comments")
	hiding, moving := []string{`{"audience":"owner"}`, `{"audience":null}`}, []string{`{"parent":"post:1"}`, `{"parent":"post:2"}`}
	pair("hiding or showing a post", putting("short", hiding), comments, putting("long", hiding))
	pair("moving a post", putting("short", moving), comments, putting("long", moving))
	s.timeDeletion("short", "no comments")
	s.timeDeletion("long", comments)
}

// reposting makes a caller repost and undo in turn. It is for one connection.
func (l *lab) reposting(caller int) workload {
	var count int
	return func(dice) string {
		count++
		return []string{"DELETE", "PUT"}[count%2] + " /v1/reposts/post/3" + l.callers[caller] + "\r\n"
	}
}

// putting has the backend send a post some bodies in turn. It is for one connection.
func putting(post string, bodies []string) workload {
	var count int
	return func(dice) string {
		count++
		body := bodies[count%len(bodies)]
		return fmt.Sprintf("PUT /v1/entities/post/%s HTTP/1.1\r\nHost: bench\r\nX-API-Key: %s\r\nContent-Length: %d\r\n\r\n%s", post, apiKey, len(body), body)
	}
}

func (s server) repostsOnPage(caller int) int {
	type row struct{ RepostedAt string }
	var page struct{ Items []row }
	s.get(fmt.Sprint(caller), "/v1/me/timeline", &page)
	return len(slices.DeleteFunc(page.Items, func(r row) bool { return r.RepostedAt == "" }))
}

// asBackend makes a request with the API key, and returns the status that its reply has, if it is about a deletion.
func (s server) asBackend(method, path, body string) (status string) {
	request := must(http.NewRequest(method, "http://"+s.address+path, strings.NewReader(body)))
	request.Header.Set("X-API-Key", apiKey)
	var reply struct{ Status string }
	decode(must(http.DefaultClient.Do(request)), &reply)
	return reply.Status
}

// timeDeletion prints how long the deletion of a post with its children takes to answer, and to be done.
func (s server) timeDeletion(post, what string) {
	began := time.Now()
	s.asBackend(http.MethodDelete, "/v1/entities/post/"+post+"?children=true", "")
	answered := time.Since(began)
	for s.asBackend(http.MethodGet, "/v1/deletions/post/"+post, "") != "done" {
		time.Sleep(100 * time.Millisecond)
	}
	fmt.Printf("deleting a post with %s: answered in %.1f ms, done in %.1f s\n", what, millis(answered), time.Since(began).Seconds())
}
