package client

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/approvald/approvald/internal/platform/rawjson"
	approvald "github.com/approvald/approvald/sdk/go"
)

func isBreakpoint(action approvald.Action) bool { return action.Kind == approvald.KindNode }

// reviewsResult reports whether an edit replaces the result, and not the arguments.
func reviewsResult(action approvald.Action) bool {
	return action.Stage == approvald.StageAfter && !isBreakpoint(action)
}

// hasArguments is false only where a question has nothing else to show. A tool call can carry one too.
func hasArguments(action approvald.Action) bool {
	return action.Kind != approvald.KindQuestion || string(action.Args) != "{}"
}

// kindOf is a few words for a table.
func kindOf(action approvald.Action) string {
	kind := cmp.Or(action.Kind, "tool")
	switch {
	case isBreakpoint(action):
		return cmp.Or(action.Stage, "before") + " node"
	case reviewsResult(action):
		return kind + " result"
	}
	return kind
}

// explainKind is empty for a tool call that has yet to run.
func explainKind(action approvald.Action) string {
	switch kind := cmp.Or(action.Kind, "tool"); {
	case isBreakpoint(action):
		return "breakpoint " + cmp.Or(action.Stage, "before") + " this node; a rejection stops the graph"
	case reviewsResult(action):
		return kind + ", after it ran; a rejection withholds the result"
	case action.Stage != "":
		return kind + ", " + action.Stage
	case action.Kind == "" || action.Kind == approvald.KindQuestion:
		return action.Kind
	}
	return action.Kind + ", before it runs"
}

func optionsOf(action approvald.Action) (options []json.RawMessage) {
	_ = json.Unmarshal(action.Options, &options) // If they are absent, there are none.
	return options
}

func onlyResponds(a *approvald.Approval) bool {
	return slices.Equal(allowedDecisions(a, 0), []approvald.DecisionType{approvald.Respond})
}

// stateUpdate is what a breakpoint's graph gets of an edit: the keys that differ from its own state.
func stateUpdate(own, edited json.RawMessage) json.RawMessage {
	changed, _ := rawjson.Changes(rawjson.Value(own), rawjson.Value(edited))
	return json.RawMessage(changed)
}
