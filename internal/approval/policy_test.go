package approval_test

import (
	"errors"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
)

func rulesSettle(a *approval.Approval) (approval.Change, error) {
	if change := a.SettleByRules(); change != nil {
		return *change, nil
	}
	return approval.Change{From: a, To: a}, nil
}

func TestWhatRulesSettleAtOnce(t *testing.T) {
	frozen := ask(refund())
	frozen.Frozen = true
	cancelledBy := func(rule string) want {
		return want{status(approval.Cancelled), is("cancelled by", func(a *approval.Approval) string { return a.CancelledBy }, rule)}
	}
	run(t, []scenario{
		{"with no policy, nothing", ask(refund()), steps{rulesSettle}, want{changesNothing()}},
		{"allow approves, in the rule's name", refunds(allow()), steps{rulesSettle}, want{decided(approve), decidedBy("rule:small")}},
		{"deny rejects, with the rule's reason", refunds(deny()), steps{rulesSettle},
			want{decidedBy("rule:never"), resumesRejected("never", "did not run", "Ask finance.")}},
		{"each action has its own rule", refunds(allow(), deny()), steps{rulesSettle},
			want{decidedBy("rule:small", "rule:never"), eventHas("decision_types", `["approve","reject"]`)}},
		{"allow goes to a person if the agent takes no approval", under(ask(refund(approval.Edit)), allow()),
			steps{rulesSettle}, want{changesNothing(), stillNeeds(1)}},
		{"or if there is a freeze, and stays there after the thaw", under(frozen, allow()),
			steps{isThawed, rulesSettle}, want{changesNothing(), stillNeeds(1)}},
		{"deny cancels if the agent takes no rejection", under(ask(question()), deny()), steps{rulesSettle}, cancelledBy("rule:never")},
		{"a review that leaves no decision cancels", under(ask(question()), permitting(review(1), approval.Approve)),
			steps{rulesSettle}, cancelledBy("rule:refunds")},
		{"in the name of the rule that took the last one away", refunds(permitting(review(1), approval.Edit).And(permitting(large(), approval.Approve))),
			steps{rulesSettle}, cancelledBy("rule:large")},
		{"if rules settle part of a batch, people decide the rest", refunds(allow(), review(1)), steps{rulesSettle, votes(ann, pass, reject)},
			want{decided(approve, reject), decidedBy("rule:small", "ann")}},
		{"nobody overrules a rule", refunds(deny(), review(1)), steps{rulesSettle, votes(ann, approve, approve)}, want{invalid("/decisions/0")}},
		{"expiry closes the whole batch, including what was allowed", refunds(allow(), review(1)), steps{rulesSettle, expires},
			want{resumesRejected("expired")}},
	})
}

func TestDeadlines(t *testing.T) {
	const day = 24 * time.Hour
	overdue := func(overdue bool) check { return is("overdue", (*approval.Approval).Overdue, overdue) }
	validForAnHour := meanwhile(func(a *approval.Approval) { a.StaleAt = new(a.AsOf.Add(time.Hour)) })
	run(t, []scenario{
		{"the default is 7 days", refunds(review(1)), nil, want{expiresAfter(7 * day)}},
		{"the agent may ask for more", underWithLifetime(ask(refund()), 30*day, review(1)), nil, want{expiresAfter(30 * day)}},
		{"a rule replaces the default, even with a longer time", refunds(within(10*day, review(1))), nil, want{expiresAfter(10 * day)}},
		{"a rule shortens the agent's time", underWithLifetime(ask(refund()), day, within(time.Hour, review(1))), nil,
			want{expiresAfter(time.Hour)}},
		{"and never lengthens it", underWithLifetime(ask(refund()), time.Hour, within(day, review(1))), nil, want{expiresAfter(time.Hour)}},
		{"the shortest in a batch applies", refunds(within(day, review(1)), within(time.Hour, review(1))), nil, want{expiresAfter(time.Hour)}},
		{"which may be another action's default", refunds(within(10*day, review(1)), review(1)), nil, want{expiresAfter(7 * day)}},
		{"an approval is open until its deadline", ask(refund()), steps{clockReads(7*day - time.Nanosecond)}, want{overdue(false)}},
		{"and not at it", ask(refund()), steps{clockReads(7 * day)}, want{overdue(true)}},
		{"a decision outlasts the deadline", ask(refund()), steps{votes(ann, approve), clockReads(8 * day)}, want{overdue(false)}},
		{"but not valid_for", ask(refund()), steps{votes(ann, approve), validForAnHour, clockReads(time.Hour)}, want{overdue(true)}},
	})
}

func TestAllowingAtTheDeadline(t *testing.T) {
	onTimeout := func(quorum int) approval.Requirement {
		rule := within(time.Hour, review(quorum))
		rule.AllowOnTimeout = true
		return rule
	}
	isAllowed := func(a *approval.Approval) (approval.Change, error) {
		if !a.AllowsAtDeadline() {
			return approval.Change{}, errors.New("it would expire")
		}
		return a.AllowAtDeadline(), nil
	}
	byRule := is("settled by a rule", func(a *approval.Approval) bool { return a.Reviews()[0].ByRule }, true)
	wouldExpire := want{is("allowed at the deadline", (*approval.Approval).AllowsAtDeadline, false)}
	run(t, []scenario{
		{"the rule approves, and the log says so", refunds(onTimeout(1)), steps{isAllowed},
			want{decided(approve), decidedBy("rule:refunds"), byRule, eventHas("on_timeout", `"allow"`), barredByFreeze(true)}},
		{"an approval short of its quorum is no objection", refunds(onTimeout(2)), steps{votes(ann, approve), isAllowed},
			want{decided(approve)}},
		{"what people have settled stays as it is", refunds(review(1, "finance"), changed(onTimeout(1), func(r *approval.Requirement) { r.Reviewers = ann.Groups })),
			steps{votes(fay, reject, pass), isAllowed}, want{decided(reject, approve)}},
		{"silence is no consent by default", refunds(within(time.Hour, review(1))), nil, wouldExpire},
		{"or with no policy", ask(refund()), nil, wouldExpire},
		{"an edit is an objection", refunds(onTimeout(2)), steps{votes(ann, editAmount(1))}, wouldExpire},
		{"so is a response, even one that was replaced", refunds(onTimeout(2)),
			steps{votes(ann, respond("Paid")), votes(ann, approve)}, wouldExpire},
		{"and a choice of route", under(ask(breakpoint()), onTimeout(2)), steps{votes(ann, via("escalate", approve))}, wouldExpire},
		{"an agent cannot hurry it with a deadline of its own", underWithLifetime(ask(refund()), time.Second, onTimeout(1)), nil, wouldExpire},
		{"or with another action's", refunds(onTimeout(1), within(time.Minute, onTimeout(1))), nil, wouldExpire},
		{"another action that is still open expires the batch", refunds(onTimeout(1), review(1)), nil, wouldExpire},
		{"the agent must take an approval", under(ask(refund(approval.Edit, approval.Reject)), onTimeout(1)), nil, wouldExpire},
		{"cancelling stops it", refunds(onTimeout(1)), steps{cancels("zed", "")}, wouldExpire},
		{"so does asking again", refunds(onTimeout(1)), steps{isSuperseded}, wouldExpire},
	})
}
