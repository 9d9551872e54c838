package connection

import (
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"socialsvc/internal/servicetest"
)

// net/http begins its watch once a body has been read, so the first request has one.
func TestARequestThatIgnoresAHangUpEndsTheWatchForItselfAlone(t *testing.T) {
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	watchEnded, waiting, hungUp := make(chan struct{}), make(chan struct{}), make(chan struct{})
	server := &http.Server{Handler: http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/short":
			IgnoreHangUp(r.Context())
			_, _ = io.ReadAll(r.Body)
			for c := r.Context().Value(connKey{}).(*conn); c.unwatched.Load() && t.Context().Err() == nil; {
				time.Sleep(time.Millisecond)
			}
			close(watchEnded)
		case "/late":
			IgnoreHangUp(r.Context())
		case "/long":
			close(waiting)
			<-r.Context().Done()
			close(hungUp)
		}
	})}
	adapted := Adapt(server, tcp)
	go func() { _ = server.Serve(adapted) }()
	t.Cleanup(func() { _ = server.Close() })
	await := func(what string, event chan struct{}) {
		select {
		case <-event:
		case <-time.After(servicetest.Patience):
			t.Fatal("gave up waiting for " + what)
		}
	}

	c := dial(t, adapted.(*listener))
	c.send("PUT /short HTTP/1.1\r\nHost: a\r\nContent-Length: 1\r\n\r\nx" + "GET /late HTTP/1.1\r\nHost: a\r\n\r\n" + "GET /long HTTP/1.1\r\nHost: a\r\n\r\n")
	await("the watch to end", watchEnded)
	await("the last request", waiting)
	must(t, c.Close())
	await("the hang-up", hungUp)
}
