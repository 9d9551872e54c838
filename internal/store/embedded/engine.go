// Package embedded is the store used when there is no Redis: miniredis inside the process, made
// durable by a journal. Clients reach it as they would any Redis, and run the same scripts.
package embedded

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/alicebob/miniredis/v2"
	"github.com/alicebob/miniredis/v2/server"
	"github.com/gofrs/flock"
)

// Engine is a running embedded store. Only scripts inside MULTI may write to it, and it answers
// EXEC once their writes are on disk.
type Engine struct {
	redis    *miniredis.Miniredis
	server   *server.Server // of redis, which forgets it on closing
	password string
	lock     *flock.Flock
	own      server.Peer // an authenticated connection's state, for replays

	mu      sync.RWMutex // held from EXEC until the sync, so no read sees what may yet be lost
	journal *journal
	running atomic.Bool // whether a transaction is in progress
	written []command   // by the transaction in progress
	broken  error       // set once it is closing, or if memory could not be brought back in line with the journal
}

// command is a Redis command with its arguments.
type command []string

// The names that the engine gives to peers. The peer of a script's call has none.
const (
	unhooked  = "\x00unhooked"  // its commands have already been through the hook
	connected = "\x00connected" // a client that has logged in
)

// Exists reports whether a folder holds a journal. It creates nothing. A folder that cannot be read
// counts as holding one, so that Open can say what is wrong.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "journal"))
	return !errors.Is(err, fs.ErrNotExist)
}

// Open locks the folder, replays its journal and starts to serve on a free loopback port.
func Open(dir string) (*Engine, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	e := &Engine{redis: miniredis.NewMiniRedis(), password: rand.Text(), lock: flock.New(filepath.Join(dir, "lock"))}
	locked, err := e.lock.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, fmt.Errorf("another socialsvc, probably serve, holds the embedded store in %s; "+
			"stop it first, or move to Redis, which commands can share", dir)
	}
	if err := e.start(filepath.Join(dir, "journal")); err != nil {
		e.Close()
		return nil, err
	}
	return e, nil
}

func (e *Engine) start(path string) (err error) {
	e.redis.RequireAuth(e.password)
	if err := e.redis.Start(); err != nil {
		return err
	}
	e.server = e.redis.Server()
	peer := server.NewPeer(bufio.NewWriter(&bytes.Buffer{}))
	e.server.Dispatch(peer, command{"AUTH", e.password})
	e.own.Ctx = peer.Ctx

	if e.journal, err = openJournal(path, e.replay); err != nil {
		return err
	}
	e.compact()
	e.server.SetPreHook(e.intercept)
	return nil
}

// URL is where clients connect. It holds the password.
func (e *Engine) URL() string { return "redis://:" + e.password + "@" + e.redis.Addr() }

// Members returns the total number of members of the sorted sets whose key matches. It visits every key.
func (e *Engine) Members(match func(key string) bool) int {
	total := 0
	for _, key := range e.redis.Keys() {
		if !match(key) {
			continue
		}
		e.mu.RLock()
		reply := e.run(&e.own, command{"ZCARD", key})
		e.mu.RUnlock()
		// A key of another type gives an error, which counts as none.
		members, _ := strconv.Atoi(strings.Trim(reply, ":\r\n"))
		total += members
	}
	return total
}

// HasRoom reports whether the disk would take a write now. It tries the disk, so it does not depend on writes being sent.
func (e *Engine) HasRoom() bool {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.broken == nil && e.journal.tryRoom(max(e.journal.refused, minRoom)) == nil
}

// Compact replaces the journal with a snapshot, so that it holds nothing that has been removed. Other calls wait meanwhile.
func (e *Engine) Compact() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.broken != nil {
		return e.broken
	}
	return e.journal.replace(snapshot(e.redis))
}

// Close stops serving and unlocks the folder. Every acknowledged write is already on disk.
func (e *Engine) Close() {
	e.mu.Lock() // This waits for the commands that are running, which miniredis would crash.
	e.broken = fs.ErrClosed
	e.mu.Unlock()
	e.redis.Close()
	if e.journal != nil {
		_ = e.journal.file.Close()
	}
	_ = e.lock.Unlock()
}

