package client

import (
	"context"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

// approvedInAbsence interrupts an ask under an id of its own, and then approves its request.
func (ws *cliWorkspace) approvedInAbsence(args ...string) (id string) {
	ws.T.Helper()
	ctx, interrupt := context.WithCancel(ws.T.Context())
	id, wait := ws.startAsking(ctx, args...)
	interrupt()
	wait().want(exitInterrupted)
	ws.review("", "approve", id).want(0)
	return id
}

// ran has the agent claim an approval and report that its first action failed.
func (ws *cliWorkspace) ran(id, detail string) {
	ws.T.Helper()
	claimed, err := ws.agent.Claim(ws.T.Context(), id)
	ws.check(err)
	_, err = ws.agent.Report(ws.T.Context(), claimed, approvald.OutcomeReport{Status: approvald.OutcomeFailed, Detail: detail})
	ws.check(err)
}

func TestRevoke(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id, late := ws.create("1", `{}`, "refund"), ws.create("2", `{}`, "refund")
	ws.review("", "revoke", id).want(exitFailure, "still_pending")
	ws.review("", "approve", id).want(0)
	ws.review("", "revoke", id, "-m", "wrong order").want(0, id+" is revoked\nThis stops only an agent that claims", "webhook", "may have run")
	ws.review("", "show", id).want(0, "Revoked by     dana", "wrong order", "may have run it", "revoked: dana [api]")

	ws.review("", "approve", late).want(0)
	ws.ran(late, "")
	ws.review("", "revoke", late).want(exitFailure, "already_claimed")
}

func TestListByExecutionAndFlag(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	unclaimed, reported, flagged := ws.create("1", `{}`, "a"), ws.create("2", `{}`, "a"), ws.create("3", `{}`, "a")
	for id, decision := range map[string]string{unclaimed: "approve", reported: "approve", flagged: "reject"} {
		ws.review("", decision, id).want(0)
	}
	ws.ran(reported, "")
	ws.ran(flagged, "")
	for flag, want := range map[string][]string{
		"--execution=unclaimed": {unclaimed}, "--execution=unknown": nil, "--execution=reported": {reported}, "--flagged": {flagged},
	} {
		if got := regexp.MustCompile(`apr_\w+`).FindAllString(ws.review("", "list", flag).want(0).stdout, -1); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", flag, got, want)
		}
	}
	ws.review("", "list", "--execution", "done").want(exitFailure, "unclaimed")
}

func TestShowGivesOutcomesAndWhatOutlastsAnErasure(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{}`, "refund", "email")
	ws.review("", "decide", id, "reject", "approve").want(0)
	ws.review("", "approve", id).want(exitFailure)
	ws.ran(id, "declined\x1b\nFAKE")
	facts := []string{"Action 2 of 2", "Outcome        failed", "Flagged", "Outcome        unknown", "decision refused (already_closed): dana"}
	ws.review("", "show", id).want(0, facts...).want(0, "declined<U+001B>\n"+gutter+"FAKE", hiddenWarning)

	ws.EraseOne(id)
	ws.review("", "show", id).want(0, facts...).want(0, "Erased", "(erased)", "erased: root [api]")
	ws.review("", "list", "--all").want(0, "(erased)")
}

func TestShowDoesWithoutATimelineThatItMayNotRead(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	forbidding := servertest.Proxy(ws.T, ws.url, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/events") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	})
	got := execute(t.Context(), t, "", nil, "show", ws.create("1", `{}`, "refund"), "--url", forbidding, "--key", ws.Agent.Key).want(0, "refund")
	if strings.Contains(got.stdout, "Timeline") || got.stderr != "" {
		t.Errorf("got %s%s", got.stdout, got.stderr)
	}
}

func TestAskNeverSucceedsOnAnApprovalThatIsLostBeforeTheClaim(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		says, validFor string
		code           int
		lose           func(ws *cliWorkspace, id string)
	}{
		{"revoked by dana: no", "1h", exitCancelled, func(ws *cliWorkspace, id string) { ws.review("", "revoke", id, "-m", "no").want(0) }},
		{"erased", "1h", exitCancelled, (*cliWorkspace).EraseOne},
		{"went stale", "1s", exitExpired, func(ws *cliWorkspace, id string) {
			servertest.Eventually(ws.T, "the decision to go stale", func() bool { return ws.get(id).Status == approvald.StatusStale })
			ws.review("", "show", id).want(0, "Went stale", "Valid for      1s")
		}},
	} {
		// Where a rejection is allowed the claim succeeds, and its reply still lists the approval.
		for _, allow := range []string{"approve", "approve,reject"} {
			t.Run(c.says+" allowing "+allow, func(t *testing.T) {
				t.Parallel()
				ws := newCLIWorkspace(t)
				losing := servertest.Proxy(ws.T, ws.url, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
					if approval, isClaim := strings.CutSuffix(r.URL.Path, "/claim"); isClaim {
						c.lose(ws, path.Base(approval))
					}
					forward.ServeHTTP(w, r)
				})
				id, wait := ws.startAsking(t.Context(), "deploy", "--url", losing, "--allow", allow, "--valid-for", c.validFor, "--", "echo", "ran")
				ws.review("", "approve", id).want(0)
				if got := wait().want(c.code, c.says).stdout; got != "" {
					t.Errorf("stdout is %q", got)
				}
			})
		}
	}
}

func TestARerunLearnsOfARevocationAndTheNextAsksAnew(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	args := []string{"deploy", "--interrupt-id", "build-412"}
	revoked := ws.approvedInAbsence(args...)
	ws.review("", "revoke", revoked).want(0)
	ws.ask(t.Context(), args...).want(exitCancelled, "revoked")
	if ws.approvedInAbsence(args...) == revoked {
		t.Error("a revoked approval was picked up again")
	}
}

func TestAnApprovalThatNobodyClaimedMayHaveRun(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	first := ws.create("1", `{}`, "refund")
	ws.review("", "approve", first).want(0)
	ws.review("", "show", first).want(0, "an agent that does not claim may have run it")
	again := ws.create("2", `{}`, "refund")
	ws.review("", "show", again).want(0, "not claimed but may have run")
	ws.review("", "revoke", first, "--json").want(0, `"revoked"`, "stops only an agent that claims")
	ws.review("", "show", again).want(0, "it may have run")
}
