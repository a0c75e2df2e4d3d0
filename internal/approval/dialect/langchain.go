package dialect

import (
	"slices"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	actionsKey = "action_requests"
	configsKey = "review_configs"
)

func looksLikeBatch(value rawjson.Value) bool {
	for key := range value.Members() {
		if key == actionsKey || key == configsKey || key == "actionRequests" || key == "reviewConfigs" {
			return true
		}
	}
	return false
}

// ReadBatch reads the two lists of LangChain's and deepagents' batched interrupt. Their spelling
// picks the dialect, unless the caller named the JavaScript or the dual one.
func ReadBatch(batch jsonbody.Object, named string) Pause {
	var seen spelling
	actions, actionsField := readEither(batch, actionsKey, &seen, readActions, sameAction)
	configs, configsField := readEither(batch, configsKey, &seen, readConfigs, sameConfig)
	if !actionsField.Failed() {
		applyConfigs(actions, configs, configsField)
	}
	if isBreakpoint := checkKinds(actions, actionsField, configsField); isBreakpoint {
		return Pause{Dialect: Breakpoint, Actions: actions}
	} else if named == Breakpoint && !actionsField.Failed() {
		actionsField.Fail(`must hold one action with "kind": "node" in the dialect %s`, Breakpoint)
	}
	if named == LangChainJS || named == LangChainDual {
		return Pause{Dialect: named, Actions: actions}
	}
	return Pause{Dialect: seen.dialect(), Actions: actions}
}

type spelling struct {
	snake, camel bool
}

// dialect answers a payload that has both spellings in both. LangGraph's UI helpers make such
// payloads, and they do not show which language the agent is written in.
func (s spelling) dialect() string {
	switch {
	case s.snake && s.camel:
		return LangChainDual
	case s.camel:
		return LangChainJS
	}
	return LangChain
}

// readEither reads a list under either spelling of key. If both are there, they must agree.
func readEither[T any](
	batch jsonbody.Object, key string, seen *spelling, read func(jsonbody.Field) []T, same func(T, T) bool,
) ([]T, jsonbody.Field) {
	snake, camel := batch.Spellings(key)
	seen.snake, seen.camel = seen.snake || snake.Present(), seen.camel || camel.Present()
	if !camel.Present() {
		return read(snake), snake
	}
	list := read(camel)
	if snake.Present() && !slices.EqualFunc(read(snake), list, same) {
		camel.Fail("disagrees with %s; send only one of them", key)
	}
	return list, camel
}

func readActions(list jsonbody.Field) []approval.Action {
	var actions []approval.Action
	var schemas argschema.Checker
	for _, field := range list.NonEmptyList(approval.MaxActions) {
		actions = append(actions, readAnyAction(field, &schemas))
	}
	return actions
}

func readAction(field jsonbody.Field, needsArgs bool) approval.Action {
	action := field.Required().FrameworkObject("name", "args", "description", "tool_call_id")
	name, args := action.Get("name").Required().Name(), rawjson.Value("{}")
	if needsArgs || action.Has("args") {
		args = action.Get("args").Required().RawObject()
	}
	return approval.Action{
		Name:        name,
		Args:        args,
		Description: action.Get("description").Text(),
		ToolCallID:  action.Get("tool_call_id").CallIDOrEmpty(),
	}
}

// applyConfigs matches by position when the lists line up name for name, and otherwise by name.
func applyConfigs(actions []approval.Action, configs []config, list jsonbody.Field) {
	linedUp := slices.EqualFunc(actions, configs, func(a approval.Action, c config) bool { return a.Name == c.name })
	byName := map[string]config{}
	if !linedUp {
		byName = indexConfigs(configs)
	}
	schemaBytes := 0
	for i, action := range actions {
		match, found := byName[action.Name]
		if linedUp {
			match, found = configs[i], true
		}
		if !found {
			list.Fail("has no config for the action %s; add one, so that its allowed decisions are known", problem.Quote(action.Name))
		}
		actions[i].Allowed, actions[i].ArgsSchema = match.allowed, match.schema
		schemaBytes += len(match.schema)
	}
	if schemaBytes > maxSchemaBytes {
		list.Fail("has schemas that come to %d bytes, counted once for each action, and the limit is %d", schemaBytes, maxSchemaBytes)
	}
}

func indexConfigs(configs []config) map[string]config {
	byName := map[string]config{}
	for _, c := range configs {
		earlier, repeated := byName[c.name]
		if !repeated {
			byName[c.name] = c
		} else if !sameConfig(earlier, c) {
			c.field.Fail("disagrees with an earlier config for %s; send one config for each action, in order", problem.Quote(c.name))
		}
	}
	return byName
}

type batchDecision struct {
	Type           approval.DecisionType  `json:"type"`
	EditedAction   *approval.EditedAction `json:"edited_action,omitempty"`
	EditedActionJS *approval.EditedAction `json:"editedAction,omitempty"`
	// JavaScript throws on a null message, and a response must have one even if it is empty.
	Message *rawjson.Text `json:"message,omitempty"`
	// LangChain itself ignores these two.
	EditedResult rawjson.Value `json:"edited_result,omitempty"`
	Value        rawjson.Value `json:"value,omitempty"`
}

func spell(dialect string, decision approval.Decision) batchDecision {
	spelt := batchDecision{Type: decision.Type, EditedResult: decision.EditedResult, Value: decision.Value}
	if decision.Value != nil || decision.Message != "" {
		spelt.Message = new(decision.AnswerText())
	}
	if dialect != LangChainJS {
		spelt.EditedAction = decision.EditedAction
	}
	if dialect != LangChain {
		spelt.EditedActionJS = decision.EditedAction
	}
	return spelt
}

func batchAnswer(dialect string, decisions []approval.Decision) map[string][]batchDecision {
	spelt := make([]batchDecision, len(decisions))
	for i, decision := range decisions {
		spelt[i] = spell(dialect, decision)
	}
	return map[string][]batchDecision{"decisions": spelt}
}
