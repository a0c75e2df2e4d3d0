//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"os/exec"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/approvald/approvald/test/harness"
)

// A gateEntry is what a client's configuration says about a gate: a command for stdio, and else a URL.
type gateEntry struct {
	transport string
	command   []string
	url       string
	env       []string
	key       string
}

// A toolCaller makes one call, and gives up after the timeout. Any goroutine may use it.
type toolCaller func(params *mcp.CallToolParams, timeout time.Duration) (*mcp.CallToolResult, error)

func connectTypeScript(t *testing.T, entry gateEntry) toolCaller {
	t.Helper()
	installed(t, "test/e2e/testdata/mcp/node_modules")
	target := entry.command
	if entry.url != "" {
		target = []string{entry.url}
	}
	args := append([]string{installed(t, "test/e2e/testdata/mcp/client.js"), entry.transport}, target...)
	driver := example{harness.Spawn(t, entry.env, harness.Node(t), args...), t}
	remote := harness.NewClient(t, driver.awaitPrinted("listening", 1), "")
	return func(params *mcp.CallToolParams, timeout time.Duration) (*mcp.CallToolResult, error) {
		reply := remote.Post("/", harness.Object{"params": params, "timeout": timeout.Milliseconds()})
		if reply.Status != http.StatusOK {
			return nil, errors.New(reply.String())
		}
		var result mcp.CallToolResult
		return &result, json.Unmarshal(reply.Body, &result)
	}
}

func connectGo(t *testing.T, entry gateEntry) toolCaller {
	t.Helper()
	var transport mcp.Transport
	withKey := &http.Client{Transport: bearer(entry.key)}
	switch entry.transport {
	case "stdio":
		gate := exec.Command(entry.command[0], entry.command[1:]...)
		gate.Env, gate.Stderr = append(entry.env, "GORACE=atexit_sleep_ms=0"), t.Output()
		transport = &mcp.CommandTransport{Command: gate, TerminateDuration: harness.Patience}
	case "streamable":
		transport = &mcp.StreamableClientTransport{Endpoint: entry.url, HTTPClient: withKey}
	case "sse":
		transport = &mcp.SSEClientTransport{Endpoint: entry.url, HTTPClient: withKey}
	}
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	must(t, err)
	t.Cleanup(func() {
		// Over stdio this has the gate's exit status, which a data race would change.
		if err := session.Close(); err != nil && entry.transport == "stdio" {
			t.Errorf("the gate: %v", err)
		}
	})
	return func(params *mcp.CallToolParams, timeout time.Duration) (*mcp.CallToolResult, error) {
		ctx, cancel := context.WithTimeout(t.Context(), timeout)
		defer cancel()
		return session.CallTool(ctx, params)
	}
}

type bearer string

func (key bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(key))
	return http.DefaultTransport.RoundTrip(r)
}
