package edgelist

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"socialsvc/internal/social"
	"socialsvc/internal/transfer/suspect"
)

// formulaMarks start a formula in a spreadsheet. Some take the full-width forms too.
const formulaMarks = "=+-@＝＋－＠"

// parseID reads the id in a cell. It is the inverse of formatID.
func parseID(c cell) (social.ID, error) {
	if !c.quoted && spellsNull(c.text) {
		return "", fmt.Errorf("%s is a database's mark for no value; put it in quotes if it is the id", c.text)
	}
	return social.ParseID(unguard(c.text))
}

// id is parseID for a column that a tool may have rewritten.
func (l *layout) id(c cell, column suspect.IDColumn) (social.ID, error) {
	if inner := suspect.Unwrap(c.text, c.quoted); inner != c.text && !l.opts.Lenient {
		return social.ParseID(inner)
	}
	damage := column.Damage(c.text)
	switch {
	case l.opts.Lenient, c.quoted && l.columns.areExported():
	case damage != "" && !c.quoted:
		return "", fmt.Errorf("%.80q %s; export the ids again as text. If it is the id, put it in quotes%s", c.text, damage, orLenient)
	// The commas in a number or a list force quotes, which then say nothing.
	case suspect.IsGrouped(c.text) && l.kindAt < 0:
		return "", fmt.Errorf("%.80q %s; export the ids again as text, one in each row%s", c.text, damage, orLenient)
	case column.IsList(c.text):
		return "", fmt.Errorf("%.80q seems to be a list of ids; give each id a row of its own%s", c.text, orLenient)
	}
	return parseID(c)
}

// unguard takes off the apostrophe that formatID puts before a formula.
func unguard(text string) string {
	if rest, guarded := strings.CutPrefix(text, "'"); guarded && needsGuard(rest) {
		return rest
	}
	return text
}

// formatID writes an id as a cell that is no formula to a spreadsheet, and that reads back exact.
func formatID(id social.ID) string {
	text := string(id)
	if needsGuard(text) {
		text = "'" + text
	}
	if spellsNull(text) || suspect.NeedsQuotes(text) || strings.ContainsAny(text, separators+`"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// needsGuard reports whether an id is written after an apostrophe. It looks past the id's own
// apostrophes, so that =1 and '=1 stay apart while 'tis needs nothing, and past spaces, which a
// spreadsheet may trim.
func needsGuard(id string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(id, "' "))
	return strings.ContainsRune(formulaMarks, first)
}

// spellsNull is stricter than it is for other cells, since "null" could be someone's name.
func spellsNull(id string) bool { return id == `\N` || id == "NULL" }
