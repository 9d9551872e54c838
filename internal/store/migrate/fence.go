package migrate

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

//go:embed fence.lua
var fenceLua string

const (
	// stopped ends the identity of a partition whose meta hash is still as the older release left it, but for what
	// fence.lua writes. That includes three notes: "from" is the partition's format, or "" if it had no identity;
	// "restored" is 1 if it has come back from a backup; and "older" says that there may be values from before format 3.
	stopped = " stopped" + unfinished

	boardJobs  = "socialsvc:fill"
	touched    = "socialsvc:touched"
	narrowings = "socialsvc:narrowings"
)

// fence stops the older releases in a partition, and then converts its meta hash.
//
// Nothing writes to a stopped partition but that conversion, which is one step and ends the state. So what was read
// for it cannot be stale, and of several rivals only one makes it. Whoever does goes by the notes of the one who
// stopped the partition.
func (m Migration) fence(ctx context.Context, p *partition) error {
	if err := m.stop(ctx, p); err != nil {
		return err
	}
	old, err := p.readOldMeta(ctx)
	if err != nil || old.fields["store"] != m.Identity+stopped {
		return err
	}
	err = p.applyIf(ctx, m.Identity+stopped, old.convert(m.Identity, p.index == 0)...)
	if errors.Is(err, errFinished) {
		return nil
	}
	return err
}

func (m Migration) stop(ctx context.Context, p *partition) error {
	keys := []string{meta, formatMeta, records, "socialsvc:records"}
	for _, t := range m.Types {
		keys = append(keys, "socialsvc:board:like:"+t.Code, "socialsvc:leaderboard:"+t.Code)
	}
	reply, err := p.eval(ctx, fenceLua, keys, m.Identity+stopped, m.Record, m.Restored)
	if reply == "rival" {
		return ErrRival
	}
	return err
}

// oldMeta is a stopped partition's meta hash, and the small sorted sets that are converted with it.
type oldMeta struct {
	fields map[string]string
	copied []string        // the members of its copy
	has    map[string]bool // which of boardJobs, touched and narrowings it has
}

// readOldMeta takes a sorted set of another type for an empty one, and so leaves it for check to report.
func (p *partition) readOldMeta(ctx context.Context) (oldMeta, error) {
	pipe := p.Conn.Pipeline()
	fields := pipe.HGetAll(ctx, p.Prefix+meta)
	copied := pipe.ZRange(ctx, p.Prefix+formatMeta, 0, -1)
	lengths := map[string]*redis.IntCmd{}
	for _, key := range []string{boardJobs, touched, narrowings} {
		lengths[key] = pipe.ZCard(ctx, p.Prefix+key)
	}
	replies, _ := pipe.Exec(ctx) // Each command keeps its own error.
	for _, reply := range replies {
		if err := reply.Err(); err != nil && !isWrongType(err) {
			return oldMeta{}, err
		}
	}

	old := oldMeta{fields: fields.Val(), copied: copied.Val(), has: map[string]bool{}}
	for key, length := range lengths {
		old.has[key] = length.Val() > 0
	}
	return old, fields.Err()
}

// convert returns the writes that take the partition from stopped to unfinished.
func (old oldMeta) convert(identity string, isFirst bool) []write {
	from := old.fields["from"]
	fields := convertFields(old.fields, isFirst)
	fields["store"] = identity + unfinished

	var writes []write
	if from == "1" {
		writes = append(writes, write{"HSET", records, "", ""})
	}
	// Format 1 ranked only likes. Format 2 kept a rebuild's cursors beside the job, so that starts over.
	if from == "1" && isFirst || from == "2" && old.has[boardJobs] {
		writes = append(writes, empty(boardJobs), write{"ZADD", boardJobs, "0", "rebuild"})
	}
	for _, key := range []string{touched, narrowings} {
		if old.has[key] {
			writes = append(writes, empty(key))
		}
	}
	if len(old.copied) > 0 {
		add := write{"ZADD", formatMeta}
		for _, member := range convertCopy(old.copied, identity, fields["closed"] != "") {
			add = append(add, "0", member)
		}
		writes = append(writes, empty(formatMeta), add)
	}
	return append(writes, changeMeta(old.fields, fields)...)
}

