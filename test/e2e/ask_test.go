//go:build e2e

package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/harness"
)

func TestATerminatedAskStopsItsCommandAndReportsTheFailure(t *testing.T) {
	t.Parallel()
	c := newCluster(t, 1)
	admin := c.admin(0)
	ask := c.With("APPROVALD_URL="+c.replica(0).URL, "APPROVALD_KEY="+c.agentKey).
		Spawn("ask", "deploy", "--", "sh", "-c", "echo started; exec sleep 600")
	c.replica(0).AwaitWaiters(1)
	id := harness.Decode[harness.Page[harness.Approval]](t, admin.Get("/v1/approvals"), http.StatusOK).Items[0].ID
	admin.Decide(id, harness.Approve()).Expect(t, http.StatusOK)
	ask.Await("the command to start", func() bool { return strings.Contains(ask.Stdout(), "started") })

	if code := ask.Stop(); code != 130 {
		t.Errorf("ask exited with %d, want 130", code)
	}
	if got := admin.Approval(id).Outcomes[0]; got != (harness.Outcome{Status: "failed", Detail: "signal: terminated"}) {
		t.Errorf("got the outcome %+v", got)
	}
}
