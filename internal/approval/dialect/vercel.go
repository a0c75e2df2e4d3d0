package dialect

import (
	"cmp"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// VercelAI is the dialect of the Vercel AI SDK's tool approvals.
const VercelAI = "vercel-ai"

func vercelAI() dialect {
	return dialect{name: VercelAI, detect: looksLikeVercel, read: readVercel, answer: vercelAnswer}
}

const (
	vercelRequest = "tool-approval-request"
	// A result's content also has its text, calls and their results.
	maxVercelParts = 16 * approval.MaxActions
)

func looksLikeVercel(value rawjson.Value) bool { return hasItemOfType(value, vercelRequest) }

// readVercel reads the approval requests among a result's content. An answer names the request, so
// a call's own id may be empty. But the framework then runs the last call that has that id, so two
// calls may not share one.
func readVercel(from source) Pause {
	value := from.value
	parts := []jsonbody.Field{value}
	if value.Value.Kind() != rawjson.Object {
		parts = value.NonEmptyList(maxVercelParts)
	}
	lastCalls := map[string]rawjson.Value{}
	for _, part := range parts {
		if part.Value.Get("type").Text() == "tool-call" {
			lastCalls[string(part.Value.Get("toolCallId").Text())] = part.Value
		}
	}
	var actions []approval.Action
	var naming []string
	seen := map[string]bool{}
	for _, field := range parts {
		if field.Value.Get("type").Text() != vercelRequest {
			continue
		}
		part := field.FrameworkObject("approval_id", "tool_call", "is_automatic")
		if part.Get("is_automatic").Bool() {
			continue // The SDK has answered it already.
		}
		id := part.Get("approval_id").Required().CallID()
		if seen[id] && !field.Failed() {
			part.Get("approval_id").Fail("is an earlier request's too, so one answer would decide both calls")
		}
		seen[id] = true
		action := readVercelCall(part.Get("tool_call"), id)
		if last := lastCalls[action.ToolCallID]; last != nil && !field.Failed() && !isVercelCall(last, action) {
			value.Fail("has the call id %s twice, so the framework would run another call than the one approved", problem.Quote(action.ToolCallID))
		}
		actions = append(actions, action)
		naming = append(naming, cmp.Or(action.ToolCallID, id))
	}
	pause := pauseOfCalls(VercelAI, actions, value)
	pause.DefaultID = hashOfIDs(naming)
	return pause
}

func readVercelCall(field jsonbody.Field, approvalID string) approval.Action {
	call := field.Required().FrameworkObject("tool_call_id", "tool_name", "input", "provider_executed")
	echo := object{"approvalId": approvalID}
	if call.Get("provider_executed").Bool() {
		echo["providerExecuted"] = true
	}
	encoded, _ := rawjson.Marshal(echo) // It holds an id and a boolean.
	return approval.Action{
		Name: call.Get("tool_name").Required().Name(), Args: vercelArgs(call.Get("input").Required().Raw()),
		ToolCallID: call.Get("tool_call_id").CallIDOrEmpty(), Echo: encoded,
		Allowed: []approval.DecisionType{approval.Approve, approval.Reject},
	}
}

func isVercelCall(part rawjson.Value, action approval.Action) bool {
	return string(part.Get("toolName").Text()) == action.Name && rawjson.Equal(vercelArgs(part.Get("input")), action.Args)
}

// vercelArgs takes a call's input, which the framework has parsed and which may be of any type.
func vercelArgs(given rawjson.Value) rawjson.Value {
	if given == nil || given.Kind() == rawjson.Object {
		return given
	}
	return freeText(given)
}

// vercelAnswer is a message to append to the history.
func vercelAnswer(a *approval.View, decisions []approval.Decision) any {
	return object{"role": "tool", "content": eachAnswer(a.Actions, decisions, vercelResponse)}
}

func vercelResponse(action approval.Action, decision approval.Decision) object {
	answer := object{"type": "tool-approval-response", "approved": decision.Type == approval.Approve}
	for key, member := range action.Echo.Members() {
		answer[key] = member
	}
	if decision.Type == approval.Reject {
		answer["reason"] = decision.Message
	}
	return answer
}
