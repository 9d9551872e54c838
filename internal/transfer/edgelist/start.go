package edgelist

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"socialsvc/internal/transfer/suspect"
)

// sampleRows is how many rows are searched for a header, or consulted about the separator and the ids.
const sampleRows = 20

// start reads up to the table's first row, and learns its separator and layout on the way.
func (r *Reader) start() error {
	first, ok := r.skipComments()
	if declared, found := declaredSeparator(first); found {
		r.separator = declared
		r.Heading = first.text + "\n"
		r.lines.drop(1)
		first, ok = r.skipComments()
	}
	r.firstLine = first.number
	switch {
	case !ok:
		return nil // Each says why.
	case r.layout == nil:
		return r.findHeader()
	}
	return r.useGivenColumns()
}

// skipComments drops comments and empty lines, and peeks at the line that follows them.
func (r *Reader) skipComments() (line, bool) {
	for {
		l, ok := r.lines.peek(0)
		if !ok || !r.isComment(l) && !l.isEmpty() {
			return l, ok
		}
		r.lines.drop(1)
	}
}

// isComment is false for a row that starts with a spreadsheet's error, such as #N/A.
func (r *Reader) isComment(l line) bool {
	return l.isComment() && (r.layout == nil || r.opts.Lenient || !suspect.StartsWithError(l.text))
}

// sample peeks at the next few rows.
func (r *Reader) sample() iter.Seq[line] {
	return func(yield func(line) bool) {
		for i, rows := 0, 0; i < maxRowLines && rows < sampleRows; i++ {
			l, ok := r.lines.peek(i)
			if ok && (l.isComment() || l.isEmpty()) {
				continue
			}
			if !ok || !yield(l) {
				return
			}
			rows++
		}
	}
}

// sampleCells splits the sample, and keeps the rows that fit the layout. Bad ones are reported when they are read.
func (r *Reader) sampleCells() (lines []line, rows [][]cell) {
	for l := range r.sample() {
		cells, err := r.separator.split(nil, l.text)
		if r.separator == spaces {
			cells = r.layout.joinTime(cells)
		}
		if err == nil && r.layout.fits(cells) && !sameTexts(cells, r.header) {
			lines, rows = append(lines, l), append(rows, cells)
		}
	}
	return lines, rows
}

// takeHeader takes the lines up to and including a header that was peeked at. Those above it are a title.
func (r *Reader) takeHeader(header line) {
	if header.number > r.firstLine {
		r.note("the header is line %d, and what is above it was skipped", header.number)
	}
	for l, _ := r.lines.next(); l.number < header.number; {
		l, _ = r.lines.next()
	}
	cells, err := r.separator.split(nil, header.text)
	if errors.Is(err, errOpenQuote) && r.layout != nil {
		cells, err = r.splitAcrossLines(&header)
	}
	r.Heading += header.text + "\n"
	if err == nil { // One that cannot be split is skipped all the same.
		r.header = slices.Clone(cells)
	}
}

// findHeader looks for a line that names two columns of ids, and failing that for a less sure one.
func (r *Reader) findHeader() error {
	candidates := []separator(separators)
	if r.separator != 0 {
		candidates = []separator{r.separator}
	}
	for l := range r.sample() {
		if l.tooLong {
			return fmt.Errorf("line %d: %w", l.number, errTooLong)
		}
		for _, s := range candidates {
			cells, err := s.split(nil, l.text)
			if cs := headerColumns(cells, r.opts.Types); err == nil && cs.countIDs() >= 2 {
				r.separator = s
				return r.useHeader(l, cs)
			}
		}
	}
	if err := r.lines.err(); err != nil {
		return err
	}
	return r.guessHeader()
}

func (r *Reader) useHeader(header line, cs columns) (err error) {
	r.takeHeader(header)
	var firstRow []cell
	for l := range r.sample() {
		firstRow, _ = r.separator.split(nil, l.text) // A bad row is reported when it is read.
		break
	}
	if r.filter, err = cs.applyFlags(r.opts); err != nil {
		return err
	}
	if err = cs.settle(r.opts, firstRow); err == nil {
		r.layout, err = newLayout(cs, r.opts)
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", header.number, err)
	}
	_, rows := r.sampleCells()
	return r.survey(rows)
}

// useGivenColumns starts a table for --columns. Its header, if it has one, still gives the columns titles.
func (r *Reader) useGivenColumns() (err error) {
	if r.separator == 0 {
		if r.separator, err = electSeparator(slices.Collect(r.sample()), r.layout.width); err != nil {
			return err
		}
	}
	if r.opts.Header {
		header := r.givenHeader()
		r.takeHeader(header)
		r.note("line %d was skipped as the header: %.80q", header.number, header.text)
	}
	names := r.header
	lines, rows := r.sampleCells()
	if n, why := r.layout.countTitles(rows); n > 0 {
		if last := rows[n-1]; !r.opts.Header && (why == likelyHeader || len(last) > 2) {
			names = last
		}
		rows = rows[n:]
		r.titles = map[string]string{}
		for _, l := range lines[:n] {
			r.titles[l.text] = why
		}
	}
	cs := r.layout.columns
	for i := 0; i < len(cs) && len(names) >= len(cs); i++ {
		cs[i].title = names[i].text
	}
	if r.filter, err = cs.applyFlags(r.opts); err != nil {
		return err
	}
	if r.layout, err = newLayout(cs, r.opts); err != nil {
		return err
	}
	return r.survey(rows)
}
