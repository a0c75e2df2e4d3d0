package dialect

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/problem"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// anyItem tests a list's elements, or else the value itself.
func anyItem(value rawjson.Value, test func(rawjson.Value) bool) bool {
	for _, item := range value.Elements() {
		if test(item) {
			return true
		}
	}
	return test(value)
}

func hasItemOfType(value rawjson.Value, name rawjson.Text) bool {
	return anyItem(value, func(item rawjson.Value) bool { return item.Get("type").Text() == name })
}

// items takes a single object for a list of one.
func items(value jsonbody.Field) []jsonbody.Field {
	if value.Value.Kind() == rawjson.Object {
		return []jsonbody.Field{value}
	}
	return value.NonEmptyList(approval.MaxActions)
}

// readModelArgs reads arguments as models give them: an object, the JSON text of one, or nothing.
// Any other text gives nil. That is the model's fault and not the caller's, so it fails nothing.
func readModelArgs(field jsonbody.Field) rawjson.Value {
	text := string(field.Value.Text())
	switch {
	case !field.Present(), field.Value.Kind() == rawjson.String && strings.TrimSpace(text) == "":
		return rawjson.Value("{}")
	case field.Value.Kind() != rawjson.String:
		return field.RawObject()
	}
	if args, err := rawjson.Parse([]byte(text)); err == nil && args.Kind() == rawjson.Object {
		return args
	}
	return nil
}

// orUnreadable keeps a call whose arguments could not be read from being run. A framework may make
// sense of text that no rule could, as with a repeated key. The text is not shown, since no mask
// would find its secrets.
func orUnreadable(action approval.Action) approval.Action {
	if action.Args == nil {
		action.Args = rawjson.Value("{}")
		action.Description = "The model's arguments are not one valid JSON object, so this call cannot run."
		action.Allowed = slices.DeleteFunc(slices.Clone(action.Allowed), func(d approval.DecisionType) bool {
			return d == approval.Approve || d == approval.Edit
		})
	}
	return action
}

// freeText gives a name to an input that is not an object, so that rules and masks can reach it.
func freeText(value rawjson.Value) rawjson.Value {
	return rawjson.Value("{}").With("input", value)
}

// pauseOfCalls finishes a pause that is answered by call id, and that has no id of its own.
func pauseOfCalls(dialectName string, actions []approval.Action, value jsonbody.Field) Pause {
	var callIDs []string
	for _, action := range actions {
		if slices.Contains(callIDs, action.ToolCallID) && !value.Failed() {
			value.Fail("has the call id %s twice, so one answer would decide both calls", problem.Quote(action.ToolCallID))
		}
		callIDs = append(callIDs, action.ToolCallID)
	}
	switch {
	case value.Failed():
	case len(actions) == 0:
		value.Fail("has no call to decide")
	case len(actions) > approval.MaxActions:
		value.Fail("has more than %d calls, which is the limit", approval.MaxActions)
	}
	return Pause{Dialect: dialectName, DefaultID: hashOfIDs(callIDs), Actions: actions}
}

func hashOfIDs(ids []string) string {
	sum := sha256.Sum256([]byte(strings.Join(ids, "\n")))
	return hex.EncodeToString(sum[:16])
}

func firstPresent(fields ...jsonbody.Field) jsonbody.Field {
	if at := slices.IndexFunc(fields, jsonbody.Field.Present); at >= 0 {
		return fields[at]
	}
	return fields[0]
}
