package edgelist

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// guessHeader reads a table in which no line names two columns of ids. Its first full row may do
// so in loose words. Otherwise the user must name the columns, since only they know who acts on whom.
func (r *Reader) guessHeader() (err error) {
	sample := slices.Collect(r.sample())
	if first := sample[0]; !utf8.ValidString(first.text) || strings.ContainsRune(first.text, 0) {
		return fmt.Errorf("line %d: %w", first.number, notText(first.text))
	}
	if r.separator == 0 {
		// The first line has no vote, since a title or a lone name may hold spaces.
		if r.separator, err = electSeparator(sample[min(1, len(sample)-1):], 0); err != nil {
			return err
		}
	}
	rows := make([][]cell, len(sample))
	for i, l := range sample {
		rows[i], _ = r.separator.split(nil, l.text) // Only a guess depends on it.
		if n := len(rows[i]); r.separator == spaces && n > 2 && startsWithDate(rows[i][n-2].text) {
			rows[i] = rows[i][:n-1] // the date's clock
		}
	}
	width := len(rows[len(rows)/2])
	top := max(0, slices.IndexFunc(rows, func(cells []cell) bool { return len(cells) >= width && countFilled(cells) >= min(2, width) }))
	header, cs := sample[top], headerColumns(rows[top], r.opts.Types)

	if err := cs.useLooseNames(r.opts); err != nil {
		return fmt.Errorf("line %d: %w", header.number, err)
	}
	problem := "is not a header that names userId and entityId"
	switch {
	case cs.has(entityRole) && (cs.has(userRole) || r.opts.User != ""):
		return r.useHeader(header, cs)
	case cs.has(entityRole):
		problem = "is a header in which no column gives the user"
	}
	return fmt.Errorf("line %d: %.80q %s; name each of its %d columns in order with --columns: userId for the one who acts, "+
		"entityId for what they follow or like, createdAt, kind, entityType, reaction, or - to skip one, as in --columns=-,userId,entityId. "+
		"Add --header if this line is not an edge, and --kind and --type unless columns give them. If the rows are all one user's, pass --user ID and name no userId",
		header.number, header.text, problem, len(cs))
}
