package transfer

import (
	"fmt"
	"regexp"
)

// The commands keep every column, since one of them may say that a row is no edge.
const (
	psqlCSV   = `psql -c '\copy likes TO STDOUT CSV HEADER'`
	sqliteCSV = `sqlite3 -header -csv FILE 'SELECT * FROM likes'`
	mysqlTSV  = `mysql -B -r -e 'SELECT * FROM likes'`
	jqCSV     = `jq -r '(map(keys) | add | unique) as $k | $k, (.[] | [.[$k[]] | [.. | scalars] | join(" ")]) | @csv' FILE`

	// sqlPreamble is the comments and empty lines that a dump starts with.
	sqlPreamble = `\A(\s*(--|\\(un)?restrict).*\n)*\s*`
	// firstLines is a title, a header or neither.
	firstLines = `\A\s*(.*\n){0,2}`
)

// otherFormat is one that people try to import, and the way from it to a table.
type otherFormat struct {
	start        *regexp.Regexp
	name, advice string
	// hasRows is whether some of its lines can be read as rows, as --lenient then does.
	hasRows bool
}

func format(start, name, advice string, hasRows bool) otherFormat {
	return otherFormat{regexp.MustCompile(start), name, advice, hasRows}
}

// otherFormats are tried in order. In their patterns U+FFFD stands for any byte that is not UTF-8.
var otherFormats = []otherFormat{
	format(`\A\x1f\x{fffd}`, "compressed with gzip", "unpack it on the way: gzip -dc FILE | socialsvc import -", false),
	format(`\APK\x03\x04`, "a workbook or another zip archive", "save the sheet as CSV UTF-8, or unpack the archive", false),
	format(`\ASQLite format 3\x00`, "an SQLite database", "write CSV with "+sqliteCSV, false),
	format(`\APGDMP\x01`, "a PostgreSQL archive", "load it with pg_restore, and write CSV with "+psqlCSV, false),
	format(`\APAR1\x15`, "in the Parquet format", `write CSV with duckdb -csv -c "FROM 'FILE'"`, false),
	format(`\A\s*<(\?xml|(?i:!doctype|html|table)\b)`, "XML or HTML", "export the table as CSV from the program that wrote it", false),
	format(`\A\s*\[\s*(\{\s*"|\[|\]\s*\z)`, "a JSON array", "write CSV, using jq 1.7 or later if ids are long numbers, with "+jqCSV, false),
	format(`\A\s*\{\s*("[^"\n]*"\s*:\s*[\[{]\s*)?\n\s*["{]`, "JSON with an object over several lines, not JSON Lines",
		"put each object on one line with jq -c . FILE, or write the array in it as CSV with jq's @csv", false),
	format(sqlPreamble+`(PRAGMA \w+=|BEGIN TRANSACTION;)`, "an SQL dump of SQLite", "load it into a database, and write CSV with "+sqliteCSV, true),
	format(`\A(--\s*\n)?-- (MySQL|MariaDB|phpMyAdmin)|`+sqlPreamble+`/\*M?!\d`, "an SQL dump of MySQL", "load it into a database, and write a table with "+mysqlTSV, true),
	format(sqlPreamble+`(SET \w+ ?=.*;|COPY \S+ .*FROM stdin;|(?i:INSERT INTO|CREATE TABLE|DROP TABLE) \S+.*[(;])`, "an SQL dump",
		"load it into a database, and write CSV; for PostgreSQL's pg_dump, with "+psqlCSV, true),
	format(firstLines+`([-─]{3,}([+┼][-─]{3,})+\r?\n|-\[ RECORD 1 \])`, "a table as psql prints it", "write CSV in its place with "+psqlCSV, true),
	format(`\A\s*(\+-{3,})+\+\r?\n\|`, "a table as mysql or sqlite3 draws it", "write it plain with "+mysqlTSV+", or with "+sqliteCSV, true),
	format(`\A\s*┌─|\A\s*.*\n[| :]*-{2,}([|,;: \t]+-{2,})+[| :]*\r?\n`, "a table drawn for people to read", "write CSV in its place, as with "+sqliteCSV, true),
}

// checkFormat fails for a file that starts as one of the other formats does.
func checkFormat(start []byte) error {
	start = start[:min(len(start), 4096)]
	for _, f := range otherFormats {
		switch {
		case !f.start.Match(start):
		case f.hasRows:
			return fmt.Errorf("the file is %s; %s. With --lenient, any lines that look like rows are loaded", f.name, f.advice)
		default:
			return fmt.Errorf("the file is %s; %s", f.name, f.advice)
		}
	}
	return nil
}
