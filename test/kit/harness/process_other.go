//go:build e2e && !linux

package harness

import "syscall"

// Only Linux can end a child when its parent dies.
func tiedToParent() *syscall.SysProcAttr { return nil }
