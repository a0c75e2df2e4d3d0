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

// blankEnvironment writes through /proc, where a wrong address is an error and not a crash.
func blankEnvironment() error {
	block, err := os.ReadFile(environFile)
	if err != nil || isBlank(block) {
		return err
	}
	memory, err := os.OpenFile("/proc/self/mem", os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { _ = memory.Close() }()
	address, found := afterArguments(), make([]byte, len(block))
	if _, err := memory.ReadAt(found, address); err != nil || !bytes.Equal(found, block) {
		return errors.New("it is not where Linux puts it, as under an emulator")
	}
	// Go has its own copy. The C library, if there is one, makes a copy of whatever is set.
	for _, variable := range os.Environ() {
		if name, value, ok := strings.Cut(variable, "="); ok {
			_ = syscall.Setenv(name, value) // Only an empty name fails, and nothing can look that up.
		}
	}
	_, err = memory.WriteAt(make([]byte, len(block)), address)
	return err
}

// afterArguments is where the environment begins: os.Args points into the block that precedes it.
// /proc/self/stat has a field for this, but gVisor leaves that zero.
func afterArguments() int64 {
	address := int64(uintptr(unsafe.Pointer(unsafe.StringData(os.Args[0]))))
	for _, argument := range os.Args {
		address += int64(len(argument)) + 1
	}
	return address
}
