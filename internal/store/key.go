package store

import (
	"regexp"
	"strings"
)

// KeyType is what Redis holds under a key.
type KeyType string

// The types of key. The ACL rule and the embedded store's journal cover no others.
const (
	Hash      KeyType = "hash"
	SortedSet KeyType = "sorted set"
	Stream    KeyType = "stream"
)

// Key builds the names of one family of keys, for Go and for Lua. Each is declared once, beside
// the code that owns it.
type Key struct {
	Type KeyType
	// Pattern is the name after the partition's prefix. $1 to $9 stand for its arguments.
	Pattern string
	// Format1 is the pattern in a partition of format 1, if that differs.
	Format1 string
}

// The keys that opening a store deals with.
var (
	// MetaKey has the store's identity and format, the partition's clock, and other small facts.
	MetaKey = Key{Type: Hash, Pattern: "socialsvc:partition", Format1: "socialsvc:meta"}
	// RecordsKey has a record for each TYPE:ID, and the field "", whose absence shows that it was lost.
	RecordsKey = Key{Type: Hash, Pattern: "socialsvc:entities", Format1: "socialsvc:records"}
	// LogKey has the events.
	LogKey = Key{Type: Stream, Pattern: "socialsvc:log"}
	// BoardKey ranks the entities of type $2 by their edges of kind $1. Format 1 ranked only likes.
	BoardKey = Key{Type: SortedSet, Pattern: "socialsvc:board:$1:$2", Format1: "socialsvc:leaderboard:$2"}
	// FillKey has a job, in the first partition, until what format 1 did not derive has been filled in.
	FillKey = Key{Type: SortedSet, Pattern: "socialsvc:fill"}
)

// PatternIn returns the pattern in a partition of that format.
func (k Key) PatternIn(format int) string {
	if format == 1 && k.Format1 != "" {
		return k.Format1
	}
	return k.Pattern
}

// In returns the key's name in a partition.
func (k Key) In(p *Partition, args ...string) string {
	name := append(make([]byte, 0, 96), p.Prefix...)
	for rest := k.PatternIn(p.Format); ; {
		text, after, found := strings.Cut(rest, "$")
		if name = append(name, text...); !found {
			return string(name)
		}
		name, rest = append(name, args[after[0]-'1']...), after[1:]
	}
}

var keyArgument = regexp.MustCompile(`\\\$\d`)

// Matcher returns what matches the family's names, without their prefix, in a partition of that format.
func (k Key) Matcher(format int) *regexp.Regexp {
	return regexp.MustCompile("^" + keyArgument.ReplaceAllString(regexp.QuoteMeta(k.PatternIn(format)), ".+") + "$")
}
