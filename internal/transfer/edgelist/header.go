package edgelist

import (
	"fmt"
	"regexp"
	"slices"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/suspect"
)

// timeLikeName matches names such as updated_at, modifiedAt, "Follow Date" and since.
var timeLikeName = regexp.MustCompile(`(?i:(^|[^a-z])((at|ts|since|when|epoch|date|time|datetime|timestamp)($|[^a-z])|on($|[^a-z ]| [^a-z]| utc)))|[a-z](At|On|Date|Time|Timestamp)($|[^a-z])`)

// headerColumns reads a row as a header.
func headerColumns(cells []cell, types social.Types) columns {
	cs := make(columns, len(cells))
	for i, c := range cells {
		cs[i] = nameColumn(c.text, types)
		cs[i].title = c.text
	}
	return cs
}

func (cs columns) countIDs() (n int) {
	for _, c := range cs {
		if c.role == userRole || c.role == entityRole {
			n++
		}
	}
	return n
}

// settle decides what a header leaves open, or says why it cannot. firstRow may be nil.
func (cs columns) settle(opts Options, firstRow []cell) error {
	if err := cs.settleRivals(); err != nil {
		return err
	}
	if !cs.has(entityRole) || !cs.has(userRole) && opts.User == "" {
		return nil // newLayout says so.
	}
	if err := cs.settleBareType(opts); err != nil {
		return err
	}
	return cs.checkNoTimeIsLost(firstRow)
}

// settleRivals fails if two columns fit one role, unless one of them has another use.
func (cs columns) settleRivals() error {
	for {
		first, second, found := cs.rivals()
		if !found {
			return nil
		}
		both := fmt.Sprintf("both %.80q and %.80q could be %s", cs[first].name, cs[second].name, cs[first].role)
		switch r := cs[first].role; {
		case r == valueRole, r == timeRole && squash(cs[second].name) == "blockedat":
			cs[second].role = skipped
		case r == userRole && !cs.has(entityRole):
			return cs.whoActs(both, first, second, cs.with(second, entityRole), cs.with(first, entityRole))
		case r == entityRole && !cs.has(userRole):
			return cs.whoActs(both, first, second, cs.with(first, userRole), cs.with(second, userRole))
		default:
			return fmt.Errorf("%s; leave one out with --ignore %s or --ignore %s", both, argument(cs.flagName(second)), argument(cs.flagName(first)))
		}
	}
}

func (cs columns) whoActs(problem string, first, second int, ifFirst, ifSecond columns) error {
	return fmt.Errorf("%s; if %s is the user who acts, pass --header %s, and if %s is, --header %s",
		problem, cs.label(first), ifFirst.flag(), cs.label(second), ifSecond.flag())
}

// settleBareType takes a column called "type" for the entity's type where it can be nothing else.
// In many tables it holds the kind of edge, or a sort of reaction.
func (cs columns) settleBareType(opts Options) error {
	for i, c := range cs {
		typeIsKnown := opts.Type != social.Type{} || cs[cs.index(entityRole)].implies != social.Type{}
		if squash(c.name) != "type" || c.flagged && (typeIsKnown || cs.has(typeRole)) || cs.has(kindRole) && cs.has(typeRole) {
			continue
		}
		if !cs.has(typeRole) && (cs.has(kindRole) || opts.Kind != "" && !typeIsKnown) {
			cs[i].role = typeRole
			continue
		}
		advice := ""
		for _, r := range []role{kindRole, typeRole, valueRole} {
			if !cs.has(r) {
				advice += fmt.Sprintf("for %s pass --header %s; ", r, cs.with(i, r).flag())
			}
		}
		name := cs.flagName(i)
		return fmt.Errorf("the column %.80q could be kind or entityType; %sto select rows by it, --where %s; for none of these, --ignore %s",
			c.name, advice, argument(name+"=VALUE"), argument(name))
	}
	return nil
}

// checkNoTimeIsLost fails if the edges would get the present time although the table seems to
// hold theirs, by a column's name or by its first value.
func (cs columns) checkNoTimeIsLost(firstRow []cell) error {
	if cs.has(timeRole) {
		return nil
	}
	for i, c := range cs {
		first := wordAt(firstRow, i)
		seemsTime := startsWithDate(first) || timeLikeName.MatchString(c.name) && !boolean.MatchString(first)
		if c.role == skipped && !c.flagged && !c.endsEdges() && seemsTime {
			return fmt.Errorf("the column %.80q may or may not be createdAt; if it is, pass --header %s, and if not, --ignore %s",
				c.name, cs.with(i, timeRole).flag(), argument(cs.flagName(i)))
		}
	}
	return nil
}

// endsEdges reports whether the column is one like deleted_at.
func (c column) endsEdges() bool {
	marker := suspect.MarkerFor(squash(c.title))
	return marker != nil && marker.Ends
}

// sameTexts reports whether two rows say the same, however they are quoted.
func sameTexts(a, b []cell) bool {
	return slices.EqualFunc(a, b, func(x, y cell) bool { return x.text == y.text })
}
