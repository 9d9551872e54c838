package servicetest

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
)

// releaseCommit is the last release that stores format 1.
const releaseCommit = "0ab7271"

var errNoRelease = errors.New("git cannot find commit " + releaseCommit)

// Release returns the path of the released program, for Options.Program. It is built once for each
// test package. In a copy without that commit it skips the test, or fails it when $CI is set.
func Release(t testing.TB) string {
	t.Helper()
	path, err := buildRelease()
	if errors.Is(err, errNoRelease) && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	if err != nil {
		t.Fatalf("cannot build the released socialsvc: %v", err)
	}
	return path
}

var buildRelease = sync.OnceValues(func() (string, error) {
	root, err := moduleRoot()
	if err != nil {
		return "", err
	}
	archive, err := exec.Command("git", "-C", root, "archive", "--format=zip", releaseCommit).Output()
	if err != nil {
		return "", fmt.Errorf("%w: %w", errNoRelease, err)
	}
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return "", err
	}
	sources, err := os.MkdirTemp("", "socialsvc-release-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(sources) }()
	if err := os.CopyFS(sources, files); err != nil {
		return "", err
	}
	return compile(sources, "socialsvc-release")
})
