package servicetest

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"socialsvc/internal/store/storetest"
)

// Options say how to run the service. The zero value serves a fresh embedded store.
type Options struct {
	Program string   // the present code by default; see Release
	Store   []string // store flags, given to every command; none means the embedded store
	Flags   []string // further flags of serve
	Env     []string // NAME=value, given to every command
	DataDir string   // a fresh folder by default

	// Bare leaves out what is otherwise set, as variables that Flags and Env override: JWTSecret,
	// APIKey, and 0 for the rate limit and the daily limits.
	Bare bool
}

// Service is one instance of serve. Its clients may be used from any goroutine, also while the
// test's own goroutine stops and restarts it.
type Service struct {
	*Process // the latest run

	// Options may be changed between runs. Start(t, svc.Options) adds an instance on the same Redis.
	Options Options
	URL     string // http://HOST:PORT, the same after a restart

	t    testing.TB
	http *http.Client
}

var banner = regexp.MustCompile(`socialsvc is listening on (http://\S+)\s`)

// Start runs the service on a free loopback port until the test ends.
func Start(t testing.TB, options Options) *Service {
	t.Helper()
	if options.DataDir == "" {
		options.DataDir = t.TempDir()
	}
	s := &Service{Options: options, t: t, http: &http.Client{
		Transport:     &http.Transport{MaxIdleConnsPerHost: 512},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	t.Cleanup(s.http.CloseIdleConnections)
	s.URL = s.serve(storetest.FreeAddress(t))
	return s
}

func (s *Service) serve(address string) string {
	s.t.Helper()
	s.Process = s.Command(slices.Concat([]string{"serve", "--listen", address}, s.Options.Flags)...).Start(s.t)
	Eventually(s.t, "the service to listen", func() bool { return !s.Running() || banner.MatchString(s.Stdout()) })
	match := banner.FindStringSubmatch(s.Stdout())
	if match == nil {
		s.t.Fatalf("the service ended with status %d instead of listening", s.Wait().Status)
	}
	return match[1]
}

// Stop sends SIGTERM, and fails the test unless the service then ends with status 0.
func (s *Service) Stop() {
	s.t.Helper()
	s.http.CloseIdleConnections()
	s.Signal(syscall.SIGTERM)
	if status := s.Wait().Status; status != 0 {
		s.t.Fatalf("the service stopped with status %d", status)
	}
}

// Restart stops the service, unless it has ended or been killed, and starts it at the same address.
func (s *Service) Restart() {
	s.t.Helper()
	if s.Running() {
		s.Stop()
	}
	s.http.CloseIdleConnections()
	s.serve(strings.TrimPrefix(s.URL, "http://"))
}

// Command returns a command, such as "import", "-", on the service's store.
func (s *Service) Command(args ...string) Command { return s.Options.Command(args...) }

// Command returns a command on the store that the options name.
func (o Options) Command(args ...string) Command {
	var env []string
	if o.DataDir != "" {
		env = append(env, "SOCIALSVC_DATA_DIR="+o.DataDir)
	}
	if !o.Bare {
		env = append(env, "SOCIALSVC_JWT_SECRET="+JWTSecret, "SOCIALSVC_API_KEY="+APIKey,
			"SOCIALSVC_RATE_LIMIT=0", "SOCIALSVC_DAILY_LIMIT=0", "SOCIALSVC_DAILY_FOLLOW_LIMIT=0")
	}
	return Command{Program: o.Program, Args: slices.Concat(args, o.Store), Env: append(env, o.Env...)}
}

// Run runs a command on the service's store, with stdin as its standard input. One process at a
// time can open an embedded store, so a service that runs on one is stopped meanwhile.
func (s *Service) Run(stdin string, args ...string) Result {
	s.t.Helper()
	inTheWay := s.Running() && !slices.ContainsFunc(slices.Concat(s.Options.Store, s.Options.Env), namesRedis)
	if inTheWay {
		s.Stop()
	}
	command := s.Command(args...)
	command.Stdin = strings.NewReader(stdin)
	result := command.Run(s.t)
	if inTheWay {
		s.Restart()
	}
	return result
}

func namesRedis(setting string) bool {
	return strings.HasPrefix(setting, "--redis-url") || strings.HasPrefix(setting, "SOCIALSVC_REDIS_URL=")
}

// RequireClean fails the test unless check finds no fault in the service's store.
func (s *Service) RequireClean() {
	s.t.Helper()
	if result := s.Run("", "check", "--pace", "0"); result.Status != 0 || len(result.Lines("fault: ")) > 0 {
		s.t.Fatalf("check ended with status %d:\n%s%s", result.Status, result.Stdout, result.Stderr)
	}
}

// Lines returns the lines of standard output that start with prefix.
func (r Result) Lines(prefix string) []string {
	return slices.DeleteFunc(slices.Collect(strings.Lines(r.Stdout)), func(line string) bool { return !strings.HasPrefix(line, prefix) })
}
