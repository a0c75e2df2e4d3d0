package approvals

import (
	"bytes"
	"strings"
	"testing"
)

// lookup is the review of a call that has run.
const lookup = `{"thread_id":"t1","interrupt_id":"i1",` +
	`"action_requests":[{"name":"find_order","args":{"order_id":"A-1001"},"stage":"after","result":{"owner":"Zoë","total":1.0}}],` +
	`"review_configs":[{"action_name":"find_order","allowed_decisions":["approve","edit","reject"]}]}`

func replacing(result string) string { return `{"type":"edit","edited_result":` + result + `}` }

func (o *office) wantNothingToRun(claimed *response) {
	o.t.Helper()
	o.want(claimed, "receipts", `[null]`, "execution", absent, "outcomes/0/status", `"nothing_to_run"`)
}

func TestAResultIsAcceptedReplacedOrRejected(t *testing.T) {
	o := newOffice(t)
	for _, decision := range []string{approve, replacing(`{"total":9007199254740993}`), replacing(`""`), replacing(`false`), rejecting("Private")} {
		asked := o.ask(ownThread(lookup))
		o.want(o.reviewer.Get(pathOf(asked)), "action_requests/0/stage", `"after"`, "action_requests/0/result", `{"owner":"Zoë","total":1.0}`)
		decided := o.decide(asked, decision)
		o.wantListed(o.agent, "execution=unclaimed")
		o.wantNothingToRun(o.wantResume(decided, keyed(asked, batch(decision))))
		o.want(o.report(asked, outcome(0, "succeeded")).Want(200), "outcomes/0/flagged", "false")
	}
	o.wantListed(o.agent, "flagged=true")
	o.want(o.grant(with(lookup, "/action_requests/0/result", "null"), approve), "action_requests/0/result", "null")
}

func TestAResultThatNobodyAcceptedIsWithheld(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: secret, when: 'stage == "after" && args.order_id == "X"', effect: deny`)
	for _, closed := range []*response{
		o.decide(o.ask(lookup), reject), o.reach("expired", ownThread(lookup)), o.reach("cancelled", ownThread(lookup)),
		o.reach("revoked", ownThread(lookup)), o.reach("stale", ownThread(lookup)),
		o.ask(ownThread(with(lookup, "/action_requests/0/args/order_id", `"X"`))),
	} {
		claimed := o.claim(closed, holder).Want(200)
		o.want(claimed, "resume/i1/decisions/0/type", `"reject"`)
		o.wantMention(claimed, "resume/i1/decisions/0/message", "withheld")
		if resume := string(claimed.At("resume")); strings.Contains(resume, "Zoë") || strings.Contains(resume, "did not run") {
			t.Errorf("the resume is %s", resume)
		}
	}
}

func TestTheAgentReadsAClosedResultOnlyIfItWasAccepted(t *testing.T) {
	o := newOffice(t)
	request := with(with(lookup, "/action_requests/0/result", `"planted"`), "/action_requests/0/description", `"It gave planted"`)
	for decision, readable := range map[string]bool{approve: true, reject: false, replacing(`"other"`): false} {
		request := ownThread(request)
		asked := o.decide(o.ask(request), decision).Want(200)
		for _, reply := range []*response{o.read(asked), o.post(request), o.claim(asked, holder)} {
			if bytes.Contains(reply.Want(200).Body, []byte("planted")) != readable {
				t.Errorf("after %s the agent got %s", decision, reply.Body)
			}
		}
		if got := o.reviewer.Get(pathOf(asked)).Text("action_requests/0/result"); got != "planted" {
			t.Errorf("after %s the reviewer got %q", decision, got)
		}
	}
}

func TestOnlyWhatIsYetToRunGetsAReceipt(t *testing.T) {
	o := newOffice(t)
	mixed := with(lookup, "/action_requests/-", `{"name":"find_order","kind":"task"}`)
	claimed := o.grant(mixed, approve, approve)
	o.want(claimed, "receipts/0", "null", "execution", `"unknown"`, "outcomes/0/status", `"nothing_to_run"`, "outcomes/1/status", `"unknown"`)
	o.agent.Post(redeemPath, with(callOf(claimed, 1), "/kind", absent)).Want(200)
	o.erase(byID(claimed))
	o.want(o.read(claimed), "execution", `"unknown"`, "outcomes/0/status", `"nothing_to_run"`, "outcomes/1/status", `"unknown"`)
}

func TestWhatDoesNotGoWithAKindOrStageIsRefused(t *testing.T) {
	o := newOffice(t)
	const action, decision = "/action_requests/0", "/decisions/0"
	o.wantRefusals("/v1/approvals", o.agent, lookup, []refusal{
		{pointer: action + "/kind", value: `"tools"`, hint: `"tool"`},
		{pointer: action + "/stage", value: `"during"`},
		{pointer: action + "/stage", value: absent, faultAt: action + "/result"},
		{pointer: action + "/result", value: absent},
		{pointer: action + "/kind", value: `"question"`, faultAt: action + "/stage"},
		{pointer: action + "/routes", value: `["act"]`},
		{pointer: action + "/options", value: `["a"]`, faultAt: "/review_configs"},
	})
	o.wantRefusals(pathOf(o.ask(lookup))+"/decisions", o.reviewer, batch(replacing(`1`)), []refusal{
		{pointer: decision + "/edited_result", value: `null`},
		{pointer: decision + "/edited_action", value: `{"args":{}}`},
		{pointer: decision + "/type", value: `"approve"`, faultAt: decision + "/edited_result"},
		{pointer: decision + "/goto", value: `"act"`},
		{pointer: decision + "/value", value: `1`},
	})
	o.wantFaultAt(o.decide(o.ask(ownThread(refund)), replacing(`1`)), decision+"/edited_result")
}

func TestAReplacedResultNeedsTheWholeQuorumAgain(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: two, effect: review, quorum: 2`)
	asked, fay, finn := o.ask(lookup), o.member("fay"), o.member("finn")
	voteOn(fay, asked, 1, approve).Want(200)
	o.want(voteOn(finn, asked, 1, replacing(`"hidden"`)).Want(200), "status", `"pending"`, "version", "2",
		"action_requests/0/result", `"hidden"`, "reviews/0/original_result", at(lookup, "action_requests/0/result"))
	o.wantConflict(voteOn(fay, asked, 1, approve), "stale_version", "pending")
	o.wantNothingToRun(o.wantResume(voteOn(fay, asked, 2, approve), keyed(asked, batch(replacing(`"hidden"`)))))
}