// empty removes a sorted set, with a command that the manual's ACL rule allows.
func empty(key string) write { return write{"ZREMRANGEBYSCORE", key, "-inf", "+inf"} }

// changeMeta returns the writes that turn one meta hash into another.
func changeMeta(before, after map[string]string) []write {
	set := write{"HSET", meta}
	for _, field := range slices.Sorted(maps.Keys(after)) {
		if after[field] != before[field] {
			set = append(set, field, after[field])
		}
	}
	remove := write{"HDEL", meta}
	for _, field := range slices.Sorted(maps.Keys(before)) {
		if _, isKept := after[field]; !isKept {
			remove = append(remove, field)
		}
	}
	return []write{set, remove}
}

// convertFields takes a stopped partition's meta hash through each later format.
func convertFields(old map[string]string, isFirst bool) map[string]string {
	fields := maps.Clone(old)
	from := old["from"]
	restored := old["restored"] == "1"
	if from == "1" {
		leaveFormat1(fields, isFirst, restored)
	}
	if from == "1" || from == "2" {
		leaveFormat2(fields)
	}
	if fields["format"] != "" { // Otherwise it had no meta hash.
		leaveFormat3(fields, restored)
	}
	drop(fields, "from", "restored")
	return fields
}

func leaveFormat1(fields map[string]string, isFirst, restored bool) {
	if fields["repair"] != "" {
		fields["cause"] = "a failover lost messages between partitions"
	}
	if isFirst && !restored { // Format 1 gave a partition a meta hash only when it was first written.
		fields["building"] = "1"
	}
}

func leaveFormat2(fields map[string]string) {
	fields["followed"] = cmp.Or(fields["last"], "0-0")
	fields["unlogged"] = cmp.Or(fields["quiet"], "0")
	fields["padding"] = strings.Repeat("-", 65) // The store's claim.go says why.
	if fields["guarded"] != "" {
		fields["privacy"] = "1"
	}
	if fields["guarded"] != "" && fields["repair"] != "" { // Format 2 hid everything there until the repair.
		fields["uncertain"] = "*"
	}
	if uses := fields["uses"]; uses == "all" || strings.Contains(uses, ",values,") {
		fields["reactions"] = "1"
	}
	drop(fields, "guarded", "quiet", "uses", "about", "doubted", "touches")
	dropWithPrefix(fields, "values:")
}

// leaveFormat3 keeps the field "reactions", until the conversion writes "uses".
func leaveFormat3(fields map[string]string, restored bool) {
	if restored {
		fields["repair"] = cmp.Or(fields["clock"], "1")
		fields["cause"] = "it is back in an older format: Redis was restored from a backup"
	}
	if fields["uncertain"] != "" || restored && fields["privacy"] != "" {
		fields["closed"] = "1"
	}
	drop(fields, "uncertain", "narrowed")
	dropWithPrefix(fields, "reactions:")
}

func drop(fields map[string]string, names ...string) {
	for _, name := range names {
		delete(fields, name)
	}
}

func dropWithPrefix(fields map[string]string, prefix string) {
	maps.DeleteFunc(fields, func(name, _ string) bool { return strings.HasPrefix(name, prefix) })
}

// convertCopy gives the members of the meta hash's copy. Its own flags count too, since the hash may have been lost.
func convertCopy(old []string, identity string, closed bool) []string {
	members := []string{"store=" + identity}
	for _, member := range old {
		switch name, value, _ := strings.Cut(member, "="); name {
		case "format":
			members = append(members, member)
		case "guarded", "privacy":
			members = append(members, "privacy")
		case "uncertain":
			closed = closed || value != ""
		case "closed":
			closed = true
		}
	}
	if closed {
		members = append(members, "closed")
	}
	return members
}
