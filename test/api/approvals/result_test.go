package approvals

import (
	"bytes"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/auth"
	"github.com/approvald/approvald/test/kit/servertest"
)

// lookup is the review of a call that has run.
const lookup = `{"thread_id":"t1","interrupt_id":"i1",` +
	`"action_requests":[{"name":"find_order","args":{"order_id":"A-1001"},"stage":"after","result":{"owner":"Zoë","total":1.0}}],` +
	`"review_configs":[{"action_name":"find_order","allowed_decisions":["approve","edit","reject"]}]}`

func replacing(result string) string { return `{"type":"edit","edited_result":` + result + `}` }

func wantNothingToRun(ws *servertest.Workspace, claimed *response) {
	ws.T.Helper()
	claimed.WantJSON("receipts", `[null]`, "execution", absent, "outcomes/0/status", `"nothing_to_run"`)
}

func TestAResultIsAcceptedReplacedOrRejected(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, decision := range []string{approve, replacing(`{"total":9007199254740993}`), replacing(`""`), replacing(`false`), rejecting("Private")} {
		asked := ws.Ask(ownThread(lookup))
		ws.Reviewer.Get(pathOf(asked)).WantJSON("action_requests/0/stage", `"after"`, "action_requests/0/result", `{"owner":"Zoë","total":1.0}`)
		decided := ws.Decide(asked.ID(), decision)
		wantListed(ws, ws.Agent, "execution=unclaimed")
		wantNothingToRun(ws, wantResume(ws, decided, keyed(asked, batch(decision))))
		reportOutcomes(ws, asked, outcome(0, "succeeded")).Want(200).WantJSON("outcomes/0/flagged", "false")
	}
	wantListed(ws, ws.Agent, "flagged=true")
	grant(ws, with(lookup, "/action_requests/0/result", "null"), approve).WantJSON("action_requests/0/result", "null")
}

func TestAResultThatNobodyAcceptedIsWithheld(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: secret, when: 'stage == "after" && args.order_id == "X"', effect: deny`)
	for _, closed := range []*response{
		ws.Decide(ws.Ask(lookup).ID(), reject), reach(ws, "expired", ownThread(lookup)), reach(ws, "cancelled", ownThread(lookup)),
		reach(ws, "revoked", ownThread(lookup)), reach(ws, "stale", ownThread(lookup)),
		ws.Ask(ownThread(with(lookup, "/action_requests/0/args/order_id", `"X"`))),
	} {
		claimed := ws.Claim(closed.ID(), holder).Want(200)
		claimed.WantJSON("resume/i1/decisions/0/type", `"reject"`)
		claimed.WantMention("resume/i1/decisions/0/message", "withheld")
		if resume := string(claimed.At("resume")); strings.Contains(resume, "Zoë") || strings.Contains(resume, "did not run") {
			t.Errorf("the resume is %s", resume)
		}
	}
}

func TestTheAgentReadsAClosedResultOnlyIfItWasAccepted(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := with(with(lookup, "/action_requests/0/result", `"planted"`), "/action_requests/0/description", `"It gave planted"`)
	for decision, readable := range map[string]bool{approve: true, reject: false, replacing(`"other"`): false} {
		request := ownThread(request)
		asked := ws.Decide(ws.Ask(request).ID(), decision).Want(200)
		for _, reply := range []*response{ws.Read(asked.ID()), ws.TryAsk(request), ws.Claim(asked.ID(), holder)} {
			if bytes.Contains(reply.Want(200).Body, []byte("planted")) != readable {
				t.Errorf("after %s the agent got %s", decision, reply.Body)
			}
		}
		if got := ws.Reviewer.Get(pathOf(asked)).Text("action_requests/0/result"); got != "planted" {
			t.Errorf("after %s the reviewer got %q", decision, got)
		}
	}
}

func TestOnlyWhatIsYetToRunGetsAReceipt(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	mixed := with(lookup, "/action_requests/-", `{"name":"find_order","kind":"task"}`)
	claimed := grant(ws, mixed, approve, approve)
	claimed.WantJSON("receipts/0", "null", "execution", `"unknown"`, "outcomes/0/status", `"nothing_to_run"`, "outcomes/1/status", `"unknown"`)
	ws.Agent.Post(redeemPath, with(callOf(claimed, 1), "/kind", absent)).Want(200)
	ws.Erase(byID(claimed))
	ws.Read(claimed.ID()).WantJSON("execution", `"unknown"`, "outcomes/0/status", `"nothing_to_run"`, "outcomes/1/status", `"unknown"`)
}

func TestWhatDoesNotGoWithAKindOrStageIsRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const action, decision = "/action_requests/0", "/decisions/0"
	wantRefusals(ws, "/v1/approvals", ws.Agent, lookup, []refusal{
		{pointer: action + "/kind", value: `"tools"`, hint: `"tool"`},
		{pointer: action + "/stage", value: `"during"`},
		{pointer: action + "/stage", value: absent, faultAt: action + "/result"},
		{pointer: action + "/result", value: absent},
		{pointer: action + "/kind", value: `"question"`, faultAt: action + "/stage"},
		{pointer: action + "/routes", value: `["act"]`},
		{pointer: action + "/options", value: `["a"]`, faultAt: "/review_configs"},
	})
	wantRefusals(ws, pathOf(ws.Ask(lookup))+"/decisions", ws.Reviewer, batch(replacing(`1`)), []refusal{
		{pointer: decision + "/edited_result", value: `null`},
		{pointer: decision + "/edited_action", value: `{"args":{}}`},
		{pointer: decision + "/type", value: `"approve"`, faultAt: decision + "/edited_result"},
		{pointer: decision + "/goto", value: `"act"`},
		{pointer: decision + "/value", value: `1`},
	})
	ws.Decide(ws.Ask(ownThread(refund)).ID(), replacing(`1`)).WantFaultAt(decision + "/edited_result")
}

func TestAReplacedResultNeedsTheWholeQuorumAgain(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: two, effect: review, quorum: 2`)
	asked, fay, finn := ws.Ask(lookup), ws.As(auth.Reviewer, "fay"), ws.As(auth.Reviewer, "finn")
	voteOn(fay, asked, 1, approve).Want(200)
	voteOn(finn, asked, 1, replacing(`"hidden"`)).Want(200).WantJSON("status", `"pending"`, "version", "2",
		"action_requests/0/result", `"hidden"`, "reviews/0/original_result", at(lookup, "action_requests/0/result"))
	voteOn(fay, asked, 1, approve).WantConflict("stale_version", "pending")
	wantNothingToRun(ws, wantResume(ws, voteOn(fay, asked, 2, approve), keyed(asked, batch(replacing(`"hidden"`)))))
}

