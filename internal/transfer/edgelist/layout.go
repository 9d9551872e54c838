package edgelist

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"socialsvc/internal/social"
)

// layout knows where each part of an edge is in a table's rows.
type layout struct {
	columns columns
	width   int // the columns up to the last that has a name

	kindAt, userAt, typeAt, entityAt, timeAt int // -1 for a column that the table lacks

	types       social.Types
	kinds       social.Kinds
	defaultKind social.KindInfo
	defaultType social.Type
}

// newLayout fails if the columns and the options together cannot give whole edges.
func newLayout(cs columns, opts Options) (*layout, error) {
	entity := cs[cs.index(entityRole)]
	l := &layout{
		columns: cs, width: len(cs),
		kindAt: cs.index(kindRole), userAt: cs.index(userRole), typeAt: cs.index(typeRole),
		entityAt: cs.index(entityRole), timeAt: cs.index(timeRole),
		types: opts.Types, kinds: opts.Kinds, defaultType: cmp.Or(entity.implies, opts.Type),
	}
	l.defaultKind, _ = opts.Kinds.Find(string(opts.Kind)) // It was checked, and may be absent.
	for cs[l.width-1].name == "" {
		l.width--
	}
	switch {
	case l.kindAt < 0 && l.defaultKind.Name == "":
		return nil, fmt.Errorf("there is no kind column; pass --kind with one of %s", l.kinds)
	case l.kindAt < 0 && l.typeAt < 0 && !l.defaultKind.UsersOnly && l.defaultType == social.Type{}:
		return nil, fmt.Errorf("there is no entityType column; pass --type with one of %s", l.types)
	case opts.Type != social.Type{} && opts.Type != l.defaultType:
		return nil, fmt.Errorf("the column %.80q disagrees with --type %s; leave --type out, or call the column entityId", entity.name, opts.Type.Name)
	}
	return l, nil
}

// fits reports whether each cell is sure to be under its own column. Empty cells past the end are
// harmless, unless the last column is a skipped one, where a shifted value would go unnoticed.
func (l *layout) fits(cells []cell) bool {
	if n := len(l.columns); len(cells) > n {
		return l.columns[n-1].role != skipped && allEmpty(cells[n:])
	}
	return len(cells) >= l.width
}

// row reads the edge and the time in cells that fit.
func (l *layout) row(cells []cell) (row Row, err error) {
	edge := &row.Edge
	kind, err := l.kind(wordAt(cells, l.kindAt))
	if err != nil {
		return Row{}, err
	}
	edge.Kind = kind.Name
	if edge.User, err = parseID(cells[l.userAt]); err != nil {
		return Row{}, fmt.Errorf("%s: %w", userRole, err)
	}
	if edge.Entity.Type, err = l.entityType(wordAt(cells, l.typeAt), kind); err != nil {
		return Row{}, err
	}
	if edge.Entity.ID, err = parseID(cells[l.entityAt]); err != nil {
		return Row{}, fmt.Errorf("%s: %w", entityRole, err)
	}
	if word := wordAt(cells, l.timeAt); word != "" {
		if row.Time, err = ParseTime(word); err != nil {
			return Row{}, err
		}
		row.Timed = true
	}
	return row, nil
}

func (l *layout) kind(word string) (social.KindInfo, error) {
	switch {
	case word != "":
		return l.kinds.Find(word)
	case l.defaultKind.Name == "":
		return social.KindInfo{}, errors.New("the row has no kind; fill it in, or pass --kind")
	}
	return l.defaultKind, nil
}

func (l *layout) entityType(word string, kind social.KindInfo) (social.Type, error) {
	switch {
	case word != "":
		t, err := l.types.Find(word)
		if err == nil && kind.UsersOnly && !t.IsUser() {
			err = fmt.Errorf("a %s is always of a user, not of a %s; correct the kind or the type", kind.Name, t.Name)
		}
		return t, err
	case kind.UsersOnly:
		if entity := l.columns[l.entityAt]; entity.implies != (social.Type{}) && !entity.implies.IsUser() {
			return social.Type{}, fmt.Errorf("a %s is always of a user, not of an id under %.80q; correct the kind", kind.Name, entity.name)
		}
		return userType(l.types), nil
	case l.defaultType == social.Type{}:
		return social.Type{}, errors.New("the row has no entityType; fill it in, or pass --type")
	}
	return l.defaultType, nil
}

// namesIDs reports whether cells that fit hold column names where the two ids belong.
func (l *layout) namesIDs(cells []cell) bool {
	_, isHeader := headerColumns([]cell{cells[l.userAt], cells[l.entityAt]}, l.types)
	return isHeader
}

// joinTime mends a row split at spaces whose last column is a time with spaces of its own.
func (l *layout) joinTime(cells []cell) []cell {
	last := len(l.columns) - 1
	if l.timeAt != last || len(cells) <= len(l.columns) {
		return cells
	}
	var parts []string
	for _, c := range cells[last:] {
		parts = append(parts, c.text)
	}
	return append(cells[:last], cell{text: strings.Join(parts, " ")})
}

func wordAt(cells []cell, i int) string {
	if i < 0 {
		return ""
	}
	return cells[i].word()
}
