package approvals

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	upToTenThousand = `name: small, when: 'args.amount_cents < 10000', effect: review`
	upToAMillion    = `name: large, when: 'args.amount_cents < 1000000', effect: review, reviewers: [finance], quorum: 2`
	denyTheRest     = `name: rest, effect: deny, reason: Too much.`
)

var unreadableAmounts = []string{`"5000000"`, absent, "100000000000000000000"}

func TestAFailedExpressionHidesNoDenial(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, upToTenThousand, upToAMillion, denyTheRest)
	for _, cents := range unreadableAmounts {
		denied := ws.Ask(refundOf(cents))
		denied.WantJSON("decided_by", `["rule:rest"]`, "decisions/0/type", `"reject"`)
		denied.WantMention("decisions/0/message", "could not be evaluated", "Too much.")

		refusal := ws.Decide(ws.Ask(refundOf("50")).ID(), edit(with(`{"amount_cents":50}`, "/amount_cents", cents)))
		refusal.WantFaultAt(editedArgs)
		refusal.WantMention("detail", `"rest" denies`, `"small" failed`)
	}
}

func TestAFailedExpressionHidesNoStricterReview(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, upToTenThousand, upToAMillion+", expires_in: 1h, allowed_decisions: [approve, edit, reject]")
	fay, finn := ws.As(auth.Reviewer, "fay", "finance"), ws.As(auth.Reviewer, "finn", "finance")
	for _, cents := range unreadableAmounts {
		asked := ws.Ask(refundOf(cents))
		asked.WantJSON("reviews/0/rules/0/name", `"small"`, "reviews/0/rules/1/name", `"large"`, "reviews/0/rules/1/votes_needed", "2",
			"review_configs/0/allowed_decisions", `["approve","edit","reject"]`)
		if lifetime := asked.Time("expires_at").Sub(asked.Time("created_at")); lifetime != time.Hour {
			t.Errorf("it lasts %v", lifetime)
		}
		ws.Reviewer.Get(pathOf(asked)+"/events").WantJSON("items/0/details/rules/0/also/0/rule", `"large"`)
		voteOn(ws.Reviewer, asked, 1, approve).Want(200).WantJSON("status", `"pending"`)
		voteOn(fay, asked, 1, approve).Want(200).WantJSON("status", `"pending"`)
		voteOn(finn, asked, 1, approve).Want(200).WantJSON("status", `"decided"`)

		edited := ws.Ask(refundOf("50"))
		ws.Decide(edited.ID(), edit(with(`{"amount_cents":50}`, "/amount_cents", cents))).Want(200).WantJSON("status", `"pending"`)
		voteOn(fay, edited, 2, approve).Want(200).WantJSON("status", `"pending"`)
		voteOn(finn, edited, 2, approve).Want(200).WantJSON("status", `"decided"`)
	}

	// Mending the amount is no way out from under a rule.
	voteOn(ws.Reviewer, ws.Ask(refundOf(`"5000000"`)), 1, editTo(50)).Want(200).WantJSON("status", `"pending"`, "reviews/0/rules/1/votes_needed", "2")
}

func TestEachGroupThatMightHaveBeenAskedMustAgree(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: eu, when: 'args.region == "eu"', effect: review, reviewers: [eu], self_review: true`,
		`name: us, when: 'args.region == "us"', effect: review, reviewers: [us], expires_in: 1h, on_timeout: allow`,
		`name: anyone, effect: review`)
	asked := ws.Ask(refund)
	asked.WantJSON("reviews/0/rules/0/self_review", absent, "reviews/0/rules/1/on_timeout", absent)
	ws.Decide(asked.ID(), approve).Want(200).WantJSON("status", `"pending"`)
	voteOn(ws.As(auth.Reviewer, "uma", "us"), asked, 0, approve).Want(200).WantJSON("status", `"pending"`)
	voteOn(ws.As(auth.Reviewer, "eve", "eu"), asked, 0, approve).Want(200).WantJSON("decided_by", `["dana","uma","eve"]`)
}

func TestAFailureKeepsEachRulesChannelsAndDeadline(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.Admin.Post("/v1/channels", `{"name":"ops","type":"email","to":["ops@example.com"]}`).Want(201)
	enact(ws, upToTenThousand+", notify: [ops], expires_in: 30d", `name: rest, effect: review`)
	asked := ws.Ask(refundOf(`"5"`))
	ws.Reviewer.Get(pathOf(asked)+"/events").WantJSON("items/0/details/notify", `["ops","default"]`)
	if lifetime := asked.Time("expires_at").Sub(asked.Time("created_at")); lifetime != 7*24*time.Hour {
		t.Errorf("it lasts %v", lifetime)
	}
}

func TestEachRuleEscalatesAfterAFailure(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const escalating = ", reviewers: [ops], escalate: [{after: 1s, reviewers: [finance]}]"
	enact(ws, upToTenThousand+escalating, `name: rest, effect: review, expires_in: 1h`+escalating)
	asked := ws.Ask(refundOf(`"5"`))
	servertest.Eventually(t, "the escalation", func() bool { return ws.Read(asked.ID()).Text("reviews/0/rules/1/reviewers/1") == "finance" })
	voteOn(ws.As(auth.Reviewer, "fay", "finance"), asked, 0, approve).Want(200).WantJSON("status", `"decided"`)
}

func TestRulesThatLeaveNoDecisionBetweenThemCancel(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, upToTenThousand+", allowed_decisions: [approve]", `name: strict, effect: review, allowed_decisions: [reject]`)
	ws.Ask(refundOf(`"5"`)).WantJSON("status", `"cancelled"`, "cancelled_by", `"rule:strict"`)
}

func TestAFailureInTooManyRulesDenies(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	var rules []string
	for region := range 21 {
		rules = append(rules, fmt.Sprintf(`name: r%d, when: 'args.region == %[1]d', effect: review, reviewers: [g%[1]d]`, region))
	}
	enact(ws, rules[:20]...)
	ws.Ask(ownThread(refund)).WantJSON("status", `"pending"`, "reviews/0/rules/19/name", `"r19"`)
	enact(ws, rules...)
	ws.Ask(ownThread(refund)).WantMention("decisions/0/message", "denied", "missing key")
}

func TestADenialByFailureGivesTheCauseAndNotTheReason(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: odd, when: args.missing, effect: allow`, hugeRefunds)
	for cents, want := range map[string]string{
		`"5"`: "Reason: The rule's expression could not be evaluated for this call: wrong type.", "1000000": "Reason: Too much.",
	} {
		if got := ws.Ask(refundOf(cents)).Text("decisions/0/message"); !strings.HasSuffix(got, want) {
			t.Errorf("for %s, the agent is told %q", cents, got)
		}
	}
}
