//go:build e2e

package e2e

import (
	"context"
	"os/exec"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/harness"
)

// A gateEntry is what a client's configuration says about a gate.
type gateEntry struct {
	transport string
	command   []string
	env       []string
}

// A toolCaller makes one call, and gives up after the timeout. Any goroutine may use it.
type toolCaller func(params *mcp.CallToolParams, timeout time.Duration) (*mcp.CallToolResult, error)

func connectGo(t *testing.T, entry gateEntry) toolCaller {
	t.Helper()
	if entry.transport != "stdio" {
		t.Fatal("the clients for other transports are in test/mcp")
	}
	gate := exec.Command(entry.command[0], entry.command[1:]...)
	gate.Env, gate.Stderr = append(entry.env, "GORACE=atexit_sleep_ms=0"), t.Output()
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
