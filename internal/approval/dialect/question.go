package dialect

import (
	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/approval/argschema"
	"github.com/approvald/approvald/internal/platform/jsonbody"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Question is LangGraph's raw interrupt(value). A value that no other dialect detects is read as one.
const Question = "question"

func question() dialect {
	return dialect{name: Question, read: readQuestion, answer: questionAnswer, keyed: true}
}

const maxOptions = 256

// readQuestion allows no rejection, because the node would take any resume value for the answer.
func readQuestion(from source) Pause {
	action := newQuestion(from.value.Value)
	action.ResponseSchema = readSchema(new(argschema.Checker), from.responseSchema)
	return Pause{Dialect: Question, Actions: []approval.Action{action}}
}

func newQuestion(value rawjson.Value) approval.Action {
	return approval.Action{
		Name: "question", Args: rawjson.Value("{}"), Kind: approval.KindQuestion, Question: value,
		Allowed: []approval.DecisionType{approval.Respond},
	}
}

// ReadQuestionKeys adds what the request says of a raw interrupt's answers.
func (p Pause) ReadQuestionKeys(body jsonbody.Object) {
	if p.Dialect != Question {
		for _, key := range []string{"options", "response_schema", "approve_value", "reject_value"} {
			if field := body.Get(key); field.Present() && !field.Failed() {
				field.Fail(`only goes with a raw interrupt, and this is read as %s; name "dialect": "question" to have it read as raw`, p.Dialect)
			}
		}
		return
	}
	action := &p.Actions[0]
	action.Options = readOptions(body.Get("options"))
	if schema := body.Get("response_schema"); schema.Present() {
		action.ResponseSchema = readSchema(new(argschema.Checker), schema)
	}
	action.ApproveValue = body.Get("approve_value").Raw()
	action.RejectValue = body.Get("reject_value").Raw()
	if action.ApproveValue == nil && action.RejectValue == nil {
		return
	}
	if rawjson.Equal(action.ApproveValue, action.RejectValue) {
		body.Get("reject_value").Fail("must differ from approve_value")
	}
	// A node that expects true or false would take a typed "no" for true.
	if action.ApproveValue != nil && action.Options == nil && action.ResponseSchema == nil {
		action.Allowed = nil
	}
	if action.RejectValue != nil {
		action.Allowed = append([]approval.DecisionType{approval.Reject}, action.Allowed...)
	}
	if action.ApproveValue != nil {
		action.Allowed = append([]approval.DecisionType{approval.Approve}, action.Allowed...)
	}
}

// readOptions takes an empty list for none, as a model may write one.
func readOptions(list jsonbody.Field) rawjson.Value {
	options := list.List(maxOptions)
	for _, option := range options {
		option.Required() // No answer can be null.
	}
	if len(options) == 0 {
		return nil
	}
	return list.Value
}

func readSchema(checker *argschema.Checker, field jsonbody.Field) rawjson.Value {
	if !field.Present() {
		return nil
	}
	return checkSchema(checker, field.RawObject(), field)
}

func questionAnswer(a *approval.View, decisions []approval.Decision) any {
	action := a.Actions[0]
	decision := decisions[0]
	switch decision.Type {
	case approval.Approve:
		return action.ApproveValue
	case approval.Respond:
		return decision.Answer()
	default:
		return action.RejectValue
	}
}
