package description_test

import (
	"encoding/json"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	. "socialsvc/internal/servicetest"
)

// These are how the description tells a reader to start the service, and what others do before an operation.
var (
	storyCommand = regexp.MustCompile("`socialsvc (--.+?)`")
	othersAct    = regexp.MustCompile("In the story, `(\\w+)` first sends `(\\w+) (\\S+)`")
)

// It does only what the page tells its reader to do.
func TestGoingDownThePageEveryOperationAnswersItsExamplesWithItsExample(t *testing.T) {
	t.Parallel()
	spec, operations := load(t)
	svc := Start(t, Options{Flags: strings.Fields(storyCommand.FindStringSubmatch(spec.Info.Description)[1])})

	var marker any
	for _, o := range inPageOrder(t, spec, operations) {
		for _, act := range othersAct.FindAllStringSubmatch(o.Description, -1) {
			svc.ActAs(act[1]).Do(act[2], act[3], nil).OK()
		}
		switch {
		case o.isStream():
			streamsItsExample(t, svc, o)
		case o.OperationID == "getHomeTimeline":
			marker = answersItsExample(t, svc, o, nil).OK()["marker"]
		case o.OperationID == "countNewPosts": // No marker can be prefilled, so the reader pastes it.
			answersItsExample(t, svc, o, with{"marker": marker})
		default:
			for _, name := range o.exampleNames() {
				o.example = name
				answersItsExample(t, svc, o, nil)
			}
		}
	}
}

// inPageOrder sorts operations as api/swagger.html does: by tag, with a user's undos last, and otherwise as in the file.
func inPageOrder(t *testing.T, spec *openapi3.T, operations map[string]operation) []operation {
	t.Helper()
	text, err := os.ReadFile(descriptionFile)
	if err != nil {
		t.Fatal(err)
	}
	var page []operation
	for _, tag := range spec.Tags {
		var undos []operation
		for _, id := range regexp.MustCompile(`operationId: (\w+)`).FindAllStringSubmatch(string(text), -1) {
			switch o := operations[id[1]]; {
			case o.Tags[0] != tag.Name:
			case o.method == http.MethodDelete && tag.Name != "backend":
				undos = append(undos, o)
			default:
				page = append(page, o)
			}
		}
		page = append(page, undos...)
	}
	if len(page) != len(operations) {
		t.Fatalf("the page's sections have %d of the %d operations", len(page), len(operations))
	}
	return page
}

func answersItsExample(t *testing.T, svc *Service, o operation, changed with) Reply[map[string]any] {
	t.Helper()
	status, response := o.success()
	// Deletions, leaderboards and inboxes are brought up to date in the background, and a stream's end takes a moment to notice.
	lags := slices.Contains([]string{"getDeletion", "getLeaderboard", "listNotifications", "getMetrics"}, o.OperationID)
	for deadline := time.Now().Add(Patience); ; time.Sleep(20 * time.Millisecond) {
		reply := o.send(o.caller(svc), changed)
		mediaType, _, _ := strings.Cut(reply.Header.Get("Content-Type"), ";")
		content := response.Content.Get(mediaType)
		if reply.Status != status || content == nil || o.pick(content.Examples, content.Example) == nil {
			t.Fatalf("%s: got %d %s %s, which has no example", o.OperationID, reply.Status, mediaType, reply.Body)
		}
		got, want := describe(t, mediaType, string(reply.Body), o.pick(content.Examples, content.Example))
		if got != want && lags && time.Now().Before(deadline) {
			continue
		}
		if got != want {
			t.Errorf("%s answers\n%s\nbut its example is\n%s", o.OperationID, got, want)
		}
		if location := response.Headers["Location"]; location != nil && location.Value.Example != reply.Header.Get("Location") {
			t.Errorf("%s has the Location %s, but its example is %s", o.OperationID, reply.Header.Get("Location"), location.Value.Example)
		}
		return reply
	}
}

// describe writes a reply and its example so that they are equal if the example is true.
func describe(t *testing.T, mediaType, body string, example any) (got, want string) {
	t.Helper()
	switch mediaType {
	case "application/json":
		return canonicalLines(t, body), canonical(t, example)
	case "application/x-ndjson":
		return canonicalLines(t, body), canonicalLines(t, example.(string))
	}
	// The example of a long text is a part of it.
	if excerpt := example.(string); strings.Contains(body, excerpt) {
		return excerpt, excerpt
	}
	return body, example.(string)
}

func canonicalLines(t *testing.T, text string) string {
	t.Helper()
	var lines []string
	for line := range strings.Lines(text) {
		var value any
		if err := json.Unmarshal([]byte(line), &value); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		lines = append(lines, canonical(t, value))
	}
	slices.Sort(lines) // An export promises no order of edges.
	return strings.Join(lines, "\n")
}
