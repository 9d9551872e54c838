// Package edgelist reads edges from CSV, TSV and other edge lists, in flat memory, and writes them
// as CSV. It takes files as people save them, and refuses what could be read in two ways.
package edgelist

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"socialsvc/internal/social"
)

// orLenient ends each refusal that Options.Lenient turns off.
const orLenient = ", or pass --lenient to load it as it stands"

// Options say what a file does not say itself. Messages call them by their flags.
type Options struct {
	Types   social.Types // must have the user type
	Kinds   social.Kinds
	Kind    social.Kind // --kind: for rows without a kind
	Type    social.Type // --type: for rows without a type
	User    social.ID   // --user: for rows without a user
	Columns []string    // --columns: names by position, where "-" skips one
	Header  bool        // --header: with Columns, skip the first row
	Where   []string    // --where: COLUMN=VALUE or COLUMN!=VALUE
	Ignore  []string    // --ignore: columns that decide nothing
	Map     []string    // --map: CELL=TYPE
	Lenient bool        // --lenient: load rows that only seem to be wrong

	kind social.KindInfo // what Kind names, once it has been checked
}

// TypeFor returns the type of a kind's rows that give none, or the zero Type. A request is to a user, unless the
// options name both the kind and the type.
func (o Options) TypeFor(kind social.KindInfo) social.Type {
	isNamed := strings.EqualFold(string(o.Kind), string(kind.Name)) && o.Type.Name != ""
	if kind.UsersOnly || kind.Name == social.Request && !isNamed {
		return o.Types.UserType()
	}
	return o.Type
}

// Row is an edge and where it was found. Whether the edge is allowed, as following oneself is not, is for the store to say.
type Row struct {
	social.Edge
	Time   social.Stamp
	Timed  bool   // whether the row has a time
	Value  string // the reaction, as written
	Valued bool   // whether the row is a like, and has a cell for its reaction

	Line  int    // where the row starts, counted from 1
	Text  string // as the file has it, or "" if it is too long
	Fault error  // why it cannot be read; the Edge then has as much as could be
}

// Reader reads the rows of one table, in order.
type Reader struct {
	Heading string // the lines that its rows need above them to be read in the same way again
	Skipped int    // the rows so far that --where left out

	opts      Options
	lines     *lines
	separator separator
	layout    *layout
	header    []cell // nil if the table has none
	cells     []cell // reused from row to row
	filter    filter
	watches   []watch
	titles    map[string]string // first lines that seem to be no edges, and why
	firstLine int               // of the table, below any comments

	notes      string
	joinedRows int
	hadEdge    bool
}

// NewReader checks the options, and reads up to the table's first row. The text is UTF-8, as Text gives it.
func NewReader(text io.Reader, opts Options) (*Reader, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	r := &Reader{opts: opts, lines: newLines(text)}
	if len(opts.Columns) > 0 {
		cs, err := givenColumns(opts.Columns, opts)
		if err == nil {
			r.layout, err = newLayout(cs, opts)
		}
		if err != nil {
			return nil, fmt.Errorf("--columns: %w", err)
		}
	}
	return r, r.start()
}

// check also puts the kind in its usual spelling.
func (o *Options) check() (err error) {
	if o.Kind != "" {
		if o.kind, err = o.Kinds.Find(string(o.Kind)); err != nil {
			return fmt.Errorf("--kind: %w", err)
		}
		o.Kind = o.kind.Name
	}
	if o.User != "" {
		if _, err = social.ParseID(string(o.User)); err != nil {
			return fmt.Errorf("--user: %w", err)
		}
	}
	if o.Type == (social.Type{}) {
		return nil
	}
	if o.Type, err = o.Types.Find(o.Type.Name); err != nil {
		return fmt.Errorf("--type: %w", err)
	}
	if o.kind.UsersOnly && !o.Type.IsUser() {
		return fmt.Errorf("a %s is always of a user; leave --type out with --kind %[1]s", o.Kind)
	}
	return nil
}

// Each visits the rows, those with a Fault too, until the text or visit fails.
func (r *Reader) Each(visit func(Row) error) error {
	for l, ok := r.lines.next(); ok; l, ok = r.lines.next() {
		row, fault := r.readRow(&l)
		if errors.Is(fault, errNotARow) {
			continue
		}
		row.Line, row.Text = l.number, l.text
		row.Fault = fault
		r.hadEdge = r.hadEdge || fault == nil
		if err := visit(row); err != nil {
			return err
		}
	}
	return r.lines.err()
}
