package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

// deleting is a pause of OpenAI Agents for the tool delete in a namespace, in each way that it can be sent.
func deleting(namespace string) map[string]string {
	call := `"name":"delete","call_id":"c1","arguments":` + quote(`{"card":"4111111111111111"}`)
	item := func(rest string) string {
		return ownThread(`{"interrupt":[{"type":"tool_approval_item",` + rest + `}]}`)
	}
	name := quote(namespace + ".delete")
	return map[string]string{
		"python":     item(`"name":"delete","raw_item":{` + call + `,"namespace":` + quote(namespace) + `}`),
		"attributes": item(call + `,"tool_namespace":` + quote(namespace)),
		"javascript": item(`"toolName":` + name + `,"rawItem":{` + call + `,"namespace":` + quote(namespace) + `}`),
		"plain": ownThread(`{"interrupt_id":"i1","review_configs":[{"action_name":` + name + `,"allowed_decisions":["approve","reject"]}],` +
			`"action_requests":[{"name":` + name + `,"bare_name":"delete","args":{"card":"4111111111111111"}}]}`),
	}
}

func TestRulesTellNamespacesApart(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: drafts, tools: [drafts.delete], effect: allow`)
	for form := range deleting("") {
		ws.Ask(deleting("drafts")[form]).WantJSON("action_requests/0/name", `"drafts.delete"`, "status", `"decided"`)
		ws.Ask(deleting("customers")[form]).WantJSON("action_requests/0/name", `"customers.delete"`, "status", `"pending"`)
	}
	// This is how the framework marks a tool that is in no namespace and is loaded on demand.
	ws.Ask(deleting("delete")["python"]).WantJSON("action_requests/0/name", `"delete"`, "action_requests/0/bare_name", absent)
	ws.TryAsk(with(deleting("drafts")["plain"], "/action_requests/0/bare_name", `"read"`)).WantFaultAt("/action_requests/0/bare_name")
}

func TestARuleForTheBareNameRestrictsAndNeverAllows(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const allowAll = `name: rest, effect: allow`
	for _, c := range []struct {
		rules []string
		want  string
	}{
		{[]string{`name: stop, tools: [delete], effect: deny`, allowAll}, `"reject"`},
		{[]string{`name: stop, when: 'tool == "delete"', effect: deny`, allowAll}, `"reject"`},
		{[]string{`name: ask, tools: ["del*"], effect: review`, allowAll}, absent},
		{[]string{`name: others, when: 'tool != "delete"', effect: allow`}, absent},
		{[]string{`name: bare, tools: [delete], effect: allow`}, absent},
		{[]string{`name: prefix, tools: ["cust*"], effect: allow`}, absent},
		{[]string{`name: namespace, tools: ["customers.*"], effect: allow`}, `"approve"`},
		{[]string{`name: any, tools: ["*"], effect: allow`}, `"approve"`},
	} {
		enact(ws, c.rules...)
		for _, request := range deleting("customers") {
			ws.Ask(request).WantJSON("decisions/0/type", c.want)
		}
	}
	enact(ws, `name: mask, tools: [delete], effect: review, redact: [/card]`)
	asked := ws.Ask(deleting("customers")["python"])
	if seen := string(ws.Admin.Get("/v1/approvals/" + asked.ID()).Want(200).At("action_requests")); strings.Contains(seen, "4111") {
		t.Errorf("people see %s", seen)
	}
}

func TestAFreezeOfEitherNameHolds(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := func() string { return deleting("drafts")["python"] }
	for _, name := range []string{"delete", "drafts.delete"} {
		enact(ws, `name: ask, effect: review`)
		pending, decided, changing := ws.Ask(request()), reach(ws, "decided", request()), request()
		ws.Ask(changing)
		enact(ws, `name: all, effect: allow`)
		freeze := ws.Freeze(`{"tool":` + quote(name) + `}`)
		freeze.WantJSON("pending", "2")
		ws.Decide(pending.ID(), approve).WantProblem(409, "frozen")
		ws.Admin.Get("/v1/approvals/"+decided.ID()).WantJSON("next", `"wait"`)
		ws.Ask(request()).WantJSON("status", `"pending"`)
		ws.Ask(with(changing, "/interrupt/0/raw_item/arguments", `"{}"`)).WantJSON("status", `"pending"`)
		ws.Ask(with(deleting("a")["plain"], "/action_requests/0/bare_name", absent)).WantJSON("status", `"decided"`)
		ws.Admin.Post("/v1/rejections", `{"tool":`+quote(name)+`}`).Want(200).WantJSON("matched", "3")
		ws.Thaw(freeze.ID())
	}
}

// Release 0.1.0 stored such a call under its bare name.
func TestAnAnswerForTheBareNameDoesNotPassToANamespace(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := deleting("customers")["python"]
	bare := reach(ws, "decided", with(request, "/interrupt/0/raw_item/namespace", absent))
	again := ws.Ask(request)
	again.WantJSON("status", `"pending"`)
	ws.Admin.Get("/v1/approvals/"+bare.ID()).WantJSON("superseded_by", quote(again.ID()))
}

func TestUnreadableArgumentsCanOnlyBeRejectedAndSpareTheBatch(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	enact(ws, `name: all, effect: allow`)
	for name, pointer := range map[string]string{
		openAIPython: "/interrupt/0/arguments", openAIJS: "/interrupt/0/rawItem/arguments", pydanticAI: "/interrupt/approvals/0/args",
	} {
		for _, text := range []string{`{"what": "li`, `{"a":1,"a":2}`, `{"a":NaN}`, `[]`, `nothing`} {
			request := with(requestFor(pauseIn(t, name)), pointer, quote(text))
			if name == pydanticAI {
				request = with(request, "/interrupt/calls", "[]")
			}
			asked := ws.Ask(request)
			asked.WantJSON("status", `"pending"`, "action_requests/0/args", `{}`, "review_configs/0/allowed_decisions", `["reject"]`)
			ws.Decide(asked.ID(), approve, "null").WantFaultAt("/decisions/0/type")
			ws.Decide(asked.ID(), reject, "null").Want(200).WantJSON("decisions/0/type", `"reject"`, "decisions/1/type", `"approve"`)
		}
	}
}

func TestVercelsInputMayBeFreeText(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(with(requestFor(pauseIn(t, vercelAI)), "/interrupt/0/toolCall/input", `"DROP TABLE users"`))
	asked.WantJSON("action_requests/0/args", `{"input":"DROP TABLE users"}`)
}
