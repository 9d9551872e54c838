package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

const (
	feedPosts   = 25
	feedFollows = 200
)

// likedBy times "liked by" for a feed in one call, against the calls that it replaces, and with a
// million likers on one of its posts against a thousand. Caller 0 follows 200, of whom a tenth like each
// post. Caller 1 follows 200 who all like every post, which is the most work. Caller 2 follows 10,000.
func (l *lab) likedBy() {
	store, most := l.redis(), max(manyFans/l.shrink, fewFans)
	l.load(store.Flags(), func(w io.Writer) {
		writeRow(w, edgeHeader)
		for i := range feedFollows {
			writeRow(w, "follow,0,user,u%d\nfollow,1,user,u%d\n", i*fewFans/(feedFollows/10), i*fewFans/feedFollows)
		}
		for i := range 10_000 {
			writeRow(w, "follow,2,user,u%d\n", i*50)
		}
		for post := range feedPosts + 1 {
			for fan := range fewFans {
				writeRow(w, "like,u%d,post,%d\n", fan, post)
			}
		}
		for fan := range most - fewFans {
			writeRow(w, "like,other%d,post,%d\n", fan, feedPosts)
		}
	})
	ours := l.socialsvc(store.Flags())
	for caller, who := range []string{"follows 200, 20 of them likers", "follows 200, all likers", "follows 10,000"} {
		separate := []string{l.feedState(caller, 0, "")}
		for post := range feedPosts {
			for _, known := range []bool{true, false} {
				separate = append(separate, fmt.Sprintf("GET /v1/likes/post/%d/likers?limit=3&known=%t%s\r\n", post, known, l.callers[caller]))
			}
		}
		const likers = `,"likers":3`
		took := l.timeInTurn(ours, separate, []string{l.feedState(caller, 0, likers)}, []string{l.feedState(caller, 1, likers)})
		fmt.Printf("%-31s %d calls %6.2f ms; one call %5.2f ms (%.2fx); with %d likers on a post %5.2f ms (%.2fx of that)\n", who,
			len(separate), millis(took[0]), millis(took[1]), millis(took[1])/millis(took[0]), most, millis(took[2]), millis(took[2])/millis(took[1]))
	}
}

// feedState is a caller's request for a feed's posts from the given one on.
func (l *lab) feedState(caller, first int, more string) string {
	var entities []string
	for post := range feedPosts {
		entities = append(entities, fmt.Sprintf(`{"entityType":"post","entityId":"%d"}`, first+post))
	}
	body := `{"entities":[` + strings.Join(entities, ",") + "]" + more + "}"
	return fmt.Sprintf("POST /v1/state%sContent-Length: %d\r\n\r\n%s", l.callers[caller], len(body), body)
}

// timeInTurn returns the median time of each series of requests, sent one after another on one
// connection. The series take turns, five times in each round, in an order that favours none.
func (l *lab) timeInTurn(s server, series ...[]string) []time.Duration {
	c, times := l.connect(s, 1)[0], make([][]time.Duration, len(series))
	for range 5 * l.rounds {
		for _, i := range c.dice.Perm(len(series)) {
			started := time.Now()
			check(c.conn.SetDeadline(started.Add(time.Minute)))
			for _, request := range series[i] {
				must(io.WriteString(c.conn, request))
				check(skipReply(c.replies))
			}
			times[i] = append(times[i], time.Since(started))
		}
	}
	medians := make([]time.Duration, len(series))
	for i := range series {
		medians[i] = percentile(times[i], 50)
	}
	return medians
}
