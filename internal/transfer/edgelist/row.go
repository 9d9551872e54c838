package edgelist

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxRowLines bounds the search for a closing quote, as MaxLineBytes does.
const maxRowLines = 1000

const howToSkip = `pass --header to skip the first row, or put "# " before it`

var (
	errNotARow = errors.New("a comment, an empty row, the header again or a row that --where skips")
	errTooLong = fmt.Errorf("the line is longer than %d bytes; put one edge on each line, and leave out long columns", MaxLineBytes)
)

// readRow reads the row that starts at a line, and extends the line's text to all of the row.
func (r *Reader) readRow(l *line) (Row, error) {
	switch {
	case l.tooLong:
		return Row{}, errTooLong
	case r.isComment(*l):
		return Row{}, r.judgeComment(*l)
	}
	first := l.text
	cells, err := r.splitRow(l)
	switch {
	case err != nil:
		return Row{}, fmt.Errorf(`%w in %.80q; put the whole cell in quotes, and write a quote inside it as ""`, err, l.text)
	case allEmpty(cells) || sameTexts(cells, r.header):
		return Row{}, errNotARow
	case !utf8.ValidString(first):
		return Row{}, notText(first)
	case !r.layout.fits(cells):
		return Row{}, r.wrongWidth(*l, len(cells))
	case len(r.opts.Columns) > 0 && !r.hadEdge && r.layout.namesIDs(cells):
		return Row{}, fmt.Errorf("%.80q looks like a header; %s", l.text, howToSkip)
	case r.titles[l.text] != "" && !r.opts.Lenient:
		return Row{}, fmt.Errorf("%.80q %s; %s. If it is an edge, pass --lenient", l.text, r.titles[l.text], howToSkip)
	case !r.filter.keeps(cells):
		r.Skipped++
		return Row{}, errNotARow
	}
	row, err := r.layout.row(cells)
	if err != nil {
		return row, err
	}
	for _, w := range r.watches {
		if err := w.check(cells, row.Kind); err != nil {
			return Row{}, err
		}
	}
	return row, nil
}

// judgeComment tells a comment among the rows from a row that may start with an id such as #go.
func (r *Reader) judgeComment(l line) error {
	text := tab.skipPadding(l.text)
	cells, err := r.separator.split(nil, text)
	if err != nil || strings.HasPrefix(text[1:], " ") || !r.layout.fits(cells) {
		return errNotARow
	}
	lenient := *r.layout
	lenient.opts.Lenient = true
	if _, err := lenient.row(cells); err != nil {
		return errNotARow
	}
	return fmt.Errorf("%.80q could be a comment or an edge; put a space after the %c, or the first cell in quotes", text, text[0])
}

// splitRow gives the cells of the row that starts at a line. They last until the next call.
func (r *Reader) splitRow(l *line) (cells []cell, err error) {
	r.cells, err = r.separator.split(r.cells[:0], l.text)
	switch {
	case errors.Is(err, errOpenQuote):
		return r.splitAcrossLines(l)
	case r.separator == spaces:
		return r.layout.joinTime(r.cells), err
	}
	return r.cells, err
}

// splitAcrossLines reads a row whose first line ends inside quotes. It takes further lines only if
// they complete a well-formed row of the right width, so a stray quote costs no row but its own.
func (r *Reader) splitAcrossLines(first *line) ([]cell, error) {
	parts, size := []string{first.text}, len(first.text)
	for open := true; open; {
		l, ok := r.lines.peek(len(parts) - 1)
		parts = append(parts, l.text)
		size += 1 + len(l.text)
		if !ok || l.tooLong || size > MaxLineBytes || len(parts) > maxRowLines {
			return nil, errOpenQuote
		}
		_, err := r.separator.split(r.cells[:0], `"`+l.text)
		open = errors.Is(err, errOpenQuote)
	}
	whole := strings.Join(parts, "\n")
	cells, err := r.separator.split(r.cells[:0], whole)
	if err != nil || !r.layout.fits(cells) {
		return nil, errOpenQuote
	}
	r.lines.drop(len(parts) - 1)
	first.text = whole
	r.joinedRows++
	if r.joinedRows <= maxJoinNotes {
		r.note("lines %d to %d were read as one row, since a quote spans them", first.number, first.number+len(parts)-1)
	}
	return cells, nil
}

func (r *Reader) wrongWidth(l line, got int) error {
	fix := fmt.Sprintf("give each column a cell, and put a cell that holds %q in quotes", r.separator)
	if len(r.opts.Columns) > 0 {
		fix += ", or list every column, with - to skip one"
	}
	return fmt.Errorf("the table has %d columns, but %.80q has %d; %s", r.layout.width, l.text, got, fix)
}

func notText(text string) error {
	return fmt.Errorf("%.80q is not valid text; save the file as UTF-8, or as UTF-16 with a byte-order mark", text)
}
