package approval_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/grant"
	"github.com/approvald/approvald/internal/platform/label"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// byOrder takes refunds of one order for similar. What really is similar is for package similar and its tests.
type byOrder struct{ order string }

func readCall(_ string, args rawjson.Value) approval.SimilarCall {
	return byOrder{string(args.Get("order").Text())}
}

func (c byOrder) Widen() (grant.Pattern, error) {
	if c.order == "" {
		return grant.Pattern{}, errors.New("it names no order")
	}
	return grant.Pattern{Free: []string{c.order}}, nil
}

func (c byOrder) Fits(pattern grant.Pattern) bool { return slices.Contains(pattern.Free, c.order) }

func granting(longest time.Duration, rule approval.Requirement) approval.Requirement {
	rule.Grants = &approval.GrantLimit{Seconds: int(longest.Seconds()), RuleHash: "hash of " + rule.Rule}
	return rule
}

func noted(rule approval.Requirement) approval.Requirement {
	rule.Note = "An expression failed."
	return rule
}

func refundWith(args string) approval.Action {
	action := refund()
	action.Args = rawjson.Value(args)
	return action
}

// refundAsking is a call that comes with a question.
func refundAsking(question string) approval.Action {
	action := refund()
	action.Question = rawjson.Value(question)
	return action
}

func task(args string) approval.Action {
	action := refundWith(args)
	action.Kind = approval.KindTask
	return action
}

func askedWith(change func(*approval.Approval), a *approval.Approval) *approval.Approval {
	change(a)
	return a
}

func throughGate(upstream, seal string) *approval.Approval {
	a := ask(refund())
	a.Labels = map[string]string{"mcp_upstream": upstream, label.GateSeal: seal}
	return a
}

func grants(person approval.Person, terms grant.Terms, decisions ...approval.Decision) step {
	return func(a *approval.Approval) (approval.Change, error) {
		return grantsUnder(a.PolicyResult, person, terms, decisions...)(a)
	}
}

func grantsUnder(latest approval.PolicyResult, person approval.Person, terms grant.Terms, decisions ...approval.Decision) step {
	return func(a *approval.Approval) (approval.Change, error) {
		context := surroundings{}.context(a)
		count := 0
		context.Grants = approval.GrantContext{Latest: latest, Read: readCall, NewID: func() string {
			count++
			return fmt.Sprint("grt_", count)
		}}
		return a.Decide(person, approval.Ballot{Decisions: decisions, Version: a.Version, Grant: &terms}, context)
	}
}

func gives(sentences ...string) check {
	return func(t *testing.T, end *ending) {
		var given []string
		for _, record := range end.GrantsGiven {
			given = append(given, record.Sentence)
		}
		same(t, "the grants given", given, sentences)
	}
}

const sameRefund = `Allow "billing" to make calls of "refund" with the same arguments, in this thread, for 1h.`

var similarRefunds = grant.Pattern{Free: []string{"A-1"}}.Describe("refund")

