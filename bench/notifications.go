package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"socialsvc/internal/store/storetest"
)

// notifications measures what news costs toggles, an inbox behind a crowd, and the memory of a row.
func (l *lab) notifications() {
	l.scoped(l.togglesWithNews)
	l.scoped(l.crowdedInbox)
}

// writeOwners gives post i to the user that ownerOf names.
func writeOwners(w io.Writer, posts int, ownerOf func(i int) int) {
	for i := range posts {
		writeRow(w, `{"kind":"entity","entityType":"post","entityId":"%d","ownerId":"%d"}`+"\n", i, ownerOf(i))
	}
}

// togglesWithNews compares rounds that are long enough to hold the job's runs. Between two of them it waits
// for the job, and counts that processor time too, so that no contender pays for another's work.
func (l *lab) togglesWithNews() {
	const length = 2 * time.Second
	var stores []*storetest.Server
	var trials []trial
	for _, flags := range [][]string{{"--no-notifications"}, nil} {
		redis := l.redis()
		l.load(redis.Flags(), func(w io.Writer) { writeOwners(w, postCount/l.shrink, func(i int) int { return i % userCount }) })
		s := l.socialsvc(append(append(redis.Flags(), "--rate-limit", "0"), flags...))
		s.redisPID = redis.PID()
		stores, trials = append(stores, redis), append(trials, trial{s, toggles})
	}
	results := make([]rounds, len(trials))
	for range max(2, l.rounds/3) {
		for i, t := range trials {
			l.scoped(func() {
				clients := l.connect(t.server, connections)
				service, redis := processorTime(t.pid), processorTime(t.redisPID)
				r := t.drive(clients, length, 1<<30)
				awaitNews(stores[i])
				r.serviceTime, r.redisTime = processorTime(t.pid)-service, processorTime(t.redisPID)-redis
				results[i] = append(results[i], r)
			})
		}
	}
	results[0].report("toggles, --no-notifications", results[0])
	results[1].report("toggles, with notifications", results[0])
	fmt.Printf("processor time of a toggle, with all background work: %.2fx\n", results[1].ratio(results[0], 50, func(r round) float64 {
		return float64(r.serviceTime+r.redisTime) / float64(r.requests)
	}))
	rowMemory("after those toggles", stores[1])
}

func awaitNews(redis *storetest.Server) {
	for {
		if positions := must(redis.Client().HMGet(context.Background(), "socialsvc:partition", "followed", "last").Result()); positions[0] == positions[1] {
			return
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// rowMemory prints all that Redis holds for inboxes, for each row.
func rowMemory(what string, redis *storetest.Server) {
	ctx, client, bytes := context.Background(), redis.Client(), int64(0)
	for _, pattern := range []string{"socialsvc:inbox:*", "socialsvc:notifications*"} {
		for _, key := range must(client.Keys(ctx, pattern).Result()) {
			bytes += must(client.MemoryUsage(ctx, key, 0).Result())
		}
	}
	rows := must(client.HLen(ctx, "socialsvc:notifications").Result())
	fmt.Printf("memory %s: %d rows, %d bytes each\n", what, rows, bytes/max(rows, 1))
}

// crowdedInbox has user 0's post liked by a crowd, and user 1's by ten.
func (l *lab) crowdedInbox() {
	redis, likes := l.redis(), []int{max(1, 2000/l.shrink) * 50, 10}
	l.load(redis.Flags(), func(w io.Writer) { writeOwners(w, 2, func(i int) int { return i }) })
	s := l.socialsvc(redis.Flags())
	var liker atomic.Int64
	for post, count := range likes {
		trial{s, func(dice) string {
			return fmt.Sprintf("PUT /v1/likes/post/%d HTTP/1.1\r\nHost: bench\r\nX-API-Key: %s\r\nX-Act-As: %d\r\n\r\n", post, apiKey, 1_000_000+liker.Add(1))
		}}.drive(l.connect(s, min(count, 50)), 5*time.Minute, count)
		awaitNews(redis)
		if counts := actorCounts(s, post); len(counts) != 1 || counts[0] != count {
			log.Panicf("%d likes made rows with the counts %v", count, counts)
		}
		if post == 0 {
			rowMemory("of an inbox whose one row has 50 actors of 7 bytes", redis)
		}
	}
	for _, path := range []string{"/v1/me/notifications", "/v1/me/notifications/unread"} {
		times := l.timeInTurn(s, []string{"GET " + path + l.callers[0] + "\r\n"}, []string{"GET " + path + l.callers[1] + "\r\n"})
		fmt.Printf("GET %-28s %.3f ms with %d likes, %.3f ms with %d\n", path, millis(times[0]), likes[0], millis(times[1]), likes[1])
	}
}

func actorCounts(s server, user int) (counts []int) {
	request := must(http.NewRequest(http.MethodGet, "http://"+s.address+"/v1/me/notifications", nil))
	request.Header.Set("X-API-Key", apiKey)
	request.Header.Set("X-Act-As", strconv.Itoa(user))
	response := must(http.DefaultClient.Do(request))
	defer func() { _ = response.Body.Close() }()
	var page struct{ Items []struct{ ActorCount int } }
	check(json.NewDecoder(response.Body).Decode(&page))
	for _, row := range page.Items {
		counts = append(counts, row.ActorCount)
	}
	return counts
}
