package approvals

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	upToTenThousand = `name: small, when: 'args.amount_cents < 10000', effect: review`
	upToAMillion    = `name: large, when: 'args.amount_cents < 1000000', effect: review, reviewers: [finance], quorum: 2`
	denyTheRest     = `name: rest, effect: deny, reason: Too much.`
)

var unreadableAmounts = []string{`"5000000"`, absent, "100000000000000000000"}

func TestAFailedExpressionHidesNoDenial(t *testing.T) {
	o := newOffice(t)
	o.enact(upToTenThousand, upToAMillion, denyTheRest)
	for _, cents := range unreadableAmounts {
		denied := o.ask(refundOf(cents))
		o.want(denied, "decided_by", `["rule:rest"]`, "decisions/0/type", `"reject"`)
		o.wantMention(denied, "decisions/0/message", "could not be evaluated", "Too much.")

		refusal := o.decide(o.ask(refundOf("50")), edit(with(`{"amount_cents":50}`, "/amount_cents", cents)))
		o.wantFaultAt(refusal, editedArgs)
		o.wantMention(refusal, "detail", `"rest" denies`, `"small" failed`)
	}
}

func TestAFailedExpressionHidesNoStricterReview(t *testing.T) {
	o := newOffice(t)
	o.enact(upToTenThousand, upToAMillion+", expires_in: 1h, allowed_decisions: [approve, edit, reject]")
	fay, finn := o.member("fay", "finance"), o.member("finn", "finance")
	for _, cents := range unreadableAmounts {
		asked := o.ask(refundOf(cents))
		o.want(asked, "reviews/0/rules/0/name", `"small"`, "reviews/0/rules/1/name", `"large"`, "reviews/0/rules/1/votes_needed", "2",
			"review_configs/0/allowed_decisions", `["approve","edit","reject"]`)
		if lifetime := o.timeAt(asked, "expires_at").Sub(o.timeAt(asked, "created_at")); lifetime != time.Hour {
			t.Errorf("it lasts %v", lifetime)
		}
		o.want(o.reviewer.Get(pathOf(asked)+"/events"), "items/0/details/rules/0/also/0/rule", `"large"`)
		o.want(voteOn(o.reviewer, asked, 1, approve).Want(200), "status", `"pending"`)
		o.want(voteOn(fay, asked, 1, approve).Want(200), "status", `"pending"`)
		o.want(voteOn(finn, asked, 1, approve).Want(200), "status", `"decided"`)

		edited := o.ask(refundOf("50"))
		o.want(o.decide(edited, edit(with(`{"amount_cents":50}`, "/amount_cents", cents))).Want(200), "status", `"pending"`)
		o.want(voteOn(fay, edited, 2, approve).Want(200), "status", `"pending"`)
		o.want(voteOn(finn, edited, 2, approve).Want(200), "status", `"decided"`)
	}

	// Mending the amount is no way out from under a rule.
	o.want(voteOn(o.reviewer, o.ask(refundOf(`"5000000"`)), 1, editTo(50)).Want(200), "status", `"pending"`, "reviews/0/rules/1/votes_needed", "2")
}

func TestEachGroupThatMightHaveBeenAskedMustAgree(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: eu, when: 'args.region == "eu"', effect: review, reviewers: [eu], self_review: true`,
		`name: us, when: 'args.region == "us"', effect: review, reviewers: [us], expires_in: 1h, on_timeout: allow`,
		`name: anyone, effect: review`)
	asked := o.ask(refund)
	o.want(asked, "reviews/0/rules/0/self_review", absent, "reviews/0/rules/1/on_timeout", absent)
	o.want(o.decide(asked, approve).Want(200), "status", `"pending"`)
	o.want(voteOn(o.member("uma", "us"), asked, 0, approve).Want(200), "status", `"pending"`)
	o.want(voteOn(o.member("eve", "eu"), asked, 0, approve).Want(200), "decided_by", `["dana","uma","eve"]`)
}

func TestAFailureKeepsEachRulesChannelsAndDeadline(t *testing.T) {
	o := newOffice(t)
	o.admin().Post("/v1/channels", `{"name":"ops","type":"email","to":["ops@example.com"]}`).Want(201)
	o.enact(upToTenThousand+", notify: [ops], expires_in: 30d", `name: rest, effect: review`)
	asked := o.ask(refundOf(`"5"`))
	o.want(o.reviewer.Get(pathOf(asked)+"/events"), "items/0/details/notify", `["ops","default"]`)
	if lifetime := o.timeAt(asked, "expires_at").Sub(o.timeAt(asked, "created_at")); lifetime != 7*24*time.Hour {
		t.Errorf("it lasts %v", lifetime)
	}
}

func TestEachRuleEscalatesAfterAFailure(t *testing.T) {
	o := newOffice(t)
	const escalating = ", reviewers: [ops], escalate: [{after: 1s, reviewers: [finance]}]"
	o.enact(upToTenThousand+escalating, `name: rest, effect: review, expires_in: 1h`+escalating)
	asked := o.ask(refundOf(`"5"`))
	servertest.Eventually(t, "the escalation", func() bool { return o.read(asked).Text("reviews/0/rules/1/reviewers/1") == "finance" })
	o.want(voteOn(o.member("fay", "finance"), asked, 0, approve).Want(200), "status", `"decided"`)
}

func TestRulesThatLeaveNoDecisionBetweenThemCancel(t *testing.T) {
	o := newOffice(t)
	o.enact(upToTenThousand+", allowed_decisions: [approve]", `name: strict, effect: review, allowed_decisions: [reject]`)
	o.want(o.ask(refundOf(`"5"`)), "status", `"cancelled"`, "cancelled_by", `"rule:strict"`)
}

func TestAFailureInTooManyRulesDenies(t *testing.T) {
	o := newOffice(t)
	var rules []string
	for region := range 21 {
		rules = append(rules, fmt.Sprintf(`name: r%d, when: 'args.region == %[1]d', effect: review, reviewers: [g%[1]d]`, region))
	}
	o.enact(rules[:20]...)
	o.want(o.ask(ownThread(refund)), "status", `"pending"`, "reviews/0/rules/19/name", `"r19"`)
	o.enact(rules...)
	o.wantMention(o.ask(ownThread(refund)), "decisions/0/message", "denied", "missing key")
}

func TestADenialByFailureGivesTheCauseAndNotTheReason(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: odd, when: args.missing, effect: allow`, hugeRefunds)
	for cents, want := range map[string]string{
		`"5"`: "Reason: The rule's expression could not be evaluated for this call: wrong type.", "1000000": "Reason: Too much.",
	} {
		if got := o.ask(refundOf(cents)).Text("decisions/0/message"); !strings.HasSuffix(got, want) {
			t.Errorf("for %s, the agent is told %q", cents, got)
		}
	}
}
