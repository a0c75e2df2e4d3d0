package approval_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// claimedAs has Ann decide and h1 claim, before the steps that follow.
func claimedAs(decisions []approval.Decision, then ...step) steps {
	return slices.Concat(steps{votes(ann, decisions...), claims("h1")}, then)
}

func TestOnlyWhatWasApprovedRuns(t *testing.T) {
	type as = []approval.Decision
	runs := want{records(approval.EventRedeemed)}
	differs := want{refused(problem.ReceiptMismatch)}
	notGranted := want{refused(problem.InvalidReceipt)}
	asAsked := redeems(0, "refund", refundArgs)
	run(t, []scenario{
		{"the arguments may be spelt differently", ask(refund()), claimedAs(as{approve}, redeems(0, "refund",
			`{"amount":4200,"order":"A-1"}`)), runs},
		{"but not differ", ask(refund()), claimedAs(as{approve}, redeems(0, "refund", `{"order":"A-1","amount":4201}`)), differs},
		{"nor may the tool", ask(refund()), claimedAs(as{approve}, redeems(0, "charge", refundArgs)), differs},
		{"after an edit, the edited arguments run", ask(refund()), claimedAs(as{edit(`{"amount":1}`)}, redeems(0, "refund",
			`{"amount":1}`)), runs},
		{"and the original ones do not", ask(refund()), claimedAs(as{editAmount(1)}, asAsked), differs},
		{"a rejected call does not run", ask(refund(), refund()), claimedAs(as{reject, approve}, asAsked), notGranted},
		{"nor one that a person answered", ask(refund()), claimedAs(as{respond("Paid")}, asAsked), notGranted},
		{"releasing a result does not let its call run again", ask(refundResult()), claimedAs(as{approve}, asAsked), notGranted},
		{"each action of a batch runs once", ask(refund(), refund()), claimedAs(as{approve, approve}, asAsked, redeems(1, "refund", refundArgs)), runs},
		{"there is no action beyond the batch", ask(refund()), claimedAs(as{approve}, redeems(1, "refund", refundArgs)), notGranted},
		{"or before it", ask(refund()), claimedAs(as{approve}, redeems(-1, "refund", refundArgs)), notGranted},
	})
}

func TestOutcomes(t *testing.T) {
	type as = []approval.Decision
	outcomes := func(statuses ...approval.OutcomeStatus) check {
		return is("the outcomes", func(a *approval.Approval) (got []approval.OutcomeStatus) {
			for _, outcome := range a.Outcomes() {
				got = append(got, outcome.Status)
			}
			return got
		}, statuses)
	}
	execution := func(execution approval.Execution) check {
		return is("the execution", (*approval.Approval).Execution, execution)
	}
	flagged := func(flagged bool) check { return is("flagged", (*approval.Approval).Flagged, flagged) }
	mayHaveRun := func(may bool) check {
		return is("it may have run unclaimed", (*approval.Approval).MayHaveRunUnclaimed, may)
	}
	failed := approval.Report{Action: 0, Status: approval.Failed}
	tooLong := approval.Report{Status: approval.Failed, Detail: rawjson.Text(strings.Repeat("x", 16<<10+1))}
	run(t, []scenario{
		{"there are none before the claim", ask(refund()), steps{votes(ann, approve)},
			want{outcomes(), execution(approval.Unclaimed), mayHaveRun(true)}},
		{"after it, each action has one", ask(refund(), refund(), refund(), question(), refundResult()),
			claimedAs(as{approve, editAmount(1), reject, respond("Leipzig"), approve}),
			want{outcomes("unknown", "unknown", "not_approved", "nothing_to_run", "nothing_to_run"), execution(approval.OutcomeUnknown), mayHaveRun(false)}},
		{"they may be reported a few at a time", ask(refund(), refund()), claimedAs(as{approve, approve}, reports("h1", succeeded(1))),
			want{outcomes("unknown", "succeeded"), execution(approval.OutcomeUnknown)}},
		{"until all that ran have one", ask(refund(), refund(), refund()),
			claimedAs(as{approve, approve, reject}, reports("h1", succeeded(1)), reports("h1", failed, succeeded(1))),
			want{outcomes("failed", "succeeded", "not_approved"), execution(approval.Reported), flagged(false)}},
		{"an outcome is final", ask(refund()), claimedAs(as{approve}, reports("h1", failed), reports("h1", succeeded(0))),
			want{refused(problem.OutcomeConflict)}},
		{"only the holder reports", ask(refund()), claimedAs(as{approve}, reports("h2", failed)), want{refused(problem.NotHolder)}},
		{"a run that was not approved is kept and flagged", ask(refund()), claimedAs(as{reject}, reports("h1", failed)),
			want{outcomes("failed"), flagged(true), execution("")}},
		{"an action with nothing to run is never flagged", ask(refundResult()), claimedAs(as{reject}, reports("h1", failed)),
			want{flagged(false)}},
		{"and does not count for the execution", ask(refundResult()), steps{votes(ann, approve)}, want{execution(""), mayHaveRun(false)}},
		{"a stale approval was never claimed, even once its rejection is", ask(refund()), steps{votes(ann, approve), goesStale, claims("h1")},
			want{execution(approval.Unclaimed), outcomes("not_approved")}},
		{"a revoked one has no execution, though an agent that does not claim may have run it", ask(refund()),
			steps{votes(ann, approve), revokes("bob", "")}, want{execution(""), mayHaveRun(true)}},
		{"outcomes outlive an erasure", ask(refund(), question()), claimedAs(as{approve, respond("Leipzig")}, reports("h1", failed), isErased),
			want{outcomes("failed", "nothing_to_run")}},
		{"a report names an action of the batch", ask(refund()), claimedAs(as{approve}, reports("h1", succeeded(1))),
			want{invalid("/outcomes/0/action")}},
		{"and names it once", ask(refund()), claimedAs(as{approve}, reports("h1", failed, failed)), want{invalid("/outcomes/1/action")}},
		{"it says succeeded or failed", ask(refund()), claimedAs(as{approve}, reports("h1", approval.Report{Status: approval.Unknown})),
			want{invalid("/outcomes/0/status")}},
		{"its detail may have 16 KiB", ask(refund()), claimedAs(as{approve}, reports("h1", tooLong)), want{invalid("/outcomes/0/detail")}},
	})
}

