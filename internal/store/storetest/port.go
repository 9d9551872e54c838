package storetest

import (
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"testing"
)

// Ports come from below the range that systems give to outgoing connections, so a server that is
// killed finds its port free when it restarts.
const (
	loopback  = "127.0.0.1"
	firstPort = 12000
	portCount = 18000
)

// port is a TCP port that no other user of this package takes, in any process. The claim is a
// socket on the UDP port of the same number, which the system releases even after a crash.
type port struct {
	number string
	claim  net.PacketConn
}

func claimPort() (*port, error) {
	var err error
	for range 100 {
		p := &port{number: strconv.Itoa(firstPort + rand.IntN(portCount))}
		if p.claim, err = net.ListenPacket("udp", p.addr()); err != nil {
			continue
		}
		var trial net.Listener
		if trial, err = net.Listen("tcp", p.addr()); err == nil {
			return p, trial.Close()
		}
		p.release()
	}
	return nil, fmt.Errorf("no free port: %w", err)
}

// FreeAddress claims a loopback address until the test ends, for a server that cannot pick its own.
func FreeAddress(t testing.TB) string {
	t.Helper()
	p, err := claimPort()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.release)
	return p.addr()
}

func (p *port) addr() string { return net.JoinHostPort(loopback, p.number) }

func (p *port) release() { _ = p.claim.Close() }