// intercept runs the commands that matter to durability itself, since a hook that only listened
// could not tell which writes succeeded.
func (e *Engine) intercept(peer *server.Peer, name string, args ...string) (handled bool) {
	if peer.ClientName == unhooked {
		return false
	}
	whole := func() command { return append(command{name}, args...) }
	switch roleOf(name) {
	case harmless:
		return false
	case reading:
		if peer.ClientName != connected { // The script that calls it holds the lock.
			return false
		}
		peer.WriteRaw(e.read(peer, whole()))
	case login:
		peer.ClientName = connected
		return false
	case execute:
		peer.WriteRaw(e.commit(peer))
	case script:
		peer.WriteRaw(e.read(peer, whole()))
	case journalled:
		peer.WriteRaw(e.write(peer, whole()))
	case refused:
		peer.WriteRaw(e.refuse(peer, fmt.Sprintf("does not take %q, which its journal would not keep", name)))
	}
	return true
}

// refuse returns an error reply, and aborts the transaction that the peer is queueing, if any.
func (e *Engine) refuse(peer *server.Peer, why string) string {
	e.run(peer, command{"HGET"}) // A malformed command is the only way to abort one from outside.
	return "-ERR the embedded store " + why + "\r\n"
}

// read runs a read or a script outside a transaction, where it cannot write, or queues it in one.
func (e *Engine) read(peer *server.Peer, c command) string {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.broken != nil {
		return refusal(e.broken)
	}
	return e.run(peer, c)
}

// write runs one write of a script. The transaction that called the script holds the lock.
func (e *Engine) write(peer *server.Peer, c command) string {
	if peer.ClientName != "" || !e.running.Load() {
		return e.refuse(peer, "takes writes only from scripts inside MULTI")
	}
	reply := e.run(peer, c)
	if !strings.HasPrefix(reply, "-") {
		e.written = append(e.written, repeatable(c, reply))
	}
	return reply
}

// commit runs a transaction and journals what it wrote. If the disk refuses, nothing has changed.
func (e *Engine) commit(peer *server.Peer) string {
	e.mu.Lock()
	defer e.mu.Unlock()
	err := e.broken
	if err == nil {
		err = e.journal.checkRoom()
	}
	if err != nil {
		e.run(peer, command{"DISCARD"})
		return refusal(err)
	}

	e.written = nil
	e.running.Store(true)
	reply := e.run(peer, command{"EXEC"})
	e.running.Store(false)
	if len(e.written) == 0 {
		return reply
	}
	if err := e.journal.append(e.written); err != nil {
		slog.Error("cannot write the journal; refusing writes until there is room", "error", err)
		e.redis.FlushAll()
		if e.broken = e.journal.rewind(e.replay); e.broken != nil {
			return "-ERR the embedded store failed; restart the service\r\n"
		}
		return refusal(err)
	}
	if e.journal.overgrown() {
		e.compact()
	}
	return reply
}

// refusal is the reply that Redis gives when its own disk fails, and means that nothing was written.
func refusal(cause error) string {
	return fmt.Sprintf("-MISCONF the journal cannot be written: %q\r\n", cause)
}

// compact replaces the journal with a snapshot. If that fails, the old journal still stands.
func (e *Engine) compact() {
	if err := e.journal.replace(snapshot(e.redis)); err != nil {
		slog.Warn("cannot compact the journal", "error", err)
	}
}

func (e *Engine) replay(c command) error {
	if reply := e.run(&e.own, c); strings.HasPrefix(reply, "-") {
		return fmt.Errorf("%s: %s", c[0], strings.TrimSpace(reply))
	}
	return nil
}

// run executes a command as peer would, and returns the reply as it would be sent.
func (e *Engine) run(peer *server.Peer, c command) string {
	var reply strings.Builder
	inner := server.NewPeer(bufio.NewWriterSize(&reply, 64))
	inner.Ctx, inner.Resp3, inner.ClientName = peer.Ctx, peer.Resp3, unhooked
	e.server.Dispatch(inner, c)
	inner.Flush()
	return reply.String()
}
