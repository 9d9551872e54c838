package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"
)

const (
	watcherCount = 10_000
	watchedEach  = 10
	idleTime     = 32 * time.Second
)

// What the hot post shows before and after its like.
const hotBefore, hotAfter = `"hot","likeCount":0`, `"hot","likeCount":1`

func (l *lab) watchers() {
	l.scoped(func() { l.idleWatchers("streams", l.stream) })
	l.scoped(func() { l.idleWatchers("sockets", l.socket) })
}

// idleWatchers holds connections open past two heartbeats, and then times one change reaching them all.
func (l *lab) idleWatchers(name string, open func(ours server, d dice, posts []string) (awaitLike func())) {
	ours := l.socialsvc(l.redis().Flags())
	d := newDice(1, l.callers)
	waits := make([]func(), watcherCount/l.shrink)
	for i := range waits {
		posts := []string{"hot"}
		for range watchedEach - 1 {
			posts = append(posts, d.post())
		}
		waits[i] = open(ours, d, posts)
	}
	time.Sleep(idleTime / time.Duration(l.shrink))

	started := time.Now()
	trial{ours, always("PUT /v1/likes/post/hot")}.drive(l.connect(ours, 1), time.Minute, 1)
	for _, awaitLike := range waits {
		awaitLike()
	}
	fmt.Printf("%d %s of %d entities each: peak resident memory %.0f MB; one like reached them all in %.0f ms\n",
		len(waits), name, watchedEach, peakMemoryMB(ours.pid), millis(time.Since(started)))
}

// stream watches some posts, and returns what waits for the hot one's first like.
func (l *lab) stream(ours server, d dice, posts []string) (awaitLike func()) {
	conn := must(net.Dial("tcp", ours.address))
	l.closers = append(l.closers, func() { _ = conn.Close() })
	check(conn.SetDeadline(time.Now().Add(5 * time.Minute)))
	writeRow(conn, "%s", d.request("GET /v1/live?entity=post:"+strings.Join(posts, "&entity=post:")))
	stream := bufio.NewReader(must(http.ReadResponse(bufio.NewReader(conn), nil)).Body)
	await := func(text string) {
		for !strings.Contains(must(stream.ReadString('\n')), text) {
			continue
		}
	}
	await(hotBefore)
	return func() { await(hotAfter) }
}

// socket is stream on a socket that has signed in. It reads all the while, which answers the service's pings.
func (l *lab) socket(ours server, d dice, posts []string) (awaitLike func()) {
	ctx := context.Background()
	conn, _, err := websocket.Dial(ctx, "ws://"+ours.address+"/v1/socket", nil)
	check(err)
	l.closers = append(l.closers, func() { _ = conn.CloseNow() })
	_, token, _ := strings.Cut(d.request(""), "Bearer ")
	entities := make([]string, len(posts))
	for i, post := range posts {
		entities[i] = fmt.Sprintf(`{"entityType":"post","entityId":%q}`, post)
	}
	check(conn.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"auth","token":%q}`, strings.Fields(token)[0])))
	check(conn.Write(ctx, websocket.MessageText, fmt.Appendf(nil, `{"type":"watch","entities":[%s]}`, strings.Join(entities, ","))))

	await := func(text string) error {
		for {
			_, message, err := conn.Read(ctx)
			if err != nil || bytes.Contains(message, []byte(text)) {
				return err
			} else if bytes.Contains(message, []byte(`"type":"error"`)) {
				return fmt.Errorf("a socket got %s", message)
			}
		}
	}
	check(await(hotBefore))
	liked := make(chan error, 1)
	go func() { liked <- await(hotAfter) }()
	return func() { check(<-liked) }
}
