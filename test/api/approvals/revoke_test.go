package approvals

import (
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func TestARevocationKeepsTheDecisionOnRecord(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	decided := ws.Decide(ws.Ask(refund).ID(), approve).Want(200)
	revoked := ws.As(auth.Admin, "Ada").Post(pathOf(decided)+"/revoke", `{"reason":"Wrong order"}`).Want(200)
	revoked.WantJSON("status", `"revoked"`, "revoked_by", `"Ada"`, "revoke_reason", `"Wrong order"`, "execution", absent,
		"decisions", `[`+approve+`]`, "decided_by", `["dana"]`, "closed_at", string(decided.At("closed_at")))
	revoked.Time("revoked_at")
	revoked.WantMention("resume/i1/decisions/0/message", "Wrong order")

	ws.Revoke(decided.ID()).Want(200).WantSameAs(revoked)
	ws.Read(decided.ID()).WantSameAs(revoked)
	ws.Decide(decided.ID(), approve).WantConflict("already_closed", "revoked")
	ws.Cancel(decided.ID()).WantConflict("already_closed", "revoked")
	wantEvents(ws, decided, "created", "decided", "revoked", refused)
}

func TestARevokedOrStaleApprovalResumesLikeAnExpiredOne(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for status, why := range map[string]string{"revoked": "revoked", "stale": "expired before it was used"} {
		ws.Run(status, func(ws *servertest.Workspace) {
			request := ownThread(refund)
			asked := reach(ws, status, request)
			for _, seen := range []*response{ws.Read(asked.ID()), ws.Agent.Get(pathOf(asked) + longWait), ws.TryAsk(request), ws.Claim(asked.ID(), holder)} {
				seen.Want(200).WantJSON("status", quote(status), "next", `"resume"`, "resume/i1/decisions/0/type", `"reject"`)
				seen.WantMention("resume/i1/decisions/0/message", why, "did not run")
			}
			ws.Ask(request).WantJSON("status", `"pending"`)

			strict := reach(ws, status, with(ownThread(refund), "/review_configs/0/allowed_decisions", `["approve"]`))
			ws.Read(strict.ID()).WantJSON("next", `"stop"`, "resume", absent)
			ws.Claim(strict.ID(), holder).WantConflict("not_resumable", status)
		})
	}
}

func TestOnlyAnUnclaimedDecisionCanBeRevoked(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, c := range []struct{ state, code, status string }{
		{"pending", "still_pending", "pending"},
		{"claimed", "already_claimed", "decided"},
		{"expired", "already_closed", "expired"},
		{"cancelled", "already_closed", "cancelled"},
		{"superseded", "already_closed", "superseded"},
		{"stale", "already_closed", "stale"},
	} {
		asked := ws.Read(reach(ws, c.state, ownThread(refund)).ID())
		wantNoChange(ws, func() { ws.Revoke(asked.ID()).WantConflict(c.code, c.status) })
	}
	replaced := reach(ws, "decided", refund)
	ws.Ask(changed(refund))
	ws.Revoke(replaced.ID()).WantConflict("superseded", "decided")
}

func TestOfARevocationAndAClaimOneWins(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for range 20 {
		asked := reach(ws, "decided", ownThread(refund))
		revocation := inBackground(func() *response { return ws.Revoke(asked.ID()) })
		claimed, revoked := ws.Claim(asked.ID(), holder).Want(200), revocation()
		if revoked.Status == 200 {
			claimed.WantJSON("status", `"revoked"`, "resume/i1/decisions/0/type", `"reject"`, "receipts", `[null]`)
			wantEvents(ws, asked, "created", "decided", "revoked", "claimed")
		} else {
			revoked.WantConflict("already_claimed", "decided")
			claimed.WantJSON("status", `"decided"`, "resume/i1", batch(approve))
			wantEvents(ws, asked, "created", "decided", "claimed")
		}
	}
}