func TestGivingAGrant(t *testing.T) {
	var defaults grant.Terms
	similar := grant.Terms{Covers: grant.Similar}
	support := granting(8*time.Hour, review(1, "support"))
	escalating := support
	escalating.EscalationSchedule = []approval.EscalationStep{{After: 60, Escalates: true, Reviewers: []string{"finance"}}}
	masking := func(pointer string) approval.Requirement {
		rule := support
		rule.Redact = []string{pointer}
		return rule
	}
	notGiven := func(why string) want { return want{invalid("/grant"), advises(why), status(approval.Pending)} }

	run(t, []scenario{
		{"with no policy it needs no setting", ask(refund()), steps{grants(ann, defaults, approve)}, want{decidedBy("ann"), gives(sameRefund)}},
		{"nor where no rule matches", refunds(approval.DefaultRequirement()), steps{grants(ann, defaults, approve)}, want{gives(sameRefund)}},
		{"the sentence has all its terms", refunds(support), steps{grants(ann, grant.Terms{Covers: grant.Similar, Scope: grant.Agent, Seconds: 5400, Uses: 50}, approve)},
			want{gives(`Allow "billing" to make ` + similarRefunds + `, in any thread, for 1h30m, up to 50 times.`)}},
		{"and its labels", throughGate("staging", "1"), steps{grants(ann, defaults, approve)},
			want{gives(`Allow "billing" to make calls of "refund" with the same arguments, under the same labels, in this thread, for 1h.`)}},
		{"a rule's limit shortens the default", refunds(granting(time.Minute, review(1))), steps{grants(ann, defaults, approve)},
			want{gives(`Allow "billing" to make calls of "refund" with the same arguments, in this thread, for 1m.`)}},
		{"it outlasts no rule's limit", refunds(support), steps{grants(ann, grant.Terms{Seconds: 8*3600 + 1}, approve)}, want{invalid("/grant/seconds"), advises("8h")}},
		{"nor a day", ask(refund()), steps{grants(ann, grant.Terms{Seconds: 24*3600 + 1}, approve)}, want{invalid("/grant/seconds")}},
		{"nor the shortest limit in its batch", refunds(support, granting(time.Minute, review(1))), steps{grants(ann, grant.Terms{Seconds: 61}, approve, approve)},
			want{invalid("/grant/seconds")}},
		{"unknown terms are refused", ask(refund()), steps{grants(ann, grant.Terms{Covers: "all", Scope: "world", Uses: -1}, approve)},
			want{invalid("/grant/covers", "/grant/scope", "/grant/uses")}},

		{"a review rule must allow it", refunds(review(1)), steps{grants(ann, defaults, approve)}, notGiven("grants: 8h")},
		{"a quorum takes none", refunds(review(2)), steps{grants(ann, defaults, approve)}, notGiven("2 people")},
		{"nor a doubt", refunds(noted(approval.DefaultRequirement())), steps{grants(ann, defaults, approve)}, notGiven("note")},
		{"nor a result", ask(refundResult()), steps{grants(ann, defaults, approve)}, notGiven("results")},
		{"nor a breakpoint", ask(breakpoint()), steps{grants(ann, defaults, approve)}, notGiven("breakpoints")},
		{"nor a call that comes with a question", ask(refundAsking(`"Is it due?"`)), steps{grants(ann, defaults, approve)}, notGiven("questions")},
		{"nor a task that only its description tells from others", ask(task(`{}`)), steps{grants(ann, defaults, approve)}, notGiven("no arguments")},
		{"nor an edit", ask(refund()), steps{grants(ann, defaults, editAmount(1))}, notGiven("only with approve")},
		{"nor a rejection", ask(refund()), steps{grants(ann, defaults, reject)}, notGiven("only with approve")},
		{"nor somebody whom only an escalation let in", refunds(escalating), steps{clockReads(time.Minute), dueStepsAreTaken, grants(fay, defaults, approve)},
			notGiven("when it was asked")},
		{"nor a rule that has changed since", refunds(support),
			steps{grantsUnder(refunds(granting(time.Hour, review(1, "finance"))).PolicyResult, ann, defaults, approve)}, notGiven("changed")},
		{"nor a call that a new rule denies", ask(refund()), steps{grantsUnder(refunds(deny()).PolicyResult, ann, defaults, approve)}, notGiven("changed")},

		{"similar is refused where nothing is", ask(refundWith(`{}`)), steps{grants(ann, similar, approve)}, want{invalid("/grant/covers"), advises("no order")}},
		{"and where its words would show a masked value", refunds(masking("/order")), steps{grants(ann, similar, approve)},
			want{invalid("/grant/covers"), advises("masked")}},
		{"but not for any other mask", refunds(masking("/amount")), steps{grants(ann, similar, approve)}, want{status(approval.Decided)}},

		{"a batch gives one for what is approved, and none twice", ask(refund(), refundWith(`{"order":"B"}`), refund()),
			steps{grants(ann, defaults, approve, reject, approve)}, want{gives(sameRefund)}},
		{"or none, if one cannot have it", refunds(support, review(1)), steps{grants(ann, defaults, approve, approve)}, notGiven("grants: 8h")},
		{"a repeat gives no second", ask(refund()), steps{grants(ann, defaults, approve), grants(ann, defaults, approve)}, want{changesNothing(), gives(sameRefund)}},
		{"a repeat cannot add one", ask(refund()), steps{votes(ann, approve), grants(ann, defaults, approve)}, want{refused(problem.AlreadyClosed)}},
		{"or widen one", refunds(support), steps{grants(ann, defaults, approve), grants(ann, similar, approve)}, want{refused(problem.AlreadyClosed)}},
	})
}

