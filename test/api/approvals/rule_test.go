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
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds)
	request := validForAnHour(refundOf("999"))
	allowed := ws.Agent.Post("/v1/approvals"+longWait, request).Want(201)
	allowed.WantJSON("status", `"decided"`, "next", `"resume"`, "resume/i1", batch(approve), "decided_by", `["rule:small"]`,
		"reviews/0/decided_by", `["rule:small"]`, "reviews/0/votes", `[]`, "policy_version", "1")
	ws.Read(allowed.ID()).WantSameAs(allowed)
	ws.TryAsk(request).Want(200).WantSameAs(allowed)
	wantListed(ws, ws.Reviewer, "status=pending")
	wantTimeline(ws, allowed,
		`created api:billing {"policy_version":1,"rules":[{"effect":"allow","rule":"small"}]}`,
		`decided policy:rule:small {"decided_by":[["rule:small"]],"decision_types":["approve"],"version":1}`)
	ws.Decide(allowed.ID(), approve).WantConflict("already_closed", "decided")

	claimed := ws.Claim(allowed.ID(), holder).Want(200)
	_, claims := verifyOffline(ws, claimed.Text("receipts/0"))
	claims.WantJSON("decided_by", `["rule:small"]`)
	redeem(ws, claimed, 0).Want(200).WantJSON("decided_by", `["rule:small"]`)
	ws.Revoke(ws.Ask(refundOf("1")).ID()).Want(200).WantJSON("status", `"revoked"`, "resume/i1/decisions/0/type", `"reject"`)
}

func TestADenyIsTheRulesRejectionInTheCreatingCall(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, hugeRefunds)
	request := refundOf("1000000")
	denied := ws.Ask(request)
	denied.WantJSON("status", `"decided"`, "resume/i1/decisions/0/type", `"reject"`, "decided_by", `["rule:huge"]`)
	denied.WantMention("resume/i1/decisions/0/message", "huge", "Too much.")
	ws.TryAsk(request).Want(200).WantSameAs(denied)
	ws.Decide(denied.ID(), approve).WantConflict("already_closed", "decided")
	ws.Claim(denied.ID(), holder).Want(200).WantJSON("receipts/0", "null")
}

func TestNobodyCanPassForARule(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, name := range []string{"rule:small", "Rule:small"} {
		ws.Admin.Post("/v1/keys", `{"role":"reviewer","name":`+quote(name)+`}`).WantFaultAt("/name")
	}
}

func TestSettledApprovalsSupersedeAndAreSuperseded(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds)
	pending := ws.Ask(refund)
	allowed := ws.Ask(changed(refund))
	allowed.WantJSON("status", `"decided"`)
	ws.Read(pending.ID()).WantJSON("status", `"superseded"`, "superseded_by", string(allowed.At("id")))
	ws.Ask(refund).WantJSON("status", `"pending"`)
	ws.Read(allowed.ID()).WantJSON("next", `"stop"`, "resume", absent)
	wantEvents(ws, allowed, "created", "decided", "superseded")
}

func TestRacingPostsAreAllowedOnce(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds)
	replies := together(8, func(int) *response { return ws.TryAsk(changed(refund)) })
	wantStatuses(ws, replies, map[int]int{201: 1, 200: 7})
	for _, reply := range replies {
		reply.WantSameAs(ws.Read(replies[0].ID()))
	}
	wantEvents(ws, replies[0], "created", "decided")
}

