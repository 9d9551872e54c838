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
	// jqCSV fails, and writes no row, if any object has a nested value.
	jqCSV = `jq -r '(map(keys) | add | unique) as $k | [$k, (.[] | [.[$k[]]]) | @csv] | .[]' FILE`

	// pickFields gives no command, because nothing in a nested file says which of its fields are the ids.
	pickFields = "import needs the columns userId (who acts; or pass --user ID), entityId (what they follow or like) and, if there is a time, createdAt. " +
		"You must pick the fields that hold them, and write those as CSV with one edge in each row"
)

const (
	// comments are those that a dump or a script starts with, and any empty lines.
	comments = `\A(\s*((--|//|#|\\(un)?restrict|.use strict.).*\n|/\*[^!](?s:.*?)\*/))*\s*`
	// literal is the start of an array or an object.
	literal = `\s*[\[{]\s*([\[\]{}"'\n]|\d+\s*,|\w+\s*:)`
)

// otherFormat is one that people try to import, and the way from it to a table.
type otherFormat struct {
	start        *regexp.Regexp
	name, advice string
}

func format(start, name, advice string) otherFormat {
	return otherFormat{start: regexp.MustCompile(start), name: name, advice: advice}
}

// notTables are tried in order. In their patterns U+FFFD stands for any byte that is not UTF-8.
var notTables = []otherFormat{
	format(`\A\x1f\x{fffd}`, "compressed with gzip", "unpack it on the way: gzip -dc FILE | socialsvc import -"),
	format(`\A(BZh\d1AY|\x{fffd}7zXZ|\(\x{fffd}/\x{fffd}|7z\x{fffd}{2}')`, "a compressed archive", "unpack it first"),
	format(`\A(PK\x03\x04|\x{fffd}{2}\x11)`, "a workbook or another archive", "save the sheet as CSV UTF-8, or unpack the archive"),
	format(`\ASQLite format 3\x00`, "an SQLite database", "write CSV with "+sqliteCSV),
	format(`\APGDMP\x01`, "a PostgreSQL archive", "load it with pg_restore, and write CSV with "+psqlCSV),
	format(`\APAR1\x15`, "in the Parquet format", `write CSV with duckdb -csv -c "FROM 'FILE'"`),
	format(`\A(%PDF-\d|\{\\rtf)`, "a PDF or RTF document", pickFields),
	format(`\A\s*<(\?xml|!--|(?i:!doctype|html|table)[\s>]|[\w:.-]+(\s[^<>]*=[^<>]*>|>\s*<(?s:.*)(</|/>)))`, "XML or HTML", pickFields),
	format(`\A\s*((//|#|--|\x60{3}).*\n\s*)+\{\s*"`, "JSON below a comment", "remove the lines above the first object"),
	format(`\A\s*\{\s*\n\s*"kind": *"header"`, "an export that was reformatted", "put each object back on one line with jq -c . FILE"),
	format(`\A\s*\[\s*\{(?s:.*)":\s*(9\d{15}|\d{17})`, "JSON with long numbers, which many tools round", pickFields),
	format(`\A\s*\[(\s*\{\s*"[^\[\]{}]*\}\s*,?)+\s*(\]|\{[^\[\]{}]*)?\s*\z`, "a JSON array",
		"write CSV, using jq 1.7 or later if ids are long numbers, with "+jqCSV),
	format(comments+`(\[\s*([{("'\n]|\[\s*[^\pL\s]|-?\d+\s*,|\d*\]\s*\z)|\{((\s*".*[\[{])?\s*\n|\s*('.*'|\pL+)\s*: |\s*\}\s*\z))`, "JSON", pickFields),
	format(comments+`(((export )?(var|let|const) +)?[\pL_$][\w$.\[\]"']*\s*=|export default|[\pL_$][\w$.]*\(|\)\]\}',?)(\s*JSON\.parse\(|`+literal+`)|\A<\?php`,
		"JavaScript or other code", pickFields),
	format(comments+`(%YAML|---\s*\n[- ]*\w+:\s|- \w+: |\w+:\s*\n\s*(- | \w+:\s))|\A---\s*\n[- ]*\w+:\s`, "YAML", pickFields),
	format(comments+`((Creator .*\s+)?(strict )?(di)?graph( \S+)?\s*[\[{]\s|\*[Vv]ertices +\d)`, "a graph in GML, DOT or Pajek", pickFields),
	format(comments+`(PRAGMA \w+=|BEGIN TRANSACTION;)`, "an SQL dump of SQLite", "load it into a database, and write CSV with "+sqliteCSV),
	format(`\A(--\s*\n)?-- (MySQL|MariaDB|phpMyAdmin)|`+comments+`/\*M?!\d`, "an SQL dump of MySQL", "load it into a database, and write a table with "+mysqlTSV),
	format(comments+`(SET \w+ ?=.*;|(SET NAMES|USE|CREATE (DATABASE|SCHEMA)) .*(;\s*\n|\nGO\s)|(BEGIN|START TRANSACTION);\s*\n|COPY \S+ .*FROM stdin;|`+
		`(?i:(INSERT( IGNORE| OR \w+)?|REPLACE) INTO \S+\s*(\(|VALUES)|CREATE TABLE (IF NOT EXISTS )?\S+\s*\(|DROP TABLE (IF EXISTS )?\S+( CASCADE)?;))`,
		"an SQL dump", "load it into a database, and write CSV; for PostgreSQL's pg_dump, with "+psqlCSV),
}

// drawnTables have lines that can be read as rows, as --lenient does.
var drawnTables = []otherFormat{
	format(`\A\s*(.*\n){0,2}([-─]{3,}([+┼][-─]{3,})+\r?\n|-\[ RECORD 1 \])`, "a table as psql prints it", "write CSV in its place with "+psqlCSV),
	format(`\A\s*(\+-{3,})+\+\r?\n\|`, "a table as mysql or sqlite3 draws it", "write it plain with "+mysqlTSV+", or with "+sqliteCSV),
	format(`\A\s*┌─|\A\s*.*\n[| :]*-{2,}([|,;: \t]+-{2,})+[| :]*\r?\n`, "a table drawn for people to read", "write CSV in its place, as with "+sqliteCSV),
}

// checkFormat fails for a file that starts as one of the other formats does.
func checkFormat(start []byte, lenient bool) error {
	for _, f := range notTables {
		if f.start.Match(start) {
			return fmt.Errorf("the file is %s, not a table; %s", f.name, f.advice)
		}
	}
	for _, f := range drawnTables {
		if !lenient && f.start.Match(start) {
			return fmt.Errorf("the file is %s; %s", f.name, f.advice)
		}
	}
	return nil
}
