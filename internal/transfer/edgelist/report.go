package edgelist

import (
	"fmt"
	"strings"
)

// maxJoinNotes is how many rows that span lines are listed one by one.
const maxJoinNotes = 10

// Skipped counts the rows so far that --where left out.
func (r *Reader) Skipped() int { return r.skipped }

// Heading is the lines that rows of this table need above them to be read in the same way again.
// It does not change after the first Read.
func (r *Reader) Heading() string { return r.heading }

// Report says, in lines of text, how the table has been read so far.
func (r *Reader) Report() (report []string) {
	if r.layout == nil {
		return nil
	}
	var used, ignored, filtered, types []string
	cs := r.layout.columns
	for i, c := range cs {
		if c.role != skipped {
			used = append(used, fmt.Sprintf("%s as %s", cs.label(i), c.role))
		} else if i < r.layout.width && !r.filter.reads(i) {
			ignored = append(ignored, cs.label(i))
		}
	}
	for _, c := range r.filter {
		filtered = append(filtered, cs.label(c.at))
	}
	for _, seen := range r.layout.typeCells.seen {
		if !strings.EqualFold(seen.text, seen.readAs.Name) {
			types = append(types, fmt.Sprintf("%s as %s", argument(seen.text), seen.readAs.Name))
		}
	}
	list := func(title string, items []string) {
		if items != nil {
			report = append(report, title+": "+strings.Join(items, ", "))
		}
	}
	list("columns read", used)
	list("columns that select rows", filtered)
	list("columns ignored", ignored)
	list("types read", types)
	report = append(report, r.notes...)
	if more := r.joinedRows - maxJoinNotes; more > 0 {
		report = append(report, fmt.Sprintf("%d more rows span several lines", more))
	}
	return report
}

func (r *Reader) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}
