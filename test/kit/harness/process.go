//go:build e2e

package harness

import (
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/transcript"
)

const shownLogLines = 60

// A Process is a child program whose output is recorded. It ends with its test.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr transcript.Buffer
	exited         chan struct{}
}

// Spawn starts a program. It inherits no settings, proxies or tracing from the developer's shell.
func Spawn(t testing.TB, env []string, program string, args ...string) *Process {
	t.Helper()
	p := &Process{t: t, exited: make(chan struct{})}
	// The test's context ends before its cleanups run, too early for a graceful stop.
	p.cmd = exec.Command(program, args...) //nolint:noctx,gosec // tests choose the program
	p.cmd.Env = append(inheritedEnv(), env...)
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.SysProcAttr = tiedToParent()
	p.cmd.WaitDelay = time.Second // a killed program's own children may hold its pipes open
	if err := p.cmd.Start(); err != nil {
		t.Fatalf("start %s: %v", program, err)
	}
	go func() {
		_ = p.cmd.Wait() // ExitCode reports the outcome
		close(p.exited)
	}()
	t.Cleanup(p.cleanUp)
	return p
}

func inheritedEnv() []string {
	// By default a program built with -race lingers for a second at exit.
	env := []string{"GORACE=atexit_sleep_ms=0"}
	for _, name := range []string{"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "APPROVALD_POSTGRES_BIN_DIR"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

// Stdout is what the program has printed so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr is what the program has logged so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Await polls until done reports true, and fails at once if the program exits before that.
func (p *Process) Await(what string, done func() bool) {
	p.t.Helper()
	Eventually(p.t, what, func() bool {
		hadExited := p.HasExited() // asked first, so that done sees the last output
		if done() {
			return true
		}
		if hadExited {
			p.t.Fatalf("%s exited with %d while the test waited for %s", p.cmd, p.ExitCode(), what)
		}
		return false
	})
}

// ExitCode waits for the program to exit. It is -1 if a signal ended it.
func (p *Process) ExitCode() int {
	p.t.Helper()
	Receive(p.t, p.cmd.String()+" to exit", p.exited)
	return p.cmd.ProcessState.ExitCode()
}

// Stop sends SIGTERM and returns the exit code.
func (p *Process) Stop() int {
	p.t.Helper()
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // fails only if it has already exited
	return p.ExitCode()
}

// Kill sends SIGKILL and waits for the program to be gone.
func (p *Process) Kill() {
	p.t.Helper()
	_ = p.cmd.Process.Kill() // fails only if it has already exited
	p.ExitCode()
}

// HasExited reports whether the program has ended.
func (p *Process) HasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

func (p *Process) cleanUp() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.t.Errorf("%s ignored SIGTERM", p.cmd)
		p.Kill()
	}
	if _, report, raced := strings.Cut(p.Stderr(), "WARNING: DATA RACE"); raced {
		p.t.Errorf("%s has a data race:%s", p.cmd, report)
	}
	if p.t.Failed() {
		p.t.Logf("%s: %s\nstdout:\n%s\nstderr:\n%s", p.cmd, p.cmd.ProcessState, tail(p.Stdout()), tail(p.Stderr()))
	}
}

func tail(output string) string {
	lines := Lines(output)
	return strings.Join(lines[max(0, len(lines)-shownLogLines):], "\n")
}

// Lines splits output into its finished lines.
func Lines(output string) []string {
	lines := strings.Split(output, "\n")
	return lines[:len(lines)-1]
}
