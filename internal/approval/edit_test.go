package approval_test

import (
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
)

// large is a second rule, for an edit to come under.
func large() approval.Requirement {
	return approval.Requirement{Rule: "large", Effect: approval.Reviewed, Quorum: 1, Reviewers: []string{"finance"}, Notify: []string{"cfo"}}
}

func TestEditsUnderAQuorum(t *testing.T) {
	underReview := func(args string) check {
		return is("the arguments under review", func(a *approval.Approval) string { return string(a.Reviews()[0].Args) }, args)
	}
	run(t, []scenario{
		{"an edit voids the earlier votes, and raises the version", refunds(review(2)), steps{votes(ann, approve), votes(bob, editAmount(1))},
			want{stillNeeds(1), version(2), underReview(`{"order":"A-1","amount":1}`)}},
		{"an edit that closes the approval does not raise it", refunds(review(1)), steps{votes(ann, editAmount(1))},
			want{decided(editAmount(1)), version(1)}},
		{"others agree by approving, and the decision is the edit", refunds(review(2)), steps{votes(ann, editAmount(1)), votes(bob, approve)},
			want{decided(editAmount(1)), decidedBy("ann", "bob")}},
		{"or by sending the same edit", refunds(review(2)), steps{votes(ann, editAmount(1)), votes(bob, edit(`{"amount":1,"order":"A-1"}`))},
			want{decided(editAmount(1)), decidedBy("ann", "bob")}},
		{"they may approve an edit where the agent allows no plain approval", under(ask(refund(approval.Edit, approval.Reject)), review(2)),
			steps{votes(ann, editAmount(1)), votes(bob, approve)}, want{decided(editAmount(1))}},
		{"a second edit voids the first", refunds(review(2)), steps{votes(ann, editAmount(1)), votes(bob, editAmount(2))},
			want{stillNeeds(1), version(3)}},
		{"the last edit is what runs", refunds(review(2)), steps{votes(ann, editAmount(1)), votes(bob, editAmount(2)), votes(ann, approve)},
			want{decided(editAmount(2))}},
		{"editing back to what was asked does not bring old votes back", refunds(review(2)),
			steps{votes(ann, approve), votes(bob, editAmount(1)), votes(bob, edit(refundArgs))}, want{stillNeeds(1), version(3)}},
		{"an edit that changes nothing voids nothing", refunds(review(2)),
			steps{votes(ann, approve), votes(bob, edit(`{"amount":4200,"order":"A-1"}`))},
			want{decided(edit(refundArgs)), decidedBy("ann", "bob")}},
		{"an edit voids only its own action's votes", refunds(review(2), review(2)),
			steps{votes(ann, approve, approve), votes(bob, approve, editAmount(1))}, want{stillNeeds(0), version(2)}},
		{"an edited action can still be rejected", refunds(review(2)), steps{votes(ann, editAmount(1)), votes(bob, reject)},
			want{decided(reject)}},
		{"replacing a result is an edit", under(ask(refundResult()), review(2)),
			steps{votes(ann, approve), votes(bob, editResult(`"paid"`))}, want{stillNeeds(1), version(2)}},
		{"to which others agree in the same way", under(ask(refundResult()), review(2)),
			steps{votes(ann, editResult(`"paid"`)), votes(bob, approve)}, want{decided(editResult(`"paid"`))}},
	})
}

func TestAnEditThatBringsInAnotherRule(t *testing.T) {
	raise := editAmount(90_000)
	annRaises := editsMatch(large()).votes(ann, raise)
	badArgs := want{invalid("/decisions/0/edited_action/args")}
	run(t, []scenario{
		{"the new rule must be satisfied too, and its channels are told", refunds(review(1, "support")), steps{annRaises},
			want{stillNeeds(0, 1), version(2), tells("cfo")}},
		{"its reviewers then settle the edit", refunds(review(1, "support")), steps{annRaises, votes(fay, approve)},
			want{decided(raise), decidedBy("ann", "fay")}},
		{"the editor's vote counts under each rule that they may vote under", refunds(review(1, "support")),
			steps{editsMatch(large()).votes(kim, raise)}, want{decided(raise), tells()}},
		{"the first rule's reviewers cannot stand in for the second's", refunds(review(1, "support")),
			steps{annRaises, votes(bob, approve)}, want{stillNeeds(0, 1)}},
		{"editing back does not shake off a rule", refunds(review(1, "support")), steps{annRaises, votes(ann, editAmount(1))},
			want{stillNeeds(0, 1)}},
		{"an edit into an allow rule escapes no quorum", refunds(review(2)), steps{editsMatch(allow()).votes(ann, editAmount(1))},
			want{stillNeeds(1, 0)}},
		{"a rule that asks less than the first gives nobody new a say", refunds(review(2, "support")),
			steps{editsMatch(approval.DefaultRequirement()).votes(ann, editAmount(1)), votes(zed, reject)}, want{refused(problem.NotEligible)}},
		{"self_review does not carry over to the new rule", ownedBy("kim", refunds(selfReview(review(1)))),
			steps{editsMatch(large()).votes(kim, raise)}, want{stillNeeds(0, 1)}},
		{"an edit into a deny rule is refused", refunds(review(1)), steps{editsMatch(deny()).votes(ann, raise)}, badArgs},
		{"so is one into a rule that does not permit edits", refunds(review(1)),
			steps{editsMatch(permitting(large(), approval.Approve, approval.Reject)).votes(kim, raise)}, badArgs},
		{"or into such a rule that it only might match", refunds(review(1)),
			steps{editsMatch(large().And(permitting(review(1), approval.Approve))).votes(kim, raise)}, badArgs},
		{"a shorter deadline counts from the edit", refunds(within(24*time.Hour, review(1, "support"))),
			steps{clockReads(2 * time.Hour), editsMatch(within(time.Hour, large())).votes(ann, raise)}, want{expiresAfter(3 * time.Hour)}},
		{"a longer one changes nothing", refunds(within(time.Hour, review(1, "support"))),
			steps{editsMatch(within(24*time.Hour, large())).votes(ann, raise)}, want{expiresAfter(time.Hour)}},
	})
}