func TestWhatAGrantCovers(t *testing.T) {
	support := granting(8*time.Hour, review(1, "support"))
	selfReview := support
	selfReview.SelfReview = true
	otherRule := support
	otherRule.Grants = &approval.GrantLimit{Seconds: support.Grants.Seconds, RuleHash: "another"}
	otherTool := refund()
	otherTool.Name = "delete"
	inThread := func(a *approval.Approval) { a.ThreadID = "t2" }
	forAnn := func(a *approval.Approval) { a.RequestedFor = "Ann <ANN@example.com>" }

	for _, c := range []struct {
		rule         string
		terms        grant.Terms
		given, later *approval.Approval
		covered      bool
	}{
		{"equal arguments, however written", grant.Terms{}, ask(refund()), ask(refundWith(`{"amount":4200.0,"order":"\u0041-1"}`)), true},
		{"no other arguments", grant.Terms{}, ask(refund()), ask(refundWith(`{"order":"A-1","amount":4201}`)), false},
		{"what fits its pattern", grant.Terms{Covers: grant.Similar}, ask(refund()), ask(refundWith(`{"order":"A-1"}`)), true},
		{"nothing else", grant.Terms{Covers: grant.Similar}, ask(refund()), ask(refundWith(`{"order":"A-2"}`)), false},
		{"no other tool", grant.Terms{}, ask(refund()), ask(otherTool), false},
		{"no other thread", grant.Terms{}, ask(refund()), askedWith(inThread, ask(refund())), false},
		{"unless it is the agent's", grant.Terms{Scope: grant.Agent}, ask(refund()), askedWith(inThread, ask(refund())), true},
		{"the same labels", grant.Terms{}, throughGate("staging", "1"), throughGate("staging", "2"), true},
		{"no other labels", grant.Terms{}, throughGate("staging", "1"), throughGate("production", "2"), false},
		{"and no label that is new", grant.Terms{}, ask(refund()), throughGate("production", "2"), false},
		{"no result", grant.Terms{}, ask(refund()), ask(refundResult()), false},
		{"no call that comes with a question", grant.Terms{}, ask(refund()), ask(refundAsking(`"And close the account?"`)), false},
		{"a task with equal arguments", grant.Terms{}, ask(task(`{"goal":"tidy"}`)), ask(task(`{"goal":"tidy"}`)), true},
		{"no call that cannot be approved", grant.Terms{}, ask(refund()), ask(refund(approval.Edit, approval.Reject)), false},
		{"nothing under a freeze", grant.Terms{}, ask(refund()), askedWith(func(a *approval.Approval) { a.Frozen = true }, ask(refund())), false},
		{"nothing at its end", grant.Terms{}, ask(refund()), askedWith(func(a *approval.Approval) { a.AsOf = a.AsOf.Add(time.Hour) }, ask(refund())), false},

		{"its own rule", grant.Terms{}, refunds(support), refunds(support), true},
		{"no other rule", grant.Terms{}, refunds(support), refunds(otherRule), false},
		{"no call that has lost its rule", grant.Terms{}, refunds(support), ask(refund()), false},
		{"no call that has gained one", grant.Terms{}, ask(refund()), refunds(support), false},
		{"no quorum", grant.Terms{}, ask(refund()), refunds(review(2)), false},
		{"no doubt or spent budget", grant.Terms{}, ask(refund()), refunds(noted(approval.DefaultRequirement())), false},
		{"nothing on its giver's own behalf", grant.Terms{}, ask(refund()), askedWith(forAnn, ask(refund())), false},
		{"unless the rule lets them review that", grant.Terms{}, refunds(selfReview), askedWith(forAnn, refunds(selfReview)), true},

		{"a whole batch", grant.Terms{Uses: 2}, ask(refund()), ask(refund(), refund()), true},
		{"and what rules leave of one", grant.Terms{Uses: 1}, refunds(support), refunds(allow(), support, deny()), true},
		{"no batch larger than its uses", grant.Terms{Uses: 1}, ask(refund()), ask(refund(), refund()), false},
		{"no part of a batch", grant.Terms{}, ask(refund()), ask(refund(), otherTool), false},
	} {
		t.Run(c.rule, func(t *testing.T) {
			giving := take(t, c.given, grants(ann, c.terms, approve)).change.Giving
			active := giving.Grants
			active[0].ExpiresAt = c.given.AsOf.Add(giving.Lifetime)
			change := c.later.AllowByGrants(active, approval.GrantContext{Latest: c.later.PolicyResult, Read: readCall})
			same(t, "covered", change != nil, c.covered)
			if change == nil {
				return
			}
			same(t, "by", change.By, "rule:grant:grt_1")
			same(t, "barred by a freeze", change.Releases, true)
			for i, review := range readBack(t, change.To).Reviews() {
				if c.later.Reviews()[i].Open() {
					same(t, "the review", []any{review.Decision.Type, review.DecidedBy, review.Grant.GivenBy}, []any{approval.Approve, []string{change.By}, "ann"})
				}
			}
		})
	}
}

func TestAnApprovalOffersOnlyWhatItsViewerCouldGrant(t *testing.T) {
	a := refunds(granting(8*time.Hour, review(1, "support")), review(1), granting(time.Hour, review(1, "finance")))
	same(t, "ann's offers", a.ForReviewer(ann, readCall).Offers, []*grant.Offer{
		{Same: `calls of "refund" with the same arguments`, Similar: similarRefunds, Longest: 8 * time.Hour}, nil, nil,
	})
	same(t, "zed's offers", a.ForReviewer(zed, readCall).Offers, nil)
	same(t, "the agent's offers", a.ForAgent().Offers, nil)
}

func TestOnlyPeopleSeeWhatABudgetHasSpent(t *testing.T) {
	past := noted(approval.DefaultRequirement())
	past.Spent = "In the last 1h it has spent 1 call."
	a := refunds(past)
	same(t, "the agent's", a.ForAgent().Requirements[0].Spent, "")
	same(t, "a shared endpoint's", a.ForSharedEndpoint().Requirements[0].Spent, "")
	same(t, "a person's", a.ForOthers().Requirements[0].Spent, past.Spent)
}
