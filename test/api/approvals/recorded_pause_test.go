package approvals

import (
	"fmt"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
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
func wantResume(ws *servertest.Workspace, decided *response, want string) *response {
	ws.T.Helper()
	decided.Want(200).WantEquivalent("resume", want)
	ws.Read(decided.ID()).WantEquivalent("resume", want)
	claimed := ws.Claim(decided.ID(), holder).Want(200)
	claimed.WantEquivalent("resume", want)
	return claimed
}

func TestEachFrameworkGetsItsRecordedResume(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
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
		ws.Run(name, func(ws *servertest.Workspace) {
			pause := pauseIn(ws.T, name)
			request, want := requestFor(pause), at(pause, "resume")
			asked := ws.Ask(request)
			asked.WantJSON("dialect", quote(c.dialect), "review_configs/0/allowed_decisions", c.allowed,
				"action_requests/0/name", `"refund_order"`, "action_requests/0/args", `{"order_id":"A-1001","amount_cents":4200}`)
			ws.TryAsk(with(request, "/dialect", quote(c.dialect))).Want(200).WantSameAs(asked)
			if isLangGraph(pause) {
				want = keyed(asked, want)
			}
			wantResume(ws, ws.Decide(asked.ID(), c.decisions...), want)
		})
	}
}

func TestLangCrewPausesTwiceUnderOneID(t *testing.T) {
	ws, pause := servertest.SharedWorkspace(t), pauseIn(t, "langcrew-before-and-after")
	request := requestFor(pause)
	before := ws.Ask(request)
	ws.TryAsk(with(request, "/interrupt/value/execution_id", `"another process"`)).Want(200).WantSameAs(before)
	wantResume(ws, ws.Decide(before.ID(), approve), keyed(before, at(pause, "resume")))

	after := ws.Ask(with(request, "/interrupt", at(pause, "then/interrupt/0")))
	ws.Reviewer.Get(pathOf(after)).WantJSON("status", `"pending"`, "action_requests/0/stage", `"after"`, "action_requests/0/result", `"refunded"`)
	wantResume(ws, ws.Decide(after.ID(), replacing(`"REVIEWED"`)), keyed(after, at(pause, "then/resume")))
}

// The recorded resume is the one that LangCrew ignores, so this goes beyond it.
func TestLangCrewsDeniedResultIsAlsoReplaced(t *testing.T) {
	ws, pause := servertest.SharedWorkspace(t), pauseIn(t, "langcrew-after-deny-ignored")
	asked := ws.Ask(requestFor(pause))
	wantResume(ws, ws.Decide(asked.ID(), rejecting("Wrong")), keyed(asked, with(at(pause, "resume"), "/modified_result", `"[Result withheld] Wrong"`)))

	expired := ws.Read(reach(ws, "expired", requestFor(pause)).ID())
	answer := "resume/" + expired.Text("interrupt_id")
	expired.WantJSON(answer+"/approved", "false")
	expired.WantMention(answer+"/modified_result", "withheld", "expired")
}

func TestAnEditThatWouldBeMergedCannotRemoveAKey(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	asked := ws.Ask(requestFor(pauseIn(t, langCrewBefore)))
	ws.Decide(asked.ID(), edit(`{"amount_cents":1}`)).WantFaultAt("/decisions/0/edited_action/args/order_id")
	wantResume(ws, replyTo(ws, asked, `"不同意"`), keyed(asked, `{"approved":false,"reason":`+defaultRejection+`}`))
}

func TestAgentInboxGetsEachOfItsAnswers(t *testing.T) {
	ws, pause := servertest.SharedWorkspace(t), pauseIn(t, agentInbox)
	for decision, want := range map[string]string{
		approve:               `{"type":"accept","args":` + at(pause, "interrupt/0/value/0/action_request") + `}`,
		rejecting("No"):       `{"type":"ignore","args":null}`,
		answering(`{"a":1}`):  `{"type":"response","args":"{\"a\":1}"}`,
		answering(`"Ask me"`): `{"type":"response","args":"Ask me"}`,
	} {
		asked := ws.Ask(requestFor(pause))
		wantResume(ws, ws.Decide(asked.ID(), decision), keyed(asked, "["+want+"]"))
	}
	cannotIgnore := with(requestFor(pause), "/interrupt/value/0/config/allow_ignore", "false")
	ws.Read(reach(ws, "expired", cannotIgnore).ID()).WantJSON("next", `"stop"`, "resume", absent)
}

func TestSilenceRejectsEveryCallOrStops(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	expired := func(request string) *response { return ws.Read(reach(ws, "expired", request).ID()) }
	expired(requestFor(pauseIn(t, openAIPython))).WantJSON("resume/0/method", `"reject"`, "resume/1/method", `"reject"`)
	expired(requestFor(pauseIn(t, vercelAI))).WantJSON("resume/content/0/approved", "false", "resume/content/1/approved", "false")
	deferred := requestFor(pauseIn(t, pydanticAI))
	expired(deferred).WantJSON("next", `"stop"`, "resume", absent) // Anything under calls would be the tool's result.
	expired(with(deferred, "/interrupt/calls", "[]")).WantJSON("resume/approvals/call_1/kind", `"tool-denied"`, "resume/calls", "{}")
}

func TestOpenAICallsShowWhatWillRun(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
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
		ws.Ask(calling(raw)).WantJSON("action_requests/0/args", want)
	}
	ws.TryAsk(calling(`"action":{},"actions":{}`)).WantProblem(422, "invalid_body")
	hostedCutShort := ws.Ask(calling(`"providerData":{"server_label":"shop","arguments":"{"}`))
	hostedCutShort.WantJSON("review_configs/0/allowed_decisions", `["reject"]`)
}

func TestVercelsOtherPartsArePassedOver(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	request := requestFor(pauseIn(t, vercelAI))
	ws.Ask(request).WantSameAs(ws.TryAsk(with(request, "/interrupt/-", `{"type":"text","text":"Refunding"}`)).Want(200))
}

// A node may pass another framework's pause to interrupt(). A flat resume could then answer one that nobody saw.
func TestWhateverComesInsideAnInterruptIsAnsweredUnderItsID(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	for _, name := range []string{pydanticAI, openAIPython, openAIJS, vercelAI} {
		bare := requestFor(pauseIn(t, name))
		if name == pydanticAI {
			bare = with(bare, "/interrupt/calls", absent)
		}
		want := ws.Decide(ws.Ask(bare).ID(), approve, reject).Want(200).At("resume")
		wantResume(ws, ws.Decide(ws.Ask(interrupting(at(bare, "interrupt"))).ID(), approve, reject), fmt.Sprintf(`{"i1":%s}`, want))
	}
}

func TestMalformedPausesOfEachFrameworkAreRefused(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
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
		ws.Run(name, func(ws *servertest.Workspace) {
			wantRefusals(ws, "/v1/approvals", ws.Agent, requestFor(pauseIn(ws.T, name)), refusals)
		})
	}
	for _, dialect := range []string{"langcrew", "agent-inbox", "pydantic-ai", "openai-agents", "openai-agents-js", "vercel-ai", "breakpoint"} {
		for _, odd := range []string{`"Ship it?"`, `null`, `{}`, `[]`, `[{}]`} {
			ws.TryAsk(with(interrupting(odd), "/dialect", quote(dialect))).WantProblem(422, "invalid_body")
			ws.TryAsk(with(interrupting(odd), "/dialect", quote(dialect), "/interrupt", odd)).WantProblem(422, "invalid_body")
		}
	}
}
