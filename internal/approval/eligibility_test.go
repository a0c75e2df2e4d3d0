package approval_test

import (
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
)

func ownedBy(owner string, a *approval.Approval) *approval.Approval {
	a.AgentOwner = owner
	a.FindConflictedPeople([]approval.Person{ann, bob, fay, kim, zed, annsPhone})
	return a
}

func requestedFor(who string, a *approval.Approval) *approval.Approval {
	a.RequestedFor = who
	return ownedBy("", a)
}

func selfReview(rule approval.Requirement) approval.Requirement {
	rule.SelfReview = true
	return rule
}

func TestOnlyARulesGroupsVote(t *testing.T) {
	run(t, []scenario{
		{"with no policy, any one reviewer decides", ask(refund()), steps{votes(zed, approve)}, want{decided(approve)}},
		{"so too under a rule that names no group", refunds(review(1)), steps{votes(zed, approve)}, want{decided(approve)}},
		{"a member of any of the groups decides", refunds(review(1, "legal", "finance")), steps{votes(fay, approve)}, want{decided(approve)}},
		{"nobody else does", refunds(review(1, "finance")), steps{votes(ann, approve)}, want{refused(problem.NotEligible), advises("finance")}},
		{"an outsider cannot reject either, but is told of cancelling", refunds(review(1, "finance")),
			steps{votes(ann, reject)}, want{refused(problem.NotEligible), advises("cancel")}},
		{"so is one who replies no", refunds(review(1, "finance")), steps{replies(ann, `"no"`)},
			want{refused(problem.NotEligible), advises("cancel")}},

		{"each person decides their own part of a batch", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, pass), votes(fay, pass, reject)}, want{decided(approve, reject), decidedBy("ann", "fay")}},
		{"the batch is pending until every part is settled", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, pass)}, want{records(approval.EventVoted), status(approval.Pending), next(approval.Wait)}},
		{"a vote on somebody else's part refuses the whole ballot", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, approve)}, want{refused(problem.NotEligible), advises("send null")}},
		{"nobody may pass over a part that is theirs", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(kim, approve, pass)}, want{invalid("/decisions/1")}},
		{"a settled part cannot be decided otherwise", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, pass), votes(kim, reject, approve)}, want{refused(problem.AlreadySettled)}},
		{"to agree with a settled part adds nothing to it", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, pass), votes(kim, approve, approve)},
			want{decided(approve, approve), eventHas("decided_by", `[["ann"],["kim"]]`)}},
		{"somebody whose parts are all settled has nothing to vote on", refunds(review(1, "support"), review(1, "finance")),
			steps{votes(ann, approve, pass), votes(bob, pass, pass)}, want{refused(problem.NotEligible)}},
	})
}

func TestNobodyDecidesTheirOwnRequest(t *testing.T) {
	barred := want{refused(problem.SelfReview)}
	run(t, []scenario{
		{"the agent's owner cannot approve", ownedBy("ann", ask(refund())), steps{votes(ann, approve)}, barred},
		{"or reject", ownedBy("ann", ask(refund())), steps{votes(ann, reject)}, want{refused(problem.SelfReview), advises("cancel")}},
		{"the person that the agent acts for cannot decide", requestedFor("ann", ask(refund())), steps{votes(ann, approve)}, barred},
		{"being in the rule's group does not help", requestedFor("ann", refunds(review(1, "support"))), steps{votes(ann, approve)}, barred},
		{"they are known by email", requestedFor("ann@example.com", ask(refund())), steps{votes(ann, approve)}, barred},
		{"in any letter case", requestedFor("ZED", ask(refund())), steps{votes(zed, approve)}, barred},
		{"by the address in a full address", requestedFor("A. Smith <ann@example.com>", ask(refund())), steps{votes(ann, approve)}, barred},
		{"and by the name in it", requestedFor("Zed <z@example.org>", ask(refund())), steps{votes(zed, approve)}, barred},
		{"a second principal with the owner's email is the owner", ownedBy("ann", ask(refund())), steps{votes(annsPhone, approve)}, barred},
		{"so too for the person acted for", requestedFor("ann-phone", ask(refund())), steps{votes(ann, approve)}, barred},
		{"anybody else decides", ownedBy("ann", ask(refund())), steps{votes(bob, approve)},
			want{decided(approve), eventHas("self_review", "null")}},
		{"part of a name is not the name", requestedFor("annette", ask(refund())), steps{votes(ann, approve)}, want{decided(approve)}},
		{"two people with no email are two people", ownedBy("zed", ask(refund())),
			steps{votes(approval.Person{Name: "yan"}, approve)}, want{decided(approve)}},

		{"self_review lets the owner decide, and the log says so", ownedBy("ann", refunds(selfReview(review(1)))),
			steps{votes(ann, approve)}, want{decided(approve), eventHas("self_review", "true")}},
		{"and the person acted for", requestedFor("ann", refunds(selfReview(review(1)))), steps{votes(ann, approve)}, want{decided(approve)}},
		{"it does not stand in for the group", ownedBy("ann", refunds(selfReview(review(1, "finance")))),
			steps{votes(ann, approve)}, want{refused(problem.NotEligible)}},
		{"it covers only its own rule's action", ownedBy("ann", refunds(selfReview(review(1)), review(1))),
			steps{votes(ann, approve, approve)}, barred},
	})
}

func TestWhoseQueueAnApprovalIsIn(t *testing.T) {
	audience := func(audience approval.Audience) check {
		return is("the audience", (*approval.Approval).Audience, audience)
	}
	awaits := func(person approval.Person, awaits bool) check {
		return is("it awaits "+person.Name, func(a *approval.Approval) bool { return a.Awaits(person) }, awaits)
	}
	run(t, []scenario{
		{"by default it is in everybody's", ask(refund()), nil, want{audience(approval.Audience{}), awaits(zed, true)}},
		{"but not that of the person acted for", requestedFor("Ann", ask(refund())), nil,
			want{audience(approval.Audience{Except: []string{"ann"}}), awaits(ann, false)}},
		{"unless the rule allows self-review", requestedFor("ann", refunds(selfReview(review(1)))), nil,
			want{audience(approval.Audience{OwnerToo: true}), awaits(ann, true)}},
		{"it is for the groups of the open actions", refunds(review(1, "support"), review(1, "finance")), steps{votes(ann, approve, pass)},
			want{audience(approval.Audience{Groups: []string{"finance"}}), awaits(fay, true), awaits(bob, false)}},
		{"one action for anybody puts it in everybody's", refunds(review(1, "support"), review(1)), nil, want{audience(approval.Audience{})}},
		{"it leaves the queue of somebody who has voted", refunds(review(2)), steps{votes(ann, approve)},
			want{audience(approval.Audience{Except: []string{"ann"}}), awaits(ann, false), awaits(bob, true)}},
		{"and comes back when an edit voids that vote", refunds(review(2)), steps{votes(ann, approve), votes(bob, editAmount(1))},
			want{audience(approval.Audience{Except: []string{"bob"}}), awaits(ann, true)}},
		{"a closed approval awaits nobody", refunds(review(1, "support")), steps{expires},
			want{audience(approval.Audience{}), awaits(ann, false)}},
	})
}
