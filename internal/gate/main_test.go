package gate_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	commands "github.com/approvald/approvald/internal/cli/client"
	"github.com/approvald/approvald/test/kit/servertest"
)

// TestMain lets the test program stand in for an upstream, and for approvald itself.
func TestMain(m *testing.M) {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	var err error
	switch role := append(os.Args, "")[1]; role {
	case "shop":
		fmt.Fprintln(os.Stderr, "the shop is open")
		err = newShop(os.Args[2]).Run(ctx, &mcp.StdioTransport{})
	case "gate":
		root := &cobra.Command{SilenceErrors: true}
		root.AddCommand(commands.Commands()...)
		err = root.ExecuteContext(ctx)
	default:
		stop()
		servertest.Main(m)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func holds(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is not in: %s", part, text)
		}
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Fatalf("%q is in: %s", part, text)
		}
	}
}

// transcript gathers what many goroutines write.
type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (s *transcript) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.Write(data)
}

func (s *transcript) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.text.String()
}

func (s *transcript) has(part string) bool { return strings.Contains(s.String(), part) }

func (s *transcript) await(t testing.TB, part string) {
	t.Helper()
	servertest.Eventually(t, part, func() bool { return s.has(part) })
}
