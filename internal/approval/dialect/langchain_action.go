package dialect

import (
	"slices"
	"strings"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const maxRoutes = 256

// readAnyAction reads an action of any kind and stage. With none of approvald's own keys, it is
// LangChain's tool call.
func readAnyAction(field jsonbody.Field, schemas *argschema.Checker) approval.Action {
	own := field.Required().FrameworkObject("kind", "stage", "result", "question", "options", "response_schema", "routes", "bare_name")
	kind := jsonbody.OneOf(own.Get("kind"), approval.Kinds())
	stage := jsonbody.OneOf(own.Get("stage"), approval.Stages())
	if kind == approval.KindTool {
		kind = ""
	}
	action := readAction(field, kind == "")
	action.Kind = kind
	action.Question = own.Get("question").Raw()
	action.BareName = own.Get("bare_name").Name()
	action.Options = readOptions(own.Get("options"))
	action.ResponseSchema = readSchema(schemas, own.Get("response_schema"))
	for _, route := range own.Get("routes").List(maxRoutes) {
		action.Routes = append(action.Routes, route.Required().Name())
	}
	if stage == approval.After {
		action.Stage = stage
		action.Result = field.Member("result").Value // A result may be null.
	}
	if kind == approval.KindNode && !own.Has("result") {
		action.Result = nil // Here it is optional, so a null is none.
	}

	switch {
	case field.Failed():
	case action.BareName != "" && !strings.HasSuffix(action.Name, "."+action.BareName):
		own.Get("bare_name").Fail("must be the end of name, after its namespace and a dot")
	case stage != approval.After && own.Has("result"):
		own.Get("result").Fail(`only goes with "stage": "after"`)
	case stage == approval.After && kind == approval.KindQuestion:
		own.Get("stage").Fail("cannot be after for a question")
	case stage == approval.After && kind != approval.KindNode && action.Result == nil:
		own.Get("result").Fail("is required after the call, since that is what the reviewer is to see")
	case kind == approval.KindQuestion && action.Question == nil:
		own.Get("question").Fail("is required for a question")
	case kind != approval.KindNode && action.Routes != nil:
		own.Get("routes").Fail(`only go with "kind": "node"`)
	}
	return action
}

// checkKinds refuses the decisions that an action of its kind could not be resumed with, and
// reports whether the batch is a breakpoint.
func checkKinds(actions []approval.Action, actionsField, configsField jsonbody.Field) (isBreakpoint bool) {
	for _, action := range actions {
		isBreakpoint = isBreakpoint || action.Kind == approval.KindNode
		switch {
		case actionsField.Failed():
		case action.Kind == approval.KindNode && len(actions) > 1:
			actionsField.Fail("can hold nothing beside a breakpoint; post each separately")
		case action.Kind == approval.KindNode && action.Allows(approval.Respond):
			configsField.Fail(`cannot allow "respond" at a breakpoint, where there is nothing to answer`)
		case action.Kind == approval.KindQuestion && action.Allows(approval.Edit):
			configsField.Fail(`cannot allow "edit" for a question`)
		case (action.Options != nil || action.ResponseSchema != nil) && !action.Allows(approval.Respond):
			configsField.Fail(`must allow "respond" for an action that has options or a response_schema`)
		}
	}
	return isBreakpoint
}

func sameAction(a, b approval.Action) bool {
	return a.Name == b.Name && a.BareName == b.BareName && a.ToolCallID == b.ToolCallID &&
		a.Kind == b.Kind && a.Stage == b.Stage && slices.Equal(a.Routes, b.Routes) &&
		slices.EqualFunc([]rawjson.Value{a.Args, a.Result, a.Question, a.Options, a.ResponseSchema},
			[]rawjson.Value{b.Args, b.Result, b.Question, b.Options, b.ResponseSchema}, rawjson.Equal)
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
	name := action.Get("name").Required().Name()
	args := rawjson.Value("{}")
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
