package approvals

import (
	"testing"
	"time"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

func allowingOnly(request, decisions string) string {
	return with(request, "/review_configs/0/allowed_decisions", decisions)
}

func TestAnAllowIsTheRulesDecisionInTheCreatingCall(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds)
	request := validForAnHour(refundOf("999"))
	allowed := o.agent.Post("/v1/approvals"+longWait, request).Want(201)
	o.want(allowed, "status", `"decided"`, "next", `"resume"`, "resume/i1", batch(approve), "decided_by", `["rule:small"]`,
		"reviews/0/decided_by", `["rule:small"]`, "reviews/0/votes", `[]`, "policy_version", "1")
	o.wantSame(o.read(allowed), allowed)
	o.wantSame(o.post(request).Want(200), allowed)
	o.wantListed(o.reviewer, "status=pending")
	o.wantTimeline(allowed,
		`created api:billing {"policy_version":1,"rules":[{"effect":"allow","rule":"small"}]}`,
		`decided policy:rule:small {"decided_by":[["rule:small"]],"decision_types":["approve"],"version":1}`)
	o.wantConflict(o.decide(allowed, approve), "already_closed", "decided")

	claimed := o.claim(allowed, holder).Want(200)
	_, claims := o.verifyOffline(claimed.Text("receipts/0"))
	o.want(claims, "decided_by", `["rule:small"]`)
	o.want(o.redeem(claimed, 0).Want(200), "decided_by", `["rule:small"]`)
	o.want(o.revoke(o.ask(refundOf("1"))).Want(200), "status", `"revoked"`, "resume/i1/decisions/0/type", `"reject"`)
}

func TestADenyIsTheRulesRejectionInTheCreatingCall(t *testing.T) {
	o := newOffice(t)
	o.enact(hugeRefunds)
	request := refundOf("1000000")
	denied := o.ask(request)
	o.want(denied, "status", `"decided"`, "resume/i1/decisions/0/type", `"reject"`, "decided_by", `["rule:huge"]`)
	o.wantMention(denied, "resume/i1/decisions/0/message", "huge", "Too much.")
	o.wantSame(o.post(request).Want(200), denied)
	o.wantConflict(o.decide(denied, approve), "already_closed", "decided")
	o.want(o.claim(denied, holder).Want(200), "receipts/0", "null")
}

func TestNobodyCanPassForARule(t *testing.T) {
	o := newOffice(t)
	for _, name := range []string{"rule:small", "Rule:small"} {
		o.wantFaultAt(o.admin().Post("/v1/keys", `{"role":"reviewer","name":`+quote(name)+`}`), "/name")
	}
}

func TestSettledApprovalsSupersedeAndAreSuperseded(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds)
	pending := o.ask(refund)
	allowed := o.ask(changed(refund))
	o.want(allowed, "status", `"decided"`)
	o.want(o.read(pending), "status", `"superseded"`, "superseded_by", string(allowed.At("id")))
	o.want(o.ask(refund), "status", `"pending"`)
	o.want(o.read(allowed), "next", `"stop"`, "resume", absent)
	o.wantEvents(allowed, "created", "decided", "superseded")
}

func TestRacingPostsAreAllowedOnce(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds)
	replies := together(8, func(int) *response { return o.post(changed(refund)) })
	o.wantStatuses(replies, map[int]int{201: 1, 200: 7})
	for _, reply := range replies {
		o.wantSame(reply, o.read(replies[0]))
	}
	o.wantEvents(replies[0], "created", "decided")
}

