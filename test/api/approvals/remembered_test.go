package approvals

import "testing"

// The replica that created an approval decides it without reading it back. Each of these changes what it remembers, behind its back.
func TestADecisionNeverRestsOnWhatAReplicaOnlyRemembers(t *testing.T) {
	o := newOffice(t)
	admin := o.admin()

	late := o.ask(ownThread(refund))
	o.passDeadline(late)
	o.wantProblem(o.decide(late, approve), 409, "already_closed")

	cancelled := o.ask(changed(ownThread(refund)))
	o.exec(`UPDATE approvals SET status = 'cancelled', closed_at = now(), revision = 2 WHERE id = $1`, cancelled.Text("id"))
	o.wantProblem(o.decide(cancelled, approve), 409, "already_closed")

	frozen := o.ask(refundOf("1"))
	freeze := admin.Post("/v1/freezes", `{"everything":true}`).Want(201)
	thawed := o.ask(refundOf("2"))
	o.wantProblem(o.decide(frozen, approve), 409, "frozen")
	admin.Do("DELETE", "/v1/freezes/"+freeze.Text("id"), "").Want(204)
	o.want(o.decide(thawed, approve).Want(200), "next", `"resume"`)

	owned := o.ask(refundOf("3"))
	admin.Do("PATCH", "/v1/principals/billing", `{"owner":"dana"}`).Want(200)
	o.wantProblem(o.decide(owned, approve), 403, "self_review")
	disowned := o.ask(refundOf("4"))
	admin.Do("PATCH", "/v1/principals/billing", `{"owner":""}`).Want(200)
	o.decide(disowned, approve).Want(200)
}
