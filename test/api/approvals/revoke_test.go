package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
)

func (o *office) revoke(approval *response) *response {
	o.t.Helper()
	return o.reviewer.Post(pathOf(approval)+"/revoke", "")
}

func TestARevocationKeepsTheDecisionOnRecord(t *testing.T) {
	o := newOffice(t)
	decided := o.decide(o.ask(refund), approve).Want(200)
	revoked := o.as(auth.Admin, "Ada").Post(pathOf(decided)+"/revoke", `{"reason":"Wrong order"}`).Want(200)
	o.want(revoked, "status", `"revoked"`, "revoked_by", `"Ada"`, "revoke_reason", `"Wrong order"`, "execution", absent,
		"decisions", `[`+approve+`]`, "decided_by", `["dana"]`, "closed_at", string(decided.At("closed_at")))
	o.timeAt(revoked, "revoked_at")
	o.wantMention(revoked, "resume/i1/decisions/0/message", "Wrong order")

	o.wantSame(o.revoke(decided).Want(200), revoked)
	o.wantSame(o.read(decided), revoked)
	o.wantConflict(o.decide(decided, approve), "already_closed", "revoked")
	o.wantConflict(o.cancel(decided), "already_closed", "revoked")
	o.wantEvents(decided, "created", "decided", "revoked", refused)
}

func TestARevokedOrStaleApprovalResumesLikeAnExpiredOne(t *testing.T) {
	o := newOffice(t)
	for status, why := range map[string]string{"revoked": "revoked", "stale": "expired before it was used"} {
		o.run(status, func(o *office) {
			request := ownThread(refund)
			asked := o.reach(status, request)
			for _, seen := range []*response{o.read(asked), o.agent.Get(pathOf(asked) + longWait), o.post(request), o.claim(asked, holder)} {
				o.want(seen.Want(200), "status", quote(status), "next", `"resume"`, "resume/i1/decisions/0/type", `"reject"`)
				o.wantMention(seen, "resume/i1/decisions/0/message", why, "did not run")
			}
			o.want(o.ask(request), "status", `"pending"`)

			strict := o.reach(status, with(ownThread(refund), "/review_configs/0/allowed_decisions", `["approve"]`))
			o.want(o.read(strict), "next", `"stop"`, "resume", absent)
			o.wantConflict(o.claim(strict, holder), "not_resumable", status)
		})
	}
}

func TestOnlyAnUnclaimedDecisionCanBeRevoked(t *testing.T) {
	o := newOffice(t)
	for _, c := range []struct{ state, code, status string }{
		{"pending", "still_pending", "pending"},
		{"claimed", "already_claimed", "decided"},
		{"expired", "already_closed", "expired"},
		{"cancelled", "already_closed", "cancelled"},
		{"superseded", "already_closed", "superseded"},
		{"stale", "already_closed", "stale"},
	} {
		asked := o.read(o.reach(c.state, ownThread(refund)))
		o.wantNoChange(func() { o.wantConflict(o.revoke(asked), c.code, c.status) })
	}
	replaced := o.reach("decided", refund)
	o.ask(changed(refund))
	o.wantConflict(o.revoke(replaced), "superseded", "decided")
}

func TestOfARevocationAndAClaimOneWins(t *testing.T) {
	o := newOffice(t)
	for range 20 {
		asked := o.reach("decided", ownThread(refund))
		revocation := inBackground(func() *response { return o.revoke(asked) })
		claimed, revoked := o.claim(asked, holder).Want(200), revocation()
		if revoked.Status == 200 {
			o.want(claimed, "status", `"revoked"`, "resume/i1/decisions/0/type", `"reject"`, "receipts", `[null]`)
			o.wantEvents(asked, "created", "decided", "revoked", "claimed")
		} else {
			o.wantConflict(revoked, "already_claimed", "decided")
			o.want(claimed, "status", `"decided"`, "resume/i1", batch(approve))
			o.wantEvents(asked, "created", "decided", "claimed")
		}
	}
}
