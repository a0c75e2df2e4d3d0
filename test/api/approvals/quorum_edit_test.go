package approvals

import (
	"fmt"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const bigOfFinance = `name: big, when: 'args.amount_cents >= 10000', effect: review, reviewers: [finance], quorum: 2`

func editTo(cents int) string { return edit(fmt.Sprintf(`{"amount_cents":%d}`, cents)) }

func wantEditedTo(ws *servertest.Workspace, approval *response, cents int) {
	ws.T.Helper()
	ws.Read(approval.ID()).WantJSON("resume/i1",
		batch(fmt.Sprintf(`{"type":"edit","edited_action":{"name":"refund_order","args":{"amount_cents":%d}}}`, cents)))
}

func TestAnEditVoidsEarlierVotesAndIsTheFinalDecision(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: three, effect: review, quorum: 3`)
	asked, erin, finn := ws.Ask(refund), ws.As(auth.Reviewer, "erin"), ws.As(auth.Reviewer, "finn")
	voteOn(ws.Reviewer, asked, 1, approve).Want(200)
	voteOn(finn, asked, 1, approve).Want(200)
	edited := voteOn(erin, asked, 1, editTo(7)).Want(200)
	edited.WantJSON("status", `"pending"`, "version", "2", "action_requests/0/args", `{"amount_cents":7}`,
		"reviews/0/original_args/amount_cents", "4200", "reviews/0/votes/0/by", `"erin"`, "reviews/0/votes/1", absent)
	wantNoChange(ws, func() {
		voteOn(erin, asked, 1, editTo(7)).Want(200).WantSameAs(edited)
		voteOn(erin, asked, 2, editTo(7)).Want(200).WantSameAs(edited)
		ws.TryAsk(refund).Want(200).WantJSON("id", string(asked.At("id")))
	})
	voteOn(ws.Reviewer, asked, 1, approve).WantConflict("stale_version", "pending")

	voteOn(finn, asked, 2, editTo(7)).Want(200).WantJSON("status", `"pending"`, "version", "2", "reviews/0/rules/0/votes_needed", "1")
	voteOn(ws.Reviewer, asked, 2, approve).Want(200).WantJSON("decided_by", `["erin","finn","dana"]`)
	wantEditedTo(ws, asked, 7)
	claimed := ws.Claim(asked.ID(), holder).Want(200)
	redeem(ws, claimed, 0).WantProblem(409, "receipt_mismatch")
	ws.Agent.Post(redeemPath, with(callOf(claimed, 0), "/args", `{"amount_cents":7}`)).Want(200)
}

func TestAnEditCannotGoUpPastAQuorum(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, bigOfFinance+", expires_in: 1h")
	fay, finn := ws.As(auth.Reviewer, "fay", "finance"), ws.As(auth.Reviewer, "finn", "finance")

	byOutsider := ws.Decide(ws.Ask(ownThread(refund)).ID(), editTo(10000)).Want(200)
	byOutsider.WantJSON("status", `"pending"`, "version", "2", "reviews/0/rules/1/name", `"big"`, "reviews/0/rules/1/votes_needed", "2")
	if left := ws.Read(byOutsider.ID()).Time("expires_at").Sub(byOutsider.Time("reviews/0/votes/0/at")); left != time.Hour {
		t.Errorf("it has %v left after the edit", left)
	}
	voteOn(fay, byOutsider, 0, approve).WantFaultAt("/version")
	voteOn(ws.As(auth.Reviewer, "erin"), byOutsider, 2, approve).Want(200).WantJSON("status", `"pending"`)
	voteOn(fay, byOutsider, 2, approve).Want(200).WantJSON("status", `"pending"`)
	voteOn(finn, byOutsider, 2, approve).Want(200)
	wantEditedTo(ws, byOutsider, 10000)

	byMember := voteOn(fay, ws.Ask(ownThread(refund)), 1, editTo(10000)).Want(200)
	byMember.WantJSON("status", `"pending"`, "reviews/0/rules/1/votes_needed", "1")
	voteOn(finn, byMember, 2, approve).Want(200)
	wantEditedTo(ws, byMember, 10000)
}

func TestAnEditCannotGoDownOutOfAQuorum(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds, bigOfFinance)
	fay, finn := ws.As(auth.Reviewer, "fay", "finance"), ws.As(auth.Reviewer, "finn", "finance")
	for _, cents := range []int{5, 4200} { // One would be allowed, and the other matches no rule.
		asked := ws.Ask(refundOf("10000"))
		voteOn(fay, asked, 1, editTo(cents)).Want(200).WantJSON("status", `"pending"`)
		voteOn(ws.Reviewer, asked, 2, approve).WantProblem(403, "not_eligible")
		voteOn(finn, asked, 2, approve).Want(200)
		wantEditedTo(ws, asked, cents)
	}
}

func TestAnEditIntoADenyIsRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, hugeRefunds, `name: fixed, when: 'args.amount_cents == 1', effect: review, allowed_decisions: [approve, reject]`)
	asked := ws.Ask(refund)
	wantRefusedDecisions(ws, 3, func() {
		// The second makes the deny rule's expression fail.
		for decision, rule := range map[string]string{editTo(1000000): "huge", edit(`{}`): "huge", editTo(1): "fixed"} {
			refusal := ws.Decide(asked.ID(), decision)
			refusal.WantFaultAt("/decisions/0/edited_action/args")
			refusal.WantMention("detail", rule)
		}
	})
	ws.Decide(asked.ID(), editTo(2)).Want(200).WantJSON("status", `"decided"`, "version", "1")
}

func TestAnEditVoidsNoVoteOnAnotherAction(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: two, effect: review, quorum: 2`)
	asked := ws.Ask(refundAndPage)
	voteOn(ws.Reviewer, asked, 1, approve, approve).Want(200)
	voteOn(ws.As(auth.Reviewer, "erin"), asked, 1, editTo(7), approve).Want(200).WantJSON("status", `"pending"`, "reviews/1/decided_by", `["dana","erin"]`)
	voteOn(ws.Reviewer, asked, 2, approve, "null").Want(200).WantJSON("decisions/0/type", `"edit"`, "decisions/1", approve)
}

// The change is made in the database, as by another replica, so this one still has the old groups cached.
func TestAnEditorsGroupsAreReadAfresh(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: big, when: 'args.amount_cents >= 10000', effect: review, reviewers: [finance]`)
	asked, leaver := ws.Ask(refund), ws.As(auth.Reviewer, "leaver", "finance")
	leaver.Get(pathOf(asked)).Want(200)
	ws.Exec(`UPDATE principals SET groups = '{}' WHERE name = 'leaver' AND workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, ws.Name)
	voteOn(leaver, asked, 1, editTo(10000)).Want(200).WantJSON("status", `"pending"`)
}