func TestWhatCameOfAnEarlierAsk(t *testing.T) {
	for _, r := range []struct {
		rule    string
		earlier approval.EarlierAsk
		result  string
		outcome approval.OutcomeStatus
	}{
		{"an undecided one shows its status", approval.EarlierAsk{Status: approval.Expired}, "expired", ""},
		{"a decided one shows its decision", approval.EarlierAsk{Status: approval.Decided, Type: approval.Edit}, "edited", ""},
		{"unless that was revoked", approval.EarlierAsk{Status: approval.Revoked, Type: approval.Approve}, "revoked", ""},
		{"a rejection outlasts its batch", approval.EarlierAsk{Status: approval.Cancelled, Type: approval.Reject}, "rejected", ""},
		{"a claim to run has an outcome", approval.EarlierAsk{Status: approval.Decided, Type: approval.Approve, Reported: approval.Unknown}, "approved", "unknown"},
		{"the claim of a rejection has none", approval.EarlierAsk{Status: approval.Decided, Type: approval.Reject, Reported: approval.Unknown}, "rejected", ""},
		{"unless it ran all the same", approval.EarlierAsk{Status: approval.Decided, Type: approval.Reject, Reported: approval.Failed}, "rejected", "failed"},
	} {
		t.Run(r.rule, func(t *testing.T) {
			same(t, "the result", r.earlier.Result(), r.result)
			same(t, "the outcome", r.earlier.Outcome(), r.outcome)
		})
	}
}

func TestWhatLaterAsksWillFind(t *testing.T) {
	settles := func(args string, isEdit bool, decision approval.DecisionType) check {
		call := ask(changed(refund(), func(a *approval.Action) { a.Args = rawjson.Value(args) })).CallHashes()[0]
		return func(t *testing.T, end *ending) {
			settlement := approval.Settlement{Call: call, IsEdit: isEdit, Type: decision, By: []string{"ann"}}
			same(t, "the settlements", end.change.Settlements(), []approval.Settlement{settlement})
		}
	}
	nothing := func(t *testing.T, end *ending) { same(t, "the settlements", end.change.Settlements(), nil) }
	run(t, []scenario{
		{"a rejection counts from when it is given", refunds(review(1, "support"), review(1, "finance")), steps{votes(ann, reject, pass)},
			want{settles(refundArgs, false, approval.Reject)}},
		{"a request is found by the arguments that it was edited to", ask(refund()), steps{votes(ann, edit(`{"amount":1}`))},
			want{settles(`{"amount":1}`, true, approval.Edit)}},
		{"but not by a secret that was typed", charge(review(1)), steps{votes(ann, edit(`{"card":"5555-0002","amount":4200}`))}, want{nothing}},
		{"a vote short of the quorum settles nothing", refunds(review(2)), steps{votes(ann, approve)}, want{nothing}},
	})
}
