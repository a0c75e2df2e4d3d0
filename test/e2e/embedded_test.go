//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/approvald/approvald/internal/postgres/embedded"
	"github.com/approvald/approvald/test/kit/harness"
)

func TestEmbeddedDatabaseKeepsDataAcrossRestarts(t *testing.T) {
	t.Parallel()
	deployment := harness.NewEmbeddedDeployment(t)
	agentKey := deployment.NewKey("agent", "billing")
	server := deployment.Serve()
	reviewerKey := deployment.NewKey("reviewer", "rui")
	asked := server.As(agentKey).Ask(harness.NewRequest())

	if code := server.Stop(); code != 0 {
		t.Errorf("exit code = %d, want 0", code)
	}
	server = deployment.Serve()
	server.As(reviewerKey).Decide(asked.ID, harness.Approve()).Expect(t, http.StatusOK)

	server.Kill()
	server = deployment.Serve()
	server.As(agentKey).Claim(asked.ID, "worker").Expect(t, http.StatusOK)
}

func TestServeExitsWhenItsEmbeddedDatabaseDies(t *testing.T) {
	t.Parallel()
	deployment := harness.NewEmbeddedDeployment(t)
	server := deployment.Serve()
	agentKey := deployment.NewKey("agent", "billing")
	asked := server.As(agentKey).Ask(harness.NewRequest())

	attached, err := embedded.Open(t.Context(), embedded.Options{DataDir: deployment.DataDir})
	must(t, err)
	pid := attached.PID()
	must(t, attached.Close())
	if pid <= 0 {
		t.Fatalf("PostgreSQL's pid is %d", pid)
	}
	must(t, syscall.Kill(pid, syscall.SIGKILL))

	if server.ExitCode() <= 0 || !strings.Contains(server.Stderr(), "postgres ended") {
		t.Error("want serve to fail, and to say that PostgreSQL ended")
	}
	deployment.Serve().As(agentKey).Approval(asked.ID)
}
