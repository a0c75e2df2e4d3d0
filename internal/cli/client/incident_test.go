package client

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
)

func TestFreezeAndThaw(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	id := d.create("1", `{}`, "refund")
	d.admin("", "freeze").want(exitFailure, "or else --everything")
	d.admin("", "freeze", "--agent", "billing", "--tool", "").want(exitFailure, "is empty")
	d.admin("", "freeze", "--agent", "billing", "-m", "runaway").want(0, "the agent billing, with 1 pending approval")
	misspelt := strings.Fields(d.admin("", "freeze", "--tool", "refnd").want(0, "spelling").stdout)[0]
	d.review("", "freeze", "list").want(0, "runaway", misspelt)
	d.review("", "list").want(0, "frozen")
	d.review("", "show", id).want(0, "Frozen ")
	d.review("", "approve", id).want(exitFailure, "(frozen)")
	d.review("", "reject", id).want(0, "after the thaw")

	d.admin("", "thaw").want(exitFailure, "give one freeze's id")
	d.admin("", "thaw", "--everything").want(exitFailure, "no such freeze")
	d.admin("", "thaw", "--agent", "Billing").want(0, "Ended frz_", misspelt+" still freezes")
	d.admin("", "thaw", misspelt).want(0)
	d.review("", "freeze", "list", "--json").want(0, `"items": []`)
}

func TestAskWaitsForTheThaw(t *testing.T) {
	t.Parallel()
	d, _, _ := startGovernedDesk(t)
	d.admin("", "freeze", "--everything").want(0)
	impatient, _ := timeOutWaiting(func(timeout string) result { return d.ask(t.Context(), "drop", "--timeout", timeout) })
	impatient.want(exitTimedOut, "left unclaimed")
	_, denied := d.startAsking(t.Context(), "drop")
	id, reviewed := d.startAsking(t.Context(), "refund", "--args", `{"cents":5}`)
	d.admin("", "thaw", "--everything").want(0)
	denied().want(exitRejected, "Waiting for the thaw")
	d.review("", "approve", id).want(0)
	reviewed().want(0, "during a freeze", "It is frozen", "Approved by dana")
}

func TestAskWhoseClaimMeetsAFreezeGoesBackToWaiting(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	d.admin("rules: [{name: all, effect: allow}]", "policy", "apply", "-").want(0)
	freezingAtTheClaim := func(whileWaiting func()) string {
		freeze := sync.OnceFunc(func() { d.admin("", "freeze", "--everything").want(0) })
		return d.proxy(func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/claim") {
				freeze()
			} else if r.Method == http.MethodGet {
				whileWaiting()
			}
			forward.ServeHTTP(w, r)
		})
	}
	thaw := sync.OnceFunc(func() { d.admin("", "thaw", "--everything").want(0) })
	d.ask(t.Context(), "deploy", "--url", freezingAtTheClaim(thaw)).want(0, "Waiting for the thaw", "Approved by the rule all")
	d.ask(t.Context(), "deploy", "--url", freezingAtTheClaim(func() {}), "--timeout", "1s").want(exitTimedOut, "within 1s")
}

func TestBulkRejectionClosesOnlyWhatWasMeant(t *testing.T) {
	t.Parallel()
	d := startDesk(t)
	refund, page := d.create("1", `{}`, "refund"), d.create("2", `{}`, "page")
	for want, args := range map[string][]string{
		"a filter such as":    {"-m", "no"},
		"or --everything":     {"--everything=false", "--dry-run"},
		"give one approval's": {""},
		"is empty":            {"--agent", "billing", "--tool", ""},
		"only once":           {"--tool", "refund", "--tool", "page"},
		"key=value":           {"--agent", "billing", "--label", ""},
		"use a time":          {"--agent", "billing", "--created-before", "0001-01-01"},
		"an id cannot":        {refund, "--dry-run"},
		"with a filter":       {"--everything", "--tool", "refund"},
		"--version needs":     {"--everything", "--version", "1"},
		"no agent named":      {"--agent", "biling"},
	} {
		d.review("", append([]string{"reject"}, args...)...).want(exitFailure, want)
	}
	d.review("", "reject", "--everything", "--dry-run").want(0, refund, page, "closes 2 approvals")
	d.review("", "reject", "--agent", "billing", "--label", "team=none").want(0, "No pending approvals match")
	d.review("", "reject", "--tool", "refund", "--created-after", "1h", "-m", "on hold").want(0, "Rejected 1 and cancelled 0")
	d.wantDecisions(refund, `reject "on hold"`)
	if got := d.get(page).Status; got != approvald.StatusPending {
		t.Errorf("the other is %s", got)
	}
	d.review("", "reject", "--everything", "--json").want(0, `"rejected": 1`)
}
