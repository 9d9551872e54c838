package edgelist

import (
	"fmt"
	"regexp"
	"slices"

	"socialsvc/internal/transfer/suspect"
)

const (
	// maxTitles is how many first rows can together be unlike the rest.
	maxTitles = 3

	likelyHeader = "is likely a header"
	unlikeRest   = "is unlike every row after it, as a title or a header is"
)

var (
	idLikeName = regexp.MustCompile(`^\pL[\pL_ .-]*([_ .-](?i:id)|\p{Ll}I[dD])$`)
	madeID     = regexp.MustCompile(`^(\d+|[[:xdigit:]-]{16,}|.+@.+)$`)
	plainWord  = regexp.MustCompile(`^\pL{3}[^@]*$|^\pL\pL?$`)
	capital    = regexp.MustCompile(`^\p{Lu}`)
	digit      = regexp.MustCompile(`\d`)
	boolean    = regexp.MustCompile(`^(?i:true|false)$`)
)

func (l *layout) idColumns() []int {
	if l.userAt < 0 {
		return []int{l.entityAt}
	}
	return []int{l.userAt, l.entityAt}
}

// namesIDs reports whether cells that fit hold column names where the two ids belong.
func (l *layout) namesIDs(cells []cell) bool {
	return l.userAt >= 0 && headerColumns([]cell{cells[l.userAt], cells[l.entityAt]}, l.opts.Types).countIDs() == 2
}

// seemsToNameIDs is less sure than namesIDs: one clear name is enough, and so are loose ones throughout.
func (l *layout) seemsToNameIDs(cells []cell) bool {
	loose := true
	for _, at := range l.idColumns() {
		name := cells[at].text
		if headerColumns(cells[at:at+1], l.opts.Types).countIDs() == 1 || idLikeName.MatchString(name) {
			return true
		}
		loose = loose && isLooseName(squash(name), l.opts.Types)
	}
	return loose
}

// countTitles says how many of a table's first rows seem to be no edges, and why.
func (l *layout) countTitles(rows [][]cell) (n int, why string) {
	for n = min(maxTitles, len(rows)/2); n > 0; n-- {
		if l.areUnlike(rows[:n], rows[n:]) {
			why = unlikeRest
			break
		}
	}
	if last := max(n, 1) - 1; last < len(rows) && l.seemsToNameIDs(rows[last]) && !slices.ContainsFunc(rows[last+1:min(last+2, len(rows))], l.seemsToNameIDs) {
		if n == 0 || idLikeName.MatchString(rows[last][l.entityAt].text) || l.namesIDs(rows[last]) {
			return last + 1, likelyHeader
		}
	}
	return n, why
}

// areUnlike reports whether the first rows have words where the rest have numbers, UUIDs or
// addresses. The fewer columns show it, the more rows must.
func (l *layout) areUnlike(first, rest [][]cell) bool {
	plain, faint, capitals := 0, 0, false
	for _, at := range l.idColumns() {
		if allMatch(first, at, plainWord) && !anyMatch(first, at, madeID) && allMatch(rest, at, madeID) {
			plain++
			capitals = capitals || allMatch(first, at, capital)
		}
		if !anyMatch(first, at, digit) && allMatch(rest, at, digit) {
			faint++
		}
	}
	all, times := len(l.idColumns()), len(rest)/len(first)
	return plain == all || times >= 2 && (faint == all || capitals) || times >= 5 && plain > 0
}

func anyMatch(rows [][]cell, at int, pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(rows, func(cells []cell) bool { return pattern.MatchString(wordAt(cells, at)) })
}

func allMatch(rows [][]cell, at int, pattern *regexp.Regexp) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(cells []cell) bool { return !pattern.MatchString(wordAt(cells, at)) })
}

// givenHeader is the line that --header means: the first, unless that is a title above a header.
func (r *Reader) givenHeader() line {
	first, _ := r.lines.peek(0)
	lines, rows := r.sampleCells()
	i := slices.IndexFunc(rows, func(cells []cell) bool {
		return !cells[r.layout.entityAt].isEmpty() && countFilled(cells) >= min(2, len(cells))
	})
	if i < 0 {
		return first
	}
	if _, why := r.layout.countTitles(rows[i:]); r.layout.namesIDs(rows[i]) || why == likelyHeader && !r.opts.Lenient {
		return lines[i]
	}
	return first
}

func countFilled(cells []cell) int { return len(slices.DeleteFunc(slices.Clone(cells), cell.isEmpty)) }

// survey prepares the checks that depend on what the first rows hold.
func (r *Reader) survey(rows [][]cell) error {
	if r.opts.Lenient {
		return nil
	}
	l := r.layout
	for _, at := range l.idColumns() {
		// Beside a kind column, as in an export, the ids are meant.
		if l.kindAt < 0 && allMatch(rows, at, boolean) {
			return fmt.Errorf("%s holds only true and false, which are no ids; if no column gives the user, pass --user ID and name the other column %s in --columns. "+
				"If they are ids, pass --lenient", l.columns.label(at), entityRole)
		}
		var ids []string
		for _, cells := range rows {
			ids = append(ids, cells[at].text)
		}
		column := suspect.SurveyIDs(ids)
		column.DotGroups = r.separator != ','
		if at == l.userAt {
			l.users = column
		} else {
			l.entities = column
		}
	}
	r.watches = l.watches()
	return nil
}
