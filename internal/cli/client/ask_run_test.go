package client

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAskRunsACommandOnlyIfApprovedUnchanged(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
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
		id, wait := ws.startAsking(t.Context(), "deploy", "--allow", "approve,edit,reject", "--", "sh", "-c", "echo ran; exit "+c.exit)
		ws.review("", "decide", id, c.decision).want(0)
		if got := wait().want(c.code).stdout; got != c.stdout || ws.get(id).Outcomes[0] != c.outcome {
			t.Errorf("%s: stdout is %q, and the approval %s", c.decision, got, ws.get(id).Raw)
		}
	}
}

func TestTheReviewerSeesTheCommandAndJSONStaysClean(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id, wait := ws.startAsking(t.Context(), "--json", "--", "--force it?", "--", "echo", "a b", "--", "--json")
	if got := string(ws.get(id).ActionRequests[0].Args); got != `{"question":"--force it?","command":["echo","a b","--","--json"]}` {
		t.Errorf("got the arguments %s", got)
	}
	ws.review("", "approve", id).want(0)
	var printed approvald.Approval
	ws.check(json.Unmarshal([]byte(wait().want(0, "a b -- --json").stdout), &printed))
	if printed.Execution != approvald.ExecutionReported {
		t.Errorf("--json printed %s", printed.Raw)
	}
}

func TestAnAnswerCoversNoOtherCommand(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	first := ws.approvedInAbsence("deploy", "--interrupt-id", "i1", "--", "echo", "staging")
	second, wait := ws.startAsking(t.Context(), "deploy", "--interrupt-id", "i1", "--", "echo", "prod")
	if ws.get(first).SupersededBy != second {
		t.Errorf("got %s", ws.get(first).Raw)
	}
	ws.review("", "reject", second).want(0)
	wait().want(exitRejected)
}

func TestALostReportDoesNotFailACommandThatSucceeded(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	refusingReports := servertest.Proxy(ws.T, ws.url, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/outcomes") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	})
	id, wait := ws.startAsking(t.Context(), "deploy", "--url", refusingReports, "--", "true")
	ws.review("", "approve", id).want(0)
	wait().want(0, "could not be reported")
}
