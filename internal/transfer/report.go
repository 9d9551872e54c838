package transfer

import (
	"fmt"
	"slices"
	"strings"

	"socialsvc/internal/social"
)

// Report says how a file was read.
type Report struct {
	Lines   []string
	Skipped int // rows that --where left out
}

// Report is empty until the file's items have ended. It may be called while they are being read.
func (f *File) Report() Report {
	if report := f.report.Load(); report != nil {
		return *report
	}
	return Report{}
}

func (f *File) finish(edges census) {
	var report Report
	if f.table != nil {
		report = Report{Lines: f.table.Report(), Skipped: f.table.Skipped()}
	}
	report.Lines = append(report.Lines, edges.lines()...)
	f.report.Store(&report)
}

// census counts the edges that were read, whatever the store then makes of them.
type census struct {
	first  Item
	groups []edgeGroup
}

type edgeGroup struct {
	kind       social.Kind
	entityType string
	count      int
}

func (c *census) add(item *Item) {
	if item.Fault != nil || item.User == "" {
		return
	}
	if c.groups == nil {
		c.first = *item
	}
	i := slices.IndexFunc(c.groups, func(g edgeGroup) bool { return g.kind == item.Kind && g.entityType == item.Entity.Type.Name })
	if i < 0 {
		i, c.groups = len(c.groups), append(c.groups, edgeGroup{kind: item.Kind, entityType: item.Entity.Type.Name})
	}
	c.groups[i].count++
}

func (c *census) lines() []string {
	if c.groups == nil {
		return []string{"edges read: none"}
	}
	first := fmt.Sprintf("first edge (line %d): %s", c.first.Line, c.first.Edge)
	if c.first.Value != "" {
		first += fmt.Sprintf(" with the reaction %.80q", c.first.Value)
	}
	if c.first.Timed {
		first += " at " + c.first.Time.String()
	} else {
		first += ", with no time"
	}
	counts := make([]string, len(c.groups))
	for i, g := range c.groups {
		counts[i] = fmt.Sprintf("%d %s of %s", g.count, g.kind, g.entityType)
	}
	return []string{first, "edges read: " + strings.Join(counts, ", ")}
}