func TestTheFirstMatchingRuleDecides(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: intern, agents: ["intern-*"], effect: deny`,
		`name: staging, when: 'has(labels.env) && labels.env == "staging" && agent == "billing"', effect: allow`,
		`name: vip, when: 'requested_for == "sam" && tool.startsWith("refund")', effect: review`,
		smallRefunds, `name: pages, tools: ["page_*"], effect: deny`)
	const rule = "reviews/0/rules/0/name"
	ws.As(auth.Agent, "Intern-7").Post("/v1/approvals", refundOf("5")).Want(201).WantJSON(rule, `"intern"`)
	ws.Ask(with(refundOf("5000"), "/labels", `{"env":"staging"}`)).WantJSON(rule, `"staging"`)
	ws.Ask(with(refundOf("5"), "/requested_for", `"sam"`)).WantJSON(rule, `"vip"`, "status", `"pending"`)
	ws.Ask(refundOf("5")).WantJSON(rule, `"small"`)
	for _, cents := range []string{"0", "-5", "1000"} {
		unmatched := ws.Ask(refundOf(cents))
		unmatched.WantJSON(rule, absent, "status", `"pending"`)
		ws.Decide(unmatched.ID(), approve).Want(200).WantJSON("status", `"decided"`, "decided_by", `["dana"]`)
	}
}

func TestARuleOnlyNarrowsWhatTheAgentAllowed(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds, hugeRefunds, `name: plain, effect: review, allowed_decisions: [approve, reject]`)
	const allowed = "review_configs/0/allowed_decisions"

	narrowed := ws.Ask(refund)
	narrowed.WantJSON(allowed, `["approve","reject"]`)
	ws.Decide(narrowed.ID(), editTo(1)).WantFaultAt("/decisions/0/type")
	notWidened := ws.Ask(allowingOnly(refundOf("4200"), `["edit","reject"]`))
	notWidened.WantJSON(allowed, `["reject"]`)
	ws.Decide(notWidened.ID(), approve).WantFaultAt("/decisions/0/type")

	toAPerson := ws.Ask(allowingOnly(refundOf("5"), `["edit","reject"]`))
	toAPerson.WantJSON("status", `"pending"`, "reviews/0/rules/0/effect", `"review"`)
	ws.Decide(toAPerson.ID(), approve).WantFaultAt("/decisions/0/type")
	ws.Decide(toAPerson.ID(), editTo(6)).Want(200).WantJSON("status", `"decided"`, "decided_by", `["dana"]`)

	for rule, request := range map[string]string{
		"huge":  allowingOnly(refundOf("1000000"), `["approve"]`),
		"plain": allowingOnly(refundOf("4200"), `["edit"]`),
	} {
		cancelled := ws.Ask(request)
		cancelled.WantJSON("status", `"cancelled"`, "next", `"stop"`, "resume", absent, "cancelled_by", quote("rule:"+rule))
		cancelled.WantMention("cancel_reason", rule)
		ws.TryAsk(request).Want(200).WantSameAs(cancelled)
		wantEvents(ws, cancelled, "created", "cancelled")
	}
}

func TestWhatRulesSettleTooLateExpires(t *testing.T) {
	ws := servertest.IsolatedWorkspace(t)
	enact(ws, smallRefunds, hugeRefunds)
	// It is as if the database stalled past the deadline between creating and settling.
	ws.Exec(`CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.expires_at = NEW.created_at; RETURN NEW; END';
		CREATE TRIGGER stall BEFORE INSERT ON approvals FOR EACH ROW EXECUTE FUNCTION stall()`)
	for _, cents := range []string{"5", "1000000"} {
		ws.Read(ws.Ask(allowingOnly(refundOf(cents), `["approve"]`)).ID()).WantJSON("status", `"expired"`, "next", `"stop"`)
	}
}

func TestAFailedExpressionNeverAllows(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const allowAll = "name: rest, effect: allow"
	for failure, when := range map[string]string{
		"missing key": `args.currency == "EUR"`,
		"wrong type":  `args.order_id > 5`,
		"cost":        `args.items.all(a, args.items.all(b, args.items.all(c, a + b + c > 0)))`,
	} {
		ws.Run(failure, func(ws *servertest.Workspace) {
			ask := func(rules ...string) *response {
				enact(ws, rules...)
				return ws.Ask(with(refundOf("5"), "/action_requests/0/args/items", listOf(200, "1")))
			}
			failing := "name: failing, when: '" + when + "', effect: "
			ask(failing+"deny", allowAll).WantJSON("decisions/0/type", `"reject"`, "decided_by", `["rule:failing"]`)
			ask(failing+"review, quorum: 2", allowAll).WantJSON("status", `"pending"`, "reviews/0/rules/0/quorum", "2")
			passedOver := ask(failing+"allow", allowAll)
			passedOver.WantJSON("status", `"pending"`)
			passedOver.WantMention("reviews/0/rules/0/note", "failing")
			ask(failing+"allow", allowAll, anyTwo).WantJSON("status", `"pending"`, "reviews/0/rules/0/name", `"two"`)
			ask(failing+"allow", allowAll, "name: unreached, effect: deny").WantJSON("status", `"pending"`)
			ask(failing+"review", allowAll, "name: unreached, effect: deny").WantJSON("status", `"pending"`)
			ask(failing+"allow", "name: rest, effect: deny").WantJSON("decided_by", `["rule:rest"]`)
		})
	}
}

func TestIntegersCompareExactly(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: exact, when: 'args.amount_cents == 9007199254740993 || args.amount_cents == 9223372036854775807', effect: allow`,
		`name: half, when: 'args.amount_cents == 0.5', effect: allow`,
		`name: negative, when: 'args.amount_cents < 0', effect: deny`)
	for cents, decision := range map[string]string{
		"9007199254740993": "approve", "9007199254740992": "", "9007199254740994": "",
		"9223372036854775807": "approve", "9223372036854775806": "", "-9223372036854775808": "reject",
		"0.5": "approve", "0.50000000000000000001": "approve", "5e-1": "approve",
		"18446744073709551616": "reject", // It fails, so the deny rule counts as matched.
	} {
		asked := ws.Ask(refundOf(cents))
		if got := asked.Text("decisions/0/type"); got != decision {
			t.Errorf("%s got %q, want %q", cents, got, decision)
		}
		asked.WantJSON("action_requests/0/args/amount_cents", cents)
	}
}

