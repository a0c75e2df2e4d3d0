//go:build e2e

package e2e

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/approvald/approvald/test/kit/harness"
)

// curiousChild says what it can see of its parent. It is no MCP server, so the gate then gives up.
const curiousChild = `
echo "given: $GIVEN"
for file in /proc/$PPID/environ /proc/$PPID/task/*/environ; do tr '\0' '\n' <"$file"; done
if (: </proc/$PPID/mem); then echo "memory: open"; else echo "memory: closed"; fi
`

func TestAChildFindsNothingOfTheGatesInProc(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	program := programForAnyUser(t)
	users := map[string]*syscall.Credential{"the current user": nil}
	if os.Geteuid() == 0 {
		users["nobody"] = &syscall.Credential{Uid: 65534, Gid: 65534}
	}
	for name, user := range users {
		t.Run(name, func(t *testing.T) {
			seenUnder := func(parent ...string) string {
				ctx, cancel := context.WithTimeout(t.Context(), harness.Patience)
				defer cancel()
				command := exec.CommandContext(ctx, parent[0], append(parent[1:], "sh", "-c", "exec >&2"+curiousChild)...)
				command.Dir, command.SysProcAttr = "/", &syscall.SysProcAttr{Credential: user}
				command.Env = []string{
					"APPROVALD_URL=" + c.replica(0).URL, "APPROVALD_KEY=" + c.agentKey, "OTHER=another-secret", "GIVEN=a-gift",
					"PATH=/usr/bin:/bin", "GORACE=atexit_sleep_ms=0",
				}
				output, _ := command.CombinedOutput() // What the child printed shows that it ran.
				return string(output)
			}
			if seen := seenUnder("sh", "-c", `"$@"; true`, "sh"); !strings.Contains(seen, c.agentKey) {
				t.Fatalf("the child does not even find the key of a shell:\n%s", seen)
			}
			seen := seenUnder(program, "gate", "--check", "--env", "GIVEN", "--")
			if !strings.Contains(seen, "given: a-gift") || strings.Contains(seen, c.agentKey) || strings.Contains(seen, "another-secret") {
				t.Errorf("the child saw:\n%s", seen)
			}
			memory := "memory: closed"
			if user == nil && os.Geteuid() == 0 && mayTraceAnything(t) {
				memory = "memory: open" // No process can prevent that, and the manual says so.
			}
			if !strings.Contains(seen, memory) {
				t.Errorf("want %q, but the child saw:\n%s", memory, seen)
			}
		})
	}
}

// programForAnyUser is a copy, since the checkout may be in a private home.
func programForAnyUser(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "approvald-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	program := filepath.Join(dir, "approvald")
	// A file that this process wrote could be held open by another test's fork, and then not run.
	must(t, exec.CommandContext(t.Context(), "install", "-m", "755", harness.Program(t), program).Run())
	must(t, os.Chmod(dir, 0o755))
	return program
}

func mayTraceAnything(t *testing.T) bool {
	t.Helper()
	var sets [2]unix.CapUserData
	must(t, unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0]))
	return sets[0].Effective&(1<<unix.CAP_SYS_PTRACE) != 0
}
