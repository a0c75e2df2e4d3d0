package approvals

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

// wantMetric polls, since a request is measured after its reply is sent. A series with labels is
// missing until it is first counted.
func wantMetric(ws *servertest.Workspace, series string, want float64) {
	ws.T.Helper()
	line := fmt.Sprint(series, " ", want)
	servertest.Eventually(ws.T, line, func() bool { return strings.Contains(ws.Metrics(), "\n"+line+"\n") })
}

func TestMetricsCountWhatHappened(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	const backdate = `UPDATE approvals SET created_at = created_at - $2::interval WHERE id = $1`
	for _, state := range []string{"cancelled", "superseded", "expired"} {
		ws.Read(reach(ws, state, ownThread(refund)).ID())
	}
	slow := ws.Ask(ownThread(refund))
	ws.Exec(backdate, slow.ID(), "30 minutes")
	ws.Decide(slow.ID(), approve).Want(200)
	ws.Decide(slow.ID(), approve).Want(200)
	ws.Claim(slow.ID(), "worker").Want(200)
	ws.Exec(backdate, ws.Ask(refund).ID(), "1 hour")
	ws.TryAsk(refund).Want(200)

	workspace := `{workspace="` + ws.Name + `"}`
	for series, want := range map[string]float64{
		`approvald_approvals_created_total`:                     6,
		`approvald_approvals_closed_total{status="decided"}`:    1,
		`approvald_approvals_closed_total{status="cancelled"}`:  1,
		`approvald_approvals_closed_total{status="superseded"}`: 1,
		`approvald_approvals_closed_total{status="expired"}`:    1,
		`approvald_time_to_decision_seconds_bucket{le="900"}`:   0,
		`approvald_time_to_decision_seconds_bucket{le="3600"}`:  1,
		`approvald_pending_approvals` + workspace:               2,
		`approvald_unsealed_events` + workspace:                 0,
		`approvald_sealer_lag_seconds` + workspace:              0,
		`approvald_database_up`:                                 1,

		`approvald_http_request_duration_seconds_count{operation="createApproval",status="201"}`: 6,
		`approvald_http_request_duration_seconds_count{operation="createApproval",status="200"}`: 1,
	} {
		wantMetric(ws, series, want)
	}
	if age := ws.Metric("approvald_oldest_pending_age_seconds" + workspace); age < 3600 || age > 7200 {
		t.Errorf("the oldest is %v s old, want about an hour", age)
	}
	if text := ws.Metrics(); strings.Contains(text, "refund_order") || strings.Contains(text, "apr_") {
		t.Errorf("a label holds a tool name or an id:\n%s", text)
	}
}

func TestGaugesLeaveOutWhatCanNeverBeClaimedOrReported(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	wantGauges := func(unclaimed, unknown float64) {
		t.Helper()
		workspace := `{workspace="` + ws.Name + `"}`
		wantMetric(ws, "approvald_unclaimed_approvals"+workspace, unclaimed)
		wantMetric(ws, "approvald_unknown_outcome_approvals"+workspace, unknown)
	}
	unclaimed, claimed := ownThread(refund), ownThread(refund)
	reach(ws, "decided", unclaimed)
	reach(ws, "claimed", claimed)
	toErase := byID(reach(ws, "decided", ownThread(refund)), reach(ws, "claimed", ownThread(refund)))
	wantGauges(2, 2)
	ws.Erase(toErase)
	wantGauges(1, 1)
	ws.Ask(changed(unclaimed))
	ws.Ask(changed(claimed)) // Its holder can still report.
	wantGauges(0, 1)
	for _, execution := range []string{"unclaimed", "unknown"} {
		ws.Reviewer.Get("/v1/approvals?execution="+execution).WantJSON("items/1/status", `"decided"`, "items/2", absent)
	}
}

func TestAnExpiryThatAnErasureWritesIsCounted(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	ws.Erase(byID(reach(ws, "expired", refund)))
	wantMetric(ws, `approvald_approvals_closed_total{status="expired"}`, 1)
}
