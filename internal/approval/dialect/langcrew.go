package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// LangCrew is the dialect of LangCrew's pauses before and after a tool, and of its questions and forms.
const LangCrew = "langcrew"

func langCrew() dialect {
	return dialect{name: LangCrew, detect: looksLikeLangCrew, read: readLangCrew, answer: langCrewAnswer, keyed: true}
}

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
func readLangCrew(from source) Pause {
	pause := from.value.Required().FrameworkObject("type", "tool", "question", "options", "form_schema")
	var action approval.Action
	switch kind := jsonbody.OneOf(pause.Get("type").Required(), []string{langCrewBefore, langCrewAfter, langCrewQuestion, langCrewForm}); kind {
	case langCrewBefore:
		action = readLangCrewCall(pause.Get("tool"))
	case langCrewAfter:
		action = readLangCrewResult(pause.Get("tool"))
	default:
		action = readLangCrewQuestion(pause, kind == langCrewForm)
	}
	return Pause{Dialect: LangCrew, Actions: []approval.Action{action}}
}

func readLangCrewCall(tool jsonbody.Field) approval.Action {
	action := readAction(tool, true)
	action.Allowed = []approval.DecisionType{approval.Approve, approval.Edit, approval.Reject}
	action.EditMerges = true
	// LangCrew sends no schema, but the Python SDK does.
	action.ArgsSchema = readSchema(new(argschema.Checker), tool.FrameworkObject("args_schema").Get("args_schema"))
	return action
}

func readLangCrewResult(tool jsonbody.Field) approval.Action {
	action := readAction(tool, true)
	action.Allowed = []approval.DecisionType{approval.Approve, approval.Edit, approval.Reject}
	action.Stage = approval.After
	action.Result = tool.Member("result").Value
	if action.Result == nil && !tool.Failed() {
		tool.Member("result").Fail("is required")
	}
	return action
}

func readLangCrewQuestion(pause jsonbody.Object, needsForm bool) approval.Action {
	action := newQuestion(pause.Get("question").Required().Raw())
	form := pause.Get("form_schema")
	if needsForm {
		form.Required()
	}
	if form.RawObject() != nil {
		action.ResponseSchema = checkSchema(new(argschema.Checker), formSchema(form), form)
	} else {
		action.Options = readOptions(pause.Get("options"))
	}
	return action
}

// langCrewAnswer is an object with a real boolean for a tool, since LangCrew takes nearly anything
// else for approval. It ignores the denial of a result, so that is replaced too.
func langCrewAnswer(a *approval.View, decisions []approval.Decision) any {
	action := a.Actions[0]
	decision := decisions[0]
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
