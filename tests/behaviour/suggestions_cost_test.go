package behaviour

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// Every list is longer than a call reads of it, and nearly every candidate has to be passed over.
func TestSuggestionsReadAtMostTwentyThousandMembers(t *testing.T) {
	onEach(t, []store{oneRedis}, func(t *testing.T, _ store) {
		server := storetest.Redis(t)
		s := site{redis: server.Client()}.with(Start(t, Options{Store: server.Flags(), Flags: []string{"--public-leaderboards", "user"}}))
		var file strings.Builder
		file.WriteString("kind,userId,entityType,entityId\n")
		for i := range 3000 {
			fmt.Fprintf(&file, "mute,ann,user,muted%d\nfollow,muted%[1]d,user,ann\n", i)
		}
		for i := range 130 {
			fmt.Fprintf(&file, "follow,friend%d,user,new%[1]d\nfollow,ann,user,friend%[1]d\n", i)
			for j := range 130 {
				fmt.Fprintf(&file, "follow,friend%d,user,muted%d\n", i, (23*i+j)%3000)
				if j != i {
					fmt.Fprintf(&file, "follow,friend%d,user,friend%d\n", i, j)
				}
			}
		}
		s.load(t, file.String())
		measure := func(board string) {
			for _, query := range []string{"limit=1", "limit=20", "limit=100"} {
				if members := s.membersRead(t, func() { s.User("ann").Suggestions(query).OK() }); members > 20_000 || members < 10_000 {
					t.Errorf("with %s and a %s board a call read %d members, want most of 20,000 and no more", query, board, members)
				}
			}
		}
		measure("public")

		file.Reset()
		for i := range 3000 {
			fmt.Fprintf(&file, `{"kind":"user","userId":"muted%d","isPrivate":true}`+"\n", i)
		}
		s.load(t, file.String())
		measure("mostly private")
	})
}

// membersRead counts the members and fields that Redis is asked for while read runs.
func (s site) membersRead(t *testing.T, read func()) (members int) {
	conn, err := net.Dial("tcp", s.redis.(*redis.Client).Options().Addr)
	must(t, err)
	defer func() { _ = conn.Close() }()
	must(t, conn.SetDeadline(time.Now().Add(Patience)))
	_, err = io.WriteString(conn, "MONITOR\r\n")
	must(t, err)
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, 1<<20) // One line may have a whole script.
	lines.Scan()
	read()
	s.do(t, "ECHO", "end")
	for lines.Scan() {
		words := strings.Fields(strings.ReplaceAll(lines.Text(), `"`, ""))[3:]
		switch words[0] {
		case "ECHO":
			return members
		case "ZMSCORE", "HMGET", "HGET", "ZSCORE":
			if !strings.HasSuffix(words[1], "socialsvc:partition") {
				members += len(words) - 2
			}
		case "ZRANGE", "ZREVRANGE":
			last, err := strconv.Atoi(words[3])
			must(t, err)
			members += min(last+1, int(s.redis.ZCard(t.Context(), words[1]).Val()))
		}
	}
	t.Fatalf("MONITOR ended early: %v", lines.Err())
	return 0
}