func TestAResultIsMaskedAndErasedWithTheRest(t *testing.T) {
	o := newOffice(t)
	o.enact(maskedCards)
	result := `{"charged":"card ` + card + `","fee":3}`
	asked := o.ask(with(cardRefund(), "/action_requests/0/stage", `"after"`, "/action_requests/0/result", result))
	o.wantMasked(o.reviewer.Get(pathOf(asked)))
	o.wantFaultAt(o.decide(asked, replacing(`"Charged [redacted]"`)), "/decisions/0/edited_result")
	o.wantMasked(o.decide(asked, replacing(`{"charged":"card [redacted]","fee":0}`)).Want(200))
	o.want(o.claim(asked, holder), "decisions/0/edited_result", with(result, "/fee", "0"))

	o.erase(byID(asked))
	erased := o.read(asked)
	o.wantNoCard(erased)
	o.want(erased, "decisions", `[{"type":"edit"}]`, "execution", absent, "outcomes/0/status", `"nothing_to_run"`)
}

func TestRulesSeeKindAndStage(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: calls, when: 'kind == "tool" && stage == "before"', effect: allow`, `name: nodes, when: 'kind == "node"', effect: deny`)
	o.want(o.ask(ownThread(refund)), "decided_by", `["rule:calls"]`)
	o.want(o.ask(ownThread(breakpoint)), "decided_by", `["rule:nodes"]`)
	o.want(o.ask(ownThread(lookup)), "status", `"pending"`)
	o.want(o.ask(ownThread(with(refund, "/action_requests/0/kind", `"agent"`))), "status", `"pending"`)
}

func TestTheDigestCoversEachKindOfPauseAndNoDefault(t *testing.T) {
	o := newOffice(t)
	const action = "/action_requests/0"
	seen := map[string]string{}
	for _, request := range []string{
		refund, with(refund, action+"/kind", `"task"`), with(refund, action+"/kind", `"agent"`),
		lookup, with(lookup, action+"/result", "null"), with(lookup, action+"/stage", absent, action+"/result", absent),
		breakpoint, with(breakpoint, action+"/stage", `"after"`), with(breakpoint, action+"/routes", `["act"]`),
		shipIt, with(shipIt, "/interrupt/value", `"Ship that?"`), with(shipIt, "/options", `["a"]`), with(shipIt, "/options", `["b"]`),
		with(shipIt, "/response_schema", `{"type":"string"}`), with(shipIt, "/approve_value", "true"), with(shipIt, "/approve_value", "false"),
	} {
		digest := o.ask(request).Text("digest")
		if other, repeated := seen[digest]; repeated {
			t.Errorf("%s has the digest of %s", request, other)
		}
		seen[digest] = request
	}
	for request, defaults := range map[string][]string{
		refund: {action + "/kind", `"tool"`, action + "/stage", `"before"`, action + "/result", "null", action + "/question", "null", action + "/options", "[]", action + "/routes", "[]"},
		shipIt: {"/options", "[]", "/response_schema", "null", "/approve_value", "null", "/dialect", `"question"`},
		with(breakpoint, action+"/stage", `"after"`, action+"/args", absent): {action + "/args", "{}", action + "/result", "null"},
	} {
		request = ownThread(request)
		o.wantSame(o.ask(request), o.post(with(request, defaults...)))
	}
}
