package servicetest

import (
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"socialsvc/internal/store/storetest"
)

// Command is one run of the program. It sees none of the SOCIALSVC_ variables around the test.
type Command struct {
	Program string // the present code by default; see Release
	Args    []string
	Env     []string  // NAME=value
	Dir     string    // the working folder; a fresh one by default
	Stdin   io.Reader // empty by default
}

// Result is what a command left behind.
type Result struct {
	Stdout, Stderr string
	Status         int // -1 if a signal ended it
}

// Process is a command that has been started. It is killed when the test ends.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr output
	exited         <-chan struct{}
}

// Run starts the command and waits for it to end.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	return c.Start(t).Wait()
}

// Start starts the command.
func (c Command) Start(t testing.TB) *Process {
	t.Helper()
	if c.Program == "" {
		c.Program = Binary(t)
	}
	p := &Process{t: t, cmd: exec.Command(c.Program, c.Args...)}
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SOCIALSVC_") })
	// Most runs are short and have small heaps, where collecting at the usual rate is much of their cost.
	p.cmd.Env = slices.Concat([]string{"GOGC=400"}, inherited, []string{"GORACE=atexit_sleep_ms=0"}, c.Env)
	if p.cmd.Dir = c.Dir; c.Dir == "" {
		p.cmd.Dir = t.TempDir()
	}
	p.cmd.Stdin, p.cmd.Stdout, p.cmd.Stderr = c.Stdin, &p.stdout, &p.stderr
	p.cmd.WaitDelay = time.Second // a Stdin that never ends must not hide the exit
	var err error
	if p.exited, err = storetest.Spawn(p.cmd); err != nil {
		t.Fatalf("cannot start socialsvc: %v", err)
	}
	t.Cleanup(p.finish)
	return p
}

func (p *Process) finish() {
	p.Kill()
	log := p.Stderr()
	if _, report, found := strings.Cut(log, "WARNING: DATA RACE"); found {
		p.t.Errorf("socialsvc has a data race:%.8000s", report)
	} else if p.t.Failed() && log != "" {
		p.t.Logf("the log of socialsvc %q ends:\n%s", p.cmd.Args[1:], log[max(0, len(log)-3000):])
	}
}

// Wait waits for the process to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(2 * Patience):
		p.t.Fatalf("socialsvc %q did not end", p.cmd.Args[1:])
	}
	return Result{Stdout: p.Stdout(), Stderr: p.Stderr(), Status: p.cmd.ProcessState.ExitCode()}
}

// Running reports whether the process has yet to end.
func (p *Process) Running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// PID returns the process's id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Signal sends a signal, unless the process has ended.
func (p *Process) Signal(signal os.Signal) { _ = p.cmd.Process.Signal(signal) }

// Kill ends the process as kill -9 does, and waits until it is gone.
func (p *Process) Kill() {
	p.Signal(os.Kill)
	<-p.exited
}

// Stdout returns what the process has written to standard output so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr returns what the process has written to standard error so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// output is text that can be read while a process writes it.
type output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
