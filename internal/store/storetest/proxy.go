package storetest

import (
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/Shopify/toxiproxy/v2/toxics"
	"github.com/rs/zerolog"
)

// Proxy stands between the service and one server, and damages what the server sends back. By then
// the server has done the work, which is the case that a client cannot tell from a lost request.
type Proxy struct {
	proxy   *toxiproxy.Proxy
	replies *replyFaults
}

// Proxied starts a proxy to a server, and stops it when the test ends.
func Proxied(t testing.TB, server *Server) *Proxy {
	t.Helper()
	toxics.Register("reply_faults", new(replyFaults))
	owner := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(owner, "redis", loopback+":0", server.Addr())
	toxic, err := proxy.Toxics.AddToxicJson(strings.NewReader(`{"type": "reply_faults", "stream": "downstream"}`))
	if err == nil {
		err = proxy.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(proxy.Stop)
	return &Proxy{proxy, toxic.Toxic.(*replyFaults)}
}

// Addr is the proxy's host and port.
func (p *Proxy) Addr() string { return p.proxy.Listen }

// URL is the value of --redis-url.
func (p *Proxy) URL() string { return "redis://" + p.Addr() }

// Flags point the service at the proxy.
func (p *Proxy) Flags() []string { return []string{"--redis-url", p.URL()} }

// LoseNextCommit closes the connection of the next transaction whose reply matches a pattern, in place of passing that on.
func (p *Proxy) LoseNextCommit(pattern string) {
	p.replies.loseNext.Store(regexp.MustCompile(`(?s)\+QUEUED.*` + pattern))
}

// Silence makes each connection that carries a reply go quiet for good, though it stays open.
// Turned off, it leaves those connections as they are, and spares the rest.
func (p *Proxy) Silence(on bool) { p.replies.silence.Store(on) }

// replyFaults is a toxic that all of a proxy's connections share.
type replyFaults struct {
	loseNext atomic.Pointer[regexp.Regexp]
	silence  atomic.Bool
}

// Pipe carries one connection's replies.
func (f *replyFaults) Pipe(stub *toxics.ToxicStub) {
	silent := false
	for chunk := range stub.Input {
		silent = silent || f.silence.Load()
		switch lose := f.loseNext.Load(); {
		case silent:
		case lose != nil && lose.Match(chunk.Data) && f.loseNext.CompareAndSwap(lose, nil):
			stub.Close()
			silent = true
		default:
			stub.Output <- chunk
		}
	}
	stub.Close()
}
