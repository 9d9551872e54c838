package migrate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"socialsvc/internal/social"
)

// Format 3 keeps names and the app's data where a deletion cannot find them: in the log's entries, and in inbox rows
// that nothing indexes by actor. Those of users who have been deleted are dropped here, and the rest are indexed.

const (
	eventLog      = "socialsvc:log"
	newLog        = "socialsvc:log:new"
	eventTexts    = "socialsvc:texts"
	textsByStamp  = "socialsvc:texts:stamps"
	textsByActor  = "socialsvc:texts:actors"
	notifications = "socialsvc:notifications"
	authors       = "socialsvc:notifications:authors"

	// movedField, of the meta hash, has the id of the last entry that has been moved to newLog, and at last allMoved.
	movedField = "moved"
	allMoved   = "all"
)

// inlineText is an entry of format 3 that has a name or data, taken apart.
type inlineText struct {
	actor string
	entry string // as format 4 has it
	text  string
}

// splitEntry is false for an entry that has no text.
func splitEntry(message redis.XMessage) (inlineText, bool) {
	const actorAt, detailsAt = 6, 7
	stored, _ := message.Values["e"].(string)
	if !strings.HasPrefix(stored, "notification.created\t") {
		return inlineText{}, false
	}
	f := strings.Split(stored, "\t")
	var details map[string]json.RawMessage
	if len(f) != detailsAt+1 || json.Unmarshal([]byte(f[detailsAt]), &details) != nil || details["actorName"] == nil && details["data"] == nil {
		return inlineText{}, false
	}
	f[detailsAt] = `{"notificationId":` + string(details["notificationId"]) + `}`
	delete(details, "notificationId")
	text, _ := json.Marshal(details) // It has just been parsed.
	return inlineText{actor: f[actorAt], entry: strings.Join(f, "\t"), text: string(text)}, true
}

