package approvals

import (
	"fmt"
	"strings"
	"testing"

	"github.com/approvald/approvald/internal/platform/rawjson"
	"github.com/approvald/approvald/test/kit/servertest"
)

const (
	pythonValue = `{"action_requests":[{"name":"refund_order","args":{"amount_cents":4200}}],` +
		`"review_configs":[{"action_name":"refund_order","allowed_decisions":["approve","edit"]}]}`
	javaScriptValue = `{"actionRequests":[{"name":"refund_order","args":{"amount_cents":4200}}],` +
		`"reviewConfigs":[{"actionName":"refund_order","allowedDecisions":["approve","edit"]}]}`
	editedRefund = `{"name":"refund_order","args":{"amount_cents":1}}`
)

// interrupting is a request in the second form, on a thread of its own.
func interrupting(value string) string {
	return ownThread(`{"interrupt":{"id":"i1","value":` + value + `}}`)
}

// dualValue is what LangGraph's UI helpers make: both spellings, and action_name on actions.
func dualValue() string {
	return with(pythonValue, "/actionRequests", at(javaScriptValue, "actionRequests"),
		"/reviewConfigs", at(javaScriptValue, "reviewConfigs"), "/action_requests/0/action_name", `"refund_order"`)
}

func TestEachSpellingIsAnsweredInKind(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const python, javaScript = `"edited_action":` + editedRefund, `"editedAction":` + editedRefund
	for name, c := range map[string]struct{ value, named, dialect, edit string }{
		"Python":               {pythonValue, absent, "langchain", python},
		"JavaScript":           {javaScriptValue, absent, "langchain-js", javaScript},
		"both":                 {dualValue(), absent, "langchain-dual", python + "," + javaScript},
		"named Python":         {pythonValue, `"langchain"`, "langchain", python},
		"named JavaScript":     {pythonValue, `"langchain-js"`, "langchain-js", javaScript},
		"named dual":           {javaScriptValue, `"langchain-dual"`, "langchain-dual", python + "," + javaScript},
		"both, named as one":   {dualValue(), `"langchain-js"`, "langchain-js", javaScript},
		"named as null":        {javaScriptValue, `null`, "langchain-js", javaScript},
		"other spelling empty": {with(javaScriptValue, "/action_requests", "null"), absent, "langchain-js", javaScript},
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			for _, request := range []string{interrupting(c.value), ownThread(with(c.value, "/interrupt_id", `"i1"`))} {
				asked := ws.Ask(with(request, "/dialect", c.named))
				asked.WantJSON("dialect", quote(c.dialect))
				asked.WantEquivalent("action_requests", at(pythonValue, "action_requests"))
				asked.WantEquivalent("review_configs", at(pythonValue, "review_configs"))

				decided := ws.Decide(asked.ID(), edit(`{"amount_cents":1}`)).Want(200)
				decided.WantEquivalent("decisions", `[{"type":"edit",`+python+`}]`)
				decided.WantEquivalent("resume", `{"i1":{"decisions":[{"type":"edit",`+c.edit+`}]}}`)
			}
		})
	}
}

func TestFrameworksMayAddKeys(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	plain := interrupting(pythonValue)
	asked := ws.Ask(plain)
	extended := with(plain, "/interrupt/ns", `["tools:1"]`, "/interrupt/value/mode", `"batch"`,
		"/interrupt/value/action_requests/0/risk", "3", "/interrupt/value/review_configs/0/description", `"old"`)
	ws.TryAsk(extended).Want(200).WantSameAs(asked)
}

func TestAnyOtherValueIsAQuestion(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, value := range []string{
		`"Ship it?"`, `""`, `"\u0000\ud83d"`, `9007199254740993`, `1.0`, `true`, `false`, `null`, `[]`, `["a",{"b":1}]`, `{}`,
		`{"z":"Which?","options":["a","b"]}`, `{"type":"user_input"}`, `{"nested":` + pythonValue + `}`, "[" + pythonValue + "]",
		// These only resemble other dialects. Detection is frozen, so they stay questions.
		`{"action":"refund_order","args":{}}`, `{"type":"confirm","question":"Ship it?"}`, `{"approvals":2,"calls":["mum"]}`,
		`{"calls":[{"tool_name":"refund_order"}]}`, `[{"type":"tool-call"}]`,
	} {
		asked := ws.Ask(interrupting(value))
		ws.Read(asked.ID()).WantJSON("dialect", `"question"`, "action_requests/0/question", value, "action_requests/0/kind", `"question"`,
			"action_requests/1", absent, "review_configs/0/allowed_decisions", `["respond"]`)
		ws.Decide(asked.ID(), approve).WantFaultAt("/decisions/0/type")
		ws.Decide(asked.ID(), `{"type":"respond","message":" 42 "}`).Want(200).WantJSON("resume", `{"i1":" 42 "}`)
	}
}

func TestNamingTheQuestionDialectTurnsDetectionOff(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, value := range []string{pythonValue, `{"type":"tool_approval"}`} {
		ws.Ask(with(interrupting(value), "/dialect", `"question"`)).WantJSON("dialect", `"question"`, "action_requests/0/question", value)
	}
}

