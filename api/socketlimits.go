package api

import (
	"bytes"
	"context"
	"errors"
	"io"
	"time"
	"unicode/utf8"

	"github.com/coder/websocket"

	"socialsvc/internal/social"
)

const (
	// maxMessageBytes has room for live.MaxEntities of the longest ids.
	maxMessageBytes = 512 << 10
	// Past its first freeMessageBytes, a message that is still arriving draws on sharedMessageBytes.
	freeMessageBytes   = 16 << 10
	sharedMessageBytes = 64 << 20

	// A message counts once, and once more for each bytesPerMessage.
	messagesPerSecond = 50
	messageBurst      = 200
	bytesPerMessage   = 4 << 10
	// maxExcess is how many messages a socket is refused for their rate before it is closed.
	maxExcess = 1000
)

var (
	errMessageTooLarge = social.Errorf(social.TooLarge, "a message is at most %d KiB", maxMessageBytes>>10)
	errMessagesTooBusy = social.Errorf(social.Unavailable, "too many large messages are arriving at once")
	errMessageNotText  = social.Errorf(social.InvalidRequest, "a message is JSON in a text frame, in UTF-8")
	errMessagesTooFast = social.Errorf(social.RateLimited, "a socket takes %d messages a second, and %d at once; each %d KiB counts as one more",
		messagesPerSecond, messageBurst, bytesPerMessage>>10)
)

// incoming is a client's message, or why it is refused.
type incoming struct {
	data    []byte
	refusal error
	closing websocket.StatusCode // if the socket cannot stay open
}

// receive passes on the client's messages, and closes the channel when there can be no more.
func (k *socket) receive(ctx context.Context, messages chan<- incoming) {
	defer close(messages)
	k.conn.SetReadLimit(-1) // readMessage has the limit, so that it can say why.
	for {
		message, err := k.readMessage()
		if err != nil {
			return
		}
		select {
		case messages <- message:
		case <-ctx.Done():
			return
		}
		if message.closing != 0 {
			return
		}
	}
}

// readMessage waits for a message. Once it has begun, it has as long to arrive as a request has.
func (k *socket) readMessage() (incoming, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	kind, reader, err := k.conn.Reader(ctx)
	if err != nil {
		return incoming{}, err
	}
	defer time.AfterFunc(k.Timeout, cancel).Stop()

	var data bytes.Buffer
	for {
		_, err := io.CopyN(&data, reader, freeMessageBytes)
		switch {
		case data.Len() > maxMessageBytes:
			return incoming{refusal: errMessageTooLarge, closing: websocket.StatusMessageTooBig}, nil
		case errors.Is(err, io.EOF):
			return k.judge(kind, data.Bytes()), nil
		case err != nil:
			return incoming{}, err
		}
		defer k.socketBytes.Add(-freeMessageBytes)
		if k.socketBytes.Add(freeMessageBytes) > sharedMessageBytes {
			return incoming{refusal: errMessagesTooBusy, closing: websocket.StatusTryAgainLater}, nil
		}
	}
}

func (k *socket) judge(kind websocket.MessageType, data []byte) incoming {
	if !k.allowance.AllowN(time.Now(), 1+len(data)/bytesPerMessage) {
		if k.excess++; k.excess >= maxExcess {
			return incoming{refusal: errMessagesTooFast, closing: websocket.StatusPolicyViolation}
		}
		return incoming{refusal: errMessagesTooFast}
	}
	if kind != websocket.MessageText || !utf8.Valid(data) {
		return incoming{refusal: errMessageNotText}
	}
	return incoming{data: data}
}
