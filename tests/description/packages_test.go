package description_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

func TestEachPackageImportsOnlyFromItsOwnRowOfTheManualAndThoseAbove(t *testing.T) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Package | Owns |")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := map[string]int{}
	for row, line := range strings.Split(table, "\n")[1:] {
		for _, name := range regexp.MustCompile("`(.+?)`").FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
			rows[name[1]] = row
		}
	}
	rowOf := func(folder string) int { // A folder that is not listed is part of the one that it is in.
		for name := folder; name != "."; name = path.Dir(name) {
			if row, listed := rows[name]; listed {
				return row
			}
		}
		t.Fatalf("the table of packages lacks %s", folder)
		return 0
	}

	err = fs.WalkDir(os.DirFS("../../internal"), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../internal/"+name, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		own := rowOf(path.Dir(name))
		for _, spec := range file.Imports {
			if other, isOurs := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "socialsvc/internal/"); isOurs && rowOf(other) > own {
				t.Errorf("%s imports %s, which is in a later row", name, other)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
