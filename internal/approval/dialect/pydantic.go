package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// PydanticAI is the dialect of Pydantic AI's deferred tools.
const PydanticAI = "pydantic-ai"

func pydanticAI() dialect {
	return dialect{name: PydanticAI, detect: looksLikePydantic, read: readPydantic, answer: pydanticAnswer}
}

func looksLikePydantic(value rawjson.Value) bool {
	isCall := func(item rawjson.Value) bool { return item.Get("tool_name") != nil && item.Get("tool_call_id") != nil }
	approvals := value.Get("approvals")
	calls := value.Get("calls")
	return approvals.Kind() == rawjson.Array && anyItem(approvals, isCall) || calls.Kind() == rawjson.Array && anyItem(calls, isCall)
}

// readPydantic reads DeferredToolRequests. Its calls want their results, which is what a response is.
func readPydantic(from source) Pause {
	requests := from.value.Required().FrameworkObject("approvals", "calls", "metadata")
	metadata := requests.Get("metadata").RawObject()
	var actions []approval.Action
	add := func(list jsonbody.Field, allowed ...approval.DecisionType) {
		for _, field := range list.List(approval.MaxActions) {
			call := field.Required().FrameworkObject("tool_name", "args", "tool_call_id")
			id := call.Get("tool_call_id").Required().CallID()
			actions = append(actions, orUnreadable(approval.Action{
				Name: call.Get("tool_name").Required().Name(), Args: readModelArgs(call.Get("args")), ToolCallID: id,
				Description: rawjson.Text(metadata.Get(id)), Allowed: allowed,
			}))
		}
	}
	add(requests.Get("approvals"), approval.Approve, approval.Edit, approval.Reject)
	add(requests.Get("calls"), approval.Respond)
	return pauseOfCalls(PydanticAI, actions, from.value)
}

// pydanticAnswer is DeferredToolResults.
func pydanticAnswer(a *approval.View, decisions []approval.Decision) any {
	approvals := object{}
	calls := object{}
	for i, decision := range decisions {
		switch id := a.Actions[i].ToolCallID; decision.Type {
		case approval.Approve:
			approvals[id] = object{"kind": "tool-approved"}
		case approval.Edit:
			approvals[id] = object{"kind": "tool-approved", "override_args": decision.EditedAction.Args}
		case approval.Respond:
			calls[id] = decision.Answer()
		default:
			approvals[id] = object{"kind": "tool-denied", "message": decision.Message}
		}
	}
	return object{"approvals": approvals, "calls": calls}
}
