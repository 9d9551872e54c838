package connection

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"socialsvc/internal/servicetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serve echoes a request's body, or on /hijack all that its connection brings.
func serve(t *testing.T) *listener {
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	server := &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/hijack" {
			body, _ := io.ReadAll(r.Body)
			_, _ = w.Write(body)
			return
		}
		raw, buffered, _ := http.NewResponseController(w).Hijack()
		_, _ = io.WriteString(raw, "HTTP/1.1 101 Switching Protocols\r\n\r\n")
		_, _ = io.Copy(raw, io.LimitReader(buffered, 1<<30))
		_ = raw.Close()
	})}
	limited := Adapt(server, tcp)
	go func() { _ = server.Serve(limited) }()
	t.Cleanup(func() { _ = server.Close() })
	return limited.(*listener)
}

type caller struct {
	net.Conn
	t       *testing.T
	replies *bufio.Reader
}

func dial(t *testing.T, l *listener) caller {
	c, err := net.Dial("tcp", l.Addr().String())
	must(t, err)
	t.Cleanup(func() { _ = c.Close() })
	must(t, c.SetDeadline(time.Now().Add(servicetest.Patience)))
	return caller{c, t, bufio.NewReader(c)}
}

func (c caller) send(text string) { go func() { _, _ = io.WriteString(c, text) }() }

// want sends text, and returns the body of a reply with that status.
func (c caller) want(status int, text string) string {
	c.t.Helper()
	c.send(text)
	reply, err := http.ReadResponse(c.replies, nil)
	must(c.t, err)
	body, err := io.ReadAll(reply.Body)
	must(c.t, err)
	if reply.StatusCode != status {
		c.t.Fatalf("got %s %.200s; want %d", reply.Status, body, status)
	}
	return string(body)
}

// unfinished is the start of a request with that many headers.
func unfinished(path string, count int) string {
	return "POST " + path + " HTTP/1.1\r\nHost: h\r\n" + strings.Repeat("a:\r\n", count-1)
}

func TestTooManyHeadersAreRefusedBeforeTheyEnd(t *testing.T) {
	l := serve(t)
	for _, text := range []string{unfinished("/", MaxCount+1) + "\r\n", unfinished("/", 21_000) + "\r\n", unfinished("/", 21_000), unfinished("/", 200)} {
		for earlier := range 2 {
			c := dial(t, l)
			for range earlier {
				c.want(200, unfinished("/", MaxCount)+"\r\n")
			}
			var problem struct{ Code, Detail string }
			must(t, json.Unmarshal([]byte(c.want(431, text)), &problem))
			if problem.Code != "too_large" || !strings.Contains(problem.Detail, "100 headers") {
				t.Errorf("got %+v", problem)
			}
			if rest, _ := io.ReadAll(c.replies); len(rest) > 0 {
				t.Errorf("after the refusal came %q", rest)
			}
		}
	}
}

func TestHeadersThatBeginBehindAnotherRequestAreCounted(t *testing.T) {
	c := dial(t, serve(t))
	c.want(200, unfinished("/", 1)+"\r\n"+unfinished("/", 1)+"half: a line")
	c.want(431, "\r\n"+strings.Repeat("a:\r\n", 21_000))
}

func TestLinesAfterTheHeadersAreNotCounted(t *testing.T) {
	lines, c := strings.Repeat("\n", 2*MaxBytes), dial(t, serve(t))
	for range 3 {
		if c.want(200, fmt.Sprintf("%sContent-Length: %d\r\n\r\n%s\r\n", unfinished("/", MaxCount-1), len(lines), lines)) != lines {
			t.Fatal("the body changed")
		}
	}
	c.want(101, unfinished("/hijack", 1)+"\r\n")
	c.send(lines)
	echo := make([]byte, len(lines))
	if _, err := io.ReadFull(c.replies, echo); err != nil || string(echo) != lines {
		t.Fatalf("a hijacked connection lost data: %v", err)
	}
}

func TestLargeHeadersShareABudget(t *testing.T) {
	l := serve(t)
	large := unfinished("/"+strings.Repeat("x", freeBytes+50_000), 1)
	l.drawn.Add(sharedBytes - 60_000) // Room for one.
	holder := dial(t, l)
	for range 3 {
		holder.want(200, large+"\r\n")
	}
	holder.send(large)
	// The server may have taken the first byte while it finished the request before, and that is not counted.
	servicetest.Eventually(t, "its share to be drawn", func() bool { return l.drawn.Load() >= sharedBytes-60_000+int64(len(large)-freeBytes-1) })
	dial(t, l).want(503, large+"\r\n")
	dial(t, l).want(200, unfinished("/", MaxCount)+"\r\n")

	must(t, holder.Close())
	servicetest.Eventually(t, "every share to be returned", func() bool { return l.drawn.Load() == sharedBytes-60_000 })
	dial(t, l).want(200, large+"\r\n")
}
