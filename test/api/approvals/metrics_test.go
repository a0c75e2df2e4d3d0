package approvals

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func (o *office) scrape() string {
	o.t.Helper()
	request, err := http.NewRequestWithContext(o.t.Context(), http.MethodGet, o.server.MetricsURL, nil)
	if err != nil {
		o.t.Fatal(err)
	}
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		o.t.Fatal(err)
	}
	defer func() { _ = reply.Body.Close() }()
	text, err := io.ReadAll(reply.Body)
	if err != nil {
		o.t.Fatal(err)
	}
	return string(text)
}

func (o *office) metric(series string) float64 {
	o.t.Helper()
	_, rest, _ := strings.Cut(o.scrape(), "\n"+series+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		o.t.Fatalf("%s: %v", series, err)
	}
	return value
}

// wantMetric polls, since a request is measured after its reply is sent. A series with labels is
// missing until it is first counted.
func (o *office) wantMetric(series string, want float64) {
	o.t.Helper()
	line := fmt.Sprint(series, " ", want)
	servertest.Eventually(o.t, line, func() bool { return strings.Contains(o.scrape(), "\n"+line+"\n") })
}

func TestMetricsCountWhatHappened(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	const backdate = `UPDATE approvals SET created_at = created_at - $2::interval WHERE id = $1`
	for _, state := range []string{"cancelled", "superseded", "expired"} {
		o.read(o.reach(state, ownThread(refund)))
	}
	slow := o.ask(ownThread(refund))
	o.exec(backdate, slow.Text("id"), "30 minutes")
	o.decide(slow, approve).Want(200)
	o.decide(slow, approve).Want(200)
	o.claim(slow, "worker").Want(200)
	o.exec(backdate, o.ask(refund).Text("id"), "1 hour")
	o.post(refund).Want(200)

	workspace := `{workspace="` + o.workspace + `"}`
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
		o.wantMetric(series, want)
	}
	if age := o.metric("approvald_oldest_pending_age_seconds" + workspace); age < 3600 || age > 7200 {
		t.Errorf("the oldest is %v s old, want about an hour", age)
	}
	if text := o.scrape(); strings.Contains(text, "refund_order") || strings.Contains(text, "apr_") {
		t.Errorf("a label holds a tool name or an id:\n%s", text)
	}
}

func TestGaugesLeaveOutWhatCanNeverBeClaimedOrReported(t *testing.T) {
	o := newOffice(t)
	wantGauges := func(unclaimed, unknown float64) {
		t.Helper()
		workspace := `{workspace="` + o.workspace + `"}`
		o.wantMetric("approvald_unclaimed_approvals"+workspace, unclaimed)
		o.wantMetric("approvald_unknown_outcome_approvals"+workspace, unknown)
	}
	unclaimed, claimed := ownThread(refund), ownThread(refund)
	o.reach("decided", unclaimed)
	o.reach("claimed", claimed)
	toErase := byID(o.reach("decided", ownThread(refund)), o.reach("claimed", ownThread(refund)))
	wantGauges(2, 2)
	o.erase(toErase)
	wantGauges(1, 1)
	o.ask(changed(unclaimed))
	o.ask(changed(claimed)) // Its holder can still report.
	wantGauges(0, 1)
	for _, execution := range []string{"unclaimed", "unknown"} {
		o.want(o.reviewer.Get("/v1/approvals?execution="+execution), "items/1/status", `"decided"`, "items/2", absent)
	}
}

func TestAnExpiryThatAnErasureWritesIsCounted(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	o.erase(byID(o.reach("expired", refund)))
	o.wantMetric(`approvald_approvals_closed_total{status="expired"}`, 1)
}
