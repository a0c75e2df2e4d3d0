package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

const (
	langCrewBefore   = "tool_interrupt_before"
	langCrewAfter    = "tool_interrupt_after"
	langCrewQuestion = "user_input"
	langCrewForm     = "dynamic_form"
)

// The questions' types are words that anybody might use, so they count only beside a question.
func looksLikeLangCrew(value rawjson.Value) bool {
	kind := value.Get("type").Text()
	return kind == langCrewBefore || kind == langCrewAfter || (kind == langCrewQuestion || kind == langCrewForm) && value.Get("question") != nil
}

// readLangCrew leaves out execution_id, which differs from one process to the next.
func readLangCrew(value jsonbody.Field) Pause {
	pause := value.Required().FrameworkObject("type", "tool", "question", "options", "form_schema")
	var action approval.Action
	switch kind := jsonbody.OneOf(pause.Get("type").Required(), []string{langCrewBefore, langCrewAfter, langCrewQuestion, langCrewForm}); kind {
	case langCrewBefore, langCrewAfter:
		tool := pause.Get("tool")
		action = readAction(tool, true)
		action.Allowed, action.EditMerges = []approval.DecisionType{approval.Approve, approval.Edit, approval.Reject}, kind == langCrewBefore
		if kind == langCrewAfter {
			if action.Stage, action.Result = approval.After, tool.Member("result").Value; action.Result == nil && !tool.Failed() {
				tool.Member("result").Fail("is required")
			}
		} else { // LangCrew sends no schema, but the Python SDK does.
			schema := tool.FrameworkObject("args_schema").Get("args_schema")
			action.ArgsSchema = checkSchema(new(argschema.Checker), schema.RawObject(), schema)
		}
	default:
		action = newQuestion(pause.Get("question").Required().Raw())
		form := pause.Get("form_schema")
		if kind == langCrewForm {
			form.Required()
		}
		if form.RawObject() != nil {
			action.ResponseSchema = checkSchema(new(argschema.Checker), formSchema(form), form)
		} else {
			action.Options = readOptions(pause.Get("options"))
		}
	}
	return Pause{Dialect: LangCrew, Actions: []approval.Action{action}}
}

// langCrewAnswer is an object with a real boolean for a tool, since LangCrew takes nearly anything
// else for approval. It ignores the denial of a result, so that is replaced too.
func langCrewAnswer(action approval.Action, decision approval.Decision) any {
	switch {
	case decision.Type == approval.Respond:
		return decision.Answer()
	case decision.Type == approval.Approve:
		return object{"approved": true}
	case decision.Type == approval.Edit && action.Stage == approval.After:
		return object{"approved": true, "modified_result": decision.EditedResult}
	case decision.Type == approval.Edit:
		return object{"approved": true, "modified_args": changedArgs(action, decision)}
	case action.Stage == approval.After:
		// The model reads this as the tool's own output, so it must say what it is.
		return object{"approved": false, "reason": decision.Message, "modified_result": "[Result withheld] " + decision.Message}
	}
	return object{"approved": false, "reason": decision.Message}
}
