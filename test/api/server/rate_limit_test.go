package server_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/expect"
	"github.com/approvald/approvald/test/kit/servertest"
)

func oneRequestASecond(config *server.Config) { config.RateLimit = 1 }

func TestALimitedCallWritesNothingAndLeavesOthersAlone(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	id, limited := askRefund(ws), ws.On(ws.Replica(oneRequestASecond))

	// Each attempt has a new key, so only a limit on the principal can end them.
	var last *servertest.Response
	forbidden := 0
	servertest.Eventually(t, "the limit", func() bool {
		last = limited.As(auth.Viewer, "auditor").Post("/v1/approvals/"+id+"/decisions", `{"decisions": [{"type": "approve"}]}`)
		if last.Status == http.StatusForbidden {
			forbidden++
		}
		return last.Status != http.StatusForbidden
	})
	expect.Equal(t, "code", last.Want(http.StatusTooManyRequests).Text("code"), "rate_limited")
	expect.Equal(t, "Retry-After", last.Header.Get("Retry-After"), "1")
	expect.Contains(t, last.Text("detail"), "APPROVALD_RATE_LIMIT")
	expect.Equal(t, "metric", limited.Metric("approvald_rate_limited_total"), 1)
	expect.Equal(t, "recorded refusals", column(eventsOf(ws, id, "approval.decision_refused"), "count"), strconv.Itoa(forbidden))
	limited.Approve(id)
}

func TestALongPollCostsOneRequest(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	id, limited := askRefund(ws), ws.On(ws.Replica(oneRequestASecond))
	wait := park(limited, id)
	limited.Approve(id)
	expect.Equal(t, "status", (<-wait).Want(http.StatusOK).Text("status"), "decided")
	limited.Claim(id, "worker-1").Want(http.StatusOK) // The second of a burst of two.
}
