//go:build unix && !linux

package upstream

import "syscall"

func endWithGate(*syscall.SysProcAttr) {}
