package approvals

import (
	"fmt"
	"testing"
)

const (
	langCrewBefore = "langcrew-before-edit"
	langCrewAfter  = "langcrew-after-modify"
	agentInbox     = "langgraph-py-agent-inbox"
	pydanticAI     = "pydantic-ai-deferred"
	openAIPython   = "openai-agents-py-batch-two"
	openAIJS       = "openai-agents-js-batch-two"
	vercelAI       = "vercel-ai-v7-batch-two"
)

func pauseIn(t *testing.T, name string) string {
	t.Helper()
	return string(recording(t, "pauses/"+name+".json"))
}

// In the LangGraph family a recording has a list of interrupts, each with an id.
func isLangGraph(pause string) bool { return at(pause, "interrupt/0/value") != absent }

func requestFor(pause string) string {
	if isLangGraph(pause) {
		return ownThread(`{"interrupt":` + at(pause, "interrupt/0") + `}`)
	}
	return ownThread(`{"interrupt":` + at(pause, "interrupt") + `}`)
}

func rejecting(message string) string { return with(reject, "/message", quote(message)) }

// wantResume checks the decision's reply, a later read and the claim, which it returns.
func (o *office) wantResume(decided *response, want string) *response {
	o.t.Helper()
	o.wantEquivalent(decided.Want(200), "resume", want)
	o.wantEquivalent(o.read(decided), "resume", want)
	claimed := o.claim(decided, holder).Want(200)
	o.wantEquivalent(claimed, "resume", want)
	return claimed
}

func TestEachFrameworkGetsItsRecordedResume(t *testing.T) {
	o := newOffice(t)
	halved, tooLarge := edit(`{"order_id":"A-1001","amount_cents":2100}`), rejecting("Too large")
	const all, two = `["approve","edit","reject"]`, `["approve","reject"]`
	for name, c := range map[string]struct {
		dialect, allowed string
		decisions        []string
	}{
		langCrewBefore:           {"langcrew", all, []string{halved}},
		langCrewAfter:            {"langcrew", all, []string{replacing(`"refunded (checked)"`)}},
		agentInbox:               {"agent-inbox", `["approve","edit","reject","respond"]`, []string{edit(`{"order_id":"A-1001","amount_cents":"2100"}`)}},
		pydanticAI:               {"pydantic-ai", all, []string{halved, rejecting("Wait until morning"), answering(`"Leipzig"`)}},
		openAIPython:             {"openai-agents", two, []string{approve, tooLarge}},
		openAIJS:                 {"openai-agents-js", two, []string{approve, tooLarge}},
		vercelAI:                 {"vercel-ai", two, []string{approve, tooLarge}},
		"vercel-ai-v6-batch-two": {"vercel-ai", two, []string{approve, tooLarge}},
	} {
		o.run(name, func(o *office) {
			pause := pauseIn(o.t, name)
			request, want := requestFor(pause), at(pause, "resume")
			asked := o.ask(request)
			o.want(asked, "dialect", quote(c.dialect), "review_configs/0/allowed_decisions", c.allowed,
				"action_requests/0/name", `"refund_order"`, "action_requests/0/args", `{"order_id":"A-1001","amount_cents":4200}`)
			o.wantSame(o.post(with(request, "/dialect", quote(c.dialect))).Want(200), asked)
			if isLangGraph(pause) {
				want = keyed(asked, want)
			}
			o.wantResume(o.decide(asked, c.decisions...), want)
		})
	}
}

func TestLangCrewPausesTwiceUnderOneID(t *testing.T) {
	o, pause := newOffice(t), pauseIn(t, "langcrew-before-and-after")
	request := requestFor(pause)
	before := o.ask(request)
	o.wantSame(o.post(with(request, "/interrupt/value/execution_id", `"another process"`)).Want(200), before)
	o.wantResume(o.decide(before, approve), keyed(before, at(pause, "resume")))

	after := o.ask(with(request, "/interrupt", at(pause, "then/interrupt/0")))
	o.want(o.reviewer.Get(pathOf(after)), "status", `"pending"`, "action_requests/0/stage", `"after"`, "action_requests/0/result", `"refunded"`)
	o.wantResume(o.decide(after, replacing(`"REVIEWED"`)), keyed(after, at(pause, "then/resume")))
}

