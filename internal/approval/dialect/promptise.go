package dialect

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Promptise is the dialect of Promptise's webhook handler, which posts to a route of its own.
const Promptise = "promptise"

func promptise() dialect {
	return dialect{name: Promptise, answer: promptiseAnswer}
}

const (
	promptiseDefaultTimeout = 300 * time.Second
	// promptiseLastPolls is time for two polls at the handler's default interval.
	promptiseLastPolls = 5 * time.Second
)

// ReadPromptise reads what Promptise's webhook handler posts. The request's id is both the thread's
// and the interrupt's, since a poll has nothing else. The handler never says that it has given up,
// so the approval's lifetime comes from its timeout.
func ReadPromptise(field jsonbody.Field) (request approval.Request, lifetime time.Duration) {
	body := field.FrameworkObject("request_id", "tool_name", "arguments", "agent_id", "caller_user_id", "context_summary", "timeout", "metadata")
	action := approval.Action{
		Name: body.Get("tool_name").Required().Name(), Args: body.Get("arguments").Required().RawObject(),
		Allowed: []approval.DecisionType{approval.Approve, approval.Edit, approval.Reject}, EditMerges: true,
	}
	metadata := body.Get("metadata").Raw()
	if !fromAgentGate(metadata) {
		action.Allowed = []approval.DecisionType{approval.Approve, approval.Reject}
		action.EditMerges = false
	}
	id := body.Get("request_id").Required().Name()
	request = approval.Request{
		ThreadID: id, InterruptID: id, Dialect: Promptise, Actions: []approval.Action{action},
		RequestedFor: body.Get("caller_user_id").NameOrEmpty(), Context: body.Get("context_summary").Text(), Metadata: metadata,
	}
	if agentID := body.Get("agent_id").NameOrEmpty(); agentID != "" {
		request.Labels = map[string]string{"agent_id": agentID}
	}
	return request, lifetimeWithin(readTimeout(body.Get("timeout")))
}

// lifetimeWithin ends the approval while the handler still polls. A later decision would never be
// collected, and a gate that allows on a timeout would run the tool with none.
func lifetimeWithin(timeout time.Duration) time.Duration {
	return max(timeout-promptiseLastPolls, (timeout / 2).Truncate(time.Second), time.Second)
}

// Only the agent's gate takes an edit. The server's names no source, and is told by its MCP request id.
func fromAgentGate(metadata rawjson.Value) bool {
	if source := metadata.Get("source"); source != nil {
		return source.Text() == "agent"
	}
	return metadata.Get("mcp_request_id") == nil
}

func readTimeout(field jsonbody.Field) time.Duration {
	if !field.Present() {
		return promptiseDefaultTimeout
	}
	seconds, err := strconv.ParseFloat(string(field.Value), 64)
	if err != nil || seconds <= 0 || seconds > approval.MaxLifetime.Seconds() {
		field.Fail("must be a number of seconds, above 0 and at most %.0f", approval.MaxLifetime.Seconds())
		return 0
	}
	return time.Duration(math.Ceil(seconds)) * time.Second
}

// promptiseAnswer has only the arguments that changed, since the rest may have arrived redacted.
func promptiseAnswer(a *approval.View, decisions []approval.Decision) any {
	decision := decisions[0]
	answer := object{"request_id": a.InterruptID, "approved": decision.Type != approval.Reject}
	if a.Status == approval.Decided {
		answer["reviewer_id"] = strings.Join(a.DecidedBy, ", ")
	}
	switch decision.Type {
	case approval.Edit:
		answer["modified_arguments"] = changedArgs(a.Actions[0], decision)
	case approval.Reject:
		answer["reason"] = decision.Message
	default:
	}
	return answer
}

// PromptiseDenial ends the wait for an approval that has no answer to give. Another holder may have had it.
func PromptiseDenial(requestID string) (rawjson.Value, error) {
	const reason = "This approval can no longer be used, so this call was stopped. Another run may have used it."
	return rawjson.Marshal(object{"request_id": requestID, "approved": false, "reason": reason})
}
