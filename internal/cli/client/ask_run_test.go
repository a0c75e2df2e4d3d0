package client

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
)

func TestAskRunsACommandOnlyIfApprovedUnchanged(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	for _, c := range []struct {
		decision, exit string
		code           int
		stdout         string
		outcome        approvald.Outcome
	}{
		{"approve", "0", 0, "ran\n", approvald.Outcome{Status: approvald.OutcomeSucceeded}},
		{"approve", "3", exitCommandFailed, "ran\n", approvald.Outcome{Status: approvald.OutcomeFailed, Detail: "exit status 3"}},
		{"reject", "0", exitRejected, "", approvald.Outcome{Status: approvald.OutcomeNotApproved}},
		{"edit={}", "0", exitEdited, "{}\n", approvald.Outcome{Status: approvald.OutcomeUnknown}},
	} {
		id, wait := d.startAsking(t.Context(), "deploy", "--allow", "approve,edit,reject", "--", "sh", "-c", "echo ran; exit "+c.exit)
		d.review("", "decide", id, c.decision).want(0)
		if got := wait().want(c.code).stdout; got != c.stdout || d.get(id).Outcomes[0] != c.outcome {
			t.Errorf("%s: stdout is %q, and the approval %s", c.decision, got, d.get(id).Raw)
		}
	}
}

func TestTheReviewerSeesTheCommandAndJSONStaysClean(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	id, wait := d.startAsking(t.Context(), "--json", "--", "--force it?", "--", "echo", "a b", "--", "--json")
	if got := string(d.get(id).ActionRequests[0].Args); got != `{"question":"--force it?","command":["echo","a b","--","--json"]}` {
		t.Errorf("got the arguments %s", got)
	}
	d.review("", "approve", id).want(0)
	var printed approvald.Approval
	d.check(json.Unmarshal([]byte(wait().want(0, "a b -- --json").stdout), &printed))
	if printed.Execution != approvald.ExecutionReported {
		t.Errorf("--json printed %s", printed.Raw)
	}
}

func TestAnAnswerCoversNoOtherCommand(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	first := d.approvedInAbsence("deploy", "--interrupt-id", "i1", "--", "echo", "staging")
	second, wait := d.startAsking(t.Context(), "deploy", "--interrupt-id", "i1", "--", "echo", "prod")
	if d.get(first).SupersededBy != second {
		t.Errorf("got %s", d.get(first).Raw)
	}
	d.review("", "reject", second).want(0)
	wait().want(exitRejected)
}

func TestALostReportDoesNotFailACommandThatSucceeded(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	refusingReports := d.proxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/outcomes") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	})
	id, wait := d.startAsking(t.Context(), "deploy", "--url", refusingReports, "--", "true")
	d.review("", "approve", id).want(0)
	wait().want(0, "could not be reported")
}
