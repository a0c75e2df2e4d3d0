package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// AgentInbox is the convention that LangChain's Agent Inbox has for a LangGraph interrupt.
const AgentInbox = "agent-inbox"

func agentInbox() dialect {
	return dialect{name: AgentInbox, detect: looksLikeAgentInbox, read: readAgentInbox, answer: agentInboxAnswer, keyed: true}
}

func looksLikeAgentInbox(value rawjson.Value) bool {
	return anyItem(value, func(item rawjson.Value) bool {
		return item.Get("action_request") != nil || item.Get("actionRequest") != nil
	})
}

// readAgentInbox reads a list of HumanInterrupt, or a single one. The answer is a list either way.
func readAgentInbox(from source) Pause {
	pause := Pause{Dialect: AgentInbox}
	for _, field := range items(from.value) {
		item := field.Required().FrameworkObject("action_request", "config", "description")
		request := item.Get("action_request").Required().FrameworkObject("action", "args")
		action := approval.Action{
			Name: request.Get("action").Required().Name(), Args: request.Get("args").Required().RawObject(),
			Description: item.Get("description").Text(),
		}
		flags := []string{"allow_accept", "allow_edit", "allow_ignore", "allow_respond"}
		config := item.Get("config").Required().FrameworkObject(flags...)
		for i, decision := range []approval.DecisionType{approval.Approve, approval.Edit, approval.Reject, approval.Respond} {
			if config.Get(flags[i]).Bool() {
				action.Allowed = append(action.Allowed, decision)
			}
		}
		if action.Allowed == nil && !field.Failed() {
			item.Get("config").Fail("allows no decision")
		}
		pause.Actions = append(pause.Actions, action)
	}
	return pause
}

func agentInboxAnswer(a *approval.View, decisions []approval.Decision) any {
	return eachAnswer(a.Actions, decisions, agentInboxResponse)
}

func agentInboxResponse(action approval.Action, decision approval.Decision) object {
	switch decision.Type {
	case approval.Approve:
		return object{"type": "accept", "args": object{"action": action.Name, "args": action.Args}}
	case approval.Edit:
		return object{"type": "edit", "args": object{"action": action.Name, "args": decision.EditedAction.Args}}
	case approval.Respond:
		return object{"type": "response", "args": decision.AnswerText()}
	default:
		return object{"type": "ignore", "args": nil}
	}
}
