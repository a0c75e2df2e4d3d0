package embedded

import "os/exec"

// startTied starts cmd such that it shuts down if the calling thread ends first.
func startTied(cmd *exec.Cmd) (untie func(), err error) {
	cmd.SysProcAttr.Pdeathsig = fastShutdown
	return func() {}, cmd.Start()
}
