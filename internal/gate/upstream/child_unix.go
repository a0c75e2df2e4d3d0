//go:build unix

package upstream

import (
	"os/exec"
	"syscall"
)

// ownGroup keeps a terminal's Ctrl-C from cutting a run short, and lets the gate end a server that a
// launcher such as npx started.
func ownGroup(command *exec.Cmd) (kill func()) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithGate(command.SysProcAttr)
	return func() {
		if command.Process != nil {
			_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // Usually nothing is left.
		}
	}
}
