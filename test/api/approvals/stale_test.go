package approvals

import (
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/servertest"
)

func validForAnHour(request string) string { return with(request, "/valid_for", "3600") }

func TestValidityRunsFromTheDecisionToTheClaim(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(validForAnHour(refund))
	asked.WantJSON("valid_for", "3600", "stale_at", absent)
	decided := ws.Decide(asked.ID(), approve).Want(200)
	if validity := decided.Time("stale_at").Sub(decided.Time("closed_at")); validity != time.Hour {
		t.Errorf("the decision is valid for %v", validity)
	}
	ws.TryAsk(refund).Want(200).WantSameAs(decided)
	ws.Claim(asked.ID(), holder).Want(200).WantJSON("status", `"decided"`, "resume/i1", batch(approve), "stale_at", absent)

	ws.Read(reach(ws, "decided", ownThread(refund)).ID()).WantJSON("valid_for", absent, "stale_at", absent)
	ws.Read(reach(ws, "cancelled", validForAnHour(ownThread(refund))).ID()).WantJSON("stale_at", absent)
	ws.Read(reach(ws, "revoked", validForAnHour(ownThread(refund))).ID()).WantJSON("stale_at", absent)
}

func TestADecisionThatNobodyReadsGoesStale(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "decided", with(refund, "/valid_for", "1"))
	servertest.Eventually(t, "the sweep", func() bool { return storedStatus(ws, asked) == "stale" })
	wantEvents(ws, asked, "created", "decided", "stale")
}

func TestStalenessIsWrittenOnceAndBeforeItIsReported(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for name, notice := range map[string]func(ws *servertest.Workspace, a *response) string{
		"read":   func(ws *servertest.Workspace, a *response) string { return ws.Read(a.ID()).Text("status") },
		"claim":  func(ws *servertest.Workspace, a *response) string { return ws.Claim(a.ID(), holder).Text("status") },
		"revoke": func(ws *servertest.Workspace, a *response) string { return ws.Revoke(a.ID()).Text("approval_status") },
		"decide": func(ws *servertest.Workspace, a *response) string {
			return ws.Decide(a.ID(), approve).Text("approval_status")
		},
		"list": func(ws *servertest.Workspace, a *response) string {
			return ws.Agent.Get("/v1/approvals?status=stale&thread_id=" + a.Text("thread_id")).Text("items/0/status")
		},
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			asked := reach(ws, "stale", ownThread(refund))
			if reported, stored := notice(ws, asked), storedStatus(ws, asked); reported != "stale" || stored != "stale" {
				ws.T.Errorf("reported %q and stored %q", reported, stored)
			}
		})
	}
	asked := reach(ws, "stale", refund)
	together(8, func(int) *response { return ws.Agent.Get(pathOf(asked)) })
	wantEvents(ws, asked, "created", "decided", "stale")
}

func TestAClaimThatWaitsForTheRowPastTheValidityGetsARejection(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := reach(ws, "decided", validForAnHour(refund))
	claimed := whileLocked(ws, asked, func() *response { return ws.Claim(asked.ID(), holder) }, func() { ws.PassValidity(asked.ID()) })
	claimed.Want(200).WantJSON("status", `"stale"`, "resume/i1/decisions/0/type", `"reject"`, "receipts", `[null]`)
	wantEvents(ws, asked, "created", "decided", "stale", "claimed")
}

func TestABadValidityIsRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const pointer = "/valid_for"
	wantRefusals(ws, "/v1/approvals", ws.Agent, refund, []refusal{
		{pointer: pointer, value: `0`}, {pointer: pointer, value: `-1`}, {pointer: pointer, value: `1.5`},
		{pointer: pointer, value: `"1h"`}, {pointer: pointer, value: `7776001`},
	})
	ws.Read(reach(ws, "decided", with(refund, pointer, "7776000")).ID()).WantJSON("valid_for", "7776000")
}
