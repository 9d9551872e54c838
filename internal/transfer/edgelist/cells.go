package edgelist

import (
	"errors"
	"slices"
	"strings"
)

var (
	errOpenQuote  = errors.New("a quote is never closed")
	errAfterQuote = errors.New("text follows a closing quote")
)

// cell is one value of a row. A quoted one keeps its outer blanks.
type cell struct {
	text   string
	quoted bool
}

func (c cell) isEmpty() bool { return c.text == "" }

// word is the text of a cell that is not an id, or "" if it has no value, as databases print that.
func (c cell) word() string {
	text := strings.TrimSpace(c.text)
	if text == `\N` || strings.EqualFold(text, "null") {
		return ""
	}
	return text
}

func allEmpty(cells []cell) bool {
	return !slices.ContainsFunc(cells, func(c cell) bool { return !c.isEmpty() })
}

// split appends the cells of a row to cells. Quoting is that of RFC 4180, except that a quote
// which does not start a cell is an ordinary character. Blanks around a cell are dropped.
//
// encoding/csv would lose documented forms: it has no runs of spaces as a separator, no blanks after
// a closing quote and no lines that end in CR, and a quote that is never closed costs it the rest
// of the file. It also does not say which cells had quotes, which tell the id "NULL" from no id.
func (s separator) split(cells []cell, row string) ([]cell, error) {
	if s == spaces {
		row = trimBlanks(row)
	}
	for {
		var c cell
		row = s.skipPadding(row)
		if strings.HasPrefix(row, `"`) {
			c.text, row, c.quoted = cutQuoted(row)
			if !c.quoted {
				return cells, errOpenQuote
			}
		}
		end := s.index(row)
		if bare := trimBlanks(row[:end]); !c.quoted {
			c.text = bare
		} else if bare != "" {
			return cells, errAfterQuote
		}
		cells = append(cells, c)
		if end == len(row) {
			return cells, nil
		}
		row = row[end+1:]
	}
}

// index is the place of the first separator in text, or else its length.
func (s separator) index(text string) int {
	for i := range len(text) {
		if separator(text[i]) == s || s == spaces && text[i] == '\t' {
			return i
		}
	}
	return len(text)
}

// skipPadding drops the blanks before a cell, but not a tab that ends an empty one.
func (s separator) skipPadding(text string) string {
	return strings.TrimLeftFunc(text, func(r rune) bool { return r == ' ' || r == '\t' && s != tab })
}

// cutQuoted reads the quoted value that text starts with.
func cutQuoted(text string) (value, rest string, closed bool) {
	for i := 1; i < len(text); i++ {
		if text[i] != '"' {
			continue
		}
		if !strings.HasPrefix(text[i+1:], `"`) {
			return strings.ReplaceAll(text[1:i], `""`, `"`), text[i+1:], true
		}
		i++
	}
	return "", "", false
}

func trimBlanks(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return r == ' ' || r == '\t' })
}
