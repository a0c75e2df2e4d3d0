package approvals

import (
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

// The replica that created an approval decides it without reading it back. Each of these changes what it remembers, behind its back.
func TestADecisionNeverRestsOnWhatAReplicaOnlyRemembers(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	admin := ws.Admin

	late := ws.Ask(ownThread(refund))
	ws.PassDeadline(late.ID())
	ws.Decide(late.ID(), approve).WantProblem(409, "already_closed")

	cancelled := ws.Ask(changed(ownThread(refund)))
	ws.Exec(`UPDATE approvals SET status = 'cancelled', closed_at = now(), revision = 2 WHERE id = $1`, cancelled.ID())
	ws.Decide(cancelled.ID(), approve).WantProblem(409, "already_closed")

	frozen := ws.Ask(refundOf("1"))
	freeze := admin.Post("/v1/freezes", `{"everything":true}`).Want(201)
	thawed := ws.Ask(refundOf("2"))
	ws.Decide(frozen.ID(), approve).WantProblem(409, "frozen")
	admin.Do("DELETE", "/v1/freezes/"+freeze.ID(), "").Want(204)
	ws.Decide(thawed.ID(), approve).Want(200).WantJSON("next", `"resume"`)

	owned := ws.Ask(refundOf("3"))
	admin.Do("PATCH", "/v1/principals/billing", `{"owner":"dana"}`).Want(200)
	ws.Decide(owned.ID(), approve).WantProblem(403, "self_review")
	disowned := ws.Ask(refundOf("4"))
	admin.Do("PATCH", "/v1/principals/billing", `{"owner":""}`).Want(200)
	ws.Decide(disowned.ID(), approve).Want(200)
}
