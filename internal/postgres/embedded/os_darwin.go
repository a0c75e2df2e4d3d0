package embedded

import (
	"fmt"
	"os/exec"
)

// startTied starts cmd such that it shuts down if this process ends first.
func startTied(cmd *exec.Cmd) (untie func(), err error) {
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	// The shell's Cmd keeps the lifeline open until it is reaped.
	shell, _, err := startWatchdog(cmd.Process.Pid, fastShutdown)
	if err != nil {
		killAndReap(cmd)
		return nil, fmt.Errorf("start its watchdog: %w", err)
	}
	return func() { killAndReap(shell) }, nil
}
