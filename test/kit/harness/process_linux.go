//go:build e2e

package harness

import "syscall"

// A test binary that times out runs no cleanups, and would leave its servers behind.
func tiedToParent() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
