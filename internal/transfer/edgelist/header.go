package edgelist

import (
	"cmp"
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
	if err := cs.settleRivals(opts); err != nil {
		return err
	}
	if !cs.has(entityRole) || !cs.has(userRole) && opts.User == "" {
		return nil // newLayout says so.
	}
	return cmp.Or(cs.settleBareType(opts), cs.checkNoTimeIsLost(opts, firstRow))
}

// settleRivals fails if two columns fit one role, unless one of them has another use.
func (cs columns) settleRivals(opts Options) error {
	const byType = `import each type by itself, as "A column for each type" in docs/import-files.md shows`
	for first, second, found := cs.rivals(); found; first, second, found = cs.rivals() {
		a, b := cs[first], cs[second]
		both := fmt.Sprintf("both %.80q and %.80q could be %s", a.name, b.name, a.role)
		switch {
		case a.role == valueRole, a.role == timeRole && squash(b.name) == "blockedat":
			cs[second].role = skipped
		case a.implies != b.implies && a.implies != social.Type{} && b.implies != social.Type{}:
			return fmt.Errorf("%s; %s", both, byType)
		case a.role == userRole && !cs.has(entityRole), a.role == entityRole && !cs.has(userRole):
			return fmt.Errorf("%s; if %s is the user who acts, pass %s, and if %s is, %s",
				both, cs.label(first), cs.acting(first, second, opts).flags(opts), cs.label(second), cs.acting(second, first, opts).flags(opts))
		case a.role == entityRole:
			return fmt.Errorf("%s; if each row has one of them, %s; else leave one out with %s or %s", both, byType, cs.ignoring(second, opts), cs.ignoring(first, opts))
		default:
			return fmt.Errorf("%s; leave one out with %s or %s", both, cs.ignoring(second, opts), cs.ignoring(first, opts))
		}
	}
	return nil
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
				advice += fmt.Sprintf("for %s pass %s; ", r, cs.with(i, r).flags(opts))
			}
		}
		return fmt.Errorf("the column %.80q could be kind or entityType; %sto select rows by it, --where %s; for none of these, %s",
			c.name, advice, argument(cs.flagName(i)+"=VALUE"), cs.ignoring(i, opts))
	}
	return nil
}

// checkNoTimeIsLost fails if the edges would get the present time although the table seems to
// hold theirs, by a column's name or by its first value.
func (cs columns) checkNoTimeIsLost(opts Options, firstRow []cell) error {
	if cs.has(timeRole) {
		return nil
	}
	for i, c := range cs {
		first := wordAt(firstRow, i)
		seemsTime := startsWithDate(first) || timeLikeName.MatchString(c.name) && !boolean.MatchString(first)
		marker := suspect.MarkerFor(squash(c.title))
		if c.role == skipped && !c.flagged && seemsTime && (marker == nil || !marker.Ends) {
			return fmt.Errorf("the column %.80q may or may not be createdAt; if it is, pass %s, and if not, %s",
				c.name, cs.with(i, timeRole).flags(opts), cs.ignoring(i, opts))
		}
	}
	return nil
}

// sameTexts reports whether two rows say the same, however they are quoted.
func sameTexts(a, b []cell) bool {
	return slices.EqualFunc(a, b, func(x, y cell) bool { return x.text == y.text })
}
