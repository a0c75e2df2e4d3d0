package approval_test

import (
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
)

func TestQuorums(t *testing.T) {
	annInNoGroup := approval.Person{Name: ann.Name, Email: ann.Email}
	run(t, []scenario{
		{"one vote of two leaves it pending, at the same version", refunds(review(2)), steps{votes(ann, approve)},
			want{records(approval.EventVoted), stillNeeds(1), version(1), barredByFreeze(true)}},
		{"the last vote closes it, in the name of all who agreed", refunds(review(2)), steps{votes(ann, approve), votes(bob, approve)},
			want{records(approval.EventDecided), decided(approve), decidedBy("ann", "bob")}},
		{"one rejection is final", refunds(review(3)), steps{votes(ann, approve), votes(bob, rejectWith("Too much"))},
			want{decided(rejectWith("Too much")), decidedBy("bob")}},
		{"principals that share an email are one person", refunds(review(2)), steps{votes(ann, approve), votes(annsPhone, approve)},
			want{stillNeeds(1)}},
		{"so is a principal that is named after another's email", refunds(review(2)),
			steps{votes(ann, approve), votes(approval.Person{Name: ann.Email}, approve)}, want{stillNeeds(1)}},
		{"a person's later vote replaces their earlier one", refunds(review(2)),
			steps{votes(ann, approve), votes(ann, respond("Paid")), votes(bob, approve)}, want{stillNeeds(1)}},
		{"a disabled voter's vote is dropped at the next vote", refunds(review(2)),
			steps{votes(ann, approve), nowThereAre(bob).votes(bob, approve)}, want{stillNeeds(1)}},
		{"so is that of one who left the group", refunds(review(2, "support")),
			steps{votes(ann, approve), nowThereAre(annInNoGroup, bob).votes(bob, approve)}, want{stillNeeds(1)}},
		{"a settled action stays settled when its voter goes", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, pass), nowThereAre(fay).votes(fay, pass, approve)}, want{decided(approve, approve)}},

		{"a response needs the whole quorum", refunds(review(2)), steps{votes(ann, respond("Paid")), votes(bob, respond("Paid"))},
			want{decided(respond("Paid")), decidedBy("ann", "bob")}},
		{"with the same answer", refunds(review(2)), steps{votes(ann, respond("Paid")), votes(bob, respond("paid"))}, want{stillNeeds(1)}},
		{"of the same type", refunds(review(2)), steps{votes(ann, answer(`"1"`)), votes(bob, answer(`1`))}, want{stillNeeds(1)}},
		{"a response and an approval do not add up", refunds(review(2)), steps{votes(ann, respond("Paid")), votes(bob, approve)},
			want{stillNeeds(1)}},
		{"somebody who was outvoted is not among the deciders", refunds(review(2)),
			steps{votes(ann, respond("Paid")), votes(bob, approve), votes(fay, approve)}, want{decided(approve), decidedBy("bob", "fay")}},
		{"a quorum agrees on a breakpoint's route", under(ask(breakpoint()), review(2)),
			steps{votes(ann, via("escalate", approve)), votes(bob, via("escalate", approve))}, want{decided(via("escalate", approve))}},
		{"no route differs from any route", under(ask(breakpoint()), review(2)),
			steps{votes(ann, via("escalate", approve)), votes(bob, approve)}, want{stillNeeds(1)}},
	})
}

func TestAnActionUnderSeveralRules(t *testing.T) {
	finance := review(1, "finance")
	finance.Rule = "large"
	both := review(1, "support").And(finance)
	run(t, []scenario{
		{"it needs the votes for each", refunds(both), steps{votes(ann, approve), votes(bob, approve)}, want{stillNeeds(0, 1)}},
		{"and closes when it has them", refunds(both), steps{votes(ann, approve), votes(fay, approve)}, want{decided(approve)}},
		{"one vote can count for several", refunds(both), steps{votes(kim, approve)}, want{decided(approve), decidedBy("kim")}},
		{"only the decisions that all permit are left", refunds(review(1).And(permitting(finance, approval.Approve))),
			steps{votes(kim, respond("Paid"))}, want{invalid("/decisions/0/type")}},
		{"a rule that differs only by name adds nothing", refunds(review(1, "finance").And(finance)), nil, want{stillNeeds(1)}},
	})
}

