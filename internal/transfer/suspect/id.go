package suspect

import (
	"net"
	"regexp"
	"slices"
	"strings"
)

// A spreadsheet keeps 15 digits of a number and fills up with zeros. One such zero proves nothing.
const (
	keptDigits = 15
	longDigits = keptDigits + 2
)

var (
	exponent    = regexp.MustCompile(`^\d+([.,]\d+[eE]\+?|[eE]\+)\d+$`)
	decimal     = regexp.MustCompile(`^\d+[.,]00?$`)
	grouped     = regexp.MustCompile(`^[1-9]\d{0,2}([, \x{a0}\x{202f}]\d{3})+$`)
	dotGrouped  = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+$`)
	dayAndMonth = regexp.MustCompile(`^\d\d?-(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(-\d\d)?$`)
	sheetError  = regexp.MustCompile(`^#(N/A|NAME\?|(REF|VALUE|DIV/0|NUM|NULL|SPILL|ERROR)!|#{3,}[,;|\t])`)
	wrapped     = regexp.MustCompile(`^ObjectId\(["']?([0-9a-f]{24})["']?\)$`)
)

// IDColumn is what the first rows show about a column of ids.
type IDColumn struct {
	numeric bool // most are numbers, so a word among them is no name
	zeroed  bool // the long ones all end in zeros
	lists   bool // some cells hold lists of ids
	// DotGroups is whether the file may be from a place that writes a thousand as 1.000.
	DotGroups bool
}

// SurveyIDs judges a column by its first ids.
func SurveyIDs(ids []string) IDColumn {
	numbers, zeros, exact := 0, 0, false
	for i, id := range ids {
		if !IsNumber(id) {
			continue
		}
		if numbers++; isZeroed(id) && !slices.Contains(ids[:i], id) {
			zeros += len(id) - keptDigits
		}
		exact = exact || len(id) >= longDigits && !isZeroed(id)
	}
	return IDColumn{numeric: numbers > 0 && 2*numbers >= len(ids), zeroed: zeros >= 3 && !exact, lists: slices.ContainsFunc(ids, IDColumn{}.IsList)}
}

// Damage says what a tool seems to have done to an id, or is "" for one that looks whole.
func (c IDColumn) Damage(id string) string {
	switch {
	case id == "":
		return ""
	case '0' <= id[0] && id[0] <= '9':
		return c.numberDamage(id)
	case StartsWithError(id), strings.HasPrefix(id, "####") && strings.Trim(id, "#") == "":
		return "is a spreadsheet's mark for an error"
	case strings.HasPrefix(id, "b'") && strings.HasSuffix(id, "'"):
		return "is how Python prints bytes"
	}
	switch id {
	case "NaN", "<NA>", "N/A", "<nil>", "(null)", "[NULL]", "undefined", "[object Object]", "System.Byte[]":
		return "is a program's mark for a value that it lacked"
	case "None", "none", "NA", "nan", "nil", "null", "Null":
		if c.numeric {
			return "is a program's mark for a value that it lacked"
		}
	case "Total", "total", "TOTAL", "Total:", "Grand Total", "Sum", "Count":
		if c.numeric {
			return "seems to start a row of totals"
		}
	}
	return ""
}

func (c IDColumn) numberDamage(id string) string {
	const rounded = "is a number that a spreadsheet or another tool rounded"
	switch {
	case IsNumber(id):
		if c.zeroed && isZeroed(id) {
			return rounded
		}
	case len(id) > 30 || !strings.ContainsAny(id, ".,+- \u00a0\u202f"): // spares UUIDs and hashes the patterns
	case exponent.MatchString(id):
		return rounded
	case decimal.MatchString(id):
		return "is a number that a spreadsheet or pandas wrote as a decimal"
	case IsGrouped(id), c.DotGroups && dotGrouped.MatchString(id) && net.ParseIP(id) == nil:
		return "is a list of ids, or a number that a spreadsheet wrote with thousands separators"
	case dayAndMonth.MatchString(id):
		return "is what a spreadsheet took for a date"
	}
	return ""
}

// NeedsQuotes reports whether an id without quotes could, in some column, be taken for damaged, wrapped or a list.
func NeedsQuotes(id string) bool {
	column := IDColumn{numeric: true, zeroed: true, lists: true, DotGroups: true}
	return column.Damage(id) != "" || column.IsList(id) || Unwrap(id, false) != id
}

// Unwrap gives the text inside ="007", which keeps a spreadsheet from reading a number, and inside
// MongoDB's ObjectId(…). The first holds quotes, so quotes around it do not mean "as it stands".
func Unwrap(text string, quoted bool) string {
	switch {
	case len(text) > 3 && text[:2] == `="` && strings.IndexByte(text[2:], '"') == len(text)-3:
		return text[2 : len(text)-1]
	case !quoted && strings.HasPrefix(text, "ObjectId("):
		return wrapped.ReplaceAllString(text, "$1")
	}
	return text
}

// StartsWithError reports whether text starts with a spreadsheet's error, such as #N/A, and so is no comment.
func StartsWithError(text string) bool {
	return strings.HasPrefix(text, "#") && sheetError.MatchString(text)
}

// IsGrouped reports whether text is a number such as 1,234,567.
func IsGrouped(text string) bool {
	return strings.ContainsAny(text, ", \u00a0\u202f") && grouped.MatchString(text)
}

// IsNumber reports whether text is digits and nothing else.
func IsNumber(text string) bool { return text != "" && strings.TrimLeft(text, "0123456789") == "" }

func isZeroed(number string) bool {
	return len(number) >= longDigits && len(strings.TrimRight(number, "0")) <= keptDigits
}
