package approvals

import (
	"cmp"
	"fmt"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

// refusal spoils a valid body by putting a value at a pointer.
type refusal struct {
	pointer, value string
	// faultAt is where the fault is reported, if not at pointer.
	faultAt string
	// hint is something that the detail must say.
	hint string
}

func wantRefusals(ws *servertest.Workspace, path string, caller *client, valid string, refusals []refusal) {
	ws.T.Helper()
	for _, r := range refusals {
		ws.Run(fmt.Sprintf("%s=%.40s", r.pointer, r.value), func(ws *servertest.Workspace) {
			wantRefusedDecisions(ws, refusedDecisionsPer(path), func() {
				reply := caller.In(ws.T).Post(path, with(valid, r.pointer, r.value))
				reply.WantFaultAt(cmp.Or(r.faultAt, r.pointer))
				reply.WantMention("detail", r.hint)
			})
		})
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.Ask(changed(refund)) // Any of these that got through would supersede it.
	const action, config = "/action_requests/0", "/review_configs/0"
	wantRefusals(ws, "/v1/approvals", ws.Agent, refund, []refusal{
		{pointer: "", value: `null`},
		{pointer: "", value: `[]`},
		{pointer: "", value: quote(refund)},
		{pointer: "/thread_id", value: absent},
		{pointer: "/thread_id", value: `null`},
		{pointer: "/thread_id", value: `""`},
		{pointer: "/thread_id", value: `7`, hint: "string"},
		{pointer: "/thread_id", value: `"a\u0000"`},
		{pointer: "/thread_id", value: `"a\u0085"`},
		{pointer: "/thread_id", value: `"\ud83d"`},
		{pointer: "/threadId", value: `"t2"`, hint: "disagrees"},
		{pointer: "/THREAD_ID", value: `"t1"`, hint: `"thread_id"`},
		{pointer: "/interrupt_id", value: absent},
		{pointer: "/interrupt_id", value: `"a\n"`},
		{pointer: "/expires", value: `60`, hint: `"expires_in"`},
		{pointer: "/agent", value: `"support"`},
		{pointer: "/status", value: `"decided"`},
		{pointer: "/action_requests", value: absent},
		{pointer: "/action_requests", value: `[]`},
		{pointer: "/action_requests", value: `{}`},
		{pointer: action, value: `null`},
		{pointer: action, value: `"refund_order"`},
		{pointer: action + "/name", value: `""`},
		{pointer: action + "/name", value: `"a\u0000"`},
		{pointer: action + "/args", value: absent},
		{pointer: action + "/args", value: `null`},
		{pointer: action + "/args", value: `[1]`},
		{pointer: action + "/description", value: `{}`},
		{pointer: action + "/tool_call_id", value: `1`},
		{pointer: "/review_configs", value: absent},
		{pointer: "/review_configs", value: `[]`},
		{pointer: config, value: `true`},
		{pointer: config + "/action_name", value: `"other"`, faultAt: "/review_configs", hint: "refund_order"},
		{pointer: config + "/allowed_decisions", value: `"approve"`},
		{pointer: config + "/allowed_decisions/1", value: `null`},
		{pointer: config + "/allowed_decisions/1", value: `"Edit"`, hint: `"edit"`},
		{pointer: config + "/args_schema", value: `"object"`},
		{pointer: config + "/args_schema", value: `{"$ref":"other.json"}`},
		{pointer: config + "/args_schema", value: `{"maximum":1e999999999}`},
		{pointer: "/dialect", value: `"question"`},
		{pointer: "/expires_in", value: `-1`},
		{pointer: "/expires_in", value: `1.5`},
		{pointer: "/expires_in", value: `"60"`},
		{pointer: "/expires_in", value: `1e999999999`},
		{pointer: "/expires_in", value: `18446744073709551676`},
		{pointer: "/requested_for", value: `["sam"]`},
		{pointer: "/labels", value: `["a:b"]`},
		{pointer: "/labels", value: `{"a/b":1}`, faultAt: "/labels/a~1b"},
		{pointer: "/labels", value: `{"":"a"}`, faultAt: "/labels/"},
		{pointer: "/labels/a", value: `"\u0000"`},
		{pointer: "/context", value: `{}`},
		{pointer: "/callback_url", value: `"not a URL"`},
		{pointer: "/callbackUrl", value: `"not a URL"`, hint: "/callbackUrl"},
		{pointer: "/callback_url", value: quote(ws.URL + "/unregistered")},
	})
}

func TestBadDecisionsAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(refundAndPage)
	const first, second, edited = "/decisions/0", "/decisions/1", "/decisions/0/edited_action"
	valid := batch(edit(`{"amount_cents":5000}`), reject)
	wantRefusals(ws, pathOf(asked)+"/decisions", ws.Reviewer, valid, []refusal{
		{pointer: "", value: "[" + approve + "," + approve + "]"},
		{pointer: "/decisions", value: absent},
		{pointer: "/decisions", value: `[]`},
		{pointer: "/decisions", value: approve},
		{pointer: second, value: absent, faultAt: "/decisions"},
		{pointer: second, value: `null`},
		{pointer: second, value: `"approve"`},
		{pointer: second, value: edit(`{}`), faultAt: second + "/type", hint: "approve, reject"},
		{pointer: second + "/type", value: absent},
		{pointer: second + "/type", value: `"approved"`, hint: `"approve"`},
		{pointer: second + "/type", value: `true`},
		{pointer: second + "/mesage", value: `"No"`, hint: `"message"`},
		{pointer: second + "/message", value: `7`},
		{pointer: second + "/edited_action", value: `{"args":{}}`},
		{pointer: second, value: `{"type":"approve","message":"Fine"}`, faultAt: second + "/message"},
		{pointer: first, value: `{"type":"respond"}`, faultAt: first + "/message"},
		{pointer: first, value: `{"type":"respond","message":" "}`, faultAt: first + "/message"},
		{pointer: first + "/message", value: `"Halved"`},
		{pointer: first + "/editedAction", value: `{"args":{"amount_cents":1}}`, hint: "disagrees"},
		{pointer: edited, value: absent},
		{pointer: edited + "/arguments", value: `{}`},
		{pointer: edited + "/name", value: `"page_oncall"`},
		{pointer: edited + "/args", value: absent},
		{pointer: edited + "/args", value: `"{}"`},
		{pointer: edited + "/args", value: `{}`, hint: "amount_cents"},
		{pointer: edited + "/args/amount_cents", value: `5001`},
		{pointer: edited + "/args/amount_cents", value: `"1"`},
		{pointer: edited + "/args/amount_cents", value: `1e999999999`, faultAt: edited + "/args"},
		{pointer: "/version", value: `0`},
		{pointer: "/version", value: `"1"`},
	})
	// A pointer leads into the body as it was spelt.
	wantRefusals(ws, pathOf(asked)+"/decisions", ws.Reviewer, batch(`{"type":"edit","editedAction":`+editedRefund+`}`, reject), []refusal{
		{pointer: first + "/editedAction/name", value: `"drop_table"`},
		{pointer: first + "/editedAction/args", value: `[]`},
		{pointer: first + "/editedAction/args/amount_cents", value: `5001`},
	})
	ws.Reviewer.Post(pathOf(asked)+"/decisions", valid).Want(200)
}

func TestBadClaimsAndCancellationsAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	wantRefusals(ws, pathOf(reach(ws, "decided", ownThread(refund)))+"/claim", ws.Agent, `{"holder":"worker"}`, []refusal{
		{pointer: "/holder", value: absent},
		{pointer: "/holder", value: `""`},
		{pointer: "/holder", value: `7`},
		{pointer: "/holder_id", value: `"worker"`, hint: `"holder"`},
	})
	wantRefusals(ws, pathOf(ws.Ask(refund))+"/cancel", ws.Agent, `{}`, []refusal{
		{pointer: "", value: `"Too late"`},
		{pointer: "/reason", value: `7`},
		{pointer: "/message", value: `"Too late"`, hint: "reason"},
	})
}

func TestOneReplyNamesSeveralFaults(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	reply := ws.TryAsk(with(refund, "/thread_id", "7", "/expires_in", "0"))
	reply.WantJSON("errors/0/pointer", `"/thread_id"`, "errors/1/pointer", `"/expires_in"`, "errors/2", absent)
}