func TestTheFirstMatchingRuleDecides(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: intern, agents: ["intern-*"], effect: deny`,
		`name: staging, when: 'has(labels.env) && labels.env == "staging" && agent == "billing"', effect: allow`,
		`name: vip, when: 'requested_for == "sam" && tool.startsWith("refund")', effect: review`,
		smallRefunds, `name: pages, tools: ["page_*"], effect: deny`)
	const rule = "reviews/0/rules/0/name"
	o.want(o.as(auth.Agent, "Intern-7").Post("/v1/approvals", refundOf("5")).Want(201), rule, `"intern"`)
	o.want(o.ask(with(refundOf("5000"), "/labels", `{"env":"staging"}`)), rule, `"staging"`)
	o.want(o.ask(with(refundOf("5"), "/requested_for", `"sam"`)), rule, `"vip"`, "status", `"pending"`)
	o.want(o.ask(refundOf("5")), rule, `"small"`)
	for _, cents := range []string{"0", "-5", "1000"} {
		unmatched := o.ask(refundOf(cents))
		o.want(unmatched, rule, absent, "status", `"pending"`)
		o.want(o.decide(unmatched, approve).Want(200), "status", `"decided"`, "decided_by", `["dana"]`)
	}
}

func TestARuleOnlyNarrowsWhatTheAgentAllowed(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds, hugeRefunds, `name: plain, effect: review, allowed_decisions: [approve, reject]`)
	const allowed = "review_configs/0/allowed_decisions"

	narrowed := o.ask(refund)
	o.want(narrowed, allowed, `["approve","reject"]`)
	o.wantFaultAt(o.decide(narrowed, editTo(1)), "/decisions/0/type")
	notWidened := o.ask(allowingOnly(refundOf("4200"), `["edit","reject"]`))
	o.want(notWidened, allowed, `["reject"]`)
	o.wantFaultAt(o.decide(notWidened, approve), "/decisions/0/type")

	toAPerson := o.ask(allowingOnly(refundOf("5"), `["edit","reject"]`))
	o.want(toAPerson, "status", `"pending"`, "reviews/0/rules/0/effect", `"review"`)
	o.wantFaultAt(o.decide(toAPerson, approve), "/decisions/0/type")
	o.want(o.decide(toAPerson, editTo(6)).Want(200), "status", `"decided"`, "decided_by", `["dana"]`)

	for rule, request := range map[string]string{
		"huge":  allowingOnly(refundOf("1000000"), `["approve"]`),
		"plain": allowingOnly(refundOf("4200"), `["edit"]`),
	} {
		cancelled := o.ask(request)
		o.want(cancelled, "status", `"cancelled"`, "next", `"stop"`, "resume", absent, "cancelled_by", quote("rule:"+rule))
		o.wantMention(cancelled, "cancel_reason", rule)
		o.wantSame(o.post(request).Want(200), cancelled)
		o.wantEvents(cancelled, "created", "cancelled")
	}
}

func TestWhatRulesSettleTooLateExpires(t *testing.T) {
	t.Parallel()
	o := officeOn(t, servertest.Start(t))
	o.enact(smallRefunds, hugeRefunds)
	// It is as if the database stalled past the deadline between creating and settling.
	o.exec(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.expires_at = NEW.created_at; RETURN NEW; END';
		CREATE TRIGGER stall BEFORE INSERT ON approvals FOR EACH ROW EXECUTE FUNCTION stall()`)
	for _, cents := range []string{"5", "1000000"} {
		o.want(o.read(o.ask(allowingOnly(refundOf(cents), `["approve"]`))), "status", `"expired"`, "next", `"stop"`)
	}
}

func TestAFailedExpressionNeverAllows(t *testing.T) {
	o := newOffice(t)
	const allowAll = "name: rest, effect: allow"
	for failure, when := range map[string]string{
		"missing key": `args.currency == "EUR"`,
		"wrong type":  `args.order_id > 5`,
		"cost":        `args.items.all(a, args.items.all(b, args.items.all(c, a + b + c > 0)))`,
	} {
		o.run(failure, func(o *office) {
			ask := func(rules ...string) *response {
				o.enact(rules...)
				return o.ask(with(refundOf("5"), "/action_requests/0/args/items", listOf(200, "1")))
			}
			failing := "name: failing, when: '" + when + "', effect: "
			o.want(ask(failing+"deny", allowAll), "decisions/0/type", `"reject"`, "decided_by", `["rule:failing"]`)
			o.want(ask(failing+"review, quorum: 2", allowAll), "status", `"pending"`, "reviews/0/rules/0/quorum", "2")
			passedOver := ask(failing+"allow", allowAll)
			o.want(passedOver, "status", `"pending"`)
			o.wantMention(passedOver, "reviews/0/rules/0/note", "failing")
			o.want(ask(failing+"allow", allowAll, anyTwo), "status", `"pending"`, "reviews/0/rules/0/name", `"two"`)
			o.want(ask(failing+"allow", allowAll, "name: unreached, effect: deny"), "status", `"pending"`)
			o.want(ask(failing+"review", allowAll, "name: unreached, effect: deny"), "status", `"pending"`)
			o.want(ask(failing+"allow", "name: rest, effect: deny"), "decided_by", `["rule:rest"]`)
		})
	}
}

