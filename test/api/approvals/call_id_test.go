package approvals

import (
	"strings"
	"testing"

	"github.com/approvald/approvald/test/kit/servertest"
)

func TestLongCallIDsAreEchoedInEveryDialect(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	plain := with(refund, "/action_requests/0/tool_call_id", `"call_1"`)
	perCall := at(string(recording(t, "langchain-js-per-call-single.json")), "interrupt/0")
	for name, request := range map[string]string{
		"plain":      plain,
		"Python":     interrupting(with(pythonValue, "/action_requests/0/tool_call_id", `"call_1"`)),
		"JavaScript": interrupting(with(javaScriptValue, "/actionRequests/0/toolCallId", `"call_1"`)),
		"per call":   ownThread(`{"interrupt":` + with(perCall, "/value/tool_call_id", `"call_1"`) + `}`),
		"LangCrew":   with(requestFor(pauseIn(t, langCrewBefore)), "/interrupt/value/tool/tool_call_id", `"call_1"`),
		pydanticAI:   with(requestFor(pauseIn(t, pydanticAI)), "/interrupt/calls", absent),
		openAIPython: requestFor(pauseIn(t, openAIPython)),
		openAIJS:     requestFor(pauseIn(t, openAIJS)),
		vercelAI:     requestFor(pauseIn(t, vercelAI)),
	} {
		ws.Run(name, func(ws *servertest.Workspace) {
			resumeWith := func(id string) string {
				asked := ws.Ask(ownThread(strings.ReplaceAll(request, `"call_1"`, quote(id))))
				ws.Read(asked.ID()).WantJSON("action_requests/0/tool_call_id", quote(id))
				actions, _ := childrenOf(asked.At("action_requests"))
				ws.Reviewer.Post(pathOf(asked)+"/decisions", `{"decisions":`+listOf(len(actions), approve)+`}`).Want(200)
				return string(ws.Claim(asked.ID(), holder).Want(200).At("resume"))
			}
			usual := resumeWith("call_1")
			for _, size := range []int{950, 16 << 10} {
				id := ("call_1__thought__" + strings.Repeat("Ab+/", size))[:size]
				if got := strings.ReplaceAll(resumeWith(id), id, "call_1"); got != usual {
					ws.T.Errorf("with %d bytes it resumes with %s, want %s", size, got, usual)
				}
			}
			ws.TryAsk(strings.ReplaceAll(request, "call_1", nameOf(16<<10+1))).Want(422).WantMention("detail", "16384")
		})
	}
}

func TestVercelIsAnsweredByApprovalIDAlone(t *testing.T) {
	ws := servertest.SharedWorkspace(t)
	call := func(order string) string {
		return `{"type":"tool-call","toolCallId":"","toolName":"refund_order","input":{"order":"` + order + `"}}`
	}
	asking := func(id, order string) string {
		return `{"type":"tool-approval-request","approvalId":` + quote(id) + `,"toolCall":` + call(order) + `}`
	}
	content := func(parts ...string) string {
		return `{"thread_id":"t1","interrupt":[` + strings.Join(parts, ",") + `]}`
	}

	long := nameOf(950)
	first := ws.Ask(content(call("A"), asking("a", "A")))
	second := ws.Ask(content(call("A"), call("B"), asking(long, "B"))) // An earlier step used the id too.
	wantResume(ws, ws.Decide(first.ID(), approve), `{"role":"tool","content":[{"type":"tool-approval-response","approvalId":"a","approved":true}]}`)
	ws.Decide(second.ID(), approve).Want(200).WantJSON("resume/content/0/approvalId", quote(long))

	ws.TryAsk(content(call("A"), call("B"), asking("a", "A"))).WantFaultAt("/interrupt")
	ws.TryAsk(content(asking("a", "A"), asking("b", "B"))).WantFaultAt("/interrupt")
}
