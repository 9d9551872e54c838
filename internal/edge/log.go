package edge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var (
	readLog   = LogModule.Reader("read")
	expireLog = LogModule.Writer("expire")
)

// nonceBase divides the second half of an entry's id into its number and a four-digit nonce.
const nonceBase = 10000

// Position is an entry's place in a partition's log. The zero Position is before the first event.
type Position struct {
	Stamp social.Stamp
	Tag   uint64
}

// Number counts the partition's events up to and including this one.
func (p Position) Number() int64 { return int64(p.Tag / nonceBase) }

// Before reports whether p is earlier in the log than q.
func (p Position) Before(q Position) bool {
	return p.Stamp < q.Stamp || p.Stamp == q.Stamp && p.Tag < q.Tag
}

// String gives the stream id.
func (p Position) String() string { return fmt.Sprintf("%d-%d", int64(p.Stamp), p.Tag) }

func parsePosition(id string) Position {
	first, second, _ := strings.Cut(id, "-")
	stamp, _ := strconv.ParseInt(first, 10, 64) // Redis accepts no other kind of id.
	tag, _ := strconv.ParseUint(second, 10, 64)
	return Position{social.Stamp(stamp), tag}
}

// Entry is one change in a log.
type Entry struct {
	Position
	Type   string // such as like.created
	User   social.ID
	Entity string // TYPE:ID
	Owner  social.ID
	Count  int64
	Reason string
	Value  string // as it is stored
}

// Kind returns the first part of the entry's type. An event that is not of an edge has no such kind.
func (e Entry) Kind() social.Kind {
	name, _, _ := strings.Cut(e.Type, ".")
	return social.Kind(name)
}

// LogRead asks for the entries after a position in one partition's log, and holds the answer.
type LogRead struct {
	Partition *store.Partition
	After     Position
	Limit     int // 0 reads no entries

	Entries []Entry
	Newest  Position
	Quiet   social.Stamp // of the last change that had neither an event nor a touch, or the last loss of data
	Touches Touches
	Guarded bool // whether the store has ever hidden anything
	// Expired means that After is no longer in the log: it aged out, or a failover lost it.
	// Entries then follow Resume, the nearest entry that is, which has no Type if it is no event.
	Expired bool
	Resume  Entry
	Err     error
}

// ReadLogs answers the reads in one round trip to each server, and returns the first failure.
func (r *Repository) ReadLogs(reads ...*LogRead) error {
	calls := make([]*runner.Call, len(reads))
	for i, read := range reads {
		count := read.Limit + min(read.Limit, 1) // The entry at the position comes too.
		before := Position{read.After.Stamp, read.After.Tag - read.After.Tag%nonceBase}
		calls[i] = &runner.Call{
			Partition: read.Partition, Function: readLog, Cost: count / RowsPerWrite,
			Args: []string{read.After.String(), before.String(), strconv.Itoa(count)},
		}
	}
	err := r.Do(calls...)
	for i, read := range reads {
		if read.Err = calls[i].Err; read.Err == nil {
			read.take(calls[i].Reply)
		}
	}
	return err
}

func (read *LogRead) take(reply runner.Reply) {
	read.Newest, read.Quiet = parsePosition(reply.Text(0)), social.Stamp(reply.Int(1))
	read.Touches, read.Guarded = parseTouches(reply.Text(4)), reply.Bool(5)
	read.Entries, read.Expired, read.Resume = nil, false, Entry{Position: read.Newest}
	if read.Limit == 0 || read.After == read.Newest {
		return
	}
	var entries []Entry
	for i, stored := 0, reply.List(2); i < len(stored); i++ {
		entries = append(entries, parseEntry(stored.List(i)))
	}
	// The last event that aged out still marks its position, for as long as the one after it is kept.
	if floor := parsePosition(reply.Text(3)); floor.Number() > 0 && len(entries) > 0 && entries[0].Number() == floor.Number()+1 && !floor.Before(read.After) {
		entries = slices.Insert(entries, 0, Entry{Position: floor})
	}
	if len(entries) > 0 {
		read.Resume, read.Entries = entries[0], entries[1:min(len(entries), read.Limit+1)]
	}
	atStart := read.After == Position{} && read.Resume.Number() == 0
	read.Expired = read.Resume.Position != read.After && !atStart
}

// ExpireLog removes up to MaxPage of a partition's events that are older than age. It returns how long
// the partition can now be left alone, which is 0 if it may have more.
func (r *Repository) ExpireLog(p *store.Partition, age time.Duration) (time.Duration, error) {
	reply, err := r.Run(runner.Call{
		Partition: p, Function: expireLog, Args: []string{runner.Number(age.Microseconds()), runner.Number(MaxPage)}, Cost: MaxPage / RowsPerWrite,
	})
	if err != nil {
		return 0, err
	}
	return time.Duration(reply.Int(0)) * time.Microsecond, nil
}

func parseEntry(entry runner.Reply) Entry {
	var fields [7]string
	copy(fields[:], strings.Split(entry.List(1).Text(1), "\t"))
	count, _ := strconv.ParseInt(fields[4], 10, 64)
	return Entry{parsePosition(entry.Text(0)), fields[0], social.ID(fields[1]), fields[2], social.ID(fields[3]), count, fields[5], fields[6]}
}
