package edgelist

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/suspect"
)

// layout knows where each part of an edge is in a table's rows.
type layout struct {
	opts    Options
	columns columns
	width   int // the columns up to the last that has a name

	kindAt, userAt, typeAt, entityAt, timeAt, valueAt int // -1 for a column that the table lacks

	typeCells       *typeCells
	users, entities suspect.IDColumn
	latest          social.Stamp
}

// newLayout fails if the columns and the options together cannot give whole edges.
func newLayout(cs columns, opts Options) (l *layout, err error) {
	if !cs.has(entityRole) {
		return nil, errors.New("no column is entityId")
	}
	entity := cs[cs.index(entityRole)]
	l = &layout{
		opts: opts, columns: cs, width: len(cs),
		kindAt: cs.index(kindRole), userAt: cs.index(userRole), typeAt: cs.index(typeRole),
		entityAt: cs.index(entityRole), timeAt: cs.index(timeRole), valueAt: cs.index(valueRole),
		latest: social.Stamp(time.Now().Add(24 * time.Hour).UnixMicro()),
	}
	for cs[l.width-1].name == "" {
		l.width--
	}
	switch {
	case l.userAt < 0 && opts.User == "":
		return nil, errors.New("no column gives the user; if the rows are all one user's, pass --user ID")
	case l.kindAt < 0 && opts.Kind == "":
		return nil, fmt.Errorf("there is no kind column; pass --kind with one of %s", opts.Kinds)
	case l.kindAt < 0 && l.typeAt < 0 && cmp.Or(entity.implies, opts.TypeFor(opts.kind)) == social.Type{}:
		return nil, fmt.Errorf("there is no entityType column; pass --type with one of %s", opts.Types)
	case opts.Type != social.Type{} && opts.Type != cmp.Or(entity.implies, opts.Type):
		return nil, fmt.Errorf("the column %.80q disagrees with --type %s; leave --type out, or call the column entityId", entity.name, opts.Type.Name)
	case l.typeAt < 0 && len(opts.Map) > 0:
		return nil, errors.New("there is no entityType column for --map to read; leave --map out")
	}
	l.typeCells, err = newTypeCells(opts)
	return l, err
}

// fits reports whether each cell is sure to be under its own column. Empty cells past the end are
// harmless, unless the last column takes any text, so that a shifted value would go unnoticed.
func (l *layout) fits(cells []cell) bool {
	if n := len(l.columns); len(cells) > n {
		return l.columns[n-1].role != skipped && l.valueAt != n-1 && allEmpty(cells[n:])
	}
	return len(cells) >= l.width
}

// row reads the edge, its time and its reaction in cells that fit. With an error it returns what it has read so far.
func (l *layout) row(cells []cell) (row Row, err error) {
	kind, err := l.kind(wordAt(cells, l.kindAt))
	if err != nil {
		return row, err
	}
	row.Kind = kind.Name
	if row.User, err = l.user(cells); err != nil {
		return row, fmt.Errorf("%s: %w", userRole, err)
	}
	if row.Entity.Type, err = l.entityType(wordAt(cells, l.typeAt), kind); err != nil {
		return row, err
	}
	if row.Entity.ID, err = l.id(cells[l.entityAt], l.entities); err != nil {
		return row, fmt.Errorf("%s: %w", entityRole, err)
	}
	row.Valued = kind.Valued && l.valueAt >= 0
	if row.Valued {
		row.Value = l.reaction(cells[l.valueAt], kind)
	}
	word := wordAt(cells, l.timeAt)
	row.Timed = word != ""
	if row.Timed {
		row.Time, err = ParseTime(suspect.Unwrap(word, true))
	}
	if row.Time > l.latest && !l.opts.Lenient {
		err = fmt.Errorf("the time %.80q is %s, and a time is at most a day ahead; correct it%s", word, row.Time, orLenient)
	}
	return row, err
}

func (l *layout) reaction(c cell, kind social.KindInfo) string {
	switch {
	case l.kindAt >= 0 && c.quoted: // as in our own files
		return unguard(c.text)
	case l.kindAt < 0 && strings.EqualFold(c.word(), string(kind.Name)): // Other programs list the plain like among the reactions.
		return ""
	}
	return unguard(c.word())
}

func (l *layout) kind(word string) (social.KindInfo, error) {
	switch {
	case word != "":
		return l.opts.Kinds.Find(word)
	case l.opts.Kind == "":
		return social.KindInfo{}, errors.New("the row has no kind; fill it in, or pass --kind")
	}
	return l.opts.kind, nil
}

func (l *layout) user(cells []cell) (social.ID, error) {
	if l.userAt < 0 {
		return l.opts.User, nil
	}
	c := cells[l.userAt]
	if l.opts.User != "" && (c.isEmpty() || !c.quoted && spellsNull(c.text)) {
		return l.opts.User, nil
	}
	return l.id(c, l.users)
}

func (l *layout) entityType(word string, kind social.KindInfo) (t social.Type, err error) {
	t = cmp.Or(l.columns[l.entityAt].implies, l.opts.TypeFor(kind))
	if word != "" {
		t = l.typeCells.find(word)
	}
	switch {
	case t == social.Type{} && word != "":
		return t, l.unknownType(word)
	case t == social.Type{}:
		return t, errors.New("the row has no entityType; fill it in, or pass --type")
	case kind.UsersOnly && !t.IsUser():
		return t, fmt.Errorf("a %s is always of a user, not of a %s; correct the kind or the type", kind.Name, t.Name)
	}
	return t, nil
}

// joinTime repairs a row split at spaces whose last column is a time with spaces of its own.
func (l *layout) joinTime(cells []cell) []cell {
	last := len(l.columns) - 1
	if l.timeAt != last || len(cells) <= len(l.columns) {
		return cells
	}
	for _, c := range cells[last+1:] {
		cells[last].text += " " + c.text
	}
	return cells[:last+1]
}

func wordAt(cells []cell, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return cells[i].word()
}
