package servicetest

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"github.com/coder/websocket"
)

// Socket is an open /v1/socket, for one goroutine to read. It answers pings only while it is being read.
type Socket struct {
	Conn *websocket.Conn

	t     T
	token string
}

// Message is what the service sends on a socket. Each type has only some of the fields.
type Message struct {
	State
	Kind        string `json:"type"`
	UserID      string `json:"userId"`
	UnreadCount int    `json:"unreadCount"`
	Code        string `json:"code"`
	Detail      string `json:"detail"`

	Fields map[string]any `json:"-"` // as they were sent
}

// Socket opens a socket, and signs in if the client has a token.
func (c Client) Socket() *Socket {
	c.t.Helper()
	socket, err := c.TrySocket()
	if err != nil {
		c.t.Fatalf("cannot open a socket: %v", err)
	}
	if socket.token != "" {
		socket.SignIn(socket.token)
		socket.Expect("ready")
	}
	return socket
}

// TrySocket only upgrades, with the client's headers. It returns a *Problem or the transport's error.
func (c Client) TrySocket() (*Socket, error) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, c.service.URL+"/v1/socket", &websocket.DialOptions{HTTPHeader: c.header})
	if err != nil && response != nil && response.StatusCode != http.StatusForbidden {
		_, err = receive[struct{}](c.t, "GET /v1/socket", response, nil).Try()
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(c.service.t.Context(), func() { _ = conn.CloseNow() })
	return &Socket{conn, c.t, strings.TrimPrefix(c.header.Get("Authorization"), "Bearer ")}, nil
}

// Send sends a string as it is, and anything else as JSON.
func (s *Socket) Send(message any) {
	s.t.Helper()
	text, isText := message.(string)
	if !isText {
		encoded, _ := json.Marshal(message) // What does not encode is sent as nothing, and refused.
		text = string(encoded)
	}
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	if err := s.Conn.Write(ctx, websocket.MessageText, []byte(text)); err != nil {
		s.t.Fatalf("cannot send on a socket: %v", err)
	}
}

// SignIn sends auth.
func (s *Socket) SignIn(token string) { s.Send(map[string]any{"type": "auth", "token": token}) }

// Watch sends watch.
func (s *Socket) Watch(entities ...Entity) {
	s.Send(map[string]any{"type": "watch", "entities": entities})
}

// Unwatch sends unwatch.
func (s *Socket) Unwatch(entities ...Entity) {
	s.Send(map[string]any{"type": "unwatch", "entities": entities})
}

// Next waits for a message. Once the socket has closed, websocket.CloseStatus reads the error.
func (s *Socket) Next() (message Message, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	_, data, err := s.Conn.Read(ctx)
	if err == nil {
		err = json.Unmarshal(data, &message)
	}
	if err == nil {
		err = json.Unmarshal(data, &message.Fields)
	}
	return message, err
}

// Expect fails the test unless the next message has that type. It passes over unread, which comes at
// its own time, unless that is the type.
func (s *Socket) Expect(kind string) Message {
	s.t.Helper()
	for {
		message, err := s.Next()
		if err == nil && message.Kind == kind {
			return message
		} else if err != nil || message.Kind != "unread" {
			s.t.Fatalf("want a message of type %s, got %v, %v", kind, message.Fields, err)
		}
	}
}
