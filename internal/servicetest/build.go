// Package servicetest runs the real socialsvc program for tests, and talks to it over HTTP.
//
//	svc := servicetest.Start(t, servicetest.Options{Flags: []string{"--max-following", "1"}})
//	ann := svc.User("ann")
//	state := ann.Follow(servicetest.User("bob")).OK()
//	ann.Follow(servicetest.User("cy")).Refused(409, "following_limit")
//	svc.RequireClean()
//
// Every reply is held to api/openapi.yaml, and a data race in the program fails the test.
package servicetest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
)

// Binary returns the path of the program, which is built once for each test package.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatalf("cannot build socialsvc: %v", err)
	}
	return path
}

var build = sync.OnceValues(func() (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	if err := visitSources(root); err != nil {
		return "", err
	}
	return compile(root, "socialsvc-under-test")
})

// compile puts the program of a source tree beside the test's own, in a folder that go test removes.
func compile(root, name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	path := filepath.Join(filepath.Dir(self), name+filepath.Ext(self))
	// Linking is quicker without debug data and with fewer collections. Stack traces need neither.
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", fmt.Sprintf("-race=%t", hasRaceDetector()), "-o", path, "./cmd/socialsvc")
	cmd.Dir, cmd.Env = root, append([]string{"GOGC=400"}, os.Environ()...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return path, nil
}

var moduleRoot = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("no go.mod above the test's folder")
})

// visitSources lists the program's source folders. The test does not import the program, so this
// is what tells go test to drop a cached result when a file in one of them changes.
func visitSources(root string) error {
	for _, dir := range []string{"api", "cmd", "internal"} {
		err := filepath.WalkDir(filepath.Join(root, dir), func(_ string, _ fs.DirEntry, err error) error { return err })
		if err != nil {
			return err
		}
	}
	_, err := os.Stat(filepath.Join(root, "go.mod"))
	return err
}

func hasRaceDetector() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}
