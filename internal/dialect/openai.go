package dialect

import (
	"math"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/input"
	"github.com/approvald/approvald/internal/rawjson"
)

const openAIItem = "tool_approval_item"

// readOpenAI reads a run's interruptions. JavaScript's are told by their rawItem.
func readOpenAI(value input.Field, named string) Pause {
	dialect := OpenAIAgents
	var actions []approval.Action
	for _, field := range items(value) {
		if named == OpenAIAgentsJS || field.Value.Get("rawItem") != nil {
			dialect = OpenAIAgentsJS
		}
		item := field.Required().FrameworkObject("raw_item", "tool_name", "name", "call_id", "arguments")
		raw := item.Get("raw_item").FrameworkObject(
			"name", "call_id", "id", "arguments", "action", "actions", "operation", "server_label", "provider_data")
		actions = append(actions, approval.Action{
			Name:       firstPresent(item.Get("tool_name"), item.Get("name"), raw.Get("name")).Required().Name(),
			Args:       readOpenAIArgs(item, raw),
			ToolCallID: firstPresent(item.Get("call_id"), raw.Get("call_id"), raw.Get("id")).Required().CallID(),
			Allowed:    []approval.DecisionType{approval.Approve, approval.Reject},
		})
	}
	return pauseOfCalls(dialect, actions, value)
}

// readOpenAIArgs reads what will run, which each kind of call keeps in a place of its own.
func readOpenAIArgs(item, raw input.Object) rawjson.Value {
	// A computer call may have both, and the framework then runs the list.
	if batch := raw.Get("actions"); len(batch.List(math.MaxInt)) > 0 {
		return rawjson.Value("{}").With("actions", batch.Raw())
	}
	hosted := raw.Get("provider_data").FrameworkObject("server_label", "arguments")
	// Two MCP servers may have a tool of the same name.
	if server := firstPresent(raw.Get("server_label"), hosted.Get("server_label")); server.Present() {
		args := firstPresent(item.Get("arguments"), raw.Get("arguments"), hosted.Get("arguments"))
		return rawjson.Value("{}").With("server_label", server.Raw()).With("arguments", readModelArgs(args.Required()))
	}
	return readModelArgs(firstPresent(item.Get("arguments"), raw.Get("arguments"), raw.Get("action"), raw.Get("operation")).Required())
}

// openAIAnswer names the method to call on the run's state. Python's reject takes no message.
func openAIAnswer(action approval.Action, decision approval.Decision) object {
	return object{"call_id": action.ToolCallID, "method": decision.Type}
}

func openAIAnswerJS(action approval.Action, decision approval.Decision) object {
	answer := object{"callId": action.ToolCallID, "method": decision.Type}
	if decision.Type == approval.Reject {
		answer["options"] = object{"message": decision.Message}
	}
	return answer
}
