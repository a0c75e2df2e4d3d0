package upstream

import (
	"os"
	"os/exec"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/internal/gate/protocol"
)

// exitPatience is how long a child has after its stdin closes, and again after SIGTERM.
const exitPatience = 2 * time.Second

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
	killGroup func()
}

func (s *Server) startChild() (mcp.Connection, error) {
	command := exec.Command(s.Command[0], s.Command[1:]...) //nolint:gosec,noctx // The operator's, and Close stops it.
	command.Dir, command.Stderr, command.WaitDelay = s.Dir, s.stderr, exitPatience
	command.Env = []string{} // Nil would inherit everything.
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	for name, value := range s.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	killGroup := ownGroup(command)
	stdin, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &child{Connection: protocol.Lines(stdout, stdin, s.stderr), command: command, killGroup: killGroup}, nil
}

// Close asks ever less politely, and then ends whatever the child has left behind.
func (c *child) Close() error {
	defer c.killGroup()
	defer time.AfterFunc(exitPatience, func() { _ = c.command.Process.Signal(syscall.SIGTERM) }).Stop()
	defer time.AfterFunc(2*exitPatience, func() { _ = c.command.Process.Kill() }).Stop()
	_ = c.Connection.Close()
	return c.command.Wait()
}
