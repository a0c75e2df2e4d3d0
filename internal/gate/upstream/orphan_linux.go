package upstream

import "syscall"

// endWithGate keeps a child from outliving a gate that is killed.
func endWithGate(child *syscall.SysProcAttr) { child.Pdeathsig = syscall.SIGTERM }
