// Package demo is a sample forum. It plays the part of an app: it has users, posts and a sign-in of
// its own, and reaches the service only through the public API.
package demo

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// Path is where the forum is served.
const Path = "/demo/"

// The client folder is the compiled clients/typescript, committed so that Go builds need no Node.
//
//go:embed page client
var files embed.FS

var importMap = regexp.MustCompile(`(?s)<script type="importmap">(.*?)</script>`)

// forum is the app's backend.
type forum struct {
	service Service
	sample  sample

	mu     sync.Mutex
	posts  []post // oldest first
	lastID int
}

// New fills a service with the sample data, and returns its API with the forum beside it. Anyone
// who can reach the result can sign in as any sample user.
func New(service Service) (http.Handler, error) {
	f := &forum{service: service}
	if err := f.seed(); err != nil {
		return nil, fmt.Errorf("loading the sample data: %w", err)
	}
	page, err := fs.Sub(files, "page")
	if err != nil {
		return nil, err
	}
	policy, err := contentPolicy(page)
	if err != nil {
		return nil, err
	}

	routes := http.NewServeMux()
	routes.Handle("GET "+Path, http.StripPrefix(Path, http.FileServerFS(page)))
	routes.Handle("GET "+Path+"client/", http.StripPrefix(Path, http.FileServerFS(files)))
	routes.Handle("GET "+Path+"forum.json", route(f.directory))
	routes.Handle("POST "+Path+"tokens/{user}", route(f.signIn))
	routes.Handle("GET "+Path+"bios/{user}", route(f.bio))
	routes.Handle("PUT "+Path+"account", route(f.setAccount))
	routes.Handle("GET "+Path+"posts", route(f.list))
	routes.Handle("POST "+Path+"posts", route(f.publish))
	routes.Handle("DELETE "+Path+"posts/{ref}", route(f.remove))

	// The API stays out of the mux, which would tidy paths that hold ids.
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path+"/", Path) {
			service.API.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Security-Policy", policy)
		routes.ServeHTTP(w, r)
	}), nil
}

// contentPolicy has browsers refuse any request to another origin, and any inline script but the
// page's import map. 'self' covers the socket too.
func contentPolicy(page fs.FS) (string, error) {
	index, err := fs.ReadFile(page, "index.html")
	if err != nil {
		return "", err
	}
	hash := sha256.Sum256(importMap.FindSubmatch(index)[1])
	const policy = "default-src 'self'; script-src 'self' 'sha256-%s'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
	return fmt.Sprintf(policy, base64.StdEncoding.EncodeToString(hash[:])), nil
}
