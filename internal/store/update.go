package store

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

//go:embed update.lua
var updateLua string

var updateScript = WriteScript("update.lua", updateLua)

// Update is some writes to one partition that are made together, and only if what they were worked out
// from is unchanged. Otherwise its call fails with ErrConflict.
type Update struct {
	Partition *Partition
	After     social.Stamp // its new stamps will be later than this

	stamps        int
	reads, writes []*command
	extras        []string // in pairs, as update.lua takes them
	basis         Basis
}

type command struct {
	name, key string
	args      []string
	reply     []string // of a read, item by item
	// standsAlone keeps other commands' arguments from being merged into it.
	standsAlone bool
}

// NewStamp returns a placeholder, for use in the update's writes and messages, for a stamp that the partition gives
// out when it makes them. Each is later than the one before. No UTF-8 text has the byte that marks it.
func (u *Update) NewStamp() string {
	u.stamps++
	return "\xff" + Number(u.stamps) + "\xff"
}

// Answer is what one of the methods of Reads has returned, except Stream and Script.
type Answer interface{ Err() error }

// IfUnchanged makes the update depend on some reads of its partition giving the same answers again.
func (u *Update) IfUnchanged(answers ...Answer) {
	for _, answer := range answers {
		switch a := answer.(type) {
		case Record:
			u.ifSameItem(a.Stored.item)
		case Field:
			u.ifSameItem(a.item)
		case Score:
			u.ifSameItem(a.item)
		case Rows:
			u.IfUnchanged(a.cmd)
		case *redis.StringSliceCmd:
			u.ifSame(a.Args(), strings.Join(a.Val(), "\x02"))
		case *redis.IntCmd:
			u.ifSame(a.Args(), Number(a.Val()))
		default:
			panic(fmt.Sprintf("an update cannot depend on a %T", answer))
		}
	}
}

func (u *Update) ifSameItem(i item) {
	read := merged(&u.reads, i.lookup.command, i.lookup.key)
	read.args = append(read.args, i.lookup.names[i.index])
	read.reply = append(read.reply, i.text())
}

func (u *Update) ifSame(words []any, answer string) {
	read := &command{name: textOf(words[0]), key: textOf(words[1]), reply: []string{answer}, standsAlone: true}
	for _, word := range words[2:] {
		read.args = append(read.args, textOf(word))
	}
	u.reads = append(u.reads, read)
}

// Write adds a command. Every ZADD, ZREM, HSET or HDEL of one key is sent as one, in the place of the first. So
// a ZADD can have no options. A ZREM or an HDEL passes over a mistyped key, which has nothing of ours to remove.
func (u *Update) Write(name, key string, args ...string) {
	write := &command{name: name, key: key}
	if name == "ZADD" || name == "ZREM" || name == "HSET" || name == "HDEL" {
		write = merged(&u.writes, name, key)
	} else {
		u.writes = append(u.writes, write)
	}
	write.args = append(write.args, args...)
}

// Lower adds a ZADD that leaves a member's score as it is if that is already lower.
func (u *Update) Lower(key, score, member string) {
	u.writes = append(u.writes, &command{name: "ZADD", key: key, args: []string{"LT", score, member}, standsAlone: true})
}

// merged returns the command with this name and key, which it adds if there is none that has room.
func merged(commands *[]*command, name, key string) *command {
	i := slices.IndexFunc(*commands, func(c *command) bool {
		return c.key == key && c.name == name && !c.standsAlone && len(c.args) < MaxMembers
	})
	if i < 0 {
		i = len(*commands)
		*commands = append(*commands, &command{name: name, key: key})
	}
	return (*commands)[i]
}

// Log adds an event, and returns the placeholder of its stamp.
func (u *Update) Log(event string) (stamp string) {
	stamp = u.NewStamp()
	u.extras = append(u.extras, stamp, event)
	return stamp
}

// Journal adds the entry of a write of access.
func (u *Update) Journal(s *Store, e Entry) {
	u.extras = append(u.extras, "journal", s.Encode(e))
	u.basis = BasisOf(e.Subject)
}

// NoteUse notes that the partition has lists of a sort.
func (u *Update) NoteUse(use Use) { u.extras = append(u.extras, "use", string(use)) }

// Post adds a message for another partition.
func (u *Update) Post(to *Partition, body string) {
	u.extras = append(u.extras, Number(to.Index), body)
}

// IsEmpty reports whether the update writes nothing.
func (u *Update) IsEmpty() bool { return u.writes == nil && u.extras == nil }

// WithoutWrites returns an update that only finds out whether the reads are unchanged.
func (u *Update) WithoutWrites() *Update { return &Update{Partition: u.Partition, reads: u.reads} }

// Call returns the call that makes the update.
func (u *Update) Call() *Call {
	call := &Call{Partition: u.Partition, Script: updateScript, Basis: u.basis}
	for _, c := range slices.Concat(u.reads, u.writes) {
		call.Keys = append(call.Keys, c.key)
		call.Args = append(append(call.Args, c.name, Number(len(c.args))), c.args...)
		if c.reply != nil {
			call.Args = append(call.Args, strings.Join(c.reply, "\x02"))
		}
	}
	call.Args = append(call.Args, u.extras...)
	call.Args = append(call.Args, Number(len(u.reads)), Number(u.stamps), Number(u.After)) // Last, so that no empty one is dropped.
	return call
}

// Fault is something wrong that check suspects. It is real if the reads of Repair are unchanged, and then
// the writes of Repair put it right, or else Then does.
type Fault struct {
	Text   string
	Repair *Update
	Then   func(context.Context) error
}