// The recorded resume is the one that LangCrew ignores, so this goes beyond it.
func TestLangCrewsDeniedResultIsAlsoReplaced(t *testing.T) {
	o, pause := newOffice(t), pauseIn(t, "langcrew-after-deny-ignored")
	asked := o.ask(requestFor(pause))
	o.wantResume(o.decide(asked, rejecting("Wrong")), keyed(asked, with(at(pause, "resume"), "/modified_result", `"[Result withheld] Wrong"`)))

	expired := o.read(o.reach("expired", requestFor(pause)))
	answer := "resume/" + expired.Text("interrupt_id")
	o.want(expired, answer+"/approved", "false")
	o.wantMention(expired, answer+"/modified_result", "withheld", "expired")
}

func TestAnEditThatWouldBeMergedCannotRemoveAKey(t *testing.T) {
	o := newOffice(t)
	asked := o.ask(requestFor(pauseIn(t, langCrewBefore)))
	o.wantFaultAt(o.decide(asked, edit(`{"amount_cents":1}`)), "/decisions/0/edited_action/args/order_id")
	o.wantResume(o.replyTo(asked, `"不同意"`), keyed(asked, `{"approved":false,"reason":`+defaultRejection+`}`))
}

func TestAgentInboxGetsEachOfItsAnswers(t *testing.T) {
	o, pause := newOffice(t), pauseIn(t, agentInbox)
	for decision, want := range map[string]string{
		approve:               `{"type":"accept","args":` + at(pause, "interrupt/0/value/0/action_request") + `}`,
		rejecting("No"):       `{"type":"ignore","args":null}`,
		answering(`{"a":1}`):  `{"type":"response","args":"{\"a\":1}"}`,
		answering(`"Ask me"`): `{"type":"response","args":"Ask me"}`,
	} {
		asked := o.ask(requestFor(pause))
		o.wantResume(o.decide(asked, decision), keyed(asked, "["+want+"]"))
	}
	cannotIgnore := with(requestFor(pause), "/interrupt/value/0/config/allow_ignore", "false")
	o.want(o.read(o.reach("expired", cannotIgnore)), "next", `"stop"`, "resume", absent)
}

func TestSilenceRejectsEveryCallOrStops(t *testing.T) {
	o := newOffice(t)
	expired := func(request string) *response { return o.read(o.reach("expired", request)) }
	o.want(expired(requestFor(pauseIn(t, openAIPython))), "resume/0/method", `"reject"`, "resume/1/method", `"reject"`)
	o.want(expired(requestFor(pauseIn(t, vercelAI))), "resume/content/0/approved", "false", "resume/content/1/approved", "false")
	deferred := requestFor(pauseIn(t, pydanticAI))
	o.want(expired(deferred), "next", `"stop"`, "resume", absent) // Anything under calls would be the tool's result.
	o.want(expired(with(deferred, "/interrupt/calls", "[]")), "resume/approvals/call_1/kind", `"tool-denied"`, "resume/calls", "{}")
}

func TestOpenAICallsShowWhatWillRun(t *testing.T) {
	o := newOffice(t)
	calling := func(raw string) string {
		return interrupting(`[{"type":"tool_approval_item","rawItem":{"name":"act","id":"c1",` + raw + `}}]`)
	}
	const hosted = `{"server_label":"shop","arguments":{"id":1}}`
	for raw, want := range map[string]string{
		`"action":{"type":"wait"},"actions":[{"type":"click"}]`:           `{"actions":[{"type":"click"}]}`,
		`"action":{"type":"wait"},"actions":[]`:                           `{"type":"wait"}`,
		`"providerData":{"server_label":"shop","arguments":"{\"id\":1}"}`: hosted,
		`"operation":{"path":"a"},"operations":[{"path":"b"}]`:            `{"operations":[{"path":"b"}]}`,
		`"type":"custom_tool_call","input":"DROP TABLE users"`:            `{"input":"DROP TABLE users"}`,
		`"type":"custom_tool_call","input":"{}"`:                          `{"input":"{}"}`,
		`"server_label":"shop","arguments":"{\"id\":1}"`:                  hosted,
	} {
		o.want(o.ask(calling(raw)), "action_requests/0/args", want)
	}
	o.wantProblem(o.post(calling(`"action":{},"actions":{}`)), 422, "invalid_body")
	hostedCutShort := o.ask(calling(`"providerData":{"server_label":"shop","arguments":"{"}`))
	o.want(hostedCutShort, "review_configs/0/allowed_decisions", `["reject"]`)
}

