package approvals

import (
	"fmt"
	"testing"
	"time"
)

const bigOfFinance = `name: big, when: 'args.amount_cents >= 10000', effect: review, reviewers: [finance], quorum: 2`

func editTo(cents int) string { return edit(fmt.Sprintf(`{"amount_cents":%d}`, cents)) }

func (o *office) wantEditedTo(approval *response, cents int) {
	o.t.Helper()
	o.want(o.read(approval), "resume/i1",
		batch(fmt.Sprintf(`{"type":"edit","edited_action":{"name":"refund_order","args":{"amount_cents":%d}}}`, cents)))
}

func TestAnEditVoidsEarlierVotesAndIsTheFinalDecision(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: three, effect: review, quorum: 3`)
	asked, erin, finn := o.ask(refund), o.member("erin"), o.member("finn")
	voteOn(o.reviewer, asked, 1, approve).Want(200)
	voteOn(finn, asked, 1, approve).Want(200)
	edited := voteOn(erin, asked, 1, editTo(7)).Want(200)
	o.want(edited, "status", `"pending"`, "version", "2", "action_requests/0/args", `{"amount_cents":7}`,
		"reviews/0/original_args/amount_cents", "4200", "reviews/0/votes/0/by", `"erin"`, "reviews/0/votes/1", absent)
	o.wantNoChange(func() {
		o.wantSame(voteOn(erin, asked, 1, editTo(7)).Want(200), edited)
		o.wantSame(voteOn(erin, asked, 2, editTo(7)).Want(200), edited)
		o.want(o.post(refund).Want(200), "id", string(asked.At("id")))
	})
	o.wantConflict(voteOn(o.reviewer, asked, 1, approve), "stale_version", "pending")

	o.want(voteOn(finn, asked, 2, editTo(7)).Want(200), "status", `"pending"`, "version", "2", "reviews/0/rules/0/votes_needed", "1")
	o.want(voteOn(o.reviewer, asked, 2, approve).Want(200), "decided_by", `["erin","finn","dana"]`)
	o.wantEditedTo(asked, 7)
	claimed := o.claim(asked, holder).Want(200)
	o.wantProblem(o.redeem(claimed, 0), 409, "receipt_mismatch")
	o.agent.Post(redeemPath, with(callOf(claimed, 0), "/args", `{"amount_cents":7}`)).Want(200)
}

func TestAnEditCannotGoUpPastAQuorum(t *testing.T) {
	o := newOffice(t)
	o.enact(bigOfFinance + ", expires_in: 1h")
	fay, finn := o.member("fay", "finance"), o.member("finn", "finance")

	byOutsider := o.decide(o.ask(ownThread(refund)), editTo(10000)).Want(200)
	o.want(byOutsider, "status", `"pending"`, "version", "2", "reviews/0/rules/1/name", `"big"`, "reviews/0/rules/1/votes_needed", "2")
	if left := o.timeAt(o.read(byOutsider), "expires_at").Sub(o.timeAt(byOutsider, "reviews/0/votes/0/at")); left != time.Hour {
		t.Errorf("it has %v left after the edit", left)
	}
	o.wantFaultAt(voteOn(fay, byOutsider, 0, approve), "/version")
	o.want(voteOn(o.member("erin"), byOutsider, 2, approve).Want(200), "status", `"pending"`)
	o.want(voteOn(fay, byOutsider, 2, approve).Want(200), "status", `"pending"`)
	voteOn(finn, byOutsider, 2, approve).Want(200)
	o.wantEditedTo(byOutsider, 10000)

	byMember := voteOn(fay, o.ask(ownThread(refund)), 1, editTo(10000)).Want(200)
	o.want(byMember, "status", `"pending"`, "reviews/0/rules/1/votes_needed", "1")
	voteOn(finn, byMember, 2, approve).Want(200)
	o.wantEditedTo(byMember, 10000)
}

func TestAnEditCannotGoDownOutOfAQuorum(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds, bigOfFinance)
	fay, finn := o.member("fay", "finance"), o.member("finn", "finance")
	for _, cents := range []int{5, 4200} { // One would be allowed, and the other matches no rule.
		asked := o.ask(refundOf("10000"))
		o.want(voteOn(fay, asked, 1, editTo(cents)).Want(200), "status", `"pending"`)
		o.wantProblem(voteOn(o.reviewer, asked, 2, approve), 403, "not_eligible")
		voteOn(finn, asked, 2, approve).Want(200)
		o.wantEditedTo(asked, cents)
	}
}

func TestAnEditIntoADenyIsRefused(t *testing.T) {
	o := newOffice(t)
	o.enact(hugeRefunds, `name: fixed, when: 'args.amount_cents == 1', effect: review, allowed_decisions: [approve, reject]`)
	asked := o.ask(refund)
	o.wantRefusedDecisions(3, func() {
		// The second makes the deny rule's expression fail.
		for decision, rule := range map[string]string{editTo(1000000): "huge", edit(`{}`): "huge", editTo(1): "fixed"} {
			refusal := o.decide(asked, decision)
			o.wantFaultAt(refusal, "/decisions/0/edited_action/args")
			o.wantMention(refusal, "detail", rule)
		}
	})
	o.want(o.decide(asked, editTo(2)).Want(200), "status", `"decided"`, "version", "1")
}

func TestAnEditVoidsNoVoteOnAnotherAction(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: two, effect: review, quorum: 2`)
	asked := o.ask(refundAndPage)
	voteOn(o.reviewer, asked, 1, approve, approve).Want(200)
	o.want(voteOn(o.member("erin"), asked, 1, editTo(7), approve).Want(200), "status", `"pending"`, "reviews/1/decided_by", `["dana","erin"]`)
	o.want(voteOn(o.reviewer, asked, 2, approve, "null").Want(200), "decisions/0/type", `"edit"`, "decisions/1", approve)
}

// The change is made in the database, as by another replica, so this one still has the old groups cached.
func TestAnEditorsGroupsAreReadAfresh(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: big, when: 'args.amount_cents >= 10000', effect: review, reviewers: [finance]`)
	asked, leaver := o.ask(refund), o.member("leaver", "finance")
	leaver.Get(pathOf(asked)).Want(200)
	o.exec(`UPDATE principals SET groups = '{}' WHERE name = 'leaver' AND workspace_id = (SELECT id FROM workspaces WHERE name = $1)`, o.workspace)
	o.want(voteOn(leaver, asked, 1, editTo(10000)).Want(200), "status", `"pending"`)
}
