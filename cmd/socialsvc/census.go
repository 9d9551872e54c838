package main

import (
	"fmt"
	"slices"
	"strings"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer"
)

// census counts the edges that were read, whatever the store then makes of them.
type census struct {
	first  transfer.Item
	groups []edgeGroup
}

type edgeGroup struct {
	kind       social.Kind
	entityType string
	count      int
}

func (c *census) add(item transfer.Item) {
	if item.Fault != nil || item.User == "" {
		return
	}
	if c.groups == nil {
		c.first = item
	}
	i := slices.IndexFunc(c.groups, func(g edgeGroup) bool { return g.kind == item.Kind && g.entityType == item.Entity.Type.Name })
	if i < 0 {
		i = len(c.groups)
		c.groups = append(c.groups, edgeGroup{kind: item.Kind, entityType: item.Entity.Type.Name})
	}
	c.groups[i].count++
}

// String gives the first edge and the counts, on a line each.
func (c census) String() string {
	if c.groups == nil {
		return "edges read: none"
	}
	detail := ", with no time"
	if c.first.Timed {
		detail = " at " + c.first.Time.String()
	}
	if c.first.Value != "" {
		detail = fmt.Sprintf(" with the reaction %.80q%s", c.first.Value, detail)
	}
	counts := make([]string, len(c.groups))
	for i, g := range c.groups {
		counts[i] = fmt.Sprintf("%d %s of %s", g.count, g.kind, g.entityType)
	}
	return fmt.Sprintf("first edge (line %d): %s%s\nedges read: %s", c.first.Line, c.first.Edge, detail, strings.Join(counts, ", "))
}
