package server_test

import (
	"net/http"
	"strconv"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/internal/server"
	"github.com/approvald/approvald/test/kit/servertest"
)

func oneRequestASecond(config *server.Config) { config.RateLimit = 1 }

func TestALimitedCallWritesNothingAndLeavesOthersAlone(t *testing.T) {
	o := newOffice(t)
	id, limited := o.ask(), o.on(o.Replica(oneRequestASecond))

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
	same(t, "code", last.Want(http.StatusTooManyRequests).Text("code"), "rate_limited")
	same(t, "Retry-After", last.Header.Get("Retry-After"), "1")
	mentions(t, last.Text("detail"), "APPROVALD_RATE_LIMIT")
	same(t, "metric", limited.metric("approvald_rate_limited_total"), 1)
	same(t, "recorded refusals", column(o.eventsOf(id, "approval.decision_refused"), "count"), strconv.Itoa(forbidden))
	limited.approve(id)
}

func TestALongPollCostsOneRequest(t *testing.T) {
	o := newOffice(t)
	id, limited := o.ask(), o.on(o.Replica(oneRequestASecond))
	wait := limited.park(id)
	limited.approve(id)
	same(t, "status", (<-wait).Want(http.StatusOK).Text("status"), "decided")
	limited.claim(id) // The second of a burst of two.
}
