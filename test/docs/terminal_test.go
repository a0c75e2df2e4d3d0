//go:build e2e

package docs

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	// patience is enough for a first build, or for pip with nothing in its cache.
	patience = 8 * time.Minute
	// prompt is what the shell prints when a block of commands has succeeded.
	prompt = "\x00ready\x00"
)

// A terminal is one shell, which keeps its variables from one block of commands to the next and
// exits at the first command that fails.
type terminal struct {
	t      *testing.T
	ctx    context.Context
	stdin  io.Writer
	chunks chan string
	// printed is what the shell has printed since the last block was typed.
	printed string
	// running names that block until it has finished.
	running string
}

func openTerminal(t *testing.T, dir string, env []string) *terminal {
	// The shell has a process group of its own, which Ctrl-C would not reach.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	t.Cleanup(stop)
	term := &terminal{t: t, ctx: ctx, chunks: make(chan string)}

	shell := exec.Command("sh", "-e")
	shell.Dir = dir
	shell.Env = env
	shell.Stdout = term
	shell.Stderr = term
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	stdin, err := shell.StdinPipe()
	must(t, err)
	term.stdin = stdin
	must(t, shell.Start())
	go func() {
		_ = shell.Wait() // await reports an early exit, with the output.
		close(term.chunks)
	}()

	t.Cleanup(func() {
		_ = syscall.Kill(-shell.Process.Pid, syscall.SIGTERM) // It may have exited.
		// The output ends when the last of its programs does.
		for range term.chunks {
		}
	})
	return term
}

func (term *terminal) Write(chunk []byte) (int, error) {
	term.chunks <- string(chunk)
	return len(chunk), nil
}

// run types commands, and waits for them to succeed.
func (term *terminal) run(commands, name string) {
	term.t.Helper()
	term.start(commands, name)
	term.finish()
}

// start types commands, once the earlier ones have succeeded.
func (term *terminal) start(commands, name string) {
	term.t.Helper()
	term.finish()
	term.printed = ""
	term.running = name
	_, err := fmt.Fprintf(term.stdin, "{\n%s\n} </dev/null\nprintf '\\0ready\\0'\n", commands)
	must(term.t, err)
}

func (term *terminal) finish() {
	term.t.Helper()
	if term.running != "" {
		term.await(term.running+" to succeed", func(string) bool { return term.isIdle() })
	}
}

func (term *terminal) isIdle() bool { return strings.Contains(term.printed, prompt) }

func (term *terminal) output() string { return strings.ReplaceAll(term.printed, prompt, "") }

// await reads on until the output is as wanted. It fails as soon as no more can come.
func (term *terminal) await(what string, isWanted func(output string) bool) {
	term.t.Helper()
	ctx, cancel := context.WithTimeout(term.ctx, patience)
	defer cancel()
	for !isWanted(term.output()) {
		if term.isIdle() {
			term.t.Fatalf("waited for %s\nbut the commands ended, having printed\n%s", what, term.output())
		}
		select {
		case chunk, open := <-term.chunks:
			if !open {
				term.t.Fatalf("waited for %s\nbut a command failed, having printed\n%s", what, term.output())
			}
			term.printed += chunk
		case <-ctx.Done():
			term.t.Fatalf("gave up waiting for %s\nThe terminal shows\n%s", what, term.output())
		}
	}
}
