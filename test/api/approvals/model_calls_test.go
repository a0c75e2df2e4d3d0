package approvals

import (
	"strings"
	"testing"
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
	o := newOffice(t)
	o.enact(`name: drafts, tools: [drafts.delete], effect: allow`)
	for form := range deleting("") {
		o.want(o.ask(deleting("drafts")[form]), "action_requests/0/name", `"drafts.delete"`, "status", `"decided"`)
		o.want(o.ask(deleting("customers")[form]), "action_requests/0/name", `"customers.delete"`, "status", `"pending"`)
	}
	// This is how the framework marks a tool that is in no namespace and is loaded on demand.
	o.want(o.ask(deleting("delete")["python"]), "action_requests/0/name", `"delete"`, "action_requests/0/bare_name", absent)
	o.wantFaultAt(o.post(with(deleting("drafts")["plain"], "/action_requests/0/bare_name", `"read"`)), "/action_requests/0/bare_name")
}

func TestARuleForTheBareNameRestrictsAndNeverAllows(t *testing.T) {
	o := newOffice(t)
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
		o.enact(c.rules...)
		for _, request := range deleting("customers") {
			o.want(o.ask(request), "decisions/0/type", c.want)
		}
	}
	o.enact(`name: mask, tools: [delete], effect: review, redact: [/card]`)
	asked := o.ask(deleting("customers")["python"])
	if seen := string(o.admin().Get("/v1/approvals/" + asked.Text("id")).Want(200).At("action_requests")); strings.Contains(seen, "4111") {
		t.Errorf("people see %s", seen)
	}
}

func TestAFreezeOfEitherNameHolds(t *testing.T) {
	o := newOffice(t)
	request := func() string { return deleting("drafts")["python"] }
	for _, name := range []string{"delete", "drafts.delete"} {
		o.enact(`name: ask, effect: review`)
		pending, decided, changing := o.ask(request()), o.reach("decided", request()), request()
		o.ask(changing)
		o.enact(`name: all, effect: allow`)
		freeze := o.freeze(`{"tool":` + quote(name) + `}`)
		o.want(freeze, "pending", "2")
		o.wantProblem(o.decide(pending, approve), 409, "frozen")
		o.want(o.admin().Get("/v1/approvals/"+decided.Text("id")), "next", `"wait"`)
		o.want(o.ask(request()), "status", `"pending"`)
		o.want(o.ask(with(changing, "/interrupt/0/raw_item/arguments", `"{}"`)), "status", `"pending"`)
		o.want(o.ask(with(deleting("a")["plain"], "/action_requests/0/bare_name", absent)), "status", `"decided"`)
		o.want(o.admin().Post("/v1/rejections", `{"tool":`+quote(name)+`}`).Want(200), "matched", "3")
		o.thaw(freeze)
	}
}

// Release 0.1.0 stored such a call under its bare name.
func TestAnAnswerForTheBareNameDoesNotPassToANamespace(t *testing.T) {
	o := newOffice(t)
	request := deleting("customers")["python"]
	bare := o.reach("decided", with(request, "/interrupt/0/raw_item/namespace", absent))
	again := o.ask(request)
	o.want(again, "status", `"pending"`)
	o.want(o.admin().Get("/v1/approvals/"+bare.Text("id")), "superseded_by", quote(again.Text("id")))
}

func TestUnreadableArgumentsCanOnlyBeRejectedAndSpareTheBatch(t *testing.T) {
	o := newOffice(t)
	o.enact(`name: all, effect: allow`)
	for name, pointer := range map[string]string{
		openAIPython: "/interrupt/0/arguments", openAIJS: "/interrupt/0/rawItem/arguments", pydanticAI: "/interrupt/approvals/0/args",
	} {
		for _, text := range []string{`{"what": "li`, `{"a":1,"a":2}`, `{"a":NaN}`, `[]`, `nothing`} {
			request := with(requestFor(pauseIn(t, name)), pointer, quote(text))
			if name == pydanticAI {
				request = with(request, "/interrupt/calls", "[]")
			}
			asked := o.ask(request)
			o.want(asked, "status", `"pending"`, "action_requests/0/args", `{}`, "review_configs/0/allowed_decisions", `["reject"]`)
			o.wantFaultAt(o.decide(asked, approve, "null"), "/decisions/0/type")
			o.want(o.decide(asked, reject, "null").Want(200), "decisions/0/type", `"reject"`, "decisions/1/type", `"approve"`)
		}
	}
}

func TestVercelsInputMayBeFreeText(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(with(requestFor(pauseIn(t, vercelAI)), "/interrupt/0/toolCall/input", `"DROP TABLE users"`))
	o.want(asked, "action_requests/0/args", `{"input":"DROP TABLE users"}`)
}
