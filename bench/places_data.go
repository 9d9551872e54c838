package main

import (
	"fmt"
	"io"
	"math/rand/v2"
)

// writePlaces gives every post the topic all and one of 600 others, and the first hundred the topic few.
func (l *lab) writePlaces(w io.Writer) {
	random, authors := rand.New(rand.NewPCG(1, 0)), timelineAuthors/l.shrink
	posts := authors * postsEach
	entity := func(entityType string, id any, fields string, args ...any) {
		writeRow(w, `{"kind":"entity","entityType":%q,"entityId":"%v","ownerId":"author-%d","publishedAt":%d%s}`+"\n",
			entityType, id, random.IntN(authors), yearStart+random.IntN(yearSeconds), fmt.Sprintf(fields, args...))
	}
	edge := func(kind string, user any, entityType string, id any, second int) {
		writeRow(w, `{"kind":%q,"userId":"%v","entityType":%q,"entityId":"%v","createdAt":%d}`+"\n", kind, user, entityType, id, yearStart+second)
	}
	author := func(n int) string { return fmt.Sprint("author-", n%authors) }

	writeRow(w, oneBlock)
	for n := range authors {
		writeRow(w, `{"kind":"user","userId":"author-%d","name":"Author %[1]d","avatarUrl":"https://example.com/%[1]d.png"}`+"\n", n)
	}
	for post := range posts {
		topics := fmt.Sprintf(`"topic:all","topic:%d"`, random.IntN(600))
		if post < 100 {
			topics += `,"topic:few"`
		}
		writeRow(w, `{"kind":"entity","entityType":"post","entityId":"%d","ownerId":%q,"publishedAt":%d,"topics":[%s]}`+"\n",
			post, author(post), yearStart+random.IntN(yearSeconds), topics)
	}
	for _, post := range []string{"short", "long", "ten", "viral"} {
		writeRow(w, `{"kind":"entity","entityType":"post","entityId":%q,"ownerId":"host","publishedAt":%d}`+"\n", post, yearStart)
	}
	for group := range 5 {
		writeRow(w, `{"kind":"entity","entityType":"group","entityId":"%d","ownerId":"host-%[1]d","audience":"members"}`+"\n", group)
	}
	for post := range posts / 50 {
		entity("post", fmt.Sprint("in-group-", post), `,"parent":"group:%d"`, post%5)
	}
	for comment := range longThread / l.shrink {
		entity("comment", comment, `,"parent":"post:long"`)
	}

	for post := range posts {
		for range random.IntN(6) {
			edge("like", author(random.IntN(authors)), "post", post, 0)
		}
	}
	for n := range 200 {
		for _, caller := range []int{plainReader, joiner, fewReader, viralReader} {
			if n > 0 || caller == plainReader || caller == joiner { // The last two follow a reposter instead.
				edge("follow", caller, "user", author(n), 0)
			}
		}
		edge("follow", repostReader, "user", author(200+n), 0)
		for range postsEach / 4 {
			edge("repost", author(200+n), "post", 100+random.IntN(posts-100), random.IntN(yearSeconds))
		}
	}
	for n := range min(wideFollows, authors) {
		edge("follow", wideReader, "user", author(n), 0)
	}
	for topic := range 30 {
		edge("follow", joiner, "topic", topic, 0)
	}
	for group := range 5 {
		edge("follow", joiner, "group", group, 0)
	}
	for caller, reposted := range map[int]struct {
		post  string
		count int
	}{fewReader: {"ten", 10}, viralReader: {"viral", manyFans / l.shrink}} {
		for fan := range reposted.count - 1 {
			edge("repost", fmt.Sprint("fan-", fan), "post", reposted.post, fan)
		}
		edge("repost", "last-of-"+reposted.post, "post", reposted.post, yearSeconds)
		edge("follow", caller, "user", "last-of-"+reposted.post, 0)
	}
	for fan := range manyFans / l.shrink {
		edge("follow", fmt.Sprint("fan-", fan), "user", celebrated, 0)
	}
}
