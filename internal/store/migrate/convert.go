package migrate

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

const (
	replies     = "socialsvc:replies"
	outbox      = "socialsvc:outbox"
	oldNews     = "socialsvc:news"
	waitingNews = "socialsvc:news:waiting"

	// stepSize is how many items one step converts.
	stepSize = 500
)

// errFinished ends a conversion that a rival has finished.
var errFinished = errors.New("the partition has been converted")

// conversion rewrites what a fenced partition holds in an older form. Edges, records and inboxes need none.
type conversion struct {
	Migration
	Partition
}

func (c conversion) run(ctx context.Context) error {
	for _, convert := range []func(context.Context) error{c.replies, c.news, c.outbox, c.finish} {
		if err := convert(ctx); errors.Is(err, errFinished) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return nil
}

// write is a command, the name of its key and its other arguments.
type write []string

func (c conversion) apply(ctx context.Context, writes ...write) error {
	if len(writes) == 0 {
		return nil
	}
	keys, args := []string{meta}, []any{c.Identity + unfinished}
	for _, w := range writes {
		keys, args = append(keys, w[1]), append(args, w[0], len(w)-2)
		for _, word := range w[2:] {
			args = append(args, word)
		}
	}
	reply, err := c.eval(ctx, stepLua, keys, args...)
	if reply == int64(0) {
		return errFinished
	}
	return err
}

// finish opens the partition. One that had no meta hash is left with none.
func (c conversion) finish(ctx context.Context) error {
	hadMeta, err := c.Master.HExists(ctx, c.Prefix+meta, "format").Result()
	if err != nil {
		return err
	} else if !hadMeta {
		return c.apply(ctx, write{"HDEL", meta, "store"})
	}
	return c.apply(ctx, write{"HDEL", meta, "dispatched"}, write{"HSET", meta, "store", c.Identity})
}

func (c conversion) replies(ctx context.Context) error {
	for cursor := uint64(0); ; {
		pairs, next, err := c.Master.HScan(ctx, c.Prefix+replies, cursor, "", stepSize).Result()
		if err != nil {
			return err
		}
		for part := range slices.Chunk(pairs, 2*stepSize) {
			var writes []write
			for i := 0; i < len(part); i += 2 {
				if converted := convertReply(part[i+1]); converted != part[i+1] {
					writes = append(writes, write{"HSET", replies, part[i], converted})
				}
			}
			if err := c.apply(ctx, writes...); err != nil {
				return err
			}
		}
		if cursor = next; cursor == 0 {
			return nil
		}
	}
}

// convertReply rewrites an idempotency record. Format 3 joins with tabs the version, changed, hidden, has,
// count, the other kind's has and count, the user's reaction, and each reaction with its count.
//
// Format 1 has "HAS COUNT VERSION CHANGED ...". Format 2 has four lines: the version; 1 if it changed, plus 2 if
// hidden; and two states. A state is twice the count, plus one if the user has the edge, and then the reactions.
// The record of an app's notification has only whether it changed, in the place of the version.
func convertReply(stored string) string {
	lines := strings.Split(stored, "\n")
	if words := strings.SplitN(stored, " ", 5); len(lines) == 1 && len(words) == 5 && len(words[0]) == 1 {
		return strings.Join([]string{words[2], words[3], "0", words[0], words[1], "0", "0", ""}, "\t")
	} else if len(lines) != 4 {
		return stored
	} else if lines[2] == "" {
		return lines[0]
	}
	lowAndRest := func(text string) (string, string) {
		n, _ := strconv.ParseInt(text, 10, 64) // A script wrote it.
		return strconv.FormatInt(n%2, 10), strconv.FormatInt(n/2, 10)
	}
	changed, hidden := lowAndRest(lines[1])
	fields, reactions := []string{lines[0], changed, hidden}, ""
	for _, state := range lines[2:] {
		packed, rest, _ := strings.Cut(state, "\t")
		has, count := lowAndRest(packed)
		fields, reactions = append(fields, has, count), reactions+rest // Only the like's state has any.
	}
	return strings.Join(append(fields, reactions), "\t")
}

// news moves format 2's queue of acts to the waiting news. Each member has some lines of a type, a user, an
// entity, an actor and a stamp. An act that is delivered a second time changes nothing.
func (c conversion) news(ctx context.Context) error {
	progress, err := c.Master.HMGet(ctx, c.Prefix+meta, "dispatched").Result()
	if err != nil {
		return err
	}
	text, _ := progress[0].(string)
	text, _, _ = strings.Cut(text, " ")
	dispatched, _ := strconv.ParseFloat(text, 64) // There is none before the first dispatch.
	for {
		members, err := c.Master.ZRangeWithScores(ctx, c.Prefix+oldNews, 0, 9).Result()
		if err != nil || len(members) == 0 {
			return err
		}
		var writes []write
		for _, z := range members {
			acts, _ := z.Member.(string)
			for act := range strings.SplitSeq(acts, "\n") {
				if f := strings.Split(act, "\t"); len(f) == 5 && z.Score > dispatched {
					writes = append(writes, c.waiting(f[4], f[0], f[1], f[2], f[3]))
				}
			}
			writes = append(writes, write{"ZREM", oldNews, acts})
		}
		if err := c.apply(ctx, writes...); err != nil {
			return err
		}
	}
}

func (c conversion) waiting(stamp, what, user, subject, actor string) write {
	return write{"ZADD", waitingNews, strconv.Itoa(c.PartitionOf(user)), strings.Join([]string{stamp, what, user, subject, actor}, "\t")}
}

// outbox rewrites the messages that format 3 words differently. Each keeps its stamps, and so its place.
func (c conversion) outbox(ctx context.Context) error {
	for start := int64(0); ; start += stepSize {
		members, err := c.Master.ZRangeWithScores(ctx, c.Prefix+outbox, start, start+stepSize-1).Result()
		if err != nil || len(members) == 0 {
			return err
		}
		var writes []write
		for _, z := range members {
			old, _ := z.Member.(string)
			converted, more := c.convertMessage(old)
			if writes = append(writes, more...); converted != old {
				writes = append(writes, write{"ZREM", outbox, old}, write{"ZADD", outbox, strconv.Itoa(int(z.Score)), converted})
			}
		}
		if err := c.apply(ctx, writes...); err != nil {
			return err
		}
	}
}

func (c conversion) convertMessage(old string) (converted string, more []write) {
	f := strings.Split(old, "\t")
	if len(f) != 7 {
		return old, nil // The relay reports it.
	}
	stamp, topic, user, subject, value, note := f[0], f[2], f[3], f[4], f[5], f[6]
	empty := []string{"ping", "", "", "", ""}
	switch {
	case topic == "news":
		more = c.convertNews(stamp, user, subject, value)
		copy(f[2:], empty)
	case strings.HasPrefix(note, "check"), strings.HasPrefix(note, "repair"): // of a check that was cut short
		copy(f[2:], empty)
	case topic == "values":
		f[2] = "reactions"
	case topic == "marker": // Its value was a tombstone, or "s" and the end of a suspension. Now it is a record.
		f[2] = "record"
		if until, suspended := strings.CutPrefix(value, "s"); suspended {
			f[5] = ",,,," + until + ","
		} else if value != "" {
			f[5] = value + ",,"
		}
	case note == "quiet":
		f[6] = "noEvent"
	}
	return strings.Join(f, "\t"), more
}

// convertNews turns a message for an inbox's row into waiting news. A question whether a repeat is news is dropped.
func (c conversion) convertNews(stamp, user, row, message string) (writes []write) {
	switch parts := strings.Split(message, "\x02"); {
	case parts[0] == "drop":
		return []write{c.waiting(stamp, "erase", user, row, "")}
	case parts[0] == "forget" && len(parts) == 2:
		return []write{c.waiting(stamp, "erase", user, row, parts[1])}
	case parts[0] == "news" && len(parts) > 2:
		what, subject, _ := strings.Cut(row, " ")
		if what == "follow" || what == "request" {
			subject = c.Types.UserType().Code + ":" + user
		}
		for actor := range slices.Chunk(strings.Split(parts[2], "\x01"), 2) { // Each is followed by its partition.
			writes = append(writes, c.waiting(parts[1], what, user, subject, actor[0]))
		}
	}
	return writes
}