func TestAResultIsMaskedAndErasedWithTheRest(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, maskedCards)
	result := `{"charged":"card ` + card + `","fee":3}`
	asked := ws.Ask(with(cardRefund(), "/action_requests/0/stage", `"after"`, "/action_requests/0/result", result))
	wantMasked(ws, ws.Reviewer.Get(pathOf(asked)))
	ws.Decide(asked.ID(), replacing(`"Charged [redacted]"`)).WantFaultAt("/decisions/0/edited_result")
	wantMasked(ws, ws.Decide(asked.ID(), replacing(`{"charged":"card [redacted]","fee":0}`)).Want(200))
	ws.Claim(asked.ID(), holder).WantJSON("decisions/0/edited_result", with(result, "/fee", "0"))

	ws.Erase(byID(asked))
	erased := ws.Read(asked.ID())
	wantNoCard(ws, erased)
	erased.WantJSON("decisions", `[{"type":"edit"}]`, "execution", absent, "outcomes/0/status", `"nothing_to_run"`)
}

func TestRulesSeeKindAndStage(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: calls, when: 'kind == "tool" && stage == "before"', effect: allow`, `name: nodes, when: 'kind == "node"', effect: deny`)
	ws.Ask(ownThread(refund)).WantJSON("decided_by", `["rule:calls"]`)
	ws.Ask(ownThread(breakpoint)).WantJSON("decided_by", `["rule:nodes"]`)
	ws.Ask(ownThread(lookup)).WantJSON("status", `"pending"`)
	ws.Ask(ownThread(with(refund, "/action_requests/0/kind", `"agent"`))).WantJSON("status", `"pending"`)
}

func TestTheDigestCoversEachKindOfPauseAndNoDefault(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const action = "/action_requests/0"
	seen := map[string]string{}
	for _, request := range []string{
		refund, with(refund, action+"/kind", `"task"`), with(refund, action+"/kind", `"agent"`),
		lookup, with(lookup, action+"/result", "null"), with(lookup, action+"/stage", absent, action+"/result", absent),
		breakpoint, with(breakpoint, action+"/stage", `"after"`), with(breakpoint, action+"/routes", `["act"]`),
		shipIt, with(shipIt, "/interrupt/value", `"Ship that?"`), with(shipIt, "/options", `["a"]`), with(shipIt, "/options", `["b"]`),
		with(shipIt, "/response_schema", `{"type":"string"}`), with(shipIt, "/approve_value", "true"), with(shipIt, "/approve_value", "false"),
	} {
		digest := ws.Ask(request).Text("digest")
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
		ws.Ask(request).WantSameAs(ws.TryAsk(with(request, defaults...)))
	}
}
