package edge

import (
	"fmt"
	"strconv"
	"strings"

	"socialsvc/internal/runner"
	"socialsvc/internal/social"
	"socialsvc/internal/store"
)

var readLog = LogModule.Reader("read")

// nonceBase divides the second half of an entry's id into its number and a four-digit nonce.
const nonceBase = 10000

// Position is an entry's place in a partition's log. The zero Position is before the first event.
type Position struct {
	Stamp social.Stamp
	Tag   uint64
}

// Number counts the partition's events up to and including this one.
func (p Position) Number() int64 { return int64(p.Tag / nonceBase) }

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

// LogRead asks for the entries after a position in one partition's log, and holds the answer.
type LogRead struct {
	Partition *store.Partition
	After     Position
	Limit     int // 0 reads only Newest and Quiet

	Entries []Entry
	Newest  Position
	Quiet   social.Stamp // of the last change to a count that had no event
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
		calls[i] = &runner.Call{
			Partition: read.Partition, Function: readLog, Cost: count / RowsPerWrite,
			Args: []string{read.After.String(), strconv.Itoa(count)},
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
	read.Entries, read.Expired, read.Resume = nil, false, Entry{Position: read.Newest}
	if read.Limit == 0 || read.After == read.Newest {
		return
	}
	entries := reply.List(2)
	if len(entries) > 0 {
		read.Resume = parseEntry(entries.List(0))
	}
	atStart := read.After == Position{} && read.Resume.Number() == 0
	read.Expired = read.Resume.Position != read.After && !atStart
	for i := 1; i < len(entries); i++ {
		read.Entries = append(read.Entries, parseEntry(entries.List(i)))
	}
}

func parseEntry(entry runner.Reply) Entry {
	var fields [7]string
	copy(fields[:], strings.Split(entry.List(1).Text(1), "\t"))
	count, _ := strconv.ParseInt(fields[4], 10, 64)
	return Entry{parsePosition(entry.Text(0)), fields[0], social.ID(fields[1]), fields[2], social.ID(fields[3]), count, fields[5], fields[6]}
}