func TestVersions(t *testing.T) {
	run(t, []scenario{
		{"one who decides alone need not send it", refunds(review(1)), steps{votesOn(0, ann, approve)}, want{decided(approve)}},
		{"but may not send a wrong one", ask(refund()), steps{votesOn(2, ann, approve)}, want{refused(problem.StaleVersion)}},
		{"where several decide, a vote must carry it", refunds(review(2)), steps{votesOn(0, ann, approve)}, want{invalid("/version")}},
		{"a rejection need not", refunds(review(2)), steps{votesOn(0, ann, reject)}, want{decided(reject)}},
		{"nobody approves an edit that they have not seen", refunds(review(2)),
			steps{votes(ann, editAmount(1)), votesOn(1, bob, approve)}, want{refused(problem.StaleVersion)}},
		{"even under a quorum of one", refunds(review(1, "support")),
			steps{editsMatch(large()).votes(ann, editAmount(90_000)), votesOn(0, fay, approve)}, want{invalid("/version")}},
	})
}

func TestRepeatingADecision(t *testing.T) {
	annInBothGroups := approval.Person{Name: ann.Name, Email: ann.Email, Groups: kim.Groups}
	tooLate := want{refused(problem.AlreadyClosed)}
	run(t, []scenario{
		{"an edit may be repeated in another spelling", ask(refund()),
			steps{votes(ann, editAmount(1)), votes(ann, edit(`{"amount":1,"order":"A-1"}`))}, want{changesNothing()}},
		{"other arguments are no repeat", ask(refund()), steps{votes(ann, editAmount(1)), votes(ann, editAmount(2))}, tooLate},
		{"nor is another message", ask(refund()), steps{votes(ann, rejectWith("No")), votes(ann, rejectWith("Never"))}, tooLate},
		{"nor the same decision from somebody else", ask(refund()), steps{votes(ann, approve), votes(bob, approve)}, tooLate},
		{"under a policy too", refunds(review(1)), steps{votes(ann, approve), votes(bob, approve)}, tooLate},
		{"a vote that is sent twice counts once", refunds(review(2)), steps{votes(ann, approve), votes(ann, approve)},
			want{changesNothing(), stillNeeds(1)}},
		{"an edit may be repeated with the version that it replaced", refunds(review(2)),
			steps{votesOn(1, ann, editAmount(1)), votesOn(1, ann, editAmount(1))}, want{changesNothing(), version(2)}},
		{"a vote may be repeated after others have closed the approval", refunds(review(2)),
			steps{votes(ann, approve), votes(bob, approve), votes(ann, approve)}, want{changesNothing()}},
		{"agreement with an edit may be repeated as it was sent", refunds(review(3)),
			steps{votes(ann, editAmount(1)), votes(bob, editAmount(1)), votes(bob, editAmount(1))}, want{changesNothing(), stillNeeds(1)}},
		{"a vote on part of a batch may be repeated", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, pass), votes(ann, approve, pass)}, want{changesNothing()}},
		{"repeating a voided vote does not bring it back", refunds(review(2)),
			steps{votesOn(1, ann, approve), votes(bob, editAmount(1)), votesOn(1, ann, approve)}, want{refused(problem.StaleVersion)}},
		{"the same vote is a new one from somebody who has joined a group", refunds(review(1, "support").And(large())),
			steps{votes(ann, approve), nowThereAre(annInBothGroups).votes(annInBothGroups, approve)}, want{decided(approve)}},
	})
}

func TestRejectingInBulk(t *testing.T) {
	refuses := func(a *approval.Approval) (approval.Change, error) {
		return a.Refuse(ann, "Incident", surroundings{}.context(a))
	}
	cancelled := want{status(approval.Cancelled)}
	run(t, []scenario{
		{"it rejects every action", ask(refund(), refund()), steps{refuses}, want{decided(rejectWith("Incident"), rejectWith("Incident"))}},
		{"it cancels where the agent takes no rejection", ask(refund(), question()), steps{refuses}, cancelled},
		{"or where the person may not vote", refunds(review(1, "finance")), steps{refuses}, cancelled},
		{"or where something is approved already, and would run", refunds(allow(), review(1)), steps{refuses}, cancelled},
		{"it passes over what is rejected already", refunds(review(1, "finance"), review(1, "support")),
			steps{votes(fay, reject, pass), refuses}, want{decided(reject, rejectWith("Incident"))}},
		{"it leaves a closed approval alone", ask(refund()), steps{votes(bob, approve), refuses}, want{refused(problem.AlreadyClosed)}},
	})
}
