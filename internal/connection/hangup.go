package connection

import (
	"context"
	"net"
)

type connKey struct{}

func withConn(ctx context.Context, c net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, c)
}

// IgnoreHangUp says that a request will be finished whether or not its caller stays, so its context need not end
// if the caller goes. Watching for that takes about a tenth of the time that the service spends on a like.
func IgnoreHangUp(request context.Context) {
	if c, ok := request.Value(connKey{}).(*conn); ok {
		c.unwatched.Store(true)
	}
}

// readDuringRequest reads a body, or else is net/http's watch: a read of one byte beside the handler, which it
// must interrupt afterwards. Given nothing, that watch simply ends.
func (c *conn) readDuringRequest(buffer []byte) (int, error) {
	if len(buffer) == 1 && c.unwatched.Swap(false) {
		return 0, nil
	}
	return c.TCPConn.Read(buffer)
}
