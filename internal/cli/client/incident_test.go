package client

import (
	"net/http"
	"strings"
	"sync"
	"testing"

	approvald "github.com/approvald/approvald/sdk/go"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestFreezeAndThaw(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	id := ws.create("1", `{}`, "refund")
	ws.admin("", "freeze").want(exitFailure, "or else --everything")
	ws.admin("", "freeze", "--agent", "billing", "--tool", "").want(exitFailure, "is empty")
	ws.admin("", "freeze", "--agent", "billing", "-m", "runaway").want(0, "the agent billing, with 1 pending approval")
	misspelt := strings.Fields(ws.admin("", "freeze", "--tool", "refnd").want(0, "spelling").stdout)[0]
	ws.review("", "freeze", "list").want(0, "runaway", misspelt)
	ws.review("", "list").want(0, "frozen")
	ws.review("", "show", id).want(0, "Frozen ")
	ws.review("", "approve", id).want(exitFailure, "(frozen)")
	ws.review("", "reject", id).want(0, "after the thaw")

	ws.admin("", "thaw").want(exitFailure, "give one freeze's id")
	ws.admin("", "thaw", "--everything").want(exitFailure, "no such freeze")
	ws.admin("", "thaw", "--agent", "Billing").want(0, "Ended frz_", misspelt+" still freezes")
	ws.admin("", "thaw", misspelt).want(0)
	ws.review("", "freeze", "list", "--json").want(0, `"items": []`)
}

func TestAskWaitsForTheThaw(t *testing.T) {
	t.Parallel()
	ws, _, _ := newGovernedWorkspace(t)
	ws.admin("", "freeze", "--everything").want(0)
	impatient, _ := timeOutWaiting(func(timeout string) result { return ws.ask(t.Context(), "drop", "--timeout", timeout) })
	impatient.want(exitTimedOut, "left unclaimed")
	_, denied := ws.startAsking(t.Context(), "drop")
	id, reviewed := ws.startAsking(t.Context(), "refund", "--args", `{"cents":5}`)
	ws.admin("", "thaw", "--everything").want(0)
	denied().want(exitRejected, "Waiting for the thaw")
	ws.review("", "approve", id).want(0)
	reviewed().want(0, "during a freeze", "It is frozen", "Approved by dana")
}

func TestAskWhoseClaimMeetsAFreezeGoesBackToWaiting(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	ws.admin("rules: [{name: all, effect: allow}]", "policy", "apply", "-").want(0)
	freezingAtTheClaim := func(whileWaiting func()) string {
		freeze := sync.OnceFunc(func() { ws.admin("", "freeze", "--everything").want(0) })
		return servertest.Proxy(ws.T, ws.url, func(w http.ResponseWriter, r *http.Request, forward http.Handler) {
			if strings.HasSuffix(r.URL.Path, "/claim") {
				freeze()
			} else if r.Method == http.MethodGet {
				whileWaiting()
			}
			forward.ServeHTTP(w, r)
		})
	}
	thaw := sync.OnceFunc(func() { ws.admin("", "thaw", "--everything").want(0) })
	ws.ask(t.Context(), "deploy", "--url", freezingAtTheClaim(thaw)).want(0, "Waiting for the thaw", "Approved by the rule all")
	ws.ask(t.Context(), "deploy", "--url", freezingAtTheClaim(func() {}), "--timeout", "1s").want(exitTimedOut, "within 1s")
}

func TestBulkRejectionClosesOnlyWhatWasMeant(t *testing.T) {
	t.Parallel()
	ws := newCLIWorkspace(t)
	refund, page := ws.create("1", `{}`, "refund"), ws.create("2", `{}`, "page")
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
		ws.review("", append([]string{"reject"}, args...)...).want(exitFailure, want)
	}
	ws.review("", "reject", "--everything", "--dry-run").want(0, refund, page, "closes 2 approvals")
	ws.review("", "reject", "--agent", "billing", "--label", "team=none").want(0, "No pending approvals match")
	ws.review("", "reject", "--tool", "refund", "--created-after", "1h", "-m", "on hold").want(0, "Rejected 1 and cancelled 0")
	ws.wantDecisions(refund, `reject "on hold"`)
	if got := ws.get(page).Status; got != approvald.StatusPending {
		t.Errorf("the other is %s", got)
	}
	ws.review("", "reject", "--everything", "--json").want(0, `"rejected": 1`)
}
