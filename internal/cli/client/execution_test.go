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
func (d *desk) approvedInAbsence(args ...string) (id string) {
	d.t.Helper()
	ctx, interrupt := context.WithCancel(d.t.Context())
	id, wait := d.startAsking(ctx, args...)
	interrupt()
	wait().want(exitInterrupted)
	d.review("", "approve", id).want(0)
	return id
}

func (d *desk) erase(id string) {
	d.rawAdmin.Post("/v1/erasures", `{"approval_ids":["`+id+`"]}`).Want(http.StatusOK)
}

// ran has the agent claim an approval and report that its first action failed.
func (d *desk) ran(id, detail string) {
	d.t.Helper()
	claimed, err := d.agent.Claim(d.t.Context(), id)
	d.check(err)
	_, err = d.agent.Report(d.t.Context(), claimed, approvald.OutcomeReport{Status: approvald.OutcomeFailed, Detail: detail})
	d.check(err)
}

func TestRevoke(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	id, late := d.create("1", `{}`, "refund"), d.create("2", `{}`, "refund")
	d.review("", "revoke", id).want(exitFailure, "still_pending")
	d.review("", "approve", id).want(0)
	d.review("", "revoke", id, "-m", "wrong order").want(0, id+" is revoked\nThis stops only an agent that claims", "webhook", "may have run")
	d.review("", "show", id).want(0, "Revoked by     dana", "wrong order", "may have run it", "revoked: dana [api]")

	d.review("", "approve", late).want(0)
	d.ran(late, "")
	d.review("", "revoke", late).want(exitFailure, "already_claimed")
}

func TestListByExecutionAndFlag(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	unclaimed, reported, flagged := d.create("1", `{}`, "a"), d.create("2", `{}`, "a"), d.create("3", `{}`, "a")
	for id, decision := range map[string]string{unclaimed: "approve", reported: "approve", flagged: "reject"} {
		d.review("", decision, id).want(0)
	}
	d.ran(reported, "")
	d.ran(flagged, "")
	for flag, want := range map[string][]string{
		"--execution=unclaimed": {unclaimed}, "--execution=unknown": nil, "--execution=reported": {reported}, "--flagged": {flagged},
	} {
		if got := regexp.MustCompile(`apr_\w+`).FindAllString(d.review("", "list", flag).want(0).stdout, -1); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", flag, got, want)
		}
	}
	d.review("", "list", "--execution", "done").want(exitFailure, "unclaimed")
}

func TestShowGivesOutcomesAndWhatOutlastsAnErasure(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	id := d.create("1", `{}`, "refund", "email")
	d.review("", "decide", id, "reject", "approve").want(0)
	d.review("", "approve", id).want(exitFailure)
	d.ran(id, "declined\x1b\nFAKE")
	facts := []string{"Action 2 of 2", "Outcome        failed", "Flagged", "Outcome        unknown", "decision refused (already_closed): dana"}
	d.review("", "show", id).want(0, facts...).want(0, "declined<U+001B>\n"+gutter+"FAKE", hiddenWarning)

	d.erase(id)
	d.review("", "show", id).want(0, facts...).want(0, "Erased", "(erased)", "erased: ada [api]")
	d.review("", "list", "--all").want(0, "(erased)")
}

func TestShowDoesWithoutATimelineThatItMayNotRead(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	forbidding := d.proxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
		if strings.HasSuffix(r.URL.Path, "/events") {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		forward.ServeHTTP(w, r)
	})
	got := execute(t.Context(), t, "", nil, "show", d.create("1", `{}`, "refund"), "--url", forbidding, "--key", d.agentKey).want(0, "refund")
	if strings.Contains(got.stdout, "Timeline") || got.stderr != "" {
		t.Errorf("got %s%s", got.stdout, got.stderr)
	}
}

func TestAskNeverSucceedsOnAnApprovalThatIsLostBeforeTheClaim(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		says, validFor string
		code           int
		lose           func(d *desk, id string)
	}{
		{"revoked by dana: no", "1h", exitCancelled, func(d *desk, id string) { d.review("", "revoke", id, "-m", "no").want(0) }},
		{"erased", "1h", exitCancelled, (*desk).erase},
		{"went stale", "1s", exitExpired, func(d *desk, id string) {
			servertest.Eventually(d.t, "the decision to go stale", func() bool { return d.get(id).Status == approvald.StatusStale })
			d.review("", "show", id).want(0, "Went stale", "Valid for      1s")
		}},
	} {
		// Where a rejection is allowed the claim succeeds, and its reply still lists the approval.
		for _, allow := range []string{"approve", "approve,reject"} {
			t.Run(c.says+" allowing "+allow, func(t *testing.T) {
				t.Parallel()
				d := startDesk(t)
				losing := d.proxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
					if approval, isClaim := strings.CutSuffix(r.URL.Path, "/claim"); isClaim {
						c.lose(d, path.Base(approval))
					}
					forward.ServeHTTP(w, r)
				})
				id, wait := d.startAsking(t.Context(), "deploy", "--url", losing, "--allow", allow, "--valid-for", c.validFor, "--", "echo", "ran")
				d.review("", "approve", id).want(0)
				if got := wait().want(c.code, c.says).stdout; got != "" {
					t.Errorf("stdout is %q", got)
				}
			})
		}
	}
}

func TestARerunLearnsOfARevocationAndTheNextAsksAnew(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	args := []string{"deploy", "--interrupt-id", "build-412"}
	revoked := d.approvedInAbsence(args...)
	d.review("", "revoke", revoked).want(0)
	d.ask(t.Context(), args...).want(exitCancelled, "revoked")
	if d.approvedInAbsence(args...) == revoked {
		t.Error("a revoked approval was picked up again")
	}
}

func TestAnApprovalThatNobodyClaimedMayHaveRun(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	first := d.create("1", `{}`, "refund")
	d.review("", "approve", first).want(0)
	d.review("", "show", first).want(0, "an agent that does not claim may have run it")
	again := d.create("2", `{}`, "refund")
	d.review("", "show", again).want(0, "not claimed but may have run")
	d.review("", "revoke", first, "--json").want(0, `"revoked"`, "stops only an agent that claims")
	d.review("", "show", again).want(0, "it may have run")
}
