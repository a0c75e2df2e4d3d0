package dialect

import (
	"math"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/ids"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// The OpenAI Agents SDK has a dialect for each of its languages. They are read alike, and answered differently.
const (
	OpenAIAgents   = "openai-agents"
	OpenAIAgentsJS = "openai-agents-js"
)

func openAIAgents() dialect {
	return dialect{name: OpenAIAgents, detect: looksLikeOpenAI, read: readOpenAI, answer: openAIAnswer}
}

func openAIAgentsJS() dialect {
	return dialect{name: OpenAIAgentsJS, read: readOpenAI, answer: openAIAnswerJS}
}

func looksLikeOpenAI(value rawjson.Value) bool { return hasItemOfType(value, "tool_approval_item") }

// readOpenAI reads a run's interruptions. JavaScript's are told by their rawItem.
func readOpenAI(from source) Pause {
	dialectName := OpenAIAgents
	var actions []approval.Action
	for _, field := range items(from.value) {
		if from.named == OpenAIAgentsJS || field.Value.Get("rawItem") != nil {
			dialectName = OpenAIAgentsJS
		}
		item := field.Required().FrameworkObject("raw_item", "tool_name", "tool_namespace", "name", "call_id", "arguments")
		raw := item.Get("raw_item").FrameworkObject("type", "name", "namespace", "call_id", "id",
			"arguments", "input", "action", "actions", "operation", "operations", "server_label", "provider_data")
		name, bareName := readOpenAIName(item, raw)
		actions = append(actions, orUnreadable(approval.Action{
			Name: name, BareName: bareName, Args: readOpenAIArgs(item, raw),
			ToolCallID: firstPresent(item.Get("call_id"), raw.Get("call_id"), raw.Get("id")).Required().CallID(),
			Allowed:    []approval.DecisionType{approval.Approve, approval.Reject},
		}))
	}
	return pauseOfCalls(dialectName, actions, from.value)
}

// readOpenAIName tells apart tools of one name in two namespaces. A tool outside any that is loaded
// on demand has its own name for a namespace.
func readOpenAIName(item, raw jsonbody.Object) (name, bareName string) {
	field := firstPresent(item.Get("tool_name"), item.Get("name"), raw.Get("name")).Required()
	name = field.Name()
	namespace := string(firstPresent(item.Get("tool_namespace"), raw.Get("namespace")).Text())
	if namespace == "" || namespace == name {
		return name, ""
	}
	bareName = strings.TrimPrefix(name, namespace+".") // JavaScript has joined the two already.
	name = namespace + "." + bareName
	if err := ids.CheckName(name); err != nil && !field.Failed() {
		field.Fail("with its namespace %v", err)
	}
	return name, bareName
}

// readOpenAIArgs reads what will run, which each kind of call keeps in a place of its own.
func readOpenAIArgs(item, raw jsonbody.Object) rawjson.Value {
	// A computer call or a patch may have both one step and a list, and the framework then runs the list.
	for _, key := range []string{"actions", "operations"} {
		if batch := raw.Get(key); len(batch.List(math.MaxInt)) > 0 {
			return rawjson.Value("{}").With(key, batch.Raw())
		}
	}
	if raw.Get("type").Text() == "custom_tool_call" {
		return freeText(firstPresent(raw.Get("input"), item.Get("arguments")).Required().Raw())
	}
	hosted := raw.Get("provider_data").FrameworkObject("server_label", "arguments")
	// Two MCP servers may have a tool of the same name.
	if server := firstPresent(raw.Get("server_label"), hosted.Get("server_label")); server.Present() {
		args := readModelArgs(firstPresent(item.Get("arguments"), raw.Get("arguments"), hosted.Get("arguments")).Required())
		if args == nil {
			return nil
		}
		return rawjson.Value("{}").With("server_label", server.Raw()).With("arguments", args)
	}
	return readModelArgs(firstPresent(item.Get("arguments"), raw.Get("arguments"), raw.Get("action"), raw.Get("operation")).Required())
}

// openAIAnswer lists the methods to call on the run's state.
func openAIAnswer(a *approval.View, decisions []approval.Decision) any {
	return eachAnswer(a.Actions, decisions, openAIMethod)
}

func openAIAnswerJS(a *approval.View, decisions []approval.Decision) any {
	return eachAnswer(a.Actions, decisions, openAIMethodJS)
}

func openAIMethod(action approval.Action, decision approval.Decision) object {
	answer := object{"call_id": action.ToolCallID, "method": decision.Type}
	if decision.Type == approval.Reject {
		answer["rejection_message"] = decision.Message
	}
	return answer
}

func openAIMethodJS(action approval.Action, decision approval.Decision) object {
	answer := object{"callId": action.ToolCallID, "method": decision.Type}
	if decision.Type == approval.Reject {
		answer["options"] = object{"message": decision.Message}
	}
	return answer
}
