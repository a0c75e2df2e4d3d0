//go:build e2e

package e2e

import (
	"context"
	"os/exec"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/kit/harness"
)

// A toolCaller makes one call, and gives up after the timeout. Any goroutine may use it.
type toolCaller func(params *mcp.CallToolParams, timeout time.Duration) (*mcp.CallToolResult, error)

func connectToGate(t *testing.T, env []string, args ...string) toolCaller {
	t.Helper()
	gate := exec.Command(harness.Program(t), append([]string{"gate"}, args...)...)
	gate.Env, gate.Stderr = append(env, "GORACE=atexit_sleep_ms=0"), t.Output()
	transport := &mcp.CommandTransport{Command: gate, TerminateDuration: harness.Patience}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() {
		// This has the gate's exit status, which a data race would change.
		if err := session.Close(); err != nil {
			t.Errorf("the gate: %v", err)
		}
	})
	return func(params *mcp.CallToolParams, timeout time.Duration) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		defer cancel()
		return session.CallTool(ctx, params)
	}
}
