package migrate

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

const (
	outbox      = "socialsvc:outbox"
	oldNews     = "socialsvc:news"
	waitingNews = "socialsvc:news:waiting"
)

// ping is the body of a message that does nothing but keep its place.
var ping = []string{"ping", "", "", "", ""}

// news moves format 2's queue of acts to the waiting news. Each member has some lines of a type, a user, an
// entity, an actor and a stamp. An act that is delivered a second time changes nothing.
func (c conversion) news(ctx context.Context) error {
	text, _, _ := strings.Cut(c.meta["dispatched"], " ")
	dispatched, _ := strconv.ParseFloat(text, 64) // There is none before the first dispatch.
	for {
		members, err := c.Conn.ZRangeWithScores(ctx, c.Prefix+oldNews, 0, 9).Result()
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
	return write{"ZADD", waitingNews, strconv.Itoa(c.partitionOfUser(user)), strings.Join([]string{stamp, what, user, subject, actor}, "\t")}
}

// outbox rewrites the messages that format 4 words differently. Each keeps its stamps, and so its place.
func (c conversion) outbox(ctx context.Context) error {
	for start := int64(0); ; start += stepSize {
		members, err := c.Conn.ZRangeWithScores(ctx, c.Prefix+outbox, start, start+stepSize-1).Result()
		if err != nil || len(members) == 0 {
			return err
		}
		var writes []write
		for _, z := range members {
			old, _ := z.Member.(string)
			converted, more := c.convertMessage(old)
			writes = append(writes, more...)
			if converted != old {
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
	switch {
	case topic == "news":
		more = c.convertNews(stamp, user, subject, value)
		copy(f[2:], ping)
	case strings.HasPrefix(note, "check"), strings.HasPrefix(note, "repair"): // of a check that was cut short
		copy(f[2:], ping)
	case topic == "values", topic == "reactions": // Only the partition of a like's home notes that use now.
		copy(f[2:], ping)
	case topic == "marker":
		f[2] = "record"
		f[5] = convertRecordValue(recordValueOf(value))
	case topic == "record":
		f[5] = convertRecordValue(value)
	case note == "quiet":
		f[6] = "noEvent"
	}
	return strings.Join(f, "\t"), more
}

// recordValueOf gives a marker of formats 1 and 2 as format 3 has it. It is a tombstone, or "s" and the end of a suspension.
func recordValueOf(marker string) string {
	if until, suspended := strings.CutPrefix(marker, "s"); suspended {
		return ",,,," + until
	}
	return marker
}

// convertRecordValue rewrites a user's copy in a message, where it has commas for tabs.
func convertRecordValue(value string) string {
	return strings.ReplaceAll(convertRecord(strings.ReplaceAll(value, ",", "\t"), true), "\t", ",")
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