func TestVercelsOtherPartsArePassedOver(t *testing.T) {
	o := newOffice(t)
	request := requestFor(pauseIn(t, vercelAI))
	o.wantSame(o.ask(request), o.post(with(request, "/interrupt/-", `{"type":"text","text":"Refunding"}`)).Want(200))
}

// A node may pass another framework's pause to interrupt(). A flat resume could then answer one that nobody saw.
func TestWhateverComesInsideAnInterruptIsAnsweredUnderItsID(t *testing.T) {
	o := newOffice(t)
	for _, name := range []string{pydanticAI, openAIPython, openAIJS, vercelAI} {
		bare := requestFor(pauseIn(t, name))
		if name == pydanticAI {
			bare = with(bare, "/interrupt/calls", absent)
		}
		want := o.decide(o.ask(bare), approve, reject).Want(200).At("resume")
		o.wantResume(o.decide(o.ask(interrupting(at(bare, "interrupt"))), approve, reject), fmt.Sprintf(`{"i1":%s}`, want))
	}
}

func TestMalformedPausesOfEachFrameworkAreRefused(t *testing.T) {
	o := newOffice(t)
	const value, first = "/interrupt/value", "/interrupt/0"
	for name, refusals := range map[string][]refusal{
		langCrewBefore: {
			{pointer: value + "/tool", value: absent},
			{pointer: value + "/tool/name", value: `7`},
			{pointer: value + "/tool/args", value: `"A-1001"`},
			{pointer: value + "/tool/args_schema", value: `[]`},
			{pointer: value, value: `{"type":"dynamic_form","question":"Where?"}`, faultAt: value + "/form_schema"},
			{pointer: value, value: `{"type":"user_input","question":"Where?","options":"a"}`, faultAt: value + "/options"},
			{pointer: "/approve_value", value: `true`},
		},
		langCrewAfter: {{pointer: value + "/tool/result", value: absent}},
		agentInbox: {
			{pointer: value + "/0/action_request", value: `null`},
			{pointer: value + "/0/action_request/args", value: `[]`},
			{pointer: value + "/0/config", value: absent},
			{pointer: value + "/0/config", value: `{}`},
			{pointer: value + "/0/config/allow_edit", value: `"false"`},
			{pointer: value + "/1", value: `"Ship it?"`},
		},
		pydanticAI: {
			{pointer: "/interrupt/approvals/0/args", value: `[]`},
			{pointer: "/interrupt/approvals/1/tool_call_id", value: absent},
			{pointer: "/interrupt/calls/0/tool_call_id", value: `"call_1"`, faultAt: "/interrupt", hint: "twice"},
			{pointer: "/interrupt/calls", value: `{}`},
		},
		openAIPython: {
			{pointer: first + "/arguments", value: `7`},
			{pointer: first + "/raw_item/namespace", value: `"a\u0000"`, faultAt: first + "/name"},
			{pointer: first + "/call_id", value: `"call_2"`, faultAt: "/interrupt", hint: "twice"},
		},
		openAIJS: {
			{pointer: first + "/rawItem/arguments", value: absent, faultAt: first + "/arguments"},
			{pointer: first + "/rawItem", value: `[]`},
			{pointer: first, value: `null`},
		},
		vercelAI: {
			{pointer: first + "/approvalId", value: absent, faultAt: first + "/approval_id"},
			{pointer: first + "/approvalId", value: at(pauseIn(t, vercelAI), "interrupt/1/approvalId"), faultAt: "/interrupt/1/approvalId", hint: "both"},
			{pointer: first + "/toolCall/input", value: absent},
			{pointer: first + "/toolCall/toolCallId", value: `"call_2"`, faultAt: "/interrupt", hint: "twice"},
		},
	} {
		o.run(name, func(o *office) { o.wantRefusals("/v1/approvals", o.agent, requestFor(pauseIn(o.t, name)), refusals) })
	}
	for _, dialect := range []string{"langcrew", "agent-inbox", "pydantic-ai", "openai-agents", "openai-agents-js", "vercel-ai", "breakpoint"} {
		for _, odd := range []string{`"Ship it?"`, `null`, `{}`, `[]`, `[{}]`} {
			o.wantProblem(o.post(with(interrupting(odd), "/dialect", quote(dialect))), 422, "invalid_body")
			o.wantProblem(o.post(with(interrupting(odd), "/dialect", quote(dialect), "/interrupt", odd)), 422, "invalid_body")
		}
	}
}
