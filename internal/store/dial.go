package store

import (
	"context"
	"errors"
	"net"

	"github.com/redis/go-redis/v9"
)

// NotSent reports whether a command failed for want of a connection, and so never reached Redis.
func NotSent(err error) bool {
	_, dialing := errors.AsType[dialError](err)
	return dialing || redis.IsAuthError(err) || errors.Is(err, redis.ErrPoolTimeout) || errors.Is(err, redis.ErrClosed)
}

// dialError is a failure to connect: of TCP, of TLS, or of asking the Sentinels for the master.
type dialError struct{ error }

func (e dialError) Unwrap() error { return e.error }

func markDialErrors(client redis.UniversalClient) {
	if cluster, ok := client.(*redis.ClusterClient); ok {
		cluster.OnNewNode(func(node *redis.Client) { node.AddHook(dialHook{}) })
	} else {
		client.AddHook(dialHook{})
	}
}

type dialHook struct{}

func (dialHook) DialHook(dial redis.DialHook) redis.DialHook {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, dialError{err}
		}
		return conn, nil
	}
}

func (dialHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook { return next }

func (dialHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}
