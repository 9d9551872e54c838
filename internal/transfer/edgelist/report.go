package edgelist

import (
	"fmt"
	"slices"
	"strings"
)

// maxJoinNotes is how many rows that span lines are listed one by one.
const maxJoinNotes = 10

// Report says, in lines of text, how the table has been read so far.
func (r *Reader) Report() string {
	if r.layout == nil {
		return ""
	}
	var used, ignored, filtered, types []string
	cs := r.layout.columns
	for i, c := range cs[:r.layout.width] {
		selects := slices.ContainsFunc(r.filter, func(c condition) bool { return c.at == i })
		if selects {
			filtered = append(filtered, cs.label(i))
		}
		if c.role != skipped {
			used = append(used, fmt.Sprintf("%s as %s", cs.label(i), c.role))
		} else if !selects {
			ignored = append(ignored, cs.label(i))
		}
	}
	for _, seen := range r.layout.typeCells.seen {
		if !strings.EqualFold(seen.text, seen.readAs.Name) {
			types = append(types, fmt.Sprintf("%s as %s", argument(seen.text), seen.readAs.Name))
		}
	}
	report := list("columns read", used) + list("columns that select rows", filtered) + list("columns ignored", ignored) + list("types read", types) + r.notes
	if more := r.joinedRows - maxJoinNotes; more > 0 {
		report += fmt.Sprintf("%d more rows span several lines\n", more)
	}
	return report
}

func list(title string, items []string) string {
	if items == nil {
		return ""
	}
	return title + ": " + strings.Join(items, ", ") + "\n"
}

func (r *Reader) note(format string, args ...any) { r.notes += fmt.Sprintf(format+"\n", args...) }
