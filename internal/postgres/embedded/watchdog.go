//go:build linux || darwin

package embedded

import (
	"io"
	"os/exec"
	"strconv"
	"syscall"
)

// startWatchdog does the work of Linux's parent-death signal with a shell that
// signals pid when lifeline closes, as it does however this process ends.
//
// Only macOS needs it. It builds on Linux too so that it is tested there.
func startWatchdog(pid int, signal syscall.Signal) (shell *exec.Cmd, lifeline io.Closer, err error) {
	shell = exec.Command("/bin/sh", "-c", `read -r _; kill -"$1" "$2"`,
		"approvald-watchdog", strconv.Itoa(int(signal)), strconv.Itoa(pid))
	shell.Env = []string{}
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if lifeline, err = shell.StdinPipe(); err != nil {
		return nil, nil, err
	}
	return shell, lifeline, shell.Start()
}

func killAndReap(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
