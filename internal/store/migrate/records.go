package migrate

import (
	"context"
	"strings"
)

const records = "socialsvc:entities"

func (c conversion) records(ctx context.Context) error {
	userStem := c.Types.UserType().Code + ":"
	return c.convertHash(ctx, records, func(ref, stored string) string {
		return convertRecord(stored, strings.HasPrefix(ref, userStem) && c.PartitionOf(ref) != c.index)
	})
}

// The places of a record's fields, up to format 3. Tabs join them, and those at the end may be missing.
const (
	tombstoneAt = iota // a stamp, and then "q" if the deletion logs no events or "e" if it takes a user's entities too
	_                  // the owner's partition
	ownerAt
	audienceAt // or "private"
	suspendedAt
	restoredAt
	deactivatedAt
	publishedAt
	oldFields
)

// convertRecord rewrites a record, which format 4 gives as its named fields. A user's copy in another partition does
// not say how their deletion is done.
func convertRecord(stored string, isCopy bool) string {
	if stored == "" || !strings.ContainsAny(stored[:1], "\t0123456789") {
		return stored
	}
	var old [oldFields]string
	copy(old[:], strings.Split(stored, "\t"))
	tombstone := old[tombstoneAt]
	isPrivate := old[audienceAt] == "private"

	var fields []string
	value := func(name, text string) {
		if text != "" {
			fields = append(fields, name+"="+text)
		}
	}
	flag := func(name string, isSet bool) {
		if isSet {
			fields = append(fields, name)
		}
	}
	value("deleted", strings.TrimRight(tombstone, "qe"))
	value("owner", old[ownerAt])
	if !isPrivate {
		value("audience", old[audienceAt])
	}
	value("published", old[publishedAt])
	value("suspended", old[suspendedAt])
	value("restored", old[restoredAt])
	flag("private", isPrivate)
	flag("deactivated", old[deactivatedAt] != "")
	flag("deletesOwned", !isCopy && strings.HasSuffix(tombstone, "e"))
	flag("deletesQuietly", !isCopy && strings.HasSuffix(tombstone, "q"))
	flag("registered", fields == nil)
	return strings.Join(fields, "\t")
}
