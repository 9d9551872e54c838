package edgelist

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	// noIDs matches the cells of a column that holds no ids.
	noIDs          = regexp.MustCompile(`^(?i:|true|false|t|f|yes|no|-\d)$`)
	recentUnixTime = regexp.MustCompile(`^(1\d{9}|9\d{8})(\d{3}|\d{6})?(\.\d+)?$`)
)

// guessHeader reads a table in which no line names two columns of ids. Its first full row may do
// so in loose words. Otherwise the error advises flags.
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
	if cs.has(entityRole) && (cs.has(userRole) || r.opts.User != "" || len(cs.idCandidates(rows[top+1:])) == 0) {
		return r.useHeader(header, cs)
	}
	return fmt.Errorf("line %d: %.80q is not a header that names userId and entityId; %s", header.number, header.text, r.adviseColumns(cs, rows[top:]))
}

// idCandidates lists the columns without a role that could hold ids, given the rows below the header.
func (cs columns) idCandidates(rows [][]cell) (places []int) {
	for i, c := range cs {
		if c.role == skipped && !allMatch(rows, i, noIDs) && !allMatch(rows, i, yearFirstDate) && !isDescription(c.name, rows, i) {
			places = append(places, i)
		}
	}
	return places
}

// isDescription reports whether a column is often empty, or has a name that no column of ids has.
func isDescription(name string, rows [][]cell, at int) bool {
	key := squash(name)
	return slices.ContainsFunc(rows, func(cells []cell) bool { return wordAt(cells, at) == "" }) ||
		slices.Contains([]string{"id", "title", "note", "notes", "url", "status"}, key) || timeLikeName.MatchString(name)
}

// adviseColumns proposes --columns for rows whose first may be a header. The proposal is never
// applied unasked, since only the user knows who acts on whom.
func (r *Reader) adviseColumns(cs columns, rows [][]cell) string {
	isHeader := slices.ContainsFunc(cs, func(c column) bool { return c.role != skipped || idLikeName.MatchString(c.name) })
	for i, c := range cs {
		typed := allMatch(rows[1:], i, madeID) || allMatch(rows[1:], i, boolean) || allMatch(rows[1:], i, yearFirstDate)
		isHeader = isHeader || typed && plainWord.MatchString(c.name) && !madeID.MatchString(c.name) && !boolean.MatchString(c.name)
	}
	header, doubt := "", ", and add --header if this line is not an edge"
	if isHeader {
		header, doubt, rows = "--header ", "", rows[1:]
	} else {
		cs = headerColumns(make([]cell, len(cs)), r.opts.Types)
	}
	for i, c := range cs {
		if c.role == skipped && !cs.has(timeRole) && !c.endsEdges() && holdsTimes(rows, i) {
			cs[i].role = timeRole
		}
	}
	if i := cs.index(userRole); i >= 0 && r.opts.User != "" && !cs.has(entityRole) {
		cs[i].role = entityRole // One user's list names the others.
	}
	free := cs.idCandidates(rows)
	if len(free) > 2 && len(rows) > 1 && countsRows(rows, free[0]) {
		free = free[1:]
	}
	user := ""
	if missing := 2 - cs.countIDs(); r.opts.User == "" && !cs.has(userRole) && len(free) >= max(missing, 1) {
		cs[free[0]].role, free = userRole, free[1:]
		doubt += ". If the rows are all one user's, pass --user ID and put - for userId"
	} else if r.opts.User == "" && !cs.has(userRole) {
		user = "--user ID "
	}
	switch {
	case cs.has(entityRole):
	case len(free) > 0:
		cs[free[0]].role = entityRole
	default:
		return "name the columns in order with --columns, from kind, userId, entityType, entityId, createdAt, reaction and - to skip one" + doubt
	}
	if user != "" {
		return fmt.Sprintf("no column gives the user, so if the rows are all one user's, pass %s%s%s%s", user, header, cs.flag(), doubt)
	}
	return fmt.Sprintf("name the columns in their true order, where userId is the one who acts, as in %s%s%s", header, cs.flag(), doubt)
}

// holdsTimes reports whether a column holds dates, or past Unix times after two other columns.
func holdsTimes(rows [][]cell, at int) bool {
	return allMatch(rows, at, yearFirstDate) || at >= 2 && allMatch(rows, at, recentUnixTime)
}

// countsRows reports whether a column numbers the rows, as a table's own key does.
func countsRows(rows [][]cell, at int) bool {
	first, err := strconv.Atoi(wordAt(rows[0], at))
	for i, cells := range rows {
		if wordAt(cells, at) != strconv.Itoa(first+i) {
			return false
		}
	}
	return err == nil
}
