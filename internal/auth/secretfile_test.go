package auth

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

func TestAGeneratedSecretIsStrongPrivateAndKept(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new", "data")
	path := filepath.Join(folder, "jwt-secret")
	secret, apiKey := must(LoadOrCreateSecret(path)), must(LoadOrCreateSecret(filepath.Join(folder, "api-key")))
	start(t, Config{Secrets: []string{secret}, APIKeys: []string{apiKey}})
	if secret == apiKey {
		t.Error("two files hold the same secret")
	}
	if must(LoadOrCreateSecret(path)) != secret {
		t.Error("the secret changed")
	}
	for name, want := range map[string]fs.FileMode{folder: 0o700, path: 0o600} {
		if got := must(os.Stat(name)).Mode().Perm(); got != want && runtime.GOOS != "windows" {
			t.Errorf("%s has mode %o, want %o", name, got, want)
		}
	}
}

func TestRivalsGetTheSameSecret(t *testing.T) {
	path := filepath.Join(t.TempDir(), "data", "jwt-secret")
	secrets := make([]string, 32)
	var rivals sync.WaitGroup
	for i := range secrets {
		rivals.Go(func() { secrets[i] = must(LoadOrCreateSecret(path)) })
	}
	rivals.Wait()
	if distinct := slices.Compact(secrets); len(distinct) != 1 {
		t.Errorf("got %d different secrets", len(distinct))
	}
}

func TestAnExistingSecretFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "jwt-secret")
	load := func(text string) (string, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return LoadOrCreateSecret(path)
	}
	for _, ending := range []string{"", "\n", "\r\n"} {
		if got, err := load(" mine " + ending); got != " mine " || err != nil {
			t.Errorf("ending %q: got %q, %v", ending, got, err)
		}
	}
	if _, err := load("\n"); err == nil || !strings.Contains(err.Error(), "is empty") {
		t.Errorf("an empty file: got %v", err)
	}
	if _, err := LoadOrCreateSecret(filepath.Join(path, "below-a-file")); err == nil {
		t.Error("made a secret below a file")
	}
}