func TestIntegersCompareExactly(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: exact, when: 'args.amount_cents == 9007199254740993 || args.amount_cents == 9223372036854775807', effect: allow`,
		`name: half, when: 'args.amount_cents == 0.5', effect: allow`,
		`name: negative, when: 'args.amount_cents < 0', effect: deny`)
	for cents, decision := range map[string]string{
		"9007199254740993": "approve", "9007199254740992": "", "9007199254740994": "",
		"9223372036854775807": "approve", "9223372036854775806": "", "-9223372036854775808": "reject",
		"0.5": "approve", "0.50000000000000000001": "approve", "5e-1": "approve",
		"18446744073709551616": "reject", // It fails, so the deny rule counts as matched.
	} {
		asked := o.ask(refundOf(cents))
		if got := asked.Text("decisions/0/type"); got != decision {
			t.Errorf("%s got %q, want %q", cents, got, decision)
		}
		o.want(asked, "action_requests/0/args/amount_cents", cents)
	}
}

func TestPeopleDecideOnlyWhatIsLeftOfABatch(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds, hugeRefunds)
	for cents, settled := range map[string]string{"5": `"approve"`, "1000000": `"reject"`} {
		asked := o.ask(ownThread(with(refundAndPage, "/action_requests/0/args/amount_cents", cents)))
		o.want(asked, "status", `"pending"`, "next", `"wait"`, "decisions", `[]`, "reviews/0/decision/type", settled)
		o.want(o.reviewer.Get(pathOf(asked)), "reviews/0/can_decide", absent, "reviews/1/can_decide", "true")
		o.wantFaultAt(o.decide(asked, approve), "/decisions")
		o.wantFaultAt(o.decide(asked, approve, approve), "/decisions/0")
		o.wantFaultAt(o.decide(asked, "null", "null"), "/decisions/1")

		decided := o.decide(asked, "null", approve).Want(200)
		o.wantSame(o.decide(asked, "null", approve).Want(200), decided)
		o.want(o.read(asked), "resume/i1/decisions/0/type", settled, "resume/i1/decisions/1", approve, "reviews/1/decided_by", `["dana"]`)
	}
}

func TestExpiryClosesAllOfAMixedBatch(t *testing.T) {
	o := newOffice(t)
	o.enact(smallRefunds)
	asked := o.ask(changed(refundAndPage))
	o.passDeadline(asked)
	claimed := o.claim(asked, holder).Want(200)
	o.want(claimed, "status", `"expired"`, "resume/i1/decisions/0/type", `"reject"`, "resume/i1/decisions/1/type", `"reject"`)
	if claimed.Text("receipts/0") != "" {
		t.Errorf("the allowed action has a receipt: %s", claimed.Body)
	}
}

func TestTheShortestDeadlineApplies(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: slow, when: 'tool == "refund_order" && args.amount_cents == 1', effect: review, expires_in: 10d`,
		`name: refunds, tools: [refund_order], effect: review, expires_in: 4h`, `name: pages, effect: review, expires_in: 10m`)
	for request, want := range map[string]time.Duration{
		refund: 4 * time.Hour, refundAndPage: 10 * time.Minute, refundOf("1"): 240 * time.Hour,
		with(refund, "/expires_in", "60"): time.Minute, with(refund, "/expires_in", "86400"): 4 * time.Hour,
	} {
		asked := o.ask(ownThread(request))
		o.want(o.read(asked), "expires_at", string(asked.At("expires_at")))
		if got := o.timeAt(asked, "expires_at").Sub(o.timeAt(asked, "created_at")); got != want {
			t.Errorf("it lasts %v, want %v: %s", got, want, request)
		}
	}
}
