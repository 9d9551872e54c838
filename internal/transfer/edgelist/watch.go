package edgelist

import (
	"fmt"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/suspect"
)

// watch refuses the rows in which an ignored column says that they are not edges.
type watch struct {
	at              int
	label, flagName string
	marker          *suspect.Marker
}

// watches are for the columns that no flag names.
func (l *layout) watches() (all []watch) {
	for i, c := range l.columns {
		// Beside a kind column, a reaction such as -1 is meant as one.
		if c.flagged || c.role != skipped && (c.role != valueRole || l.kindAt >= 0) {
			continue
		}
		if marker := suspect.MarkerFor(squash(c.title)); marker != nil {
			all = append(all, watch{at: i, label: l.columns.label(i), flagName: l.columns.flagName(i), marker: marker})
		}
	}
	return all
}

// check proposes no values for --where, since the rows so far may not show all that should be kept or skipped.
func (w watch) check(cells []cell, kind social.Kind) error {
	word := wordAt(cells, w.at)
	if !w.marker.Denies(word, kind) {
		return nil
	}
	return fmt.Errorf("%s is %.80q, so this row seems to be no %s; pass --where %s for each value to keep (no VALUE keeps empty cells), "+
		"or load every row with --ignore %s or --lenient", w.label, word, kind, argument(w.flagName+"=VALUE"), argument(w.flagName))
}
