package conceal

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const environFile = "/proc/self/environ"

// Process closes this process to others of its user, and blanks the environment that it started
// with, which root could still read. os.Getenv is not affected. Call it before any child starts.
func Process() error {
	notBlanked := blankEnvironment() // First, since the next step shuts this process out too.
	if err := unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0); err != nil {
		return fmt.Errorf("the gate cannot close its memory to its children: allow prctl(PR_SET_DUMPABLE) in its sandbox: %w", err)
	}
	// Sandboxes differ in what they enforce, so the outcome decides. A child sees no more than this.
	left, err := os.ReadFile(environFile)
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) || err == nil && isBlank(left) {
		return nil
	}
	return fmt.Errorf("the gate cannot hide its environment from its children, so run it as a user other than root: %w",
		cmp.Or(notBlanked, err, errors.New("/proc still shows it")))
}

func isBlank(block []byte) bool { return len(bytes.Trim(block, "\x00")) == 0 }

func blankEnvironment() error {
	block, err := os.ReadFile(environFile)
	if err != nil || isBlank(block) {
		return err
	}
	// The address is first tried through /proc, where a wrong one is an error and not a crash.
	memory, err := os.Open("/proc/self/mem")
	if err != nil {
		return err
	}
	defer func() { _ = memory.Close() }()
	address := afterArguments()
	found := make([]byte, len(block))
	if _, err := memory.ReadAt(found, int64(uintptr(address))); err != nil || !bytes.Equal(found, block) {
		return errors.New("it is not where Linux puts it, as under an emulator")
	}
	// Go has its own copy. The C library, if there is one, makes a copy of whatever is set.
	for _, variable := range os.Environ() {
		if name, value, ok := strings.Cut(variable, "="); ok {
			_ = syscall.Setenv(name, value) // Only an empty name fails, and nothing can look that up.
		}
	}
	clear(unsafe.Slice((*byte)(address), len(block))) // gVisor refuses a write through /proc.
	return nil
}

// afterArguments is where the environment begins: os.Args points into the block that precedes it.
// /proc/self/stat has a field for this, but gVisor leaves that zero.
func afterArguments() unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.StringData(os.Args[0])), len(strings.Join(os.Args, " "))+1)
}
