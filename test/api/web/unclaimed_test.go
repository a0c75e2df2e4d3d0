package web_test

import (
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestAnApprovalThatNobodyClaimedIsNeverSaidNotToHaveRun(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	dana := signInReviewer(ws, "dana")
	decide := func(tool, decision string) string {
		id := ws.AskFor(tool, `{}`)
		dana.post("/approvals/"+id, "version", "1", "a0-type", decision).want(200)
		return id
	}
	paid, refused, claimed := decide("pay", "approve"), decide("wipe", "reject"), decide("mail", "approve")
	ws.Agent.Post("/v1/approvals/"+claimed+"/claim", `{"holder":"h"}`).Want(200)
	dana.get("/history?tool=pay").want(200, "Approved", "Not claimed, may have run").wantNo("Not run", "never run")
	dana.get("/history?tool=mail").want(200, "Outcome unknown").wantNo("may have run")

	dana.get("/approvals/"+paid).want(200, "This may have run. No agent has claimed it.", "stops only an agent that claims", "webhook")
	dana.get("/approvals/"+ws.AskFor("pay", `{}`)).want(200, "exactly this before", "approved by dana, and it may have run")

	dana.post("/approvals/"+paid+"/revoke").want(200, "revoked by dana", "This may have run. Revoking stops only an agent that claims")
	dana.get("/approvals/"+ws.AskFor("pay", `{}`)).want(200, "exactly this before", "revoked", "and it may have run")
	dana.get("/history?tool=pay").want(200, "Revoked", "Not claimed, may have run")
	dana.post("/approvals/"+refused+"/revoke").want(200, "revoked by dana").wantNo("may have run")
}
