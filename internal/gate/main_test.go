package gate_test

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	commands "github.com/approvald/approvald/internal/cli/client"
	"github.com/approvald/approvald/test/kit/servertest"
	"github.com/approvald/approvald/test/kit/transcript"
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

func awaitText(t testing.TB, in *transcript.Buffer, part string) {
	t.Helper()
	servertest.Eventually(t, part, func() bool { return in.Contains(part) })
}

func (ws *gateWorkspace) awaitOutcome(id, want string) {
	ws.T.Helper()
	servertest.Eventually(ws.T, "the outcome "+want, func() bool { return ws.outcome(id) == want })
}

const allowAll = `rules: [{name: all, effect: allow}]`
