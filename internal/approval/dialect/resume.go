package dialect

import (
	"fmt"

	"github.com/approvald/approvald/internal/approval"
	"github.com/approvald/approvald/internal/platform/rawjson"
)

// Resume returns what to hand the framework now, or nil unless the approval's next step is to resume.
func Resume(a *approval.View) (rawjson.Value, error) {
	decisions := a.ResumeDecisions()
	if decisions == nil {
		return nil, nil
	}
	d, found := find(a.Dialect)
	if !found {
		return nil, fmt.Errorf("this release cannot resume the dialect %q", a.Dialect)
	}
	answer := d.answer(a, decisions)
	if d.keyed || a.Wrapped {
		answer = object{a.InterruptID: answer}
	}
	return rawjson.Marshal(answer)
}

// object is part of an answer.
type object = map[string]any

// eachAnswer is the answer of a framework that takes a list, with one item for each action.
func eachAnswer(actions []approval.Action, decisions []approval.Decision, answer func(approval.Action, approval.Decision) object) []object {
	answers := make([]object, len(actions))
	for i, action := range actions {
		answers[i] = answer(action, decisions[i])
	}
	return answers
}

// changedArgs is an edit as a framework that merges takes it.
func changedArgs(action approval.Action, decision approval.Decision) rawjson.Value {
	changed, _ := rawjson.Changes(action.Args, decision.EditedAction.Args)
	return changed
}