func TestAnInterruptWithoutAnIDTakesTheCallers(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	ws.Ask(`{"thread_id":"t1","interrupt_id":"mine","interrupt":{"value":"Ship it?"}}`).WantJSON("interrupt_id", `"mine"`)
}

func TestMalformedDialectValuesNeverBecomeQuestions(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	const value = "/interrupt/value"
	perCall := wholeInterrupt("t1", rawjson.Value(at(string(recording(t, "langchain-js-per-call-single.json")), "interrupt/0")))
	wantRefusals(ws, "/v1/approvals", ws.Agent, interrupting(javaScriptValue), []refusal{
		{pointer: value + "/actionRequests", value: `[]`},
		{pointer: value + "/actionRequests", value: `"refund_order"`},
		{pointer: value + "/actionRequests/0/args", value: `"{}"`},
		{pointer: value + "/actionRequests/0/name", value: absent},
		{pointer: value + "/reviewConfigs/0/allowedDecisions/0", value: `"accept"`},
		{pointer: value + "/reviewConfigs/0/argsSchema", value: `{"type":"int"}`},
		{pointer: value + "/reviewConfigs", value: absent, faultAt: value + "/review_configs"},
		{pointer: value, value: `{"action_requests":null}`, faultAt: value + "/action_requests"},
		{pointer: value, value: `{"review_configs":[]}`, faultAt: value + "/action_requests"},
		{pointer: value, value: absent},
		{pointer: "/interrupt", value: `[{"id":"i1","value":"Ship it?"}]`, hint: "separately"},
		{pointer: "/interrupt", value: `"Ship it?"`},
		{pointer: "/interrupt/id", value: `7`},
		{pointer: "/interrupt/id", value: absent, faultAt: "/interrupt_id"},
		{pointer: "/interrupt_id", value: `"another"`},
		{pointer: "/action_requests", value: `[]`, faultAt: "/interrupt"},
		{pointer: "/dialect", value: `"langchian"`, hint: `"langchain"`},
	})
	wantRefusals(ws, "/v1/approvals", ws.Agent, interrupting(dualValue()), []refusal{
		{pointer: value + "/actionRequests/0/args/amount_cents", value: `1`, faultAt: value + "/actionRequests"},
		{pointer: value + "/reviewConfigs/0/allowedDecisions", value: `["approve"]`, faultAt: value + "/reviewConfigs"},
		{pointer: value + "/review_configs/0/allowedDecisions", value: `["reject"]`},
	})
	wantRefusals(ws, "/v1/approvals", ws.Agent, interrupting(`"Ship it?"`), []refusal{
		{pointer: "/dialect", value: `"langchain"`, faultAt: value},
		{pointer: "/dialect", value: `"langchain-per-call"`, faultAt: value},
	})
	const schema = "/interrupt/response_schema"
	wantRefusals(ws, "/v1/approvals", ws.Agent, perCall, []refusal{
		{pointer: value + "/name", value: absent},
		{pointer: value + "/args", value: `[]`},
		{pointer: schema, value: absent},
		{pointer: schema, value: `{}`},
		{pointer: schema, value: `{"oneOf":[]}`},
		{pointer: schema, value: `{"$ref":"#/$defs/a","$defs":{"a":{"$ref":"#/$defs/a"}}}`},
		{pointer: schema + "/oneOf/0/properties/type/const", value: `"accept"`, faultAt: schema},
		{pointer: schema + "/oneOf/1/properties/edited_action/properties/args/type", value: `"dict"`, faultAt: schema},
		// Losing the arguments' schema would let any edit through.
		{pointer: schema + "/oneOf/1/properties/edited_action", value: `{"$ref":"#/$defs/missing"}`, faultAt: schema},
		{pointer: schema + "/oneOf/1/properties/edited_action", value: `{"$ref":"edit.json"}`, faultAt: schema},
	})
}

func TestConfigsMatchByPositionOrElseByName(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	// An action is a letter, and a config is a letter with the one decision that it allows.
	request := func(actions string, configs ...string) string {
		body := ownThread(`{"interrupt_id":"i1","action_requests":[],"review_configs":[]}`)
		for _, name := range actions {
			body = with(body, "/action_requests/-", fmt.Sprintf(`{"name":"%c","args":{}}`, name))
		}
		for _, config := range configs {
			name, allowed, _ := strings.Cut(config, ":")
			body = with(body, "/review_configs/-", fmt.Sprintf(`{"action_name":%q,"allowed_decisions":[%q]}`, name, allowed))
		}
		return body
	}
	wantConfigs := func(sent string, want ...string) {
		t.Helper()
		ws.Ask(sent).WantEquivalent("review_configs", at(request("", want...), "review_configs"))
	}
	wantConfigs(request("aa", "a:approve", "a:reject"), "a:approve", "a:reject")
	wantConfigs(request("ab", "b:reject", "a:approve"), "a:approve", "b:reject")
	wantConfigs(request("aba", "a:approve", "b:reject"), "a:approve", "b:reject", "a:approve")
	wantConfigs(request("a", "b:reject", "a:approve", "a:approve"), "a:approve")
	ws.TryAsk(request("ab", "a:approve")).WantFaultAt("/review_configs")
	ws.TryAsk(request("aab", "b:edit", "a:approve", "a:reject")).WantFaultAt("/review_configs/2")
}
