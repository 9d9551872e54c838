package description_test

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
)

// streamsItsExample opens a stream or a socket, and looks in a stream for the event of its example.
func streamsItsExample(t *testing.T, svc *Service, o operation) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Patience)
	defer cancel()
	status, response := o.success()
	target, _ := o.request(nil)
	request, err := http.NewRequestWithContext(ctx, o.method, svc.URL+target, nil)
	if err != nil {
		t.Fatal(err)
	}
	if status == http.StatusSwitchingProtocols {
		request.Header = http.Header{
			"Connection": {"Upgrade"}, "Upgrade": {"websocket"},
			"Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {"AAAAAAAAAAAAAAAAAAAAAA=="},
		}
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	if reply.StatusCode != status {
		t.Fatalf("%s: got %d, want %d", o.OperationID, reply.StatusCode, status)
	}
	if status == http.StatusSwitchingProtocols {
		return
	}

	name, data, _ := strings.Cut(response.Content.Get(reply.Header.Get("Content-Type")).Example.(string), "\ndata: ")
	var seen []string
	for lines := bufio.NewScanner(reply.Body); lines.Scan(); seen = append(seen, lines.Text()) {
		got, isData := strings.CutPrefix(lines.Text(), "data: ")
		if isData && seen[len(seen)-1] == name && canonicalLines(t, got) == canonicalLines(t, data) {
			return
		}
	}
	t.Errorf("%s sends\n%s\nbut its example is\n%s\n%s", o.OperationID, strings.Join(seen, "\n"), name, data)
}
