package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate/protocol"
)

// exitTimeout is how long a child has after its stdin closes, and again after SIGTERM.
const exitTimeout = 2 * time.Second

// inherited is what a program needs to start and to find its files. None of it is a credential.
var inherited = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SHELL", "TERM", "LANG", "LC_ALL", "TZ", "TMPDIR",
	"APPDATA", "LOCALAPPDATA", "USERPROFILE", "USERNAME", "HOMEDRIVE", "HOMEPATH",
	"SYSTEMROOT", "SYSTEMDRIVE", "PROGRAMFILES", "COMSPEC", "PATHEXT", "TEMP", "TMP",
}

// child is a process, and the connection over its stdin and stdout.
type child struct {
	mcp.Connection
	command   *exec.Cmd
	stdout    *os.File
	killGroup func()
	exited    chan struct{}
}

func (s *Server) startChild() (mcp.Connection, error) {
	command := exec.Command(s.Command[0], s.Command[1:]...) //nolint:gosec,noctx // The operator's, and Close stops it.
	command.Dir = s.Dir
	command.Stderr = s.stderr
	command.WaitDelay = exitTimeout
	command.Env = []string{} // Nil would inherit everything.
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	for name, value := range s.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	// The command's own pipes would close when it exits, though a launcher may leave its server running.
	theirStdin, stdin, inErr := os.Pipe()
	stdout, theirStdout, outErr := os.Pipe()
	command.Stdin = theirStdin
	command.Stdout = theirStdout
	c := &child{command: command, stdout: stdout, killGroup: ownGroup(command), exited: make(chan struct{})}
	err := cmp.Or(inErr, outErr)
	if err == nil {
		err = command.Start()
	}
	_ = theirStdin.Close()
	_ = theirStdout.Close()
	if err != nil {
		_ = stdin.Close()
		_ = stdout.Close()
		return nil, err
	}
	c.Connection = protocol.Lines(stdout, stdin, s.stderr)
	go func() {
		_ = command.Wait()
		close(c.exited)
		if !command.ProcessState.Success() {
			c.killGroup() // What it started may hold its stdout open, and so hide its death.
		}
	}()
	return c, nil
}

// Read says how the child exited, in place of the end of its output.
func (c *child) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if errors.Is(err, io.EOF) {
		select {
		case <-c.exited:
			return nil, fmt.Errorf("its process ended (%s)", c.command.ProcessState)
		case <-time.After(exitTimeout / 10):
			return nil, errors.New("it closed its output")
		}
	}
	return message, err
}

// Close asks ever less politely, and then ends whatever the child has left behind.
func (c *child) Close() error {
	defer time.AfterFunc(exitTimeout, func() { _ = c.command.Process.Signal(syscall.SIGTERM) }).Stop()
	defer time.AfterFunc(2*exitTimeout, func() { _ = c.command.Process.Kill() }).Stop()
	_ = c.Connection.Close()
	<-c.exited
	c.killGroup()
	return c.stdout.Close()
}