func TestPeopleDecideOnlyWhatIsLeftOfABatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds, hugeRefunds)
	for cents, settled := range map[string]string{"5": `"approve"`, "1000000": `"reject"`} {
		asked := ws.Ask(ownThread(with(refundAndPage, "/action_requests/0/args/amount_cents", cents)))
		asked.WantJSON("status", `"pending"`, "next", `"wait"`, "decisions", `[]`, "reviews/0/decision/type", settled)
		ws.Reviewer.Get(pathOf(asked)).WantJSON("reviews/0/can_decide", absent, "reviews/1/can_decide", "true")
		ws.Decide(asked.ID(), approve).WantFaultAt("/decisions")
		ws.Decide(asked.ID(), approve, approve).WantFaultAt("/decisions/0")
		ws.Decide(asked.ID(), "null", "null").WantFaultAt("/decisions/1")

		decided := ws.Decide(asked.ID(), "null", approve).Want(200)
		ws.Decide(asked.ID(), "null", approve).Want(200).WantSameAs(decided)
		ws.Read(asked.ID()).WantJSON("resume/i1/decisions/0/type", settled, "resume/i1/decisions/1", approve, "reviews/1/decided_by", `["dana"]`)
	}
}

func TestExpiryClosesAllOfAMixedBatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, smallRefunds)
	asked := ws.Ask(changed(refundAndPage))
	ws.PassDeadline(asked.ID())
	claimed := ws.Claim(asked.ID(), holder).Want(200)
	claimed.WantJSON("status", `"expired"`, "resume/i1/decisions/0/type", `"reject"`, "resume/i1/decisions/1/type", `"reject"`)
	if claimed.Text("receipts/0") != "" {
		t.Errorf("the allowed action has a receipt: %s", claimed.Body)
	}
}

func TestTheShortestDeadlineApplies(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: slow, when: 'tool == "refund_order" && args.amount_cents == 1', effect: review, expires_in: 10d`,
		`name: refunds, tools: [refund_order], effect: review, expires_in: 4h`, `name: pages, effect: review, expires_in: 10m`)
	for request, want := range map[string]time.Duration{
		refund: 4 * time.Hour, refundAndPage: 10 * time.Minute, refundOf("1"): 240 * time.Hour,
		with(refund, "/expires_in", "60"): time.Minute, with(refund, "/expires_in", "86400"): 4 * time.Hour,
	} {
		asked := ws.Ask(ownThread(request))
		ws.Read(asked.ID()).WantJSON("expires_at", string(asked.At("expires_at")))
		if got := asked.Time("expires_at").Sub(asked.Time("created_at")); got != want {
			t.Errorf("it lasts %v, want %v: %s", got, want, request)
		}
	}
}
