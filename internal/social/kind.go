package social

import (
	"slices"
	"strings"
)

// KindInfo is what a reader of files needs to know of a kind of edge.
type KindInfo struct {
	Name      Kind
	Aliases   []string // other words for it in a file, in lower case
	UsersOnly bool     // whether its entities are always users
	Valued    bool     // whether an edge can carry a value, which files and replies call its reaction
}

// Kinds describes every kind of edge that a program has.
type Kinds []KindInfo

// Find returns the kind with this name or alias, in any letter case.
func (ks Kinds) Find(text string) (KindInfo, error) {
	lower := strings.ToLower(text)
	for _, k := range ks {
		if string(k.Name) == lower || slices.Contains(k.Aliases, lower) {
			return k, nil
		}
	}
	return KindInfo{}, Errorf(InvalidRequest, "%.80q is not a kind of edge; the kinds are %s", text, ks)
}

// String lists the names as a sentence does.
func (ks Kinds) String() string {
	names := make([]string, len(ks))
	for i, k := range ks {
		names[i] = string(k.Name)
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}
