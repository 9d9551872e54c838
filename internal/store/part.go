package store

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/redis/go-redis/v9"
)

// maxOpenLookups is how many of a part's latest lookups are searched for one that a new name can join.
const maxOpenLookups = 64

// part is the commands of some Reads for one partition. It is a job.
type part struct {
	partition *Partition
	cmds      []redis.Cmder
	lookups   []*lookup
	rows      int // how many members its commands read or look up

	snapshot, forViewer, healing bool

	status Status
	err    error // the first failure of a command

	room struct { // spares a small part two allocations
		cmds    [8]redis.Cmder
		lookups [4]*lookup
	}
}

func newPart(p *Partition) *part {
	pt := &part{partition: p}
	pt.cmds = pt.room.cmds[:0]
	pt.lookups = pt.room.lookups[:0]
	return pt
}

// lookUp adds a name to the part's lookup of a key, which it begins if there is none that has room.
func (pt *part) lookUp(command, key, name string) item {
	pt.rows++
	for _, l := range slices.Backward(pt.lookups[max(0, len(pt.lookups)-maxOpenLookups):]) {
		if l.key == key && len(l.names) < MaxMembers {
			l.names = append(l.names, name)
			return item{l, len(l.names) - 1}
		}
	}
	l := &lookup{command: command, key: key, names: append(make([]string, 0, 4), name), place: len(pt.cmds)}
	pt.lookups = append(pt.lookups, l)
	pt.cmds = append(pt.cmds, nil)
	return item{l, 0}
}

// seal makes the commands of the lookups.
func (pt *part) seal(reads *Reads) {
	pt.snapshot, pt.forViewer = reads.Snapshot, reads.ForViewer
	for _, l := range pt.lookups {
		l.cmd = redis.NewStringSliceCmd(context.Background(), lookupCommand(&l.command, l.key, l.names)...)
		pt.cmds[l.place] = l.cmd
	}
}

func (pt *part) home() *Partition { return pt.partition }
func (pt *part) cost() int        { return 2*len(pt.cmds) + pt.rows }
func (pt *part) failure() error   { return pt.err }

func (pt *part) begin(m manner) {
	pt.healing = m.healing
	if pt.err == nil {
		return
	}
	for _, cmd := range pt.cmds {
		if args := cmd.Args(); args[0] == "evalsha_ro" && hasPrefix(pt.err, "NOSCRIPT") {
			args[0], args[1] = "eval_ro", readScripts[args[1].(string)]
		}
		cmd.SetErr(nil)
	}
	pt.err = nil
}

func (pt *part) fail(err error) {
	pt.status = Status{}
	pt.err = err
	for _, cmd := range pt.cmds {
		setAnswer(cmd, nil, err)
	}
}

func (pt *part) detach() job {
	copied := *pt
	copied.cmds = make([]redis.Cmder, len(pt.cmds))
	for i, cmd := range pt.cmds {
		copied.cmds[i] = cmd.Clone()
	}
	pt.fail(errTooSlow)
	return &copied
}

func (pt *part) adopt(copied job) {
	from := copied.(*part)
	pt.status, pt.err = from.status, from.err
	for i, cmd := range pt.cmds {
		setAnswer(cmd, from.cmds[i], from.cmds[i].Err())
	}
}

// setAnswer gives a command an error, and the value of another of its type or with nil the zero value.
func setAnswer(cmd, from redis.Cmder, err error) {
	cmd.SetErr(err)
	switch cmd := cmd.(type) {
	case *redis.IntCmd:
		cmd.SetVal(valueOf[int64](from))
	case *redis.StringSliceCmd:
		cmd.SetVal(valueOf[[]string](from))
	case *redis.XStreamSliceCmd:
		cmd.SetVal(valueOf[[]redis.XStream](from))
	}
}

func valueOf[T any](cmd redis.Cmder) (value T) {
	if typed, ok := cmd.(interface{ Val() T }); ok {
		return typed.Val()
	}
	return value
}

// noteFailures words the failure of each command that has one, and keeps the first. A key of another type is no
// passing trouble.
func (pt *part) noteFailures() {
	for _, cmd := range pt.cmds {
		err := cmd.Err()
		if err == nil {
			continue
		}
		if errors.Is(err, redis.Nil) {
			cmd.SetErr(nil)
			continue
		}
		err = fmt.Errorf("%w (%s %s)", err, textOf(cmd.Args()[0]), keyOf(cmd))
		if !IsWrongType(err) {
			err = unavailable(err)
		}
		setAnswer(cmd, nil, err)
		if pt.err == nil || IsWrongType(pt.err) { // One that may pass decides whether the part is sent again.
			pt.err = err
		}
	}
}

// keyOf returns a command's first key, if it has one.
func keyOf(cmd redis.Cmder) string {
	args := cmd.Args()
	switch textOf(args[0]) {
	case "evalsha_ro", "eval_ro":
		return textOf(args[3])
	case "xread":
		return textOf(args[4])
	case "time":
		return ""
	}
	return textOf(args[1])
}

// textOf returns a command's argument as it is sent.
func textOf(arg any) string {
	if pointer, ok := arg.(*string); ok {
		return *pointer
	}
	return fmt.Sprint(arg)
}
