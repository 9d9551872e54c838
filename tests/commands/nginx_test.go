package commands

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "socialsvc/internal/servicetest"
	"socialsvc/internal/store/storetest"
)

// startNginx runs the manual's recipe in front of a URL, and returns the URL that stands for it.
func startNginx(t *testing.T, upstream string) string {
	t.Helper()
	program, err := exec.LookPath("nginx")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile("../../docs/running.md")
	recipe := regexp.MustCompile("(?s)```nginx\n(.*?)```").FindSubmatch(manual)
	if recipe == nil || !strings.Contains(string(recipe[1]), "listen 80;") || !strings.Contains(string(recipe[1]), "127.0.0.1:8080") {
		t.Fatalf("the manual has no nginx recipe with the addresses that this test replaces: %v", err)
	}
	dir, address := t.TempDir(), storetest.FreeAddress(t)
	config := "daemon off; master_process off; pid pid; events {} http { access_log off;\n"
	for _, use := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += use + "_temp_path temp;\n"
	}
	config += strings.NewReplacer("listen 80;", "listen "+address+";", "127.0.0.1:8080", strings.TrimPrefix(upstream, "http://")).Replace(string(recipe[1]))
	if err := os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config+"}"), 0o600); err != nil {
		t.Fatal(err)
	}
	nginx := Command{Program: program, Args: []string{"-p", dir, "-c", "nginx.conf", "-e", "stderr"}}.Start(t)
	Eventually(t, "nginx to listen", func() bool {
		if !nginx.Running() {
			t.Fatalf("nginx ended: %s", nginx.Stderr())
		}
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
	return "http://" + address + "/social"
}

func TestTheNginxRecipe(t *testing.T) {
	t.Parallel()
	svc := Start(t, Options{})
	proxy := startNginx(t, svc.URL)
	send := func(method, url string, header ...string) *http.Response {
		t.Helper()
		request, _ := http.NewRequestWithContext(t.Context(), method, url, nil)
		request.Header.Set("X-API-Key", APIKey)
		for i := 0; i < len(header); i += 2 {
			request.Header.Set(header[i], header[i+1])
		}
		response, err := (&http.Client{Timeout: Patience}).Do(request)
		if err != nil || response.StatusCode/100 != 2 {
			t.Fatalf("%s %.200s gave %v, %v", method, url, response, err)
		}
		t.Cleanup(func() { _ = response.Body.Close() })
		return response
	}

	for _, id := range []string{"x/../42", "../../../../42", "a//b", "a%2Fb", "a b+c?d#e&f", "é語"} {
		send("PUT", proxy+"/v1/likes/"+Post(id).Path(), "X-Act-As", "ann")
		if got := svc.Visitor().Do("GET", "/v1/likes/"+Post(id).Path(), nil).OK()["likeCount"]; got != 1.0 {
			t.Errorf("%q has %v likes", id, got)
		}
	}
	if got := svc.Visitor().Do("GET", "/v1/likes/post/42", nil).OK()["likeCount"]; got != 0.0 {
		t.Errorf("post 42 has %v likes", got)
	}

	for _, path := range []string{"/", "/swagger/"} {
		if got := send("GET", proxy+path).Request.URL.String(); got != proxy+"/swagger/index.html" {
			t.Errorf("%s led to %s", path, got)
		}
	}
	status, err := send("DELETE", proxy+"/v1/users/a%2Fb").Location()
	if err != nil || status.String() != proxy+"/v1/deletions/user/a%2Fb" {
		t.Fatalf("a deletion's status is at %v, %v", status, err)
	}
	send("GET", status.String())

	start := make([]byte, len("event: counts"))
	if _, err := io.ReadFull(send("GET", proxy+Live(longestEntities()...)).Body, start); string(start) != "event: counts" {
		t.Errorf("a stream began with %q, %v", start, err)
	}
}

func TestTheNginxRecipePassesAnUpgradeOn(t *testing.T) {
	t.Parallel()
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintln(w, r.RequestURI, r.Proto, r.Header.Get("Connection"), r.Header.Get("Upgrade"), r.Host)
	}))
	t.Cleanup(upstream.Close)
	request, _ := http.NewRequestWithContext(t.Context(), "GET", startNginx(t, upstream.URL)+"/v1/socket", nil)
	request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	seen, _ := io.ReadAll(response.Body)
	mentions(t, string(seen), "/v1/socket HTTP/1.1 upgrade websocket "+request.Host)
}
