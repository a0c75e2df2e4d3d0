package embedded

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"
)

// What PostgreSQL takes these signals to mean.
const (
	fastShutdown      = syscall.SIGINT
	immediateShutdown = syscall.SIGQUIT // the next start recovers from the WAL
)

const (
	fastShutdownTimeout      = 30 * time.Second
	immediateShutdownTimeout = 10 * time.Second
	// outputDrainTimeout keeps a killed server's backends, which share its
	// output pipe, from holding back the news of its death.
	outputDrainTimeout = time.Second
)

// child is a PostgreSQL program that does not outlive this process.
type child struct {
	cmd    *exec.Cmd
	output *output
	exited chan struct{}
}

// isolate makes cmd run as the account, in its own process group, and with none
// of this process's environment: that holds secrets, and perhaps PG* variables.
func isolate(cmd *exec.Cmd, as account) {
	cmd.Dir = "/"
	cmd.SysProcAttr = processAttributes(as)
	cmd.Env = []string{"LC_ALL=C", "TZ=UTC"}
	for _, name := range []string{"PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
}

func startChild(cmd *exec.Cmd, log *slog.Logger) (*child, error) {
	c := &child{cmd: cmd, output: newOutput(log), exited: make(chan struct{})}
	cmd.Stdout = c.output
	cmd.Stderr = c.output
	cmd.WaitDelay = outputDrainTimeout
	started := make(chan error)
	go func() {
		defer close(c.exited)
		// Linux sends the parent-death signal when the starting thread ends, not
		// the process, and Go may end any thread that it has not lent to us.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		untie, err := startTied(cmd)
		started <- err
		if err == nil {
			_ = cmd.Wait() // the outcome is in cmd.ProcessState
			untie()
		}
	}()
	if err := <-started; err != nil {
		return nil, fmt.Errorf("run %s: %w", cmd.Path, err)
	}
	return c, nil
}

// runChild runs a program that is expected to finish.
func runChild(ctx context.Context, cmd *exec.Cmd, log *slog.Logger) error {
	c, err := startChild(cmd, log)
	if err != nil {
		return err
	}
	select {
	case <-c.exited:
		return c.failure()
	case <-ctx.Done():
		_ = c.stop() // being interrupted is the only failure worth reporting
		return ctx.Err()
	}
}

func (c *child) pid() int { return c.cmd.Process.Pid }

// wait blocks until the child exits, and describes that exit even if it was clean.
func (c *child) wait() error {
	<-c.exited
	return errors.New(filepath.Base(c.cmd.Path) + " ended (" + c.cmd.ProcessState.String() + ")" + c.output.lastWords())
}

// failure is like wait, but nil for a clean exit.
func (c *child) failure() error {
	<-c.exited
	if state := c.cmd.ProcessState; state != nil && state.Success() {
		return nil
	}
	return c.wait()
}

// stop ends the child, and reports an error if that could not be done cleanly.
func (c *child) stop() error {
	if isClosed(c.exited) {
		return nil
	}
	c.output.setQuiet(true)
	if c.exitsOn(fastShutdown, fastShutdownTimeout) {
		return c.failure()
	}
	if !c.exitsOn(immediateShutdown, immediateShutdownTimeout) {
		_ = c.cmd.Process.Kill()
	}
	return fmt.Errorf("no clean shutdown within %s: %w", fastShutdownTimeout, c.wait())
}

func (c *child) exitsOn(signal os.Signal, timeout time.Duration) bool {
	_ = c.cmd.Process.Signal(signal) // fails only if the child has gone already
	select {
	case <-c.exited:
		return true
	case <-time.After(timeout):
		return false
	}
}
