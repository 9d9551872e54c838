package edgelist

import (
	"fmt"
	"slices"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/suspect"
)

// maxWatchedValues is how many different values advice may list.
const maxWatchedValues = 6

// watch refuses the rows in which an ignored column says that they are not edges. It remembers
// the column's values in order to advise a --where that fits them.
type watch struct {
	at               int
	label, flagName  string
	marker           *suspect.Marker
	harmless, denied []string

	passed     string // the last cell that passed, which the next one mostly repeats
	passedKind social.Kind
}

// watches are for the columns that no flag names, primed with the table's first rows.
func (l *layout) watches(sample [][]cell) (all []watch) {
	for i, c := range l.columns {
		// Beside a kind column, a reaction such as -1 is meant as one.
		if c.flagged || c.role != skipped && (c.role != valueRole || l.kindAt >= 0) {
			continue
		}
		w := watch{at: i, label: l.columns.label(i), flagName: l.columns.flagName(i), marker: suspect.MarkerFor(squash(c.title))}
		if w.marker == nil {
			continue
		}
		for _, cells := range sample {
			if kind, err := l.kind(wordAt(cells, l.kindAt)); err == nil {
				w.denies(wordAt(cells, i), kind.Name)
			}
		}
		all = append(all, w)
	}
	return all
}

func (w *watch) denies(word string, kind social.Kind) bool {
	if word == w.passed && kind == w.passedKind {
		return false
	}
	denied, seen := w.marker.Denies(word, kind), &w.denied
	if !denied {
		w.passed, w.passedKind, seen = word, kind, &w.harmless
	}
	if len(*seen) <= maxWatchedValues && !slices.Contains(*seen, word) {
		*seen = append(*seen, word)
	}
	return denied
}

func (w *watch) check(cells []cell, kind social.Kind) error {
	word := wordAt(cells, w.at)
	if !w.denies(word, kind) {
		return nil
	}
	return fmt.Errorf("%s is %.80q, so this row seems to be no %s; skip such rows with %s, or load them with --ignore %s or --lenient",
		w.label, word, kind, w.where(word, kind), argument(w.flagName))
}

// where prefers to name the values to keep. A column in --where refuses nothing any more, so a
// list of values to skip would let through those that the file has not shown yet.
func (w *watch) where(word string, kind social.Kind) string {
	operator, values := "=", w.harmless
	switch {
	case len(values) == 0 && w.marker.Ends && !w.marker.Denies("", kind) && len(word) > len("false"):
		values = []string{""}
	case word == "" && !slices.ContainsFunc(w.denied, func(v string) bool { return v != "" }) && slices.ContainsFunc(values, startsWithDate):
		operator, values = "!=", w.denied
	case len(values) == 0 || len(values) > maxWatchedValues:
		if operator, values = "!=", w.denied; !slices.Contains(values, word) {
			values = append(slices.Clip(values), word)
		}
	}
	flags := make([]string, len(values))
	for i, value := range values {
		flags[i] = "--where " + argument(w.flagName+operator+value)
	}
	return strings.Join(flags, " ")
}
