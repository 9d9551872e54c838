package store

import (
	_ "embed"
	"strings"

	"socialsvc/internal/social"
)

// MaxMembers is the most members that one command reads or looks up.
const MaxMembers = 1000

// Reads gathers plain reads, in any partitions, to be sent together. The zero Reads is ready to use.
// They are not atomic: a write can come between any two.
type Reads struct {
	Calls  []*Call
	filled map[string]*Call // the HMGET or ZMSCORE of each key that has room for more
}

// Value is the answer to one read, once that has run.
type Value struct {
	call *Call
	item int // its place in the call's reply, counted from 1; 0 if it is the whole reply
}

// Command adds a command that takes one key.
func (r *Reads) Command(p *Partition, name, key string, args ...string) Value {
	return r.add(&Call{Partition: p, Command: name, Keys: []string{key}, Args: args})
}

// Range is Command for one that replies with up to so many members.
func (r *Reads) Range(p *Partition, rows int, name, key string, args ...string) Value {
	return r.add(&Call{Partition: p, Command: name, Keys: []string{key}, Args: args, Rows: rows})
}

// Exists adds a count of those among some keys that exist.
func (r *Reads) Exists(p *Partition, keys ...string) Value {
	return r.add(&Call{Partition: p, Command: "EXISTS", Keys: keys})
}

// Field adds a field of a hash. Those of one hash share an HMGET.
func (r *Reads) Field(p *Partition, key Key, field string) Value {
	return r.member(p, "HMGET", p.Key(key), field)
}

// Score adds a member of a sorted set. Those of one set share a ZMSCORE.
func (r *Reads) Score(p *Partition, key, member string) Value {
	return r.member(p, "ZMSCORE", key, member)
}

func (r *Reads) add(call *Call) Value {
	r.Calls = append(r.Calls, call)
	return Value{call: call}
}

func (r *Reads) member(p *Partition, command, key, member string) Value {
	call := r.filled[key]
	if call == nil || len(call.Args) == MaxMembers {
		if r.filled == nil {
			r.filled = map[string]*Call{}
		}
		call = r.Command(p, command, key).call
		r.filled[key] = call
	}
	call.Args = append(call.Args, member)
	return Value{call, len(call.Args)}
}

// Reply returns what was read. The zero Value, and one whose read failed, give nil.
func (v Value) Reply() Reply {
	switch {
	case v.call == nil:
		return Reply{}
	case v.item == 0:
		return v.call.Reply
	}
	return v.call.Reply.At(v.item - 1)
}

// Err returns the failure of the read, if it failed.
func (v Value) Err() error {
	if v.call == nil {
		return nil
	}
	return v.call.Err
}

// Status returns that of the partition that was read.
func (v Value) Status() Status { return v.call.Status }

// Exists is short for Reply().Exists().
func (v Value) Exists() bool { return v.Reply().Exists() }

// Text is short for Reply().Text().
func (v Value) Text() string { return v.Reply().Text() }

// Int is short for Reply().Int().
func (v Value) Int() int64 { return v.Reply().Int() }

// Stamp is short for Reply().Stamp().
func (v Value) Stamp() social.Stamp { return v.Reply().Stamp() }

// Record returns a field of Records.
func (v Value) Record() social.Record { return social.ParseRecord(v.Text()) }

// Read runs one command that takes one key.
func (s *Store) Read(p *Partition, name, key string, args ...string) (Reply, error) {
	call := &Call{Partition: p, Command: name, Keys: []string{key}, Args: args}
	err := s.Do(call)
	return call.Reply, err
}

// ReadRecord adds the read of an entity's record, in its own partition.
func (s *Store) ReadRecord(r *Reads, e social.Entity) Value {
	return r.Field(s.PartitionOf(e), Records, e.Ref())
}

// Records reads the record of each entity.
func (s *Store) Records(entities ...social.Entity) ([]social.Record, error) {
	var reads Reads
	stored := make([]Value, len(entities))
	for i, e := range entities {
		stored[i] = s.ReadRecord(&reads, e)
	}
	if err := s.Do(reads.Calls...); err != nil {
		return nil, err
	}
	records := make([]social.Record, len(entities))
	for i := range records {
		records[i] = stored[i].Record()
	}
	return records, nil
}

//go:embed snapshot.lua
var snapshotLua string

var snapshotScript = ReadScript("snapshot.lua", snapshotLua)

// Snapshot is Do for plain reads that must all see their partition at one moment. Each takes one key.
// It does what MULTI would, but also at maxmemory, where Redis 7.0 refuses even a MULTI that only reads.
func (s *Store) Snapshot(reads ...*Call) error { return s.SnapshotBy(s.Do, reads...) }

// SnapshotBy is Snapshot with another way to run its calls.
func (s *Store) SnapshotBy(do Doer, reads ...*Call) error {
	var scripts []*Call
	byPartition, places := map[*Partition]*Call{}, make([]int, len(reads))
	for i, read := range reads {
		script := byPartition[read.Partition]
		if script == nil {
			script = &Call{Partition: read.Partition, Script: snapshotScript}
			byPartition[read.Partition], scripts = script, append(scripts, script)
		}
		places[i], script.Keys, script.Rows = len(script.Keys), append(script.Keys, read.Keys[0]), script.Rows+read.Rows
		script.Args = append(append(script.Args, read.Command, Number(len(read.Args))), read.Args...)
	}
	_ = do(scripts...) // Each read gets its own error below.
	for i, read := range reads {
		script := byPartition[read.Partition]
		read.Reply, read.Status, read.Err = script.Reply.At(places[i]), script.Status, script.Err
		if err := read.Reply.Err(); err != nil {
			read.Reply, read.Err = Reply{}, read.wrap(err)
		}
	}
	return firstError(reads)
}

// joined gives a reply as update.lua compares it.
func (r Reply) joined() string {
	if _, isList := r.value.([]any); isList {
		return strings.Join(r.Texts(), "\x02")
	}
	return r.Text()
}