// readLog returns the first entries after an id.
func (p *partition) readLog(ctx context.Context, after string) ([]redis.XMessage, error) {
	streams, err := p.Conn.XRead(ctx, &redis.XReadArgs{Streams: []string{p.Prefix + eventLog, after}, Count: stepSize, Block: -1}).Result()
	if errors.Is(err, redis.Nil) || isWrongType(err) || err == nil && len(streams) == 0 {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return streams[0].Messages, nil
}

func (p *partition) logHasText(ctx context.Context) (bool, error) {
	for after := "0-0"; ; {
		messages, err := p.readLog(ctx, after)
		if err != nil || len(messages) == 0 {
			return false, err
		}
		for _, message := range messages {
			if _, hasText := splitEntry(message); hasText {
				return true, nil
			}
			after = message.ID
		}
	}
}

// requireRenameForLogs fails, before anything has changed, if a log could not be rewritten.
func requireRenameForLogs(ctx context.Context, partitions []*partition) error {
	denied := requireRename(ctx, partitions)
	if denied == nil {
		return nil
	}
	for _, p := range partitions {
		if hasText, err := p.logHasText(ctx); hasText || err != nil {
			return fmt.Errorf("the migration of a log that has pushes changed nothing; %w", denied)
		}
	}
	return nil
}

// log rewrites a log that has any text. An entry cannot be changed, so all are moved to a new stream, with the same
// ids, which then takes the log's name. A step is made only if no rival has made one since it was read.
func (c conversion) log(ctx context.Context) error {
	for {
		moved, err := c.Conn.HGet(ctx, c.Prefix+meta, movedField).Result()
		if err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
		if moved == allMoved {
			return nil
		}
		writes, err := c.nextLogStep(ctx, moved)
		if err != nil {
			return err
		}
		if err := c.applyAt(ctx, c.Identity+unfinished, moved, writes...); err != nil {
			return err
		}
	}
}

func (c conversion) nextLogStep(ctx context.Context, moved string) ([]write, error) {
	finish := write{"HSET", meta, movedField, allMoved}
	if moved == "" {
		if hasText, err := c.logHasText(ctx); !hasText {
			return []write{finish}, err
		}
	}
	messages, err := c.readLog(ctx, "0-0")
	if err != nil {
		return nil, err
	}
	length, err := c.Conn.XLen(ctx, c.Prefix+eventLog).Result()
	if err != nil {
		return nil, err
	}
	writes, err := c.moveEntries(ctx, messages)
	left := int(length) - len(messages)
	writes = append(writes, write{"XTRIM", eventLog, "MAXLEN", strconv.Itoa(left)})
	if left > 0 && len(messages) > 0 {
		return append(writes, write{"HSET", meta, movedField, messages[len(messages)-1].ID}), err
	}
	return append(writes, write{"RENAME", newLog, c.Prefix + eventLog}, finish), err
}

// moveEntries returns the writes that add some entries to the new log, and their texts beside it.
func (c conversion) moveEntries(ctx context.Context, messages []redis.XMessage) ([]write, error) {
	var actors []string
	for _, message := range messages {
		if inline, hasText := splitEntry(message); hasText {
			actors = append(actors, inline.actor)
		}
	}
	erased, err := c.erasedUpTo(ctx, actors)
	var writes []write
	texts := write{"HSET", eventTexts}
	byStamp := write{"ZADD", textsByStamp}
	byActor := write{"ZADD", textsByActor}
	for _, message := range messages {
		entry, _ := message.Values["e"].(string)
		stamp, _, _ := strings.Cut(message.ID, "-")
		inline, hasText := splitEntry(message)
		if hasText {
			entry = inline.entry
		}
		writes = append(writes, write{"XADD", newLog, message.ID, "e", entry})
		if name := inline.actor + "\t" + stamp; hasText && social.StampOfDigits(stamp) > erased[inline.actor] {
			texts = append(texts, name, inline.text)
			byStamp = append(byStamp, stamp, name)
			byActor = append(byActor, "0", name)
		}
	}
	return append(writes, texts, byStamp, byActor), err
}

// authors indexes the rows that have an actor's data.
func (c conversion) authors(ctx context.Context) error {
	// A row is a header and a line for each actor. One line at most has data, which is then its last field.
	const actorAt, postedAt, dataAt = 0, 2, 3
	type authored struct {
		field, stored string
		line          []string
	}
	return c.inSteps(ctx, redis.Cmdable.HScan, notifications, func(pairs []string) error {
		var rows []authored
		var actors []string
		for pair := range slices.Chunk(pairs, 2) {
			for text := range strings.SplitSeq(pair[1], "\n") {
				if line := strings.Split(text, "\t"); len(line) == dataAt+1 && line[actorAt] != "" {
					rows = append(rows, authored{field: pair[0], stored: pair[1], line: line})
					actors = append(actors, line[actorAt])
				}
			}
		}
		erased, err := c.erasedUpTo(ctx, actors)
		if err != nil {
			return err
		}
		index := write{"ZADD", authors}
		stripped := write{"HSET", notifications}
		for _, row := range rows {
			if actor := row.line[actorAt]; social.StampOfDigits(row.line[postedAt]) > erased[actor] {
				index = append(index, "0", actor+"\t"+row.field)
			} else {
				stripped = append(stripped, row.field, strings.Replace(row.stored, "\t"+row.line[dataAt], "", 1))
			}
		}
		return c.apply(ctx, index, stripped)
	})
}

// erasedUpTo returns, for those of some users who have ever been deleted, the stamp up to which their text must go.
func (c conversion) erasedUpTo(ctx context.Context, users []string) (map[string]social.Stamp, error) {
	byHome := map[int][]string{}
	userStem := c.Types.UserType().Code + ":"
	for _, user := range users {
		home := c.partitionOfUser(user)
		byHome[home] = append(byHome[home], userStem+user)
	}
	erased := map[string]social.Stamp{}
	for index, refs := range byHome {
		home := c.Partitions[index]
		values, err := home.Conn.HMGet(ctx, home.Prefix+records, refs...).Result()
		if err != nil {
			return nil, err
		}
		for i, value := range values {
			stored, _ := value.(string)
			user := strings.TrimPrefix(refs[i], userStem)
			for field := range strings.SplitSeq(convertRecord(stored, false), "\t") { // Its partition may be converted or not.
				switch name, stamp, _ := strings.Cut(field, "="); name {
				case "deleted":
					erased[user] = social.MaxStamp
				case "restored":
					erased[user] = max(erased[user], social.StampOfDigits(stamp))
				}
			}
		}
	}
	return erased, nil
}
