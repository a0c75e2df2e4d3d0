package conceal

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Process cannot be undone, so each test runs again in a process of its own.
func inOwnProcess(t *testing.T) bool {
	if os.Getenv("OWN_PROCESS") != "" {
		return true
	}
	again := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "")
	again.Env = []string{"OWN_PROCESS=yes", "EMPTY=", "SECRET=a=b", "GORACE=atexit_sleep_ms=0"}
	if output, err := again.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
	return false
}

func TestTheProcessKeepsItsVariablesAndArguments(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	variables, arguments := os.Environ(), strings.Clone(strings.Join(os.Args, " "))
	if err := blankEnvironment(); err != nil {
		t.Fatal(err)
	}
	if block, err := os.ReadFile(environFile); err != nil || !isBlank(block) {
		t.Errorf("/proc has %q, %v", block, err)
	}
	if err := Process(); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(os.Environ(), variables) || os.Getenv("SECRET") != "a=b" || strings.Join(os.Args, " ") != arguments {
		t.Errorf("it now has %q and %q", os.Environ(), os.Args)
	}
}

func TestAnEnvironmentThatIsNotFoundIsAnErrorOnlyIfItCanBeRead(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	os.Args = []string{"elsewhere"}
	err := Process()
	if _, unreadable := os.ReadFile(environFile); (err == nil) != (unreadable != nil) {
		t.Errorf("got %v, and reading it gave %v", err, unreadable)
	}
}

func TestASandboxThatRefusesPrctlIsAnError(t *testing.T) {
	if !inOwnProcess(t) {
		return
	}
	runtime.LockOSThread() // The filter is this thread's.
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_PRCTL, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(program))); errno != 0 {
		t.Fatal(errno)
	}
	if err := Process(); err == nil || !strings.Contains(err.Error(), "allow prctl") {
		t.Errorf("got %v", err)
	}
}
