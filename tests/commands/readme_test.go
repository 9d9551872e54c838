//go:build unix

package commands

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// shell runs a script in a folder, and returns what it prints.
func shell(t *testing.T, folder, script string) string {
	t.Helper()
	command := exec.Command("sh", "-ec", `curl() { command curl --silent --fail --noproxy '*' "$@"; }`+"\n"+script)
	command.Dir, command.Env = folder, []string{"PATH=" + os.Getenv("PATH")}
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v from\n%s\nwhich printed\n%s", err, script, output)
	}
	return string(output)
}

func needCurl(t *testing.T) {
	t.Helper()
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
}

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	moment     = regexp.MustCompile(`"(version|createdAt|nextCursor)":(\d{16}|"[^"]+")`)
)

// isSame reports whether a reply is the one that a page shows, apart from what differs from run to run.
func isSame(shown, reply string) bool { return timeless(shown) == timeless(reply) }

func timeless(reply string) string { return moment.ReplaceAllString(reply, `"$1":0`) }

// isExcerpt is isSame for a page that may leave out fields.
func isExcerpt(shown, reply string) bool {
	var part, whole any
	if json.Unmarshal([]byte(timeless(shown)), &part) != nil || json.Unmarshal([]byte(timeless(reply)), &whole) != nil {
		return shown == reply
	}
	return isPart(part, whole)
}

// isPart reports whether two JSON values are equal but for the fields that the first leaves out. It may not leave out rows.
func isPart(part, whole any) bool {
	switch part := part.(type) {
	case map[string]any:
		fields, isObject := whole.(map[string]any)
		for name, value := range part {
			if !isPart(value, fields[name]) {
				return false
			}
		}
		return isObject
	case []any:
		rows, isList := whole.([]any)
		return isList && slices.EqualFunc(part, rows, isPart)
	}
	return part == whole
}

func shellBlocks(t *testing.T, page string) (blocks []string) {
	t.Helper()
	text, err := os.ReadFile("../../" + page)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
		blocks = append(blocks, block[1])
	}
	return blocks
}

// tryExamples runs those of some blocks that use curl, on a service with no settings but those that a first block starts
// it with. Each curl line must succeed, and print a reply that matches the one under it, if there is one.
func tryExamples(t *testing.T, blocks []string, matches func(shown, reply string) bool) {
	t.Helper()
	needCurl(t)
	folder := t.TempDir()
	options := Options{Bare: true, DataDir: filepath.Join(folder, "data")}
	if flags, startsService := strings.CutPrefix(blocks[0], "socialsvc "); startsService {
		options.Flags = strings.Fields(flags)
	}
	svc := Start(t, options)

	var script string
	var replies []string
	for _, block := range blocks {
		if !strings.Contains(block, "curl ") {
			continue
		}
		script += block
		for line := range strings.Lines(block) {
			if strings.HasPrefix(line, "curl ") {
				replies = append(replies, "")
			} else if reply, shown := strings.CutPrefix(line, "# "); shown {
				replies[len(replies)-1] = strings.TrimSpace(reply)
			}
		}
	}
	program := "$('" + Binary(t) + "' "
	script = strings.NewReplacer("$(go run ./cmd/socialsvc ", program, "$(socialsvc ", program, "http://127.0.0.1:8080", svc.URL).Replace(script)

	printed := strings.Split(strings.TrimSpace(shell(t, folder, script)), "\n")
	if len(printed) != len(replies) {
		t.Fatalf("%d curl lines printed %q", len(replies), printed)
	}
	for i, want := range replies {
		if want != "" && !matches(want, printed[i]) {
			t.Errorf("the page shows\n%s\nand the reply is\n%s", want, printed[i])
		}
	}
}

func TestTheReadmesCurlLines(t *testing.T) {
	t.Parallel()
	tryExamples(t, shellBlocks(t, "README.md"), isSame)
}

func TestTheManualsFirstExamples(t *testing.T) {
	t.Parallel()
	for page, count := range map[string]int{
		"adding-to-an-app": 1, "authentication": 1, "communities": 4, "events": 1, "feeds": 1, "guarantees": 1, "notifications": 3, "on-call": 1, "privacy": 1, "timelines": 1,
	} {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			tryExamples(t, shellBlocks(t, "docs/"+page+".md")[:count], isExcerpt)
		})
	}
}

func TestTheBannersCurlLineWorksAsPrinted(t *testing.T) {
	t.Parallel()
	needCurl(t)
	for name, c := range map[string]struct {
		options Options
		reply   string
		token   bool
	}{
		"a generated secret":  {Options{Bare: true}, `"hasFollowed":true,"followerCount":1`, true},
		"and other claims":    {Options{Bare: true, Flags: []string{"--jwt-user-claim", "uid", "--jwt-issuer", "app"}}, `"changed":true`, true},
		"a configured secret": {Options{}, `"followerCount":0`, false},
		"no visitors":         {Options{Flags: []string{"--require-auth"}}, `"status":"ok"`, false},
		"registered only":     {Options{Bare: true, Flags: []string{"--registered-only"}}, `"status":"ok"`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			svc := Start(t, c.options)
			line := regexp.MustCompile(`curl .*`).FindString(svc.Stdout())
			mentions(t, shell(t, t.TempDir(), line), c.reply)
			mentions(t, svc.Stdout(), svc.URL+"/swagger/index.html", svc.Options.DataDir)
			if strings.Contains(svc.Stdout(), "Bearer") != c.token {
				t.Errorf("want a token in the banner to be %t:\n%s", c.token, svc.Stdout())
			}
		})
	}
}
